"""A user's folder may be on a drive that hangs, which must not take the scheduler with it."""

import threading
from pathlib import Path

from traynotify.i18n import _
from traynotify.store.files import stamp_of

TIMEOUT = 3.0
"""Seconds, spent once for each time that a drive hangs."""
NO_ANSWER = object()

_unanswered: dict[Path, threading.Thread] = {}


def stamp_in_time(path: Path) -> object:
    """As `stamp_of`, or NO_ANSWER, in which case `path` is best left alone."""
    if (earlier := _unanswered.get(path)) and earlier.is_alive():
        return NO_ANSWER
    found: list[object] = []
    look = threading.Thread(target=lambda: found.append(stamp_of(path)), name="drive", daemon=True)
    look.start()
    look.join(TIMEOUT)
    if found:
        return found[0]
    _unanswered[path] = look
    return NO_ANSWER


def no_answer(path: Path) -> str:
    return _("{path} does not answer. Check its drive, or the network.").format(path=path)
