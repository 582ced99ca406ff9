"""Every file that the app writes, by name, so that `erase` can remove these and no other."""

import re
from contextlib import suppress
from pathlib import Path

from traynotify.app.feature import features
from traynotify.store import exchange
from traynotify.store.copies import names_in, with_copies
from traynotify.store.files import remove_file
from traynotify.store.history import layout
from traynotify.store.logs import LOG_NAMES
from traynotify.store.paths import Folders
from traynotify.store.settings_file import SNAPSHOT_FILES

MONTH_FILES = (layout.FILES, layout.OLD_FILES)


def _patterns(folders: Folders) -> list[Path]:
    state_files = ("state.json", "journal.json", "encodings.json", "window.json", "window.html")
    snapshots = (SNAPSHOT_FILES, "last-good.json", "undone.json", "weeks.txt")
    return [
        folders.settings_file,
        *(folders.state / name for name in state_files),
        *(folders.state / "snapshots" / name for name in snapshots),
        *(folders.data / "history" / name for name in MONTH_FILES),
        *exchange.files(folders),
        *(folders.log / name for name in LOG_NAMES),
        *(path for feature in features() for path in feature.files(folders)),
    ]


def own_files(folders: Folders) -> list[Path]:
    """With each come its temporary file, the copies that were set aside, and conflict copies."""
    return sorted(
        path
        for each in _patterns(folders)
        for path in with_copies(each, numbered_too=each.name in MONTH_FILES)
        if not path.is_dir()
    )


def linked_files(folders: Folders) -> list[Path]:
    """Where the user's links lead. That is a folder of theirs, so `erase` removes the link only."""
    return [path.resolve() for path in own_files(folders) if path.is_symlink() and path.exists()]


def strangers(folders: Folders) -> list[Path]:
    """What is named after a month, and may hold one, but could as well be the user's own backup."""
    months, own = folders.data / "history", own_files(folders)
    named = (months / name for name in names_in(months) if re.match("[0-9]{4}-[0-9]{2}", name))
    return [path for path in named if path not in own]


def settings_alike(folders: Folders) -> list[Path]:
    """Likewise for the settings, such as `settings 2.json`, merged or not."""
    names = (each for each in names_in(folders.config) if re.match(r"settings\b.*\.json", each))
    own = own_files(folders)
    return [path for name in names if (path := folders.config / name) not in own]


def erase_files(folders: Folders) -> list[Path]:
    removed = own_files(folders)
    for path in removed:
        remove_file(path)
    shared = {folders.config, folders.state, folders.data, folders.log}
    for folder in {each.parent for each in _patterns(folders)} - shared:
        with suppress(OSError):
            folder.rmdir()  # only if nothing else is in it
    return removed
