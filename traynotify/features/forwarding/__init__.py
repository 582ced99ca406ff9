"""Opt-in forwarding: the routes, and the short-lived process that sends through Apprise."""

from pathlib import Path

from traynotify.store.paths import Folders


def routes_path(folders: Folders) -> Path:
    return folders.config / "routes.json"


def ledger_path(folders: Folders) -> Path:
    return folders.state / "forwarding.json"
