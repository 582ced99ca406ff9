"""The tray, notifications and sensors of each system, behind the same protocols."""

import sys
from pathlib import Path

from traynotify.desktop.autostart import Autostart
from traynotify.desktop.protocols import Alarm, Desktop, Listener


def open_desktop(listener: Listener, cache: Path) -> Desktop:
    """Connect to this system's desktop. Call it on the main thread.

    `cache` is a folder for files that can be made again; it may be missing or read-only.
    """
    if sys.platform == "win32":
        from traynotify.desktop.windows.session import WindowsDesktop

        return WindowsDesktop(listener, cache)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips other systems' code by these branches
        from traynotify.desktop.macos.session import MacDesktop

        return MacDesktop(listener, cache)
    else:
        from traynotify.desktop.linux.session import LinuxDesktop

        return LinuxDesktop(listener)


def system_alarm() -> Alarm | None:
    """None where the app has to look for changes itself. Raises OSError."""
    if sys.platform == "linux":
        from traynotify.desktop.linux.alarm import LinuxAlarm

        return LinuxAlarm()
    else:  # noqa: RET505 - mypy skips other systems' code by these branches
        return None


def system_autostart() -> Autostart:
    """This system's way to start the app at login."""
    if sys.platform == "win32":
        from traynotify.desktop.windows.autostart import WindowsAutostart

        return WindowsAutostart()
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips other systems' code by these branches
        from traynotify.desktop.macos.autostart import MacAutostart

        return MacAutostart()
    else:
        from traynotify.desktop.linux.autostart import LinuxAutostart

        return LinuxAutostart()
