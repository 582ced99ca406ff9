"""journal.json: what happened to reminders and holds in the last two days, for `why`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from traynotify.core.events import HoldChanged, Record
from traynotify.store.versioned import VersionedFile

KEPT_FOR = timedelta(days=2)
MAX_ENTRIES = 600


class Entries(Struct):
    records: list[Record] = []
    holds: list[HoldChanged] = []


class Journal:
    def __init__(self, folder: Path) -> None:
        self._file = VersionedFile(folder / "journal.json", Entries)
        self._unsaved = False

    @cached_property
    def entries(self) -> Entries:
        return self._file.load_or_start_afresh()

    def problems(self) -> list[str]:
        """Why `entries`, once asked for, lacks what the file holds."""
        return [str(self._file.failure)] if self._file.failure else []

    def add(self, entry: Record | HoldChanged) -> None:
        if isinstance(entry, Record):
            self.entries.records = [*self.entries.records, entry][-MAX_ENTRIES:]
        else:
            self.entries.holds = [*self.entries.holds, entry][-MAX_ENTRIES:]
        self._unsaved |= not entry.private

    def remove(self, is_unwanted: Callable[[Record], bool]) -> None:
        kept = [each for each in self.entries.records if not is_unwanted(each)]
        self._unsaved |= kept != self.entries.records
        self.entries.records = kept

    def save(self, now: datetime) -> None:
        if not self._unsaved:
            return
        entries, oldest = self.entries, now - KEPT_FOR
        entries.records = [each for each in entries.records if each.at > oldest]
        entries.holds = [each for each in entries.holds if each.at > oldest]
        records = [each for each in entries.records if not each.private]
        self._file.save(Entries(records, [each for each in entries.holds if not each.private]))
        self._unsaved = False
