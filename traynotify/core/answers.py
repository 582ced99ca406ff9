"""What Done, Snooze, a drink and a mark in the day's list do."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from traynotify.core import events, targets
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Outcome
from traynotify.core.popups import Popups
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.reminders.own_clock import OwnClockReminder, WhichDoseError
from traynotify.core.settings.schema import WATER
from traynotify.core.water import lived_day
from traynotify.i18n import _


class Answers:
    def __init__(self, context: Context, popups: Popups, reminders: dict[str, Reminder]) -> None:
        self._context = context
        self._popups = popups
        self._reminders = reminders

    def done(self, meant: Iterable[Reminder]) -> None:
        for reminder in meant:
            reminder.done()
            self._note(reminder, Outcome.DONE)
            if reminder.name == WATER:
                self._log_drink(self._context.settings.water.glass)
            elif isinstance(reminder, NoticeReminder):
                del self._reminders[reminder.name]

    def snooze(self, meant: Iterable[Reminder], duration: timedelta) -> None:
        for reminder in meant:
            reminder.snooze(duration)
            self._note(reminder, Outcome.SNOOZED)

    def drink(self, ml: int) -> None:
        self._log_drink(ml)
        reminder = self._reminders.get(WATER)
        was_waiting = reminder is not None and (reminder.is_open() or reminder.is_due())
        if reminder and (was_waiting or isinstance(reminder, Interval)):
            with suppress(WhichDoseError):  # the drink counts all the same
                reminder.done()
                if was_waiting:
                    self._note(reminder, Outcome.DONE)

    def mark(self, event: events.Mark) -> None:
        reminder = self._own_clock(event.reminder)
        was_due = reminder.is_due()
        reminder.mark(event.day, event.due, skipped=event.skipped)
        if not event.skipped:
            reminder.record(Outcome.DONE)
        if was_due and not reminder.is_due():  # else a pop-up on its way is for another time
            self._popups.forget([reminder.name])

    def unmark(self, event: events.Unmark) -> None:
        self._own_clock(event.reminder).take_back(event.day, event.due)

    def take_over(self, occurrences: Iterable[events.Occurrence]) -> None:
        for each in occurrences:
            reminder = self._reminders.get(each.reminder)
            if each.answered_at and isinstance(reminder, OwnClockReminder):
                reminder.take_over(each)

    def _own_clock(self, name: str) -> OwnClockReminder:
        reminder = targets.named(name, self._reminders, self._context)
        if not isinstance(reminder, OwnClockReminder):
            message = _("{name} has no times of day. `traynotify day` lists those that have.")
            raise UserError(message.format(name=reminder.name))
        return reminder

    def _note(self, reminder: Reminder, outcome: Outcome) -> None:
        reminder.record(outcome)
        self._popups.forget([reminder.name])

    def _log_drink(self, ml: int) -> None:
        context = self._context
        if context.settings.water.log:
            day = lived_day(context.now, context.settings, context.zone)
            context.drunk[day] = context.drunk.get(day, 0) + ml
            context.effects.append(events.Drank(context.now, day, ml))
