"""The user's own checks: `heartbeat.yaml`, running it, and when to speak about it."""

from pathlib import Path

from traynotify.store.paths import Folders

CHECK = "check"
"""The kind of its notices."""


def trust_path(folders: Folders) -> Path:
    return folders.state / "trust.json"


def monitor_path(folders: Folders) -> Path:
    return folders.state / "checks.json"


def tree_path(folders: Folders) -> Path:
    return folders.state / "checks-parsed.json"
