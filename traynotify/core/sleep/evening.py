"""The reminders before bed, and the bedtime that insists."""

from collections.abc import Iterator
from datetime import datetime

from traynotify.core.clock.localtime import MINUTE
from traynotify.core.context import Context
from traynotify.core.events import Hold
from traynotify.core.sleep.coach import INSISTS_FOR, Coach, coming_night
from traynotify.core.sleep.daily import Calendar, SleepReminder, Slot

INSISTS_EVERY = 15 * MINUTE
DIMS_FROM_TIME = 3


class EveningReminder(SleepReminder):
    def __init__(self, name: str, context: Context, calendar: Calendar, coach: Coach) -> None:
        super().__init__(name, context, calendar)
        self._coach = coach

    def take_away(self, at: datetime) -> None:
        memory = self._memory
        if memory.on_screen and self._open_until() > at:
            self._coach.excuse(self.name)
        memory.on_screen = False

    def passes(self) -> frozenset[Hold]:
        """Rule 12: a film or a game is when these are needed."""
        return frozenset({Hold.FULLSCREEN})


class InsistentBedtime(EveningReminder):
    """Rule 9. With no answer it is as if snoozed, and Done and Goodnight only snooze it."""

    @property
    def times(self) -> int:
        return self._memory.times

    @property
    def dims(self) -> bool:
        return self.times >= DIMS_FROM_TIME and self._memory.on_screen and self.is_open()

    def passes(self) -> frozenset[Hold]:
        return super().passes() | ({Hold.QUIET} if self._context.state.is_night else set())

    def unanswered(self) -> Iterator[Slot]:
        """It insists only at the computer. Elsewhere it comes once, and Goodnight answers it."""
        answered = coming_night(self._context) if self._context.state.is_night else None
        again = self._snoozed()
        return (each for each in super().unanswered() if each != again and each.day != answered)

    def _under_way(self) -> Slot | None:
        day = self._memory.day
        return self._calendar(day) if day and day in self._memory.settled else None

    def _snoozed(self) -> Slot | None:
        memory, night = self._memory, self._under_way()
        again = memory.shown_at + INSISTS_EVERY if memory.shown_at and memory.times else None
        if night and (until := memory.snoozed_until or again):
            return Slot(night.day, max(until, night.due), INSISTS_FOR, night.latest)
        return super()._snoozed()

    def done(self) -> None:
        self._require_one()
        if self._under_way():
            self._put_off(self._context.now)
        else:
            self.close()

    def goodnight(self, at: datetime) -> None:
        """Also shortly before bedtime, it gives the next 15 minutes."""
        memory, night = self._memory, self._calendar(coming_night(self._context))
        if night and night.day not in memory.settled and night.due < at + INSISTS_EVERY:
            self.settle(night.day)
            memory.day, memory.times = night.day, 0
        if self._under_way():
            self._put_off(at)

    def _put_off(self, since: datetime) -> None:
        memory, until = self._memory, since + INSISTS_EVERY
        memory.shown_at, memory.snoozed_until = None, max(until, memory.snoozed_until or until)
