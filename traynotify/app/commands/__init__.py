"""Everything that the menu, a button, the command line and the window can ask for.

A command is a function that takes the Service and typed arguments, and returns a Reply. It gets a
line in `_COMMANDS`, and its module is imported only when it is first used.
"""

import importlib
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec
from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.parsing import quoted
from traynotify.i18n import _

if TYPE_CHECKING:
    from traynotify.app.service import Service


class Access(Enum):
    """What a command needs when the app is not running."""

    READ = auto()
    FILES = auto()
    """The lock. It writes its own files, and raises if it cannot."""
    STATE = auto()
    """The lock, and it has failed unless the state can be saved."""
    APP = auto()
    """It cannot run without the app."""


_COMMANDS = {
    "status": ("status.status", Access.READ),
    "why": ("why.why", Access.READ),
    "done": ("timers.done", Access.STATE),
    "snooze": ("timers.snooze", Access.STATE),
    "reset": ("timers.reset", Access.STATE),
    "pause": ("timers.pause", Access.STATE),
    "resume": ("timers.resume", Access.STATE),
    "quiet": ("timers.quiet", Access.STATE),
    "remind": ("timers.remind", Access.APP),
    "button": ("timers.button", Access.APP),
    "button.once": ("timers.button_once", Access.APP),
    "drink": ("water.drink", Access.FILES),
    "drink.undo": ("water.undo", Access.FILES),
    "sleep.schedule": ("sleep.schedule", Access.READ),
    "sleep.skip": ("sleep.skip", Access.STATE),
    "sleep.keep": ("sleep.keep", Access.STATE),
    "sleep.fewer": ("sleep.fewer", Access.FILES),
    "sleep.off": ("sleep.switch_off", Access.STATE),
    "sleep.diary": ("sleep.switch_diary", Access.FILES),
    "sleep.goodnight": ("diary.goodnight", Access.STATE),
    "sleep.morning": ("diary.morning", Access.STATE),
    "sleep.check_in": ("diary.check_in", Access.FILES),
    "sleep.show": ("diary.show", Access.READ),
    "sleep.week": ("diary.week", Access.READ),
    "sleep.edit": ("diary.edit", Access.FILES),
    "sleep.cancel": ("diary.cancel", Access.STATE),
    "sleep.delete": ("diary.delete", Access.FILES),
    "shift.preview": ("shift.preview", Access.READ),
    "shift.status": ("shift.status", Access.READ),
    "shift.start": ("shift.start", Access.STATE),
    "shift.move": ("shift.move", Access.STATE),
    "check.status": ("checks.status", Access.READ),
    "check.now": ("checks.run_now", Access.APP),
    "check.trust": ("checks.trust", Access.FILES),
    "check.untrust": ("checks.untrust", Access.FILES),
    "check.rollback": ("checks.rollback", Access.FILES),
    "tasks.list": ("tasks.list_all", Access.READ),
    "tasks.add": ("tasks.add", Access.FILES),
    "tasks.done": ("tasks.done", Access.FILES),
    "tasks.archive": ("tasks.archive", Access.FILES),
    "report": ("report.report", Access.READ),
    "forward.list": ("forward.list_all", Access.READ),
    "forward.add": ("forward.add", Access.FILES),
    "forward.remove": ("forward.remove", Access.FILES),
    "data.import": ("data.restore", Access.STATE),
    "data.erase": ("data.erase", Access.FILES),
    "config.get": ("config.get", Access.READ),
    "config.set": ("config.change", Access.FILES),
    "config.create": ("config.create", Access.FILES),
    "config.undo": ("config.undo", Access.FILES),
    "reminder.list": ("reminders.list_all", Access.READ),
    "reminder.add": ("reminders.add", Access.FILES),
    "reminder.remove": ("reminders.remove", Access.FILES),
    "reminder.switch": ("reminders.switch", Access.FILES),
    "quit": ("running.quit_app", Access.APP),
    "app.autostart": ("running.autostart", Access.APP),
    "app.open_window": ("running.open_window", Access.APP),
    "app.open_settings": ("running.open_settings", Access.APP),
}


class Request(Struct, frozen=True):
    command: str
    args: dict[str, Any] = {}
    bare: bool = False
    """Send back the reply's data alone, ready to print."""


class Reply(Struct, omit_defaults=True):
    text: str = ""
    data: Any = None
    """What `--json` prints."""
    warnings: list[str] = []
    confirmation: list[str] = []
    """Shown after a click, where the menu alone would not tell that it worked: a title, and more."""
    error: str = ""
    closed: bool = False
    """The app was quitting, and did not carry the request out."""

    def encode(self) -> bytes:
        try:
            return msgspec.json.encode(self)
        except UnicodeEncodeError:  # a file name that is not valid text
            import json

            return json.dumps(msgspec.to_builtins(self), ensure_ascii=False).encode(
                errors="replace"
            )


def access_of(command: str) -> Access:
    return _COMMANDS[command][1]


def run(service: "Service", request: Request) -> Reply:
    try:
        if request.command not in _COMMANDS:
            message = _("The running app has no command {name}. Quit it and start it again.")
            raise UserError(message.format(name=quoted(request.command)))
        handler = _handler(request.command)
        return handler(service, **_checked(handler, request.args))
    except UserError as error:
        return Reply(error=str(error))


@cache
def _handler(command: str) -> Callable[..., Reply]:
    module, function = _COMMANDS[command][0].split(".")
    handler: Callable[..., Reply] = getattr(
        importlib.import_module(
            f"traynotify.features.{module.replace('forward', 'forwarding')}.commands"
            if module in ("checks", "tasks", "forward")
            else f"{__name__}.{module}"
        ),
        function,
    )
    return handler


def _checked(handler: Callable[..., Reply], args: dict[str, Any]) -> dict[str, Any]:
    import inspect  # slow to load, and an app that is left alone runs no command

    try:
        inspect.signature(handler).bind(None, **args)
        hints = get_type_hints(handler)
        return {name: msgspec.convert(value, hints[name]) for name, value in args.items()}
    except (TypeError, ValueError, msgspec.ValidationError) as error:
        raise UserError(_("That is not a request: {reason}").format(reason=error)) from None
