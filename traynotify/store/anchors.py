"""The running app's own folders. One that it has seen is never made again unasked.

It may be on a drive that has dropped out, and a new one in its place would hide it.
"""

import os
from collections.abc import Iterable
from pathlib import Path

_was_seen: dict[Path, bool] = {}


def anchor(folders: Iterable[Path]) -> None:
    """Those that are missing now may be made."""
    _was_seen.clear()
    _was_seen.update({folder: os.path.isdir(folder) for folder in folders})


def has_vanished(folder: Path) -> bool:
    if folder not in _was_seen:
        return False
    is_there = os.path.isdir(folder)
    _was_seen[folder] |= is_there
    return _was_seen[folder] and not is_there
