"""A sound file of the user's own, which neither a toast nor a balloon can carry."""

import os
import sys
import threading

from traynotify.desktop.protocols import Listener
from traynotify.i18n import _


def wants_chime(sound: bool | str) -> bool:
    """Whether the system's own sound is to play, by choice or in place of a file."""
    return bool(sound) and (isinstance(sound, bool) or bool(_flaw(sound)))


def play(sound: bool | str, listener: Listener) -> None:
    """Start the sound, if it is a file. The listener hears how it went."""
    if isinstance(sound, str) and sound:
        threading.Thread(
            target=lambda: listener.sound_played(sound, _flaw(sound) or _play_to_the_end(sound)),
            name="sound",
            daemon=True,
        ).start()


def _flaw(file: str) -> str:
    if not os.path.isfile(file):
        return _("there is no such file")
    return "" if file.lower().endswith(".wav") else _("Windows plays only WAV files")


def _play_to_the_end(file: str) -> str:
    """In the background, or with a default to fall back on, PlaySound reports no failure."""
    if sys.platform == "win32":
        import winsound

        try:
            winsound.PlaySound(file, winsound.SND_FILENAME | winsound.SND_NODEFAULT)
        except RuntimeError:
            winsound.MessageBeep()
            return _("the system cannot read it, or has no speaker")
    return ""
