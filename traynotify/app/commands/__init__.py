"""Everything that the menu, a button, the command line and the window can ask for.

A command is a frozen Struct. Its base says what it needs and what its reply holds, its fields are
its arguments, and its tag is its name on the control channel.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec import Struct

from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language.parsing import quoted
from traynotify.desktop.protocols import Action
from traynotify.i18n import _

D = TypeVar("D")

_MODULES = "running status answering config reminders day timers why report data"
"""`quit` is in the first, which the app has loaded: after an upgrade it may be unable to load more."""


class Reply(Struct, Generic[D], omit_defaults=True):
    text: str = ""
    data: D = cast(Any, None)
    """What `--json` prints."""
    warnings: Problems = []
    confirmation: list[str] = []
    """Shown after a click, where the menu alone would not tell that it worked: a title, and more."""
    remedy: str = ""
    """The command that `text` leads on to, as a problem's does."""
    problems: Problems = []
    """From `status` alone: what stays wrong. Its `warnings` are those that stand."""
    error: Problem | str = ""
    closed: bool = False
    """The app was quitting, and did not carry the request out."""


class Command(Action, Generic[D], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    async def run(self, service: Service, /) -> Reply[D]:
        """Raises UserError. It runs on the scheduler's thread, and awaits a Job for what is slow."""
        raise NotImplementedError


class Query(Command[D], frozen=True):
    """It only reads, so without the app it needs no lock."""


class FileChange(Command[D], frozen=True):
    """It writes its own files, and raises if it cannot."""


class StateChange(Command[D], frozen=True):
    """Without the app, it has failed unless the state can be saved."""


class AppCommand(Command[D], frozen=True):
    """It cannot run without the app."""


class LocalCommand(Command[D], frozen=True):
    """It is about this copy of the program, so it runs in the process that asks."""


class Request(Struct, frozen=True):
    """A command on the control channel."""

    command: str
    args: dict[str, Any] = {}
    bare: bool = False
    """Send back the reply's data alone, ready to print."""

    @classmethod
    def of(cls, command: Command[Any]) -> "Request":
        args = msgspec.to_builtins(command)
        return cls(args.pop("type"), args)

    def as_command(self, base: type = Command) -> Command[Any]:
        for kind in _kinds(self.command):
            if kind.__struct_config__.tag == self.command and issubclass(kind, base):
                try:
                    return cast(Command[Any], msgspec.convert(self.args, kind))
                except (msgspec.ValidationError, ValueError) as error:
                    raise not_a_request(error) from None
        raise not_a_request(quoted(self.command))


def _kinds(tag: str) -> Iterator[type[Command[Any]]]:
    """Imports no more than it must."""
    group = tag.partition(".")[0]
    owners = [each.module("commands") for each in features() if each.command == group]
    owners += (each.module("view") for each in features() if each.page_query == tag)
    names = ["page"] if group == "page" else _MODULES.split()
    for module in owners or (import_module(f"{__name__}.{name}") for name in names):
        members = vars(module).values()
        yield from (each for each in members if isinstance(each, type) and Command in each.__mro__)


def not_a_request(cause: Exception | str) -> UserError:
    return UserError(_("That is not a request: {reason}").format(reason=cause))


def no_answer() -> Problem:
    return Problem(_("The app did not answer, and may have done it or not."), "status")


async def reply_to(command: Command[D], service: Service) -> Reply[D]:
    try:
        await service.read_settings()
        return await command.run(service)
    except UserError as error:
        return Reply(error=error.problem)
