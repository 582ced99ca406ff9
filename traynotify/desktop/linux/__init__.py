"""Linux: D-Bus, X11 and Wayland."""

from traynotify.desktop.launch import ICON
from traynotify.desktop.reminder_icons import icon_file


def icon_path(name: str = "") -> str:
    """An icon as D-Bus can carry it: a path that is not UTF-8 gives way to a theme's name."""
    path = str(icon_file(name) if name else ICON)
    return path if path.isprintable() else "traynotify"


ICON_FILE = icon_path()
