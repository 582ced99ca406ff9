"""export, import, merge and erase."""

import os
from pathlib import Path

import click

from traynotify.app import archive
from traynotify.app.client import call, open_files
from traynotify.app.commands import Reply
from traynotify.app.commands.data import Erase, Import, MergeCopies
from traynotify.app.inventory import own_files
from traynotify.cli import terminal
from traynotify.cli.common import confirm, has_terminal, json_option, show
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file
from traynotify.store.paths import find_folders


@click.command(help=_("Print all of your data, or write it to a new file."))
@click.option("--format", "form", type=click.Choice(["json", "csv"], case_sensitive=False))
@click.option("--output", "-o", type=click.Path(path_type=Path), help=_("A file to create."))
def export(form: str | None, output: Path | None) -> None:
    form = form or ("csv" if output and output.suffix.lower() == ".csv" else "json")
    everything, warnings = archive.gather(open_files())
    text = archive.as_csv(everything) if form == "csv" else archive.as_json(everything)
    if output is None:
        click.echo(text.encode(), nl=False)  # UTF-8, whatever the terminal's encoding
    elif os.path.lexists(output):
        raise UserError(_("{path} exists already. Choose another name.").format(path=output))
    else:
        # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
        write_file(output, text.encode("utf-8-sig" if form == "csv" else "utf-8"))
    show(Reply(warnings=warnings))
    if warnings:  # so that `export && erase` loses nothing
        raise UserError(_("The export is incomplete. Mend or move the files that are named above."))


@click.command(
    "import",
    help=_("Add what is missing from a JSON export or a month's file. What is here stays."),
)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
def restore(file: Path, as_json: bool) -> None:
    show(call(Import(path=str(file.absolute()))), as_json)


@click.command(help=_("Add to your history what a sync tool's conflict copies hold."))
def merge() -> None:
    show(call(MergeCopies()))


@click.command(help=_("Remove your settings, history, backups and logs from this computer."))
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
def erase(yes: bool) -> None:
    files = own_files(find_folders())
    terminal.say("\n".join(map(str, files)))
    if files and not yes:
        if not has_terminal():
            raise UserError(_("Nothing was removed. To remove these files, add --yes."))
        if not confirm(_("Remove these files for good?")):
            terminal.say(_("Nothing was changed."))
            return
    show(call(Erase()))
