"""A few short texts that features pass to the user's other computers, if these are synced.

A feature offers one under its own key, after the user's yes. Syncing carries it, and owns the file
of those that were received. What was received is input.
"""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from traynotify.store.paths import Folders
from traynotify.store.versioned import VersionedFile

Texts = Annotated[dict[str, Annotated[str, Meta(max_length=4000)]], Meta(max_length=10)]


class Offered(Struct):
    texts: Texts = {}


class Received(Struct):
    by_computer: dict[str, Texts] = {}


def offered_file(folders: Folders) -> VersionedFile[Offered]:
    return VersionedFile(folders.state / "offered.json", Offered)


def received_file(folders: Folders) -> VersionedFile[Received]:
    return VersionedFile(folders.state / "received.json", Received)


def files(folders: Folders) -> list[Path]:
    return [offered_file(folders).path, received_file(folders).path]


def is_synced(folders: Folders) -> bool:
    return received_file(folders).path.exists()


def offer(folders: Folders, key: str, text: str | None) -> None:
    """None takes it back, and so does leaving the folder. Raises UserError."""
    file = offered_file(folders)
    before = file.load_or_start_afresh().texts
    if (texts := {name: each for name, each in (before | {key: text}).items() if each}) != before:
        file.save(Offered(texts))


def receive(folders: Folders, texts: Received) -> None:
    """Raises UserError."""
    file = received_file(folders)
    if file.load_or_start_afresh() != texts or not file.path.exists():
        file.save(texts)


def received(folders: Folders, key: str) -> dict[str, str]:
    """What the other computers offer now, by their ids."""
    found = received_file(folders).load_or_start_afresh().by_computer
    return {computer: texts[key] for computer, texts in sorted(found.items()) if key in texts}
