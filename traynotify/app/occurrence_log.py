"""Keeps what became of each time of the user's own clock reminders in the history."""

from collections.abc import Iterable
from datetime import date, datetime, tzinfo
from functools import partial
from operator import add

from msgspec.structs import astuple, replace

from traynotify.core.events import Occurrence
from traynotify.core.localtime import with_fixed_offset
from traynotify.store.history import History, Month, Tally


class OccurrenceLog:
    def __init__(self, history: History) -> None:
        self._history = history
        self._unsaved: dict[date, list[Occurrence]] = {}
        """By a month's first day, so that a week with the app off costs one write."""

    def note(self, change: Occurrence, zone: tzinfo) -> None:
        def local(at: datetime) -> datetime:
            return with_fixed_offset(at.astimezone(zone))

        answered_at = change.answered_at and local(change.answered_at)
        change = replace(change, due=local(change.due), answered_at=answered_at)
        self._unsaved.setdefault(change.day.replace(day=1), []).append(change)

    def save(self) -> None:
        """Raises UserError, and keeps what it could not write for the next time."""
        for first_day, changes in list(self._unsaved.items()):
            self._history.change(first_day, partial(_enter, changes))
            del self._unsaved[first_day]

    def between(self, first: date, last: date) -> list[Occurrence]:
        """Those that have ended, in order of time."""
        stored = (each for month in self._history.months(first, last) for each in month.occurrences)
        known = _changed(stored, (each for some in self._unsaved.values() for each in some))
        return [each for each in known if first <= each.day <= last]

    def rename(self, old: str, new: str) -> None:
        """Its counts go with it."""
        for first_day in self._history.first_days():
            month = self._history.month(first_day)
            is_counted = any(old in counts for counts in month.answers.values())
            if is_counted or any(each.reminder == old for each in month.occurrences):
                self._history.change(first_day, partial(_rename, old, new))


def _changed(known: Iterable[Occurrence], changes: Iterable[Occurrence]) -> list[Occurrence]:
    latest = {(each.due, each.reminder): each for each in (*known, *changes)}
    return [each for _key, each in sorted(latest.items()) if each.state.is_final]


def _enter(changes: list[Occurrence], month: Month) -> None:
    month.occurrences = _changed(month.occurrences, changes)


def _rename(old: str, new: str, month: Month) -> None:
    renamed = (replace(each, reminder=new) for each in month.occurrences if each.reminder == old)
    month.occurrences = _changed((e for e in month.occurrences if e.reminder != old), renamed)
    for counts in month.answers.values():
        if old in counts:
            counts[new] = Tally(
                *map(add, astuple(counts.pop(old)), astuple(counts.get(new, Tally())))
            )
