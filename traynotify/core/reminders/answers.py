"""What Done, Snooze, a drink and a mark in the day's list do."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, timedelta

from msgspec.structs import replace

from traynotify.core import events
from traynotify.core.clock.localtime import ZERO
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence, OccurrenceChanged, Outcome, Status
from traynotify.core.popups import Popups
from traynotify.core.reminders import water_question
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.long_interval import LongInterval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.reminders.occurrences import of_replaced
from traynotify.core.reminders.own_clock import OwnClockReminder, WhichDoseError
from traynotify.core.settings.schema import WATER
from traynotify.core.state import OwnClock
from traynotify.core.user_day import lived_day
from traynotify.i18n import _


def no_such_time(name: str) -> UserError:
    return UserError(_("{name} has no such time to change.").format(name=name), "day")


class Answers:
    def __init__(self, context: Context, popups: Popups, reminders: dict[str, Reminder]) -> None:
        self._context = context
        self._popups = popups
        self._reminders = reminders

    def done(self, meant: Iterable[Reminder], *, with_glass: bool) -> None:
        for reminder in meant:
            reminder.done()
            self._note(reminder, Outcome.DONE)
            if reminder.name == WATER and with_glass:
                self._log_drink(self._context.settings.water.glass)
            elif isinstance(reminder, NoticeReminder):
                del self._reminders[reminder.name]

    def snooze(self, meant: Iterable[Reminder], duration: timedelta, *, from_now: bool) -> None:
        now = self._context.now
        for reminder in meant:
            left = max(now, reminder.waits_until()) - now if from_now else timedelta(0)
            reminder.snooze(max(duration - left, timedelta(0)))
            self._note(reminder, Outcome.SNOOZED)

    def drink(self, ml: float) -> None:
        self._log_drink(ml)
        water_question.note_answer(self._context)
        reminder = self._reminders.get(WATER)
        was_waiting = reminder is not None and (reminder.is_open() or reminder.is_due())
        if reminder and (was_waiting or isinstance(reminder, Interval)):
            with suppress(WhichDoseError):  # the drink counts all the same
                reminder.done()
                if was_waiting:
                    self._note(reminder, Outcome.DONE)

    def mark(self, event: events.Mark) -> None:
        dose, reminder = event.occurrence, self._reminders.get(event.occurrence.reminder)
        at = event.taken_at and event.taken_at + event.clock_error
        if not isinstance(reminder, OwnClockReminder) or not (
            entry := reminder.find(dose, event.clock_error)
        ):
            self._mark_in_history(event)
            return
        was_due, was_answered = reminder.is_due(), entry.is_answered
        reminder.mark(entry, skipped=event.skipped, at=at)
        if not (event.skipped or was_answered):
            reminder.record(Outcome.DONE)
        if was_due and not reminder.is_due():  # else a pop-up on its way is for another time
            self._popups.forget([reminder.name])

    def _mark_in_history(self, event: events.Mark) -> None:
        """It is too long ago for the engine, or its reminder has no times or is gone."""
        context, dose = self._context, event.occurrence
        if dose.state is Status.COMING:
            raise no_such_time(dose.reminder)
        own, at = context.settings.reminders.get(dose.reminder), event.taken_at or context.now
        late = (own or context.state.own_clocks.get(dose.reminder, OwnClock())).late
        taken = Status.DONE if at < dose.due + late or (own and own.every) else Status.LATE
        answer = replace(dose, state=Status.SKIPPED if event.skipped else taken, answered_at=at)
        context.effects.append(OccurrenceChanged(answer))

    def unmark(self, event: events.Unmark) -> None:
        dose, reminder = event.occurrence, self._reminders.get(event.occurrence.reminder)
        if isinstance(reminder, OwnClockReminder) and (
            entry := reminder.find(dose, event.clock_error)
        ):
            reminder.take_back(entry)
            return
        own = self._context.settings.reminders.get(dose.reminder)
        was_due = dose.due <= self._context.now and not (own and own.every)
        blank = replace(dose, state=Status.MISSED if was_due else Status.COMING, answered_at=None)
        self._context.effects.append(OccurrenceChanged(blank, is_taken_back=True))

    def follow_record(self, record: events.Recorded) -> None:
        context = self._context
        by_name: dict[str, list[Occurrence]] = {}
        for each in record.occurrences:
            by_name.setdefault(each.reminder, []).append(each)
        if record.is_saved and record.is_whole:
            context.state.renaming = []
        before, context.drunk = context.last_done, record.drunk
        context.last_done = {
            name: max(times).astimezone(UTC)
            for name, some in by_name.items()
            if (times := [at for each in some if (at := each.answered_at) and at <= record.now])
        }
        for name, reminder in self._reminders.items():
            if isinstance(reminder, OwnClockReminder):
                was_due = reminder.is_due()
                reminder.follow_record(replace(record, occurrences=by_name.get(name, [])))
                self._popups.forget([name] * (was_due and not reminder.is_due()))
            elif isinstance(reminder, LongInterval):
                reminder.follow_last_done(before.get(name))
        for name, occurrences in of_replaced(context):
            occurrences.follow_record(replace(record, occurrences=by_name.get(name, [])))

    def follow_answer(self, name: str, answer: events.Answered) -> None:
        """The other computer has counted it, and has logged its drink."""
        context = self._context
        if reminder := self._reminders.get(name):
            ahead = max(answer.at - context.now, ZERO)  # its clock is
            reminder.follow_answer(
                events.Answered(answer.at - ahead, answer.until and answer.until - ahead)
            )
            context.answered.pop(name, None)
            self._popups.forget([name] * (not reminder.is_due()))

    def _note(self, reminder: Reminder, outcome: Outcome) -> None:
        reminder.record(outcome)
        self._popups.forget([reminder.name])

    def _log_drink(self, ml: float) -> None:
        context = self._context
        if context.settings.water.log:
            day = lived_day(context.now, context.settings, context.zone)
            context.drunk[day] = context.drunk.get(day, 0) + ml
            context.effects.append(events.Drank(context.now, day, ml))
