"""The other names of a file: its draft, what was set aside, and sync tools' conflict copies."""

import os
import re
import socket
from fnmatch import fnmatchcase
from pathlib import Path

from traynotify.store.drives import hanging_at

# Syncthing, Dropbox, Nextcloud, ownCloud and Seafile, some of which translate the word.
_CONFLICT = r"(?i:.*(?:[ck]onfli[ckt]|конфлікт|конфликт|競合|冲突|衝突|충돌).*)"
# iCloud, Google Drive and OneDrive. Only in a folder that is the app's alone is that no guess.
_NUMBERED = r" \d+| ?\(\d+\)|-(?:DESKTOP|LAPTOP)-[A-Z0-9]+(?:-\d+)?"
_ONEDRIVE_ON_A_MAC = r"-(?:[^.]*[ -])?(?:MacBook|iMac|Mac[ -](?:mini|Studio))[^.]*"


def names_in(folder: Path) -> list[str]:
    try:
        return [] if hanging_at(folder) else sorted(os.listdir(folder))
    except OSError:
        return []


def original_of(name: str, *, numbered_too: bool = False) -> str:
    """The name of the file that this is a conflict copy of; empty if it is none."""
    mark = rf"[ ._]{_CONFLICT}" + (f"|{_NUMBERED}|{_ONEDRIVE_ON_A_MAC}" if numbered_too else "")
    name = re.sub(r"(\.[a-z]+)(\.conflict[0-9]+)$", r"\2\1", name)  # rclone marks the end
    stem = r"[0-9]{4}-[0-9]{2}(?:\.[0-9a-f]{8})?" if numbered_too else r"[A-Za-z0-9-]+?"
    found = re.fullmatch(rf"({stem})(?:{mark})(\.[a-z]+)", name)
    return found[1] + found[2] if found else ""


def conflict_copies(path: Path) -> list[Path]:
    """Of a file that the user edits, wherever a link to it leads. Some are a guess: delete none."""
    real = Path(os.path.realpath(path))
    by_name = rf"-(?i:{re.escape(_computer_name())})(?:-\d+)?"  # OneDrive's, whatever that is
    marks = f"{_NUMBERED}|{_ONEDRIVE_ON_A_MAC}|{by_name}"
    numbered = rf"{re.escape(real.stem)}(?:{marks}){re.escape(real.suffix)}"
    alike = (name for name in names_in(real.parent) if name.startswith(real.stem))
    found = (
        e
        for e in alike
        if e != real.name and (original_of(e) == real.name or re.fullmatch(numbered, e))
    )
    return [real.with_name(name) for name in found]


def _computer_name() -> str:
    return socket.gethostname().partition(".")[0]


def with_copies(pattern: Path, *, numbered_too: bool = False) -> list[Path]:
    """The files that match `pattern`, even as links that lead nowhere, under all their names."""

    def matches(name: str) -> bool:
        name = re.sub(r"^\.(.+?)(?:\.[0-9]+)?\.tmp$", r"\1", name)
        name = re.sub(r"(?:\.(?:damaged|merged)-[0-9]+)+$", "", name)
        names = name, original_of(name, numbered_too=numbered_too)
        return any(fnmatchcase(each, pattern.name) for each in names)

    return [pattern.with_name(name) for name in names_in(pattern.parent) if matches(name)]
