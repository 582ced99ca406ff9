"""Puts the Windows parts together."""

import logging
import os
import sys
import threading
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.desktop.protocols import Listener
from traynotify.desktop.windows.events import SessionEvents
from traynotify.desktop.windows.notifier import best_available
from traynotify.desktop.windows.presence import WindowsPresence
from traynotify.desktop.windows.system import System
from traynotify.desktop.windows.toasts import ToastNotifier
from traynotify.desktop.windows.tray import WindowsTray
from traynotify.i18n import _
from traynotify.store.paths import for_others

log = logging.getLogger(__name__)

ERROR_NO_ASSOCIATION = 1155
SECONDS_TO_CLOSE = 0.4


class WindowsDesktop:
    def __init__(self, listener: Listener, cache: Path) -> None:
        """`cache` goes unused: icons reach Windows from memory."""
        events = SessionEvents(listener)
        self._listener = listener
        self._system = System(listener)
        self._toasts = ToastNotifier(listener)
        self.tray = WindowsTray(listener, events)
        self.notifier = best_available(self._toasts, self.tray, listener)
        self.presence = WindowsPresence(self._system, events, listener)
        threading.Thread(target=self._check_toasts, name="toast-check", daemon=True).start()

    def open_path(self, path: str) -> None:
        try:
            _open(str(for_others(Path(path))) if os.path.exists(path) else path)
        except OSError as error:
            message = _("{path} could not be opened ({reason}). Open it yourself.")
            raise UserError(message.format(path=path, reason=error.strerror or error)) from error

    def close(self) -> None:
        closer = threading.Thread(target=self._let_go, name="closing", daemon=True)
        closer.start()
        closer.join(SECONDS_TO_CLOSE)

    def _check_toasts(self) -> None:
        """So that the menu can name a problem before the first reminder meets it."""
        if not self._toasts.check():
            self._listener.desktop_changed()

    def _let_go(self) -> None:
        self._toasts.close()
        try:
            self._system.close()
        except OSError as error:
            log.warning("Do Not Disturb is still being watched: %s", error)


def _open(path: str) -> None:
    if sys.platform == "win32":
        try:
            os.startfile(path)
        except OSError as error:
            if error.winerror != ERROR_NO_ASSOCIATION or not os.path.isfile(path):
                raise
            # Windows comes with no program for .json files.
            notepad = os.path.join(os.environ["SYSTEMROOT"], "System32", "notepad.exe")
            os.startfile(notepad, arguments=f'"{path}"')
