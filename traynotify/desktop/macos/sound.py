"""A notification's sound, where Notification Center does not play it."""

import os
from typing import Any

import AppKit

from traynotify.desktop.protocols import Listener
from traynotify.i18n import _


class Player:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._playing: Any = None

    def play(self, sound: bool | str) -> None:
        """Start a file, or else the user's alert sound. Main thread only."""
        if isinstance(sound, str) and sound:
            failure = self._start(sound)
            self._listener.sound_played(sound, failure)
            if not failure:
                return
        if sound:
            AppKit.NSBeep()

    def _start(self, file: str) -> str:
        if not os.path.isfile(file):
            return _("there is no such file")
        self._playing = AppKit.NSSound.alloc().initWithContentsOfFile_byReference_(file, True)
        if self._playing is None or not self._playing.play():
            return _("the system cannot read it, or has no speaker")
        return ""
