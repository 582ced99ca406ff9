"""The way into the history. Reading or writing a day costs one month, however many there are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from fnmatch import filter as matching
from pathlib import Path
from typing import Any

from traynotify.core.clock.localtime import DAY
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Outcome
from traynotify.core.sleep.diary import Night
from traynotify.store.copies import names_in
from traynotify.store.history import derived, layout
from traynotify.store.history.computer import computer_id
from traynotify.store.history.facts import (
    Dated,
    Deleted,
    Dose,
    Drink,
    F,
    Fact,
    NightEntry,
    ScreenDay,
    SeeAlso,
    Tally,
    Totals,
    corrected,
    deletion,
    new_id,
    union,
)
from traynotify.store.history.month import Month, has_facts
from traynotify.store.paths import Folders

LONGEST_STRETCH = 200
MONTHS_KEPT = 4
"""In memory, besides those that were in use since the last `refresh`."""


class History:
    """A change is in memory at once, and on disk after `save`, or at the end of `writing`."""

    def __init__(self, folders: Folders, *, may_write: bool) -> None:
        self.folder = folders.data / "history"
        self.computer = computer_id(folders.state)
        self.may_write = may_write
        self.changes = 0
        """Goes up whenever a fact may have come or gone."""
        self.names: list[str] = []
        self._by_month: dict[date, list[str]] = {}
        self._months: dict[date, Month] = {}
        self._used: set[date] = set()
        self._counting: dict[date, str] = {}
        """The ids of the totals that this run adds to."""
        self._made: deque[tuple[date, str]] = deque(maxlen=LONGEST_STRETCH)
        self._swept: dict[str, float] = {}
        self.refresh()

    # Following the files.

    def refresh(self) -> None:
        """Take up what has arrived."""
        if (names := names_in(self.folder)) != self.names:
            self.names, self._by_month = names, {}
            for name in names:
                if first_day := layout.month_of(name):
                    self._by_month.setdefault(first_day, []).append(name)
            self.changes += 1
        spare = [day for day, month in self._months.items() if not month.unsaved]
        for day in [day for day in spare if day not in self._used][:-MONTHS_KEPT]:
            del self._months[day]
        self._used = set()
        for day, month in self._months.items():
            self.changes += month.follow(self._by_month.get(day, ()))

    def sweep(self, since: datetime) -> None:
        """Open each month that has work for a writer: format 1, or perhaps another's deletion."""
        due = matching(self.names, layout.OLD_FILES)
        for name in self.others_files():
            with suppress(OSError):
                changed_at = (self.folder / name).stat().st_ctime
                if changed_at > self._swept.get(name, since.timestamp()):
                    self._swept[name] = changed_at
                    due.append(name)
        for first_day in {layout.month_of(name) for name in due} - self._months.keys():
            if first_day and not self.month(first_day).problems():
                del self._months[first_day]
        if due:
            self.refresh()

    def follows(self, today: date) -> list[Path]:
        """What to watch. The folder only if it is shared, since each write here would be news."""
        others = self.others_files()
        recent = [name for name in others if layout.month_of(name) in self._months]
        names = ["", *recent] if others else [layout.old_name(today.replace(day=1))]
        return [self.folder / name for name in names]

    def others_files(self) -> list[str]:
        own = f".{self.computer}.json"
        return [name for name in self.names if not name.endswith(own) and has_facts(name)]

    def month(self, day: date) -> Month:
        self._used.add(first_day := day.replace(day=1))
        if first_day not in self._months:
            month = Month(self.folder, first_day, self.computer, may_write=self.may_write)
            month.follow(self._by_month.get(first_day, ()))
            self._months[first_day] = month
        return self._months[first_day]

    @contextmanager
    def in_passing(self) -> Iterator[Callable[[date], None]]:
        """The months that are opened inside are let go again, unless they have something to tell.

        What it yields lets go at once of those that begin before a day.
        """
        were_open = set(self._months)

        def let_go(before: date) -> None:
            for day in self._months.keys() - were_open:
                if day < before and not (self._months[day].unsaved or self._months[day].problems()):
                    del self._months[day]

        yield let_go
        let_go(date.max)

    def first_days(self) -> list[date]:
        """Of the months that may hold something, in order."""
        in_memory = (day for day, month in self._months.items() if month.facts)
        return sorted({*self._by_month, *in_memory})

    def problems(self) -> list[Problem]:
        """Of the months that were opened: each file that could not be read whole."""
        return [each for month in self.opened() for each in month.problems()]

    def opened(self) -> list[Month]:
        return [self._months[day] for day in sorted(self._months)]

    # Reading.

    def _holders(self, day: date) -> list[Month]:
        """The months whose files may have facts about that day."""
        month = self.month(day)
        return [month, *map(self.month, month.see_also)]

    def around(self, day: date) -> dict[str, Fact]:
        """By id, all that may bear on that day's month."""
        first, *others = self._holders(day)
        return union(*(each.facts.values() for each in (first, *others))) if others else first.facts

    def facts(self, first: date = date.min, last: date = date.max) -> Iterator[Dated]:
        for month in self.first_days():
            if first.replace(day=1) <= month <= last:
                start, end = max(first, month), min(last, _last_day(month))
                for fact in self.around(month).values():
                    if isinstance(fact, Dated) and start <= fact.day <= end:
                        yield fact

    def deletions(self) -> dict[date, list[Deleted]]:
        found = {
            day: [e for _id, e in sorted(self.month(day).facts.items()) if isinstance(e, Deleted)]
            for day in self.first_days()
        }
        return {day: some for day, some in found.items() if some}

    def drinks(self, first: date, last: date) -> list[Drink]:
        """Oldest first."""
        return derived.drinks(self.facts(first, last))

    def doses(self, first: date, last: date) -> list[Dose]:
        return derived.doses(self.facts(first, last))

    def nights(self, first: date, last: date) -> dict[date, Night]:
        return derived.nights(self.facts(first, last))

    def night(self, day: date) -> Night | None:
        return self.nights(day, day).get(day)

    def night_entries(self, day: date) -> list[NightEntry]:
        entries = (each for each in self.facts(day, day) if isinstance(each, NightEntry))
        return sorted(entries, key=lambda each: each.id)

    def answers(self, first: date, last: date) -> derived.Tallies:
        return derived.tallies(self.facts(first, last))

    def screen(self, first: date, last: date) -> dict[date, ScreenDay]:
        return derived.screen(self.facts(first, last))

    # Changing.

    def add(self, fact: Dated, made_on: date | None = None) -> None:
        self._enter(fact, [home := self.month(made_on or fact.day)], fact.day)
        self._made.append((home.first_day, fact.id))

    def correct(self, fact: F, **changes: Any) -> F:
        later = corrected(fact, **changes)
        self._enter(later, self.homes(fact), later.day)
        return later

    def delete(self, fact: Dated) -> None:
        self._enter(deletion(fact), self.homes(fact), fact.day)

    def take_in(self, first_day: date, facts: Iterable[Fact]) -> None:
        """Facts from elsewhere. One that is known stays in its month."""
        holders = self._holders(first_day)
        for fact in facts:
            for month in [each for each in holders if fact.id in each.facts] or holders[:1]:
                month.enter([fact])
        self.changes += 1

    def homes(self, fact: Dated) -> list[Month]:
        holders = self._holders(fact.day)
        return [each for each in holders if fact.id in each.facts] or holders[:1]

    def _enter(self, fact: Fact, homes: list[Month], day: date) -> None:
        holders = self._holders(day)
        for home in homes:
            if home not in holders:
                holders[0].enter([SeeAlso(home.first_day, id=home.first_day.isoformat())])
            home.enter([fact])
        self.changes += 1

    def set_night(self, day: date, night: Night) -> None:
        """An empty one deletes it."""
        known = self.night_entries(day)
        if night != Night() and known:
            self.correct(known.pop(0), night=night)
        elif night != Night():
            self.add(NightEntry(day, night, id=new_id()))
        for entry in known:
            self.delete(entry)

    def count(self, day: date, name: str, outcome: Outcome) -> None:
        totals = self._totals(day)
        tally = derived.added(totals.tallies.get(name, Tally()), derived.one(outcome))
        self.correct(totals, tallies=totals.tallies | {name: tally})

    def add_screen_time(self, day: date, more: ScreenDay) -> None:
        totals = self._totals(day)
        self.correct(totals, screen=derived.added_time(totals.screen or ScreenDay(), more))

    def _totals(self, day: date) -> Totals:
        known = self.month(day).facts.get(self._counting.get(day, ""))
        if not (isinstance(known, Totals) and known.day == day):
            self.add(known := Totals(day, self.computer, id=new_id()))
            self._counting[day] = known.id
        return known

    def begin_stretch(self) -> None:
        """What is counted from now on goes into facts of its own."""
        self._counting.clear()
        self._made.clear()

    def made_in_stretch(self) -> list[Fact]:
        """As they stand now."""
        found = (self.month(first_day).facts.get(name) for first_day, name in self._made)
        return [each for each in found if each]

    @property
    def is_saved(self) -> bool:
        return not any(month.unsaved for month in self._months.values())

    def save(self) -> None:
        """Raises UserError, and keeps what it could not write for the next time."""
        failures = []
        for month in [each for each in self._months.values() if each.unsaved]:
            try:
                month.save()
            except UserError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """What is changed inside is then on disk, or else forgotten, with a UserError."""
        before = {month: dict(month.unsaved) for month in self._months.values()}

        def changed() -> list[Month]:
            return [each for each in self._months.values() if each.unsaved != before.get(each, {})]

        try:
            yield
            # A fact that nothing points to would be out of sight.
            for month in sorted(changed(), key=_has_no_new_pointer):
                month.save()
                before[month] = {}
        finally:
            for month in changed():
                month.unsaved = before.get(month, {})
                month.rebuild()
                self.changes += 1

    def unscrubbed_files(self, day: date) -> list[Path]:
        return [path for month in self._holders(day) for path in month.unscrubbed_files()]


def _last_day(first_day: date) -> date:
    if first_day.month == 12:
        return first_day.replace(day=31)
    return first_day.replace(month=first_day.month + 1) - DAY


def _has_no_new_pointer(month: Month) -> bool:
    return not any(isinstance(each, SeeAlso) for each in month.unsaved.values())
