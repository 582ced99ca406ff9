"""Several computers share one day, through a folder that the user already syncs.

Each computer writes only its own files there: its months of the history, and one `card` with all
else. `folder` carries the files, `settings` and `moments` merge what the cards say, and `syncer`
makes one round of all that. The home stays whole without the folder.
"""

from pathlib import Path

from traynotify.store.paths import Folders


def membership_path(folders: Folders) -> Path:
    return folders.state / "sync.json"


def memory_path(folders: Folders) -> Path:
    return folders.state / "sync-memory.json"
