"""export, import, merge and erase."""

import os
from pathlib import Path

import click

from traynotify.app.client import call
from traynotify.app.commands import Reply
from traynotify.app.commands.data import Erase, MergeCopies
from traynotify.app.inventory import own_files
from traynotify.app.transfer import archive
from traynotify.cli.common import confirm, has_terminal, json_option, show
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file
from traynotify.store.paths import find_folders


@click.command(help=_("Print all of your data, or write it to a new file."))
@click.option("--format", "form", type=click.Choice(["json", "csv"], case_sensitive=False))
@click.option("--output", "-o", type=click.Path(path_type=Path), help=_("A file to create."))
def export(form: str | None, output: Path | None) -> None:
    form = form or ("csv" if output and output.suffix.lower() == ".csv" else "json")
    if output and os.path.lexists(output):
        raise UserError(_("{path} exists already. Choose another name.").format(path=output))
    taken, files = archive.take()
    if form == "json":
        content = archive.as_json(taken.archive)
    else:
        from traynotify.app.transfer.table import as_csv

        # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
        content = as_csv(taken.archive, files.zone).encode("utf-8-sig" if output else "utf-8")
    if output:
        write_file(output, content)
    else:
        click.echo(content, nl=False)  # UTF-8, whatever the terminal's encoding
    show(Reply(warnings=[*(taken.left_out if form == "json" else ()), *taken.missing]))
    if taken.missing:  # so that `export && erase` loses nothing
        raise UserError(_("The export is incomplete. Mend or move the files that are named above."))


@click.command(
    "import",
    help=_("Add what is missing from a JSON export or a month's file. What is here stays."),
)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
def restore(file: Path, as_json: bool) -> None:
    from traynotify.app.transfer.bringing_back import bring_back
    from traynotify.app.transfer.importing import read_import

    show(bring_back(read_import(file.absolute()), os.path.realpath(file)), as_json)


@click.command(help=_("Add to your history and settings what a sync tool's conflict copies hold."))
def merge() -> None:
    show(call(MergeCopies()))


@click.command(help=_("Remove your settings, history, backups and logs from this computer."))
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
def erase(yes: bool) -> None:
    files = own_files(find_folders())
    printing.say("\n".join(map(str, files)))
    if files and not yes:
        if not has_terminal():
            raise UserError(_("Nothing was removed. To remove these files, add --yes."))
        if not confirm(_("Remove these files for good?")):
            printing.say(_("Nothing was changed."))
            return
    show(call(Erase()))
