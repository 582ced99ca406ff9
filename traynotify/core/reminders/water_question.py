"""Rule 27: water that is ignored asks once. Nothing changes by itself, as some drink without clicking."""

from datetime import date, datetime, timedelta

from traynotify.core.clock.localtime import DAY, NEVER
from traynotify.core.context import Context
from traynotify.core.events import Outcome, Record
from traynotify.core.reminders.base import Appearance, Reminder, not_due
from traynotify.core.reminders.interval import Interval
from traynotify.core.settings.schema import WATER, WATER_QUESTION
from traynotify.core.state import IgnoredWater
from traynotify.core.user_day import lived_day, whole_day

POPUPS_IN_A_DAY = 5
DAYS_IN_A_ROW = 3
DAYS_REMEMBERED = 5
RESTS_FOR = 30 * DAY
_ANSWERS = (Outcome.DONE, Outcome.SNOOZED, Outcome.BREAK_STARTED)


def _today(context: Context) -> date:
    return lived_day(context.now, context.settings, context.zone)


def observe(record: Record, context: Context) -> None:
    if record.reminder != WATER or not (interval := context.state.intervals.get(WATER)):
        return
    if record.event in _ANSWERS:
        note_answer(context)
    elif record.event is Outcome.SHOWN and record.reason != "requested" and not interval.unseen:
        memory, today = context.state.ignored_water, _today(context)
        if today != memory.answered_on:
            memory.popups[today] = min(memory.popups.get(today, 0) + 1, POPUPS_IN_A_DAY)
            memory.popups = dict(list(memory.popups.items())[-DAYS_REMEMBERED:])


def note_answer(context: Context) -> None:
    """A drink is one too, and so is a change of water's settings."""
    asked_on = context.state.ignored_water.asked_on
    context.state.ignored_water = IgnoredWater(answered_on=_today(context), asked_on=asked_on)


def ignored_days(memory: IgnoredWater) -> set[date]:
    """Unless the log has a drink for them."""
    return {day for day, count in memory.popups.items() if count >= POPUPS_IN_A_DAY}


class WaterQuestion(Reminder):
    """It comes halfway between two water reminders, and stays open for the rest of that day."""

    rank = 2
    is_question = True

    def __init__(self, context: Context, water: Interval) -> None:
        super().__init__(WATER_QUESTION, context)
        self._water = water

    @property
    def _memory(self) -> IgnoredWater:
        return self._context.state.ignored_water

    def _is_owed(self) -> bool:
        context, memory = self._context, self._memory
        if len(days := ignored_days(memory)) < DAYS_IN_A_ROW:
            return False
        today = _today(context)
        if memory.asked_on and abs(today - memory.asked_on) < RESTS_FOR:
            return False
        last_drink = max((day for day, ml in context.drunk.items() if ml), default=date.min)
        days = {day for day in days if last_drink < day < today}
        return any(all(day - n * DAY in days for n in range(DAYS_IN_A_ROW)) for day in days)

    def due_at(self) -> datetime:
        if self._memory.snoozed_until:
            return self._memory.snoozed_until
        if not (self._is_owed() and (span := self._water.span())):
            return NEVER
        due = self._water.state.started_at + self._water.every / 2
        return due if due < span.end else NEVER

    def advance(self, since: datetime) -> None:
        if self._is_pending() and self._memory.asked_on != _today(self._context):
            self._close()

    def changes_at(self) -> datetime:
        context = self._context
        if self._is_pending() or len(ignored_days(self._memory)) >= DAYS_IN_A_ROW:
            return whole_day(_today(context), context.settings, context.zone).end
        return NEVER

    def is_listed(self) -> bool:
        return False

    def is_open(self) -> bool:
        return self._memory.is_open

    def _is_pending(self) -> bool:
        return self._memory.is_open or self._memory.snoozed_until is not None

    def mark_shown(self, how: Appearance) -> None:
        self._context.state.ignored_water = IgnoredWater(
            asked_on=_today(self._context), is_open=True
        )

    def done(self) -> None:
        if not self._is_pending():
            raise not_due(self.name)
        self._close()

    def snooze(self, duration: timedelta) -> None:
        self.done()
        self._memory.snoozed_until = self._context.now + duration

    def _close(self) -> None:
        self._memory.is_open, self._memory.snoozed_until = False, None
