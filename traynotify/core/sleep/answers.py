"""What goodnight, morning and a skipped night do to the state and to the open reminders."""

from collections.abc import Mapping
from datetime import UTC, date

from traynotify.core import events
from traynotify.core.clock.localtime import DAY, day_of, night_of
from traynotify.core.context import Context
from traynotify.core.events import Hold
from traynotify.core.popups import Popups
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.settings.schema import (
    BEDTIME,
    CHECK_IN,
    EVENING_REMINDERS,
    LAST_GLASS,
    WAKE,
    WIND_DOWN,
)
from traynotify.core.sleep.coach import Coach, coming_night
from traynotify.core.sleep.daily import SleepReminder
from traynotify.core.sleep.evening import InsistentBedtime
from traynotify.core.state import Suspension


class SleepAnswers:
    def __init__(
        self, context: Context, coach: Coach, popups: Popups, reminders: Mapping[str, Reminder]
    ) -> None:
        self._context = context
        self._coach = coach
        self._popups = popups
        self._reminders = reminders

    def goodnight(self, event: events.Goodnight) -> None:
        context, hours, at = self._context, self._context.hours, event.at
        memory = context.state.coaching
        memory.noted = event.noted
        memory.noted_at = event.noted_at and event.noted_at.astimezone(UTC)
        morning = hours.next_morning(at, context.zone)
        fills_in = event.is_over or hours.morning(morning, context.zone) <= context.now
        if not fills_in:
            context.state.quiet = Suspension(until_morning_of=morning, overnight=True)
            if isinstance(bedtime := self._reminders.get(BEDTIME), InsistentBedtime):
                self._close(LAST_GLASS, WIND_DOWN)
                bedtime.goodnight(at)
                self._popups.forget([BEDTIME])
            else:
                self.skip(night_of(at, context.zone))
            for each in self._reminders.values():
                if isinstance(each, Interval) and Hold.QUIET not in each.passes():
                    each.interrupt()

    def morning(self, event: events.Morning) -> None:
        context = self._context
        if context.now - event.at >= DAY / 2:
            return  # it fills in an earlier night
        self._end_the_night()
        self._coach.restore()
        needless = (WAKE, CHECK_IN) if event.checked_in else (WAKE,)
        for reminder in self._close(*needless):
            reminder.settle(day_of(event.at, context.zone))

    def skip(self, night: date | None) -> None:
        tonight = coming_night(self._context)
        self._coach.skip(night or tonight)
        if (night or tonight) <= tonight:
            self._close(*EVENING_REMINDERS)

    def pause(self) -> None:
        """It ends an insistence that has begun."""
        if isinstance(self._reminders.get(BEDTIME), InsistentBedtime):
            self._close(BEDTIME)

    def unskip(self, night: date) -> None:
        self._coach.unskip(night)
        self.forget_goodnight()
        self._end_the_night()

    def forget_goodnight(self) -> None:
        memory = self._context.state.coaching
        memory.noted = memory.noted_at = None

    def keep_bedtime(self) -> None:
        self._context.state.coaching.skipped = []
        self._coach.restore()

    def _end_the_night(self) -> None:
        state = self._context.state
        state.quiet = None if state.is_night else state.quiet

    def _close(self, *names: str) -> list[SleepReminder]:
        closed = [
            each for name in names if isinstance(each := self._reminders.get(name), SleepReminder)
        ]
        for reminder in closed:
            reminder.close()
        self._popups.forget(names)
        return closed
