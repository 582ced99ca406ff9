"""Rings the user's phone for what no computer answered, through an ntfy server.

`plan` says what should ring, and `courier` brings the server into line with that and collects the
answers. `errands` is its part that talks, through `ntfy`, in a process that ends.
"""

from pathlib import Path

from traynotify.store.paths import Folders


def connection_path(folders: Folders) -> Path:
    return folders.config / "phone.json"


def ledger_path(folders: Folders) -> Path:
    return folders.state / "phone-schedule.json"
