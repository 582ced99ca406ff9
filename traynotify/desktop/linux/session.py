"""Puts the Linux backends together."""

from functools import cached_property
from typing import TYPE_CHECKING

from traynotify.core.errors import UserError
from traynotify.desktop.fallback import FallbackNotifier
from traynotify.desktop.linux import programs
from traynotify.desktop.linux.bus.connection import Bus
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.notifier import DBusNotifier
from traynotify.desktop.linux.notify_send import NotifySend
from traynotify.desktop.linux.tray.keeper import LinuxTray
from traynotify.desktop.protocols import Listener
from traynotify.desktop.terminal import TerminalNotifier
from traynotify.i18n import _

if TYPE_CHECKING:
    from traynotify.desktop.linux.presence import LinuxPresence


class LinuxDesktop:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._bus = Bus("session")
        self._display = Display(on_end=listener.session_ending)
        self._native = DBusNotifier(listener, self._bus)
        self._terminal = TerminalNotifier()
        last_resort = NotifySend(self._bus) if self._display.exists else self._terminal
        self.notifier = FallbackNotifier([self._native, last_resort])
        self.tray = LinuxTray(listener, self._bus, self._display, self._say_so_if_headless)
        # The bus takes milliseconds to say who is there. Until then `health` would cry wolf.
        self._bus.catch_up(0.1)
        self.tray.appear()

    @cached_property
    def presence(self) -> "LinuxPresence":
        from traynotify.desktop.linux.presence import LinuxPresence

        return LinuxPresence(self._listener, self._bus, self._display)

    def open_path(self, path: str) -> None:
        try:
            programs.start(["xdg-open", f"./{path}" if path.startswith("-") else path], watch=0.5)
        except FileNotFoundError:
            problem = _("Cannot open {path} without xdg-open. Install xdg-utils.")
            raise UserError(problem.format(path=path)) from None
        except (OSError, ValueError) as error:
            problem = _("Cannot open {path}: {reason}. Open it in a program of your choice.")
            raise UserError(problem.format(path=path, reason=error)) from error

    def close(self) -> None:
        self.tray.stop()
        self._native.close()
        self._display.close()
        if "presence" in vars(self):
            self.presence.close()
        self._bus.close()

    def _say_so_if_headless(self) -> None:
        if self._display.exists:
            return
        self._bus.catch_up(0.5)
        if not self._native.health().works:
            self._terminal.introduce()
