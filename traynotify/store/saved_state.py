"""A small state file that can be spared: losing one repeats a message, or some work."""

from collections.abc import Sequence
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from traynotify.core.errors import UserError
from traynotify.store.versioned import Upgrade, VersionedFile

T = TypeVar("T", bound=msgspec.Struct)


class SavedState(Generic[T]):
    def __init__(self, path: Path, shape: type[T], upgrades: Sequence[Upgrade] = ()) -> None:
        self._file = VersionedFile(path, shape, upgrades)
        self.problem = ""
        self.value = self._file.load_or_start_afresh()
        self._on_disk = msgspec.json.encode(self.value)

    def save(self) -> None:
        """Writes only what has changed. A failure is kept in `problem`."""
        if (current := msgspec.json.encode(self.value)) == self._on_disk:
            return
        try:
            self._file.save(self.value)
        except UserError as error:
            self.problem = str(error)
        else:
            self._on_disk, self.problem = current, ""
