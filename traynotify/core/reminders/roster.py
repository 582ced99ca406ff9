"""Which reminders there are, given the settings and the state. A new kind joins here."""

from datetime import date, time
from functools import partial

from traynotify.core import water
from traynotify.core.context import Context
from traynotify.core.localtime import on_day
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.clock import ClockReminder, Occurrence
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.settings.schema import WATER, ReminderSettings
from traynotify.core.sleep.coach import Coach
from traynotify.core.sleep.reminders import sleep_reminders


def roster(context: Context, coach: Coach) -> dict[str, Reminder]:
    settings, state = context.settings, context.state
    reminders: list[Reminder] = [
        NoticeReminder(each.subject, context) for each in state.notices.values()
    ]
    for name, wanted in settings.reminders.items():
        if wanted.enabled and wanted.every:
            stops = partial(water.stops, context) if name == WATER else list
            reminders.append(
                Interval(name, context, wanted.every, settings.hours_of(wanted), stops)
            )
        elif wanted.enabled and wanted.at:
            reminders.append(_own_clock_reminder(name, context, wanted, wanted.at))
    reminders += sleep_reminders(context, coach)
    # A timer goes with its reminder, so that switching on again starts afresh. The days on which
    # a clock reminder appeared stay, so that switching on again does not repeat it.
    intervals = {each.name for each in reminders if isinstance(each, Interval)}
    state.timers = {name: timer for name, timer in state.timers.items() if name in intervals}
    return {reminder.name: reminder for reminder in reminders}


def _own_clock_reminder(
    name: str, context: Context, wanted: ReminderSettings, at: time
) -> ClockReminder:
    def calendar(day: date) -> Occurrence | None:
        if day.weekday() not in wanted.days:
            return None
        return Occurrence(day, on_day(day, at, context.zone), wanted.late)

    return ClockReminder(name, context, calendar, through_goodnight=True)
