"""Calendars: when the user is in a meeting, and which days are off. Only times are kept.

`updating` takes a calendar from its address or file through `stripping` to a stored copy, and
`reader` works the coming weeks out from that. The tray does neither: it holds `calendars` alone.
"""

from pathlib import Path

from traynotify.store.paths import Folders


def sources_path(folders: Folders) -> Path:
    return folders.config / "calendars.json"


def known_path(folders: Folders) -> Path:
    return folders.state / "meetings.json"


def copy_path(folders: Folders, source_id: str) -> Path:
    return folders.data / "calendars" / f"times-{source_id}.json"
