"""Start at login through an XDG autostart entry."""

import os
from collections.abc import Mapping

from traynotify.desktop import launch
from traynotify.desktop.autostart import AutostartState, AutostartStatus, status_of
from traynotify.desktop.linux import desktop_entry
from traynotify.store.files import remove_file

# How the desktops' own settings switch an entry off.
_OFF_SWITCHES = {
    "Hidden": "true",
    "X-GNOME-Autostart-enabled": "false",
    "X-MATE-Autostart-enabled": "false",
}


class LinuxAutostart:
    def __init__(self) -> None:
        config = desktop_entry.xdg_home("XDG_CONFIG_HOME", ".config")
        self._path = config / "autostart" / desktop_entry.FILE_NAME

    def enable(self) -> None:
        launch.require_installed()
        try:
            entry = desktop_entry.read(self._path)  # keeps what the user added, such as a delay
        except OSError:
            entry = {}
        for key in _keys_that_switch_off(entry):
            del entry[key]
        entry |= desktop_entry.app_entry([*launch.own_command(), launch.AT_LOGIN], str(launch.ICON))
        launch.write_entry(self._path, desktop_entry.render(entry))

    def disable(self) -> None:
        remove_file(self._path)

    def status(self) -> AutostartStatus:
        location = str(self._path)
        try:
            entry = desktop_entry.read(self._path)
        except (FileNotFoundError, NotADirectoryError):
            return AutostartStatus(AutostartState.OFF, location)
        except OSError:
            entry = {}
        return status_of(
            location, desktop_entry.command_of(entry), bool(_keys_that_switch_off(entry))
        )


def _keys_that_switch_off(entry: Mapping[str, str]) -> list[str]:
    keys = [key for key, off in _OFF_SWITCHES.items() if entry.get(key) == off]
    if desktops := set(os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")) - {""}:
        if desktops & set(entry.get("NotShowIn", "").split(";")):
            keys.append("NotShowIn")
        if "OnlyShowIn" in entry and not desktops & set(entry["OnlyShowIn"].split(";")):
            keys.append("OnlyShowIn")
    return keys
