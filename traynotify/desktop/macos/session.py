"""Puts the macOS parts together."""

import os
import re
from contextlib import ExitStack
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.desktop.macos.notifier import best_notifier
from traynotify.desktop.macos.presence import MacPresence
from traynotify.desktop.macos.tray import MacTray
from traynotify.desktop.protocols import Listener
from traynotify.i18n import _

OPEN = "/usr/bin/open"


class MacDesktop:
    def __init__(self, listener: Listener, cache: Path) -> None:
        """`cache` goes unused: icons reach macOS from memory."""
        self.tray = MacTray(listener)
        self._at_quit = ExitStack()
        self.notifier = best_notifier(listener, self._at_quit)
        self.presence = MacPresence(listener)

    def open_path(self, path: str) -> None:
        target = path if re.match(r"[a-z]+://", path) else os.path.abspath(path)
        reason = _open(target)
        if reason and os.path.isfile(target):
            reason = _open("-t", target)  # no app claims its kind, so use the text editor
        if reason:
            message = _("{path} could not be opened ({reason}). Open it yourself.")
            raise UserError(message.format(path=path, reason=reason))

    def close(self) -> None:
        self._at_quit.close()
        self.presence.close()


def _open(*arguments: str) -> str:
    """Return why it failed, or nothing."""
    import subprocess

    try:
        done = subprocess.run([OPEN, *arguments], capture_output=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.returncode:
        return plain(done.stderr.decode(errors="replace")) or str(done.returncode)
    return ""
