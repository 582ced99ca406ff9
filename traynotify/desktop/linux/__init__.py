"""Linux: D-Bus, X11 and Wayland."""

from traynotify.desktop.launch import ICON

ICON_FILE = str(ICON) if str(ICON).isprintable() else "traynotify"
"""The app's icon, as D-Bus can carry it: a path that is not UTF-8 gives way to a theme's name."""
