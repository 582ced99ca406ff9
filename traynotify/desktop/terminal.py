"""With no desktop at all, reminders are printed, and the commands answer them."""

import os
import select
import sys
import threading
import time

from traynotify.core.language.text import plain
from traynotify.desktop.advice import how_to_answer
from traynotify.desktop.protocols import Health, Notification, UndeliveredError
from traynotify.i18n import _

_WRITE_TIMEOUT = 2.0


class TerminalNotifier:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._introduced = False
        self._failure = ""

    def introduce(self) -> None:
        """Say, once, why reminders appear here. A failure shows in `health`."""
        with self._lock:
            if not self._introduced:
                self._introduced = self._print(_introduction())

    def show(self, notification: Notification) -> None:
        self.introduce()
        names = f"[{plain(', '.join(notification.names))}]" if notification.names else ""
        text = ": ".join(filter(None, (plain(notification.title), plain(notification.body, 600))))
        if not self._print(" ".join(filter(None, (time.strftime("%H:%M"), names, text)))):
            raise UndeliveredError(self._failure)

    def reword(self, notification: Notification) -> None:
        """What is printed stays printed."""

    def withdraw(self, key: str) -> None:
        """Likewise."""

    def has_buttons(self) -> bool:
        return False

    def health(self) -> Health:
        if self._failure:
            return Health("", self._failure, works=False)
        return Health("terminal", _introduction())

    def _print(self, line: str) -> bool:
        """Write past sys.stdout's buffer, where what a closed pipe refused would fail the exit."""
        try:
            if sys.stdout is None:
                raise OSError(_("it is closed"))
            descriptor = sys.stdout.fileno()
            data = f"{line}\n".encode(sys.stdout.encoding, "replace")
            while data:
                if (
                    sys.platform != "win32"
                    and not select.select([], [descriptor], [], _WRITE_TIMEOUT)[1]
                ):
                    raise OSError(_("nothing reads it"))
                data = data[os.write(descriptor, data) :]
        except (OSError, ValueError) as error:
            problem = _("There is no desktop, and reminders cannot be printed either: {reason}")
            self._failure = problem.format(reason=error)
            return False
        self._failure = ""
        return True


def _introduction() -> str:
    cause = _("There is no desktop, so reminders are printed in the terminal.")
    return f"{cause} {how_to_answer()}"
