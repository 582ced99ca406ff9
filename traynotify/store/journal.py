"""journal.json: what happened to reminders and holds in the last two days, for `why`."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import cached_property
from heapq import merge
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core.events import Hold, HoldChanged, Outcome, Record
from traynotify.store.versioned import VersionedFile

KEPT_FOR = timedelta(days=2)
SETTLING = timedelta(minutes=10)
MAX_ENTRIES = 600
E = TypeVar("E", bound=Record | HoldChanged)


class Entries(Struct):
    records: list[Record] = []
    holds: list[HoldChanged] = []


class Journal:
    def __init__(self, folder: Path) -> None:
        self._file = VersionedFile(folder / "journal.json", Entries)
        self._unsaved = False
        self._earlier: set[Record | HoldChanged] = set()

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

    def take_in(self, backup: Entries, active: Collection[Hold]) -> None:
        """Add a backup's as far as there is room. Its holds lead up to those that are `active`."""
        entries = self.entries
        entries.records = _joined(entries.records, backup.records)
        holds, entries.holds = _joined(entries.holds, backup.holds), []
        latest = {each.hold: each for each in holds}
        is_on: dict[Hold, bool] = {}
        for each in holds:
            never_ends = each is latest[each.hold] and each.on and each.hold not in active
            if not never_ends and is_on.get(each.hold) != each.on:
                is_on[each.hold] = each.on
                entries.holds.append(each)
        self._unsaved = True

    def begin_stretch(self) -> None:
        self._earlier = {*self.entries.records, *self.entries.holds}

    def move_stretch(self, by: timedelta) -> None:
        """What was added since `begin_stretch` happened so much later, but for what only time did."""
        entries, earlier = self.entries, self._earlier
        entries.records = [
            each if each in earlier else replace(each, at=each.at + by)
            for each in entries.records
            if each in earlier or each.event not in (Outcome.MISSED, Outcome.DROPPED, Outcome.HELD)
        ]
        entries.holds = [e if e in earlier else replace(e, at=e.at + by) for e in entries.holds]
        self._unsaved = True

    def remove(self, is_unwanted: Callable[[Record], bool]) -> None:
        kept = [each for each in self.entries.records if not is_unwanted(each)]
        self._unsaved |= kept != self.entries.records
        self.entries.records = kept

    def remove_done(self, reminder: str, at: datetime) -> None:
        self.remove(lambda e: (e.event, e.reminder, e.at) == (Outcome.DONE, reminder, at))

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


def _joined(ours: list[E], theirs: list[E]) -> list[E]:
    known, room = set(ours), MAX_ENTRIES - len(ours)
    new = [each for each in theirs if each not in known]
    return list(merge(new[max(len(new) - room, 0) :], ours, key=lambda each: each.at))
