"""journal.json: what happened to reminders and holds in the last two days, for `why`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core.events import HoldChanged, Record
from traynotify.store.versioned import VersionedFile

KEPT_FOR = timedelta(days=2)
SETTLING = timedelta(minutes=10)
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

    def exchange(self, old: Record | HoldChanged, new: Record | HoldChanged) -> bool:
        """False if `old` is no longer there."""
        kind: list[Any] = self.entries.records if isinstance(old, Record) else self.entries.holds
        for index, each in enumerate(kind):
            if replace(each, private=old.private) == _bare(old):
                kind[index] = replace(each, at=new.at)
                self._unsaved |= not each.private
                return True
        return False

    def remove(self, is_unwanted: Callable[[Record], bool]) -> None:
        kept = [each for each in self.entries.records if not is_unwanted(each)]
        self._unsaved |= kept != self.entries.records
        self.entries.records = kept

    def rename(self, old: str, new: str) -> None:
        records = self.entries.records
        self.entries.records = [
            replace(e, reminder=new) if e.reminder == old else e for e in records
        ]
        self._unsaved |= records != self.entries.records

    def save(self, now: datetime) -> None:
        if not self._unsaved:
            return
        entries = self.entries
        # Going by `now` alone, a clock that is ahead for a minute would empty the journal.
        times = (each.at for kind in (entries.records, entries.holds) for each in kind)
        settled = max((at for at in times if at <= now - SETTLING), default=now - KEPT_FOR)
        oldest = settled + SETTLING - KEPT_FOR
        entries.records = [each for each in entries.records if each.at > oldest]
        entries.holds = [each for each in entries.holds if each.at > oldest]
        records = [each for each in entries.records if not each.private]
        self._file.save(Entries(records, [each for each in entries.holds if not each.private]))
        self._unsaved = False


def _bare(entry: Record | HoldChanged) -> Record | HoldChanged:
    return replace(entry, subject=None) if isinstance(entry, Record) else entry
