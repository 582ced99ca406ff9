"""The switches for starting the app without a terminal. The system keeps them, not the settings."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from traynotify.app.client import call
from traynotify.app.commands.running import ListAmongApplications, StartAtLogin
from traynotify.core.errors import UserError
from traynotify.desktop.autostart import AutostartState
from traynotify.i18n import _
from traynotify.window.differences import line
from traynotify.window.pages import tell
from traynotify.window.plain_words import without_terminal


class Switch(Struct, frozen=True):
    name: str
    label: str
    is_on: bool
    hint: str


def switches() -> list[Switch]:
    login = call(StartAtLogin()).data
    is_on, problem = login.state is AutostartState.ON, without_terminal(login.problem)
    found = [Switch("autostart", _("Start at login"), is_on, problem)]
    if (is_listed := call(ListAmongApplications()).data) is not None:
        label, hint = _("Show among my applications"), _("To start it again after you quit.")
        found.append(Switch("launcher", label, is_listed, hint))
    return found


def stored(offered: Iterable[Switch]) -> dict[str, str]:
    """For an Edit. It is what a checkbox sends."""
    return {each.name: "on" if each.is_on else "" for each in offered}


def apply(offered: Iterable[Switch], changes: Mapping[str, str]) -> list[str]:
    """Returns what was done, and tells what failed."""
    done = []
    for each in (each for each in offered if each.name in changes):
        wanted = bool(changes[each.name])
        try:
            if each.name == "autostart":
                call(StartAtLogin(wanted))
            else:
                call(ListAmongApplications(wanted))
        except UserError as error:
            tell(line(each.label, without_terminal(str(error))), "bad")
        else:
            done.append(line(each.label, _("On") if wanted else _("Off")))
    return done
