"""Start at login: an XDG autostart entry, a value in the Run key, or a LaunchAgent."""

import os
from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from traynotify.core.errors import Problem
from traynotify.desktop.launch import is_this_copy, own_command
from traynotify.i18n import _


class AutostartState(StrEnum):
    ON = "on"
    OFF = "off"
    STALE = "stale"
    """There is an entry, but it would not start this copy of the app."""
    DISABLED = "disabled"
    """There is an entry, and the user switched it off in the system's own settings."""


class AutostartStatus(Struct, frozen=True):
    state: AutostartState
    location: str
    """The file or registry value that holds the entry, or would."""
    problem: str = ""
    """For STALE and DISABLED: what is wrong."""
    starts_nothing: bool = False
    """It is STALE, and not because it starts another copy."""

    @property
    def with_remedy(self) -> Problem | str:
        return self.problem and Problem(self.problem, "autostart on")


class Autostart(Protocol):
    def enable(self) -> None:
        """Start this copy at login, mending a stale or disabled entry, or raise UserError."""

    def disable(self) -> None:
        """Remove the entry if there is one, or raise UserError."""

    def status(self) -> AutostartStatus:
        """Never raises, and starts no child process: the menu asks whenever it is built."""


def status_of(location: str, command: Sequence[str], switched_off: bool = False) -> AutostartStatus:
    """The status of an entry that exists. One that cannot be read has an empty command."""
    if switched_off:
        problem = _("Start at login is switched off in the system's own settings.")
        return AutostartStatus(AutostartState.DISABLED, location, problem)
    problem = _why_stale(command)
    state = AutostartState.STALE if problem else AutostartState.ON
    return AutostartStatus(state, location, problem, not command or _is_gone(command[0]))


def _is_gone(program: str) -> bool:
    return os.path.isabs(program) and not os.path.exists(program)


def _why_stale(command: Sequence[str]) -> str:
    """Why a login entry with this command would not start this copy; empty if it would."""
    if not command:
        return _("The login entry cannot be read.")
    program, own = command[0], own_command()
    if _is_gone(program):
        return _("The login entry starts {program}, which is gone.").format(program=program)
    # One environment has several names for its Python, so the folder is what identifies it.
    folders = {os.path.normcase(os.path.realpath(os.path.dirname(p))) for p in (program, own[0])}
    if len(folders) > 1 or not is_this_copy(command[1:]):
        return _("The login entry starts {program}, not this copy.").format(program=program)
    return ""
