"""A notification's sound.

A file goes to a player, since daemons ignore it or fail in silence. The desktop's own sound is left
to a daemon that plays sounds.
"""

import os
import threading
from collections.abc import Sequence

from traynotify.desktop.linux import desktop_entry, programs
from traynotify.desktop.linux.bus.objects import Variant
from traynotify.desktop.protocols import Listener
from traynotify.i18n import _

_THEME_SOUND = "message-new-instant"
_MAX_PLAY_SECONDS = 30
_PLAYERS = (
    ("canberra-gtk-play", "--file"),
    ("paplay",),
    ("pw-play",),
    ("ffplay", "-nodisp", "-autoexit", "-loglevel", "error"),
)
_WAV_PLAYER = ("aplay",)  # it would play any other format as noise


class Player:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def hints(self, sound: bool | str, daemon_plays: bool) -> dict[str, Variant]:
        if not sound or not daemon_plays or _players_for(_file(sound)):
            return {"suppress-sound": ("b", True)}
        if file := _file(sound):
            return {"sound-file": ("s", file)}
        return {"sound-name": ("s", _THEME_SOUND)}

    def play(self, sound: bool | str, daemon_plays: bool) -> None:
        """Start what `hints` did not leave to the daemon. The listener hears how it went."""
        if sound:
            arguments = sound, daemon_plays
            threading.Thread(target=self._play, args=arguments, name="sound", daemon=True).start()

    def _play(self, sound: bool | str, daemon_plays: bool) -> None:
        file = _file(sound)
        left_to_daemon = daemon_plays and not _players_for(file)
        if isinstance(sound, str) and not file:
            failure = _("there is no such file")
        else:
            failure = "" if left_to_daemon else _play_file(file or _theme_file())
        self._listener.sound_played(sound, failure)
        if failure and isinstance(sound, str) and not left_to_daemon:
            _play_file(_theme_file())


def _play_file(file: str) -> str:
    """Return why no player could play it, or ""."""
    if not file:
        return _("{program} is not installed.").format(program="sound-theme-freedesktop")
    failures = []
    for player in _players_for(file):
        try:
            complaint = programs.run_tethered([*player, file], _MAX_PLAY_SECONDS)
        except TimeoutError:
            return ""  # a whole song is cut short
        except OSError as error:
            failures.append(str(error))
        else:
            if not complaint.startswith(file):  # ffplay ends with 0 whatever happened
                return ""
            failures.append(complaint.removeprefix(f"{file}: "))
    return " / ".join(failures) or _("it needs paplay or pw-play, and neither is installed")


def _players_for(file: str) -> list[Sequence[str]]:
    players = (*_PLAYERS, _WAV_PLAYER) if file.lower().endswith(".wav") else _PLAYERS
    return [player for player in players if file and programs.installed(player[0])]


def _file(sound: bool | str) -> str:
    is_file = isinstance(sound, str) and sound.isprintable() and os.path.isfile(sound)
    return os.path.abspath(str(sound)) if is_file else ""


def _theme_file() -> str:
    files = (
        f"{top}/sounds/freedesktop/stereo/{_THEME_SOUND}.oga"
        for top in desktop_entry.shared_data_folders()
    )
    return next((file for file in files if os.path.isabs(file) and os.path.isfile(file)), "")
