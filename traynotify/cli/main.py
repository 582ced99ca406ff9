"""The table of commands, and how their errors reach the user."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType

import click

from traynotify import __version__
from traynotify.app.feature import features
from traynotify.cli import NOT_RUNNING
from traynotify.cli.terminal import printing, streams
from traynotify.core.errors import NotRunningError, UserError
from traynotify.core.language.parsing import quoted
from traynotify.core.language.text import nearest
from traynotify.desktop.advice import command_line
from traynotify.i18n import N_, _

# A command's file is imported only when the command is used.
_FILES = {
    "status": ("status", "why", "report"),
    "answering": ("done", "snooze", "reset", "remind", "pause", "resume", "quiet", "quit"),
    "reminders": ("reminder",),
    "day": ("day", "timer"),
    "config": ("config",),
    "events": ("events",),
    "forecast": ("preview", "simulate"),
    "window": ("open",),
    "data": ("export", "import", "merge", "erase"),
    "startup": ("autostart", "launcher"),
    "doctor": ("doctor",),
}
_FILE_OF: dict[str, Callable[[], ModuleType]] = {
    command: partial(importlib.import_module, f"traynotify.cli.{file}")
    for file, commands in _FILES.items()
    for command in commands
} | {each.command: partial(each.module, "cli") for each in features()}
_FILE_OF["drinks"] = _FILE_OF["drink"]
_HEADINGS = {
    N_("Every day"): "status done snooze reset quiet pause resume drink timer break open quit",
    N_("Looking back"): "day drinks report why",
    N_("Setting up"): "reminder sleep calendar phone config preview autostart launcher doctor",
    N_("Your data"): "export import merge erase",
}
"""`--help` lists the commands in this order, and then the rest."""


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rest = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        groups = {_(key): {n: rest.pop(n) for n in each.split()} for key, each in _HEADINGS.items()}
        width = max(map(len, self.list_commands(ctx)))
        for heading, commands in (groups | {_("More"): rest}).items():
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (n.ljust(width), each.short_help or "")
                        for n, each in commands.items()
                        if each
                    ]
                )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FILE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _FILE_OF:
            module = _FILE_OF[cmd_name]()
            found = (each for each in vars(module).values() if isinstance(each, click.Command))
            return _with_whole_summaries(next(each for each in found if each.name == cmd_name))
        if not ctx.resilient_parsing and (near := nearest(cmd_name, _FILE_OF)):
            message = _("There is no command {name}. Did you mean {near}?")
            ctx.fail(message.format(name=quoted(cmd_name), near=near))
        return None


def _with_whole_summaries(command: click.Command) -> click.Command:
    """`--help` then wraps each first sentence, where click would cut it off."""
    command.short_help = command.get_short_help_str(limit=500)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            _with_whole_summaries(each)
    return command


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    help=_("Reminds you to drink, move and wind down. With no command, it runs the app."),
)
@click.version_option(
    __version__,
    message="traynotify %(version)s",
    help=_("Show the version and exit."),
)
def traynotify() -> None:
    pass


_IN_OUR_WORDS = {
    "Choose from:\n\t{choices}": N_("Choose from: {choices}."),
    "Invalid value for {param_hint}: {message}": "{param_hint}: {message}",
    "{value!r} is not a valid {number_type}.": N_("{value!r} is not a whole number."),
    "{value!r} is not one of {choices}.": N_(
        "{value!r} is not a choice here. Choose from: {choices}."
    ),
    "Option {name!r} does not take a value.": N_("{name} takes no value."),
    "Option {name!r} requires an argument.": N_("{name} needs a value."),
    "Got unexpected extra argument ({args})": N_("This is more than the command takes: {args}."),
    "Got unexpected extra arguments ({args})": N_("This is more than the command takes: {args}."),
    "Did you mean {possibility}?": N_("Did you mean {possibility}?"),
}
_CLICK_WORDS = (
    *(N_("Usage:"), N_("Options"), N_("Commands"), N_("Show this message and exit.")),
    *(N_("Missing argument"), N_("Missing option"), N_("Missing command.")),
    *(N_("No such command {name!r}."), N_("No such option {name!r}.")),
)


def _translate_click() -> None:
    """click looks its own words up in gettext's global domain, which knows nothing of ours."""

    def ours(message: str) -> str:
        return _(_IN_OUR_WORDS.get(message, message))

    def counted(singular: str, plural: str, count: int) -> str:
        return ours(singular if count == 1 else plural)

    for name in ("core", "decorators", "exceptions", "formatting", "parser", "types"):
        vars(importlib.import_module(f"click.{name}")).update(_=ours, ngettext=counted)


def _explained(error: click.UsageError) -> str:
    message = " ".join(error.format_message().split())
    if isinstance(error, click.NoSuchOption) and error.possibilities:
        near = _("Did you mean {near}?").format(near=error.possibilities[0])
        message = f"{error.message} {near}"
    if isinstance(error, click.BadParameter) and isinstance(
        kind := getattr(error.param, "type", None), click.IntRange
    ):
        message = _("{name} takes a number from {least} to {most}.").format(
            name=error.param and error.param.opts[0], least=kind.min, most=kind.max
        )
    command = error.ctx.command_path if error.ctx else command_line()
    return f"{message} " + _("See `{command} --help`.").format(command=command)


def run(arguments: Sequence[str]) -> int:
    printing.prepare_streams()
    _translate_click()
    try:
        code = traynotify.main(
            arguments,
            command_line(),
            "_TRAYNOTIFY_COMPLETE",
            standalone_mode=False,
            windows_expand_args=False,
        )
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        printing.complain(_explained(error))
        return error.exit_code
    except click.ClickException as error:
        printing.complain(error.format_message())
        return error.exit_code
    except UserError as error:
        printing.complain(error.problem)
        return NOT_RUNNING if isinstance(error, NotRunningError) else 1
    except click.Abort:
        return 130
    except BrokenPipeError:
        streams.drop_the_rest()
        return 1
    return code if isinstance(code, int) else 0
