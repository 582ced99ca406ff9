"""Start at login through the user's Run key."""

import re
import sys
import winreg
from contextlib import suppress

from traynotify.core.errors import UserError
from traynotify.desktop import launch
from traynotify.desktop.autostart import AutostartState, AutostartStatus, status_of
from traynotify.i18n import _

assert sys.platform == "win32"  # also tells mypy to skip the rest on other systems

RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Where Task Manager and Settings record a switch. An odd first byte means off.
APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
_MAX_COMMAND_LENGTH = 260


class WindowsAutostart:
    def __init__(self, name: str = "traynotify") -> None:
        self._name = name
        self._location = rf"HKEY_CURRENT_USER\{RUN}\{name}"

    def enable(self) -> None:
        launch.require_installed()
        if "WindowsApps" in sys.base_prefix:  # it writes to a private copy of the registry
            raise UserError(
                _(
                    "Python from the Microsoft Store cannot start a program at login. "
                    "Use traynotify's installer, or Python from python.org."
                )
            )
        line = launch.windows_line(launch.AT_LOGIN)
        if len(line) > _MAX_COMMAND_LENGTH:
            raise UserError(
                _(
                    "Windows cannot start a path as long as {program} at login. "
                    "Install traynotify in a folder with a shorter path."
                ).format(program=sys.executable)
            )
        try:
            with winreg.CreateKeyEx(winreg.HKEY_CURRENT_USER, RUN, 0, winreg.KEY_SET_VALUE) as key:
                winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, line)
            self._delete(APPROVED)
        except OSError as error:
            raise _cannot_change(self._location, error) from error

    def disable(self) -> None:
        try:
            self._delete(RUN)
            self._delete(APPROVED)
        except OSError as error:
            raise _cannot_change(self._location, error) from error

    def status(self) -> AutostartStatus:
        try:
            line, approval = self._read(RUN), self._read(APPROVED)
        except OSError:
            return status_of(self._location, [])
        if line is None:
            return AutostartStatus(AutostartState.OFF, self._location)
        off = isinstance(approval, bytes) and bool(approval and approval[0] & 1)
        words = re.findall(r'"[^"]*"|\S+', line) if isinstance(line, str) else []
        return status_of(self._location, [word.strip('"') for word in words], off)

    def _read(self, path: str) -> object:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
                value, kind = winreg.QueryValueEx(key, self._name)
        except FileNotFoundError:
            return None
        return winreg.ExpandEnvironmentStrings(value) if kind == winreg.REG_EXPAND_SZ else value

    def _delete(self, path: str) -> None:
        with (
            suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, self._name)


def _cannot_change(location: str, error: OSError) -> UserError:
    return UserError(
        _(
            "Could not change {location}: {reason}. "
            "Check that you may write there and that the disk has room."
        ).format(location=location, reason=error.strerror or error)
    )
