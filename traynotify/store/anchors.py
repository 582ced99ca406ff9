"""The running app's own folders. One that it has seen is never made again unasked.

It may be on a drive that has dropped out, and a new one in its place would hide it.
"""

from collections.abc import Iterable
from pathlib import Path

from traynotify.store.drives import probe

_was_seen: dict[Path, bool] = {}
_is_there: dict[Path, bool] = {}


def anchor(folders: Iterable[Path]) -> None:
    """Those that are missing now may be made."""
    _was_seen.clear()
    _was_seen.update(dict.fromkeys(folders, False))
    look_at_anchors()


def look_at_anchors() -> None:
    for folder in _was_seen:
        if (is_there := probe(folder)) is not None:
            _is_there[folder] = is_there
            _was_seen[folder] |= is_there


def was_seen(folder: Path) -> bool:
    return _was_seen.get(folder, False)


def has_vanished(folder: Path) -> bool:
    """As of the last look."""
    return was_seen(folder) and not _is_there[folder]
