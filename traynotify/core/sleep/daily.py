"""Rules 7 and 8: the sleep reminders, which come once a day at a time that the coach gives."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, LONG_AGO, NEVER, day_of
from traynotify.core.context import Context
from traynotify.core.events import Hold, Outcome
from traynotify.core.holds.keeping import Holds
from traynotify.core.reminders.base import Appearance, Reminder, not_due
from traynotify.core.state import SleepClock

DAYS_REMEMBERED = 8
TWO_DAYS = 2 * DAY


class Slot(Struct, frozen=True):
    day: date
    due: datetime
    late: timedelta
    """How long after its time, or after a snooze, it may still appear."""
    latest: datetime = NEVER
    """A limit that no snooze moves."""
    waits: timedelta | None = None
    """In place of `late`, until it has appeared."""

    @property
    def limit(self) -> datetime:
        return min(self.due + (self.waits or self.late), self.latest)

    def limit_from(self, at: datetime) -> datetime:
        return min(at + self.late, self.latest)


Calendar = Callable[[date], Slot | None]


class SleepReminder(Reminder):
    rank = 0

    def __init__(
        self, name: str, context: Context, calendar: Calendar, *, through_goodnight: bool = False
    ) -> None:
        super().__init__(name, context)
        self._calendar = calendar
        self._through_goodnight = through_goodnight
        context.state.clocks.setdefault(name, SleepClock())

    @property
    def _memory(self) -> SleepClock:
        return self._context.state.clocks[self.name]

    def passes(self) -> frozenset[Hold]:
        lets_it_through = self._through_goodnight and self._context.state.is_night
        return frozenset({Hold.QUIET} if lets_it_through else ())

    def _unsettled(self, days_ahead: int) -> Iterator[Slot]:
        """The occurrences that have not appeared, from those of the last two days on."""
        settled = self._memory.settled
        day = day_of(self._context.now, self._context.zone) - TWO_DAYS
        for _count in range(days_ahead + 3):
            if day not in settled and (occurrence := self._calendar(day)):
                yield occurrence
            day += DAY

    def _coming(self, days_ahead: int = 2) -> Iterator[Slot]:
        """Those that may still appear, a snoozed one first."""
        if snoozed := self._snoozed():
            yield snoozed
        yield from (each for each in self._unsettled(days_ahead) if each.limit > self._context.now)

    def unanswered(self) -> Iterator[Slot]:
        """The one that is open, and those of the next days that may still appear."""
        if self.is_open() and (shown := self._answerable()) and shown.day in self._memory.settled:
            yield shown
        yield from self._coming(days_ahead=3)

    def _answerable(self) -> Slot | None:
        """The occurrence that was last shown, until it is answered."""
        day = self._memory.day
        if day is None:
            return None
        # `remind` can show one on a day that has none.
        return self._calendar(day) or Slot(day, self._context.now, DAY / 24)

    def _snoozed(self) -> Slot | None:
        until, shown = self._memory.snoozed_until, self._answerable()
        return Slot(shown.day, until, shown.late, shown.latest) if until and shown else None

    def _soonest(self) -> Iterator[Slot]:
        """The next day's occurrence, and a snoozed one, which may come before or after it."""
        return islice(self._coming(), 2 if self._snoozed() else 1)

    def _first(self) -> Slot | None:
        return min(self._soonest(), key=lambda each: each.due, default=None)

    def due_at(self) -> datetime:
        first = self._first()
        return first.due if first and first.due < first.limit else NEVER

    def advance(self, since: datetime) -> None:
        now, lapsed = self._context.now, list(self._unsettled(0))
        if (snoozed := self._snoozed()) and snoozed.limit <= now:
            lapsed += [snoozed] * bool(self._memory.snoozed_until)  # else nobody asked for it
            self.close()
        for each in lapsed:
            if since < each.limit <= now:
                self.record(Outcome.DROPPED, "too_late", each.limit)

    def changes_at(self) -> datetime:
        now = self._context.now
        times = [self._open_until(), now + DAY, *(each.limit for each in self._soonest())]
        return min(at for at in times if at > now)

    def lapses_at(self) -> datetime:
        return first.limit if (first := self._first()) else NEVER

    def expected_at(self, holds: Holds) -> datetime:
        for each in self._coming(days_ahead=15):
            at = holds.expected_at(each.due, self.passes(), self.important)
            if at < each.limit or at == NEVER:
                return max(at, self._context.now)
        return NEVER

    def _open_until(self) -> datetime:
        shown_at, occurrence = self._memory.shown_at, self._answerable()
        if not (shown_at and occurrence):
            return LONG_AGO
        return (
            occurrence.limit_from(shown_at)
            if shown_at < occurrence.latest
            else shown_at + occurrence.late
        )

    def is_listed(self) -> bool:
        return not self.is_question

    def is_open(self) -> bool:
        return self._open_until() > self._context.now

    def mark_shown(self, how: Appearance) -> None:
        context, memory = self._context, self._memory
        self._take_up()
        memory.day = memory.day or day_of(context.now, context.zone)
        memory.shown_at, memory.snoozed_until = context.now, None
        memory.on_screen = not how.requested
        memory.times += not how.requested and memory.day in memory.settled

    def done(self) -> None:
        self._require_one()
        self.close()

    def waits_until(self) -> datetime:
        return self._memory.snoozed_until or self._context.now

    def snooze(self, duration: timedelta) -> None:
        self._require_one()
        memory, now = self._memory, self._context.now
        memory.shown_at, memory.snoozed_until = (
            None,
            max(now, memory.snoozed_until or now) + duration,
        )

    def _require_one(self) -> None:
        if was_due := self.is_due():
            self._take_up()
        shown_at = self._memory.shown_at
        is_stale = shown_at and not self.is_open() and self._context.now - shown_at > DAY / 2
        if self._memory.day is None or (is_stale and not was_due):
            raise not_due(self.name)

    def _take_up(self) -> None:
        """Make the occurrence that is due the one to answer. It will not fall due again."""
        memory, first = self._memory, self._first()
        if first and first.due <= self._context.now:
            if first.day not in memory.settled and first != self._snoozed():
                self.settle(first.day)
                memory.snoozed_until, memory.times = None, 0
            memory.day = first.day
        elif not self._snoozed():
            memory.day, memory.times = None, 0

    def settle(self, day: date) -> None:
        """That day's occurrence will not fall due, or not again."""
        self._memory.settled = [*self._memory.settled, day][-DAYS_REMEMBERED:]

    def close(self) -> None:
        """Forget the occurrence that is open or snoozed."""
        self._context.state.clocks[self.name] = SleepClock(self._memory.settled)
