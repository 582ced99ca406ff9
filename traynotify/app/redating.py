"""Moves what was written down under a wrong clock to its true time, once the clock is put right."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import partial

from msgspec.structs import replace

from traynotify.app import drinks
from traynotify.core.events import HoldChanged, Record
from traynotify.core.localtime import HOUR, MINUTE, ZERO, with_fixed_offset
from traynotify.core.water import lived_day
from traynotify.store.history import Drink

AFTER_A_START = 10 * MINUTE
"""A computer that boots with a wrong clock has set it by then."""
SMALLEST_ERROR = HOUR
MAX_REMEMBERED = 500

Entry = Record | HoldChanged | Drink
Count = Callable[[Record, date, int], None]


class Redating:
    """A jump says that the clock was wrong if it comes soon after the start, or undoes the last."""

    def __init__(self, keeper: drinks.Keeper, count: Count) -> None:
        self._keeper, self._count = keeper, count
        self._started_at = keeper.now
        self._last_jump = ZERO
        self._written: list[Entry] = []

    def note(self, entry: Entry) -> None:
        self._written = [*self._written, entry][-MAX_REMEMBERED:]

    def clock_jumped(self, by: timedelta) -> None:
        """Raises UserError if a drink cannot be moved."""
        self._started_at += by
        if abs(by) < SMALLEST_ERROR:
            return
        is_undone = abs(by + self._last_jump) < SMALLEST_ERROR
        is_early = self._keeper.now - self._started_at < AFTER_A_START
        written, self._written = self._written, []
        self._last_jump = ZERO if is_undone else by
        # Early on, this jump may be the error, so what it moves must be able to move back.
        for entry in written if is_undone or is_early else ():
            if moved := self._moved(entry, by):
                self.note(moved)

    def _moved(self, entry: Entry, by: timedelta) -> Entry | None:
        keeper = self._keeper
        day_of = partial(lived_day, settings=keeper.settings, zone=keeper.zone)
        at: datetime = entry.at + by
        if isinstance(entry, Drink):
            if entry not in keeper.history.month(entry.day).drinks:  # corrected or taken back since
                return None
            day = day_of(at)
            local = with_fixed_offset(at.astimezone(keeper.zone))
            drink = replace(entry, at=local, day=day, done_on=entry.done_on and day)
            keeper.history.change(day, lambda month: month.drinks.append(drink))
            keeper.history.change(entry.day, lambda month: month.drinks.remove(entry))
            return drink
        moved = replace(entry, at=at)
        if not keeper.journal.exchange(entry, moved):
            return None
        if isinstance(entry, Record):
            self._count(entry, day_of(entry.at), -1)
            self._count(entry, day_of(at), 1)
        return moved
