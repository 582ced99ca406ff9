"""A notification's sound: by a hint where the daemon plays sounds, else through a player."""

import logging
import os

from traynotify.desktop.linux import desktop_entry, programs
from traynotify.desktop.linux.bus_object import Variant
from traynotify.i18n import _

log = logging.getLogger(__name__)

_THEME_SOUND = "message-new-instant"
_MAX_PLAY_SECONDS = 30
_PLAYERS = (
    ("canberra-gtk-play", "--file"),
    ("paplay",),
    ("pw-play",),
    ("ffplay", "-nodisp", "-autoexit"),
)
_WAV_PLAYER = ("aplay",)  # it would play any other format as noise


def hints(sound: bool | str, daemon_plays: bool) -> dict[str, Variant]:
    if not sound or not daemon_plays:
        return {"suppress-sound": ("b", True)}
    if file := _own_file(sound):
        return {"sound-file": ("s", file)}
    return {"sound-name": ("s", _THEME_SOUND)}


def play(sound: bool | str) -> str:
    """Start playing. Return what went wrong, or ""."""
    if not (file := _own_file(sound) or _theme_file()):
        return _("There is no sound to play. Install sound-theme-freedesktop, or choose a file.")
    players = (*_PLAYERS, _WAV_PLAYER) if file.lower().endswith(".wav") else _PLAYERS
    problem = _("Nothing here can play a sound. Install paplay or pw-play.")
    for player in players:
        if programs.installed(player[0]):
            try:
                programs.start([*player, file], watch=0.3, limit=_MAX_PLAY_SECONDS)
            except OSError as error:
                problem = _("The sound could not be played: {reason}").format(reason=error)
            else:
                return ""
    return problem


def _own_file(sound: bool | str) -> str:
    if isinstance(sound, bool):
        return ""
    file = os.path.abspath(os.path.expanduser(sound)) if sound.isprintable() else ""
    if os.path.isfile(file):
        return file
    log.warning("There is no sound file %r, so the desktop's own sound plays", sound)
    return ""


def _theme_file() -> str:
    files = (
        f"{top}/sounds/freedesktop/stereo/{_THEME_SOUND}.oga"
        for top in desktop_entry.shared_data_folders()
    )
    return next((file for file in files if os.path.isabs(file) and os.path.isfile(file)), "")
