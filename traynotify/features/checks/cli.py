"""check and its subcommands. Each imports what it needs, as `traynotify --help` loads this file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from traynotify.app.client import call
from traynotify.cli.common import json_option, show
from traynotify.cli.terminal import printing
from traynotify.desktop.advice import command_line
from traynotify.i18n import _

COULD_NOT_RUN = 1
NEEDS_ATTENTION = 2

config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    help=_("The file, if it is not heartbeat.yaml in this folder or the config folder."),
)


@contextmanager
def _usage_errors_exit_1() -> Iterator[None]:
    """To a script, click's usual 2 would mean that a check needs attention."""
    try:
        yield
    except click.UsageError as error:
        error.exit_code = COULD_NOT_RUN  # type: ignore[misc]
        raise


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _usage_errors_exit_1():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _usage_errors_exit_1():
            return super().invoke(ctx)


@click.group(
    cls=_Group,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    short_help=_("Run your own checks, from heartbeat.yaml."),
    help=_(
        "Run every check in heartbeat.yaml once. Exits with 0 when all is clear, 2 when"
        " something needs attention, and 1 when the checks could not be run."
    ),
)
@config_option
@click.option("--run", "only", metavar="NAME", help=_("Run this check alone."))
@click.option("--dry-run", is_flag=True, help=_("List the commands, and run none."))
@json_option
@click.option("--brief", is_flag=True, help=_("Print one line."))
@click.option("--quiet", is_flag=True, help=_("Print nothing: the exit status tells."))
@click.pass_context
def check(ctx: click.Context, /, config: Path | None, only: str | None, **flags: bool) -> None:
    mode = next((flag for flag in ("dry_run", "as_json", "brief", "quiet") if flags[flag]), "")
    if ctx.invoked_subcommand is None:
        from traynotify.features.checks.cli_run import run

        ctx.exit(NEEDS_ATTENTION if run(config, only, mode) else 0)
    if mode or only or (config and ctx.invoked_subcommand in ("untrust", "status", "rollback")):
        ctx.fail(_("Put the options after `{command}`.").format(command=ctx.invoked_subcommand))


def _chosen(config: Path | None) -> Path | None:
    """`--config` may come before the subcommand, too."""
    group = click.get_current_context().parent
    return config or (group.params["config"] if group else None)


@check.command(help=_("Write a commented heartbeat.yaml to start from, in this folder."))
@config_option
def init(config: Path | None) -> None:
    from traynotify.features.checks.file.starter import write_starter
    from traynotify.features.checks.model import FILE_NAME

    path = (_chosen(config) or Path(FILE_NAME)).expanduser().absolute()
    write_starter(path)
    done = _("Wrote {path}. Edit it, and try it with `{command}`.")
    printing.say(done.format(path=path, command=command_line("check")))


@check.command(help=_("Show every command, and ask if the app may run them."))
@config_option
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
def trust(config: Path | None, yes: bool) -> None:
    from traynotify.features.checks.cli_review import ask_for_trust

    ask_for_trust(_chosen(config), yes)


@check.command(help=_("Stop the app from running your checks."))
def untrust() -> None:
    from traynotify.features.checks.commands import Untrust

    show(call(Untrust()))


@check.command(help=_("Show what the app last found, and when it looks again."))
@json_option
def status(as_json: bool) -> None:
    from traynotify.features.checks.commands import CheckStatus

    show(call(CheckStatus()), as_json)


@check.command(help=_("Point out what is probably not meant. Exits with 2 if it finds anything."))
@config_option
@json_option
@click.pass_context
def lint(ctx: click.Context, /, config: Path | None, as_json: bool) -> None:
    from traynotify.features.checks.cli_review import show_lint

    ctx.exit(NEEDS_ATTENTION if show_lint(_chosen(config), as_json) else 0)


@check.command(
    short_help=_("Play sample outputs through a day, and run nothing."),
    help=_(
        'Play sample outputs through a day, and run nothing. A step is like "10:00 disk: 85%",'
        ' "10:30 done disk", "11:00 fail disk" or "12:00 dnd on".'
        " With none, each check fires from 10:00 to 12:00."
    ),
)
@click.argument("steps", nargs=-1)
@config_option
@click.option(
    "--samples", type=click.Path(path_type=Path), help=_("A file with a step on each line.")
)
@click.option("--run", "only", metavar="NAME", help=_("Play this check alone."))
@click.option("--day", metavar="DATE", help=_("The day to play, if not today."))
@json_option
def simulate(config: Path | None, **options: Any) -> None:
    from traynotify.features.checks.cli_simulate import show_day

    show_day(_chosen(config), **options)


@check.command(help=_("Restore the previous trusted version, and keep this one."))
def rollback() -> None:
    from traynotify.features.checks.commands import RollBack

    show(call(RollBack()))
