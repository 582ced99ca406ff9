"""The app's entry in the desktop's list of applications. The .deb ships the same one."""

from collections.abc import Sequence
from pathlib import Path

from traynotify.desktop import launch
from traynotify.desktop.linux import desktop_entry
from traynotify.store.files import remove_file


def launcher_entry(command: Sequence[str], icon: str) -> bytes:
    entry = desktop_entry.app_entry([*command, launch.FROM_LAUNCHER], icon)
    entry["Categories"] = "Utility;"
    entry["Keywords"] = "water;break;sleep;bedtime;reminder;"
    entry["X-GNOME-UsesNotifications"] = "true"  # lists the app in GNOME's notification settings
    return desktop_entry.render(entry)


def add_launcher() -> Path:
    """Add or renew this user's entry and return its path, or raise UserError."""
    launch.require_installed()
    path = _launcher_path()
    launch.write_entry(path, launcher_entry(launch.own_command(), str(launch.ICON)))
    return path


def remove_launcher() -> None:
    remove_file(_launcher_path())


def has_launcher() -> bool | None:
    """None where a package has added one for all users."""
    if _launcher_path().exists():
        return True
    shared = (Path(each, "applications") for each in desktop_entry.shared_data_folders())
    return None if any((each / desktop_entry.FILE_NAME).exists() for each in shared) else False


def _launcher_path() -> Path:
    data = desktop_entry.xdg_home("XDG_DATA_HOME", ".local/share")
    return data / "applications" / desktop_entry.FILE_NAME
