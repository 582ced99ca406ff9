"""Which reminders there are, given the settings and the state. A new kind joins here."""

from functools import partial

from traynotify.core import water
from traynotify.core.clock.localtime import day_of
from traynotify.core.context import Context
from traynotify.core.holds.keeping import Holds
from traynotify.core.reminders import timer
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.long_interval import LongInterval
from traynotify.core.reminders.missed import MissedNotice
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.reminders.occurrences import set_aside
from traynotify.core.reminders.own_clock import OwnClockReminder
from traynotify.core.reminders.water_question import WaterQuestion
from traynotify.core.settings.schema import WATER, WATER_QUESTION, ReminderSettings
from traynotify.core.sleep.coach import Coach
from traynotify.core.sleep.reminders import sleep_reminders


def roster(context: Context, holds: Holds, coach: Coach) -> dict[str, Reminder]:
    settings, state = context.settings, context.state
    timer.make_way(context)
    everyone: list[Reminder] = [
        *(NoticeReminder(each.subject, context) for each in state.notices.values()),
        *(
            _own(name, context, holds, each)
            for name, each in settings.reminders.items()
            if each.enabled
        ),
        *sleep_reminders(context, coach),
        *(timer.TimerReminder(name, context, holds) for name in state.timers),
        MissedNotice(context),
    ]
    reminders = {reminder.name: reminder for reminder in everyone}
    if isinstance(interval := reminders.get(WATER), Interval):
        reminders[WATER_QUESTION] = WaterQuestion(context, interval)
    with_breaks = [each for each in everyone if isinstance(each, Interval) and each.break_length]
    with_breaks.sort(key=lambda each: each.break_length, reverse=True)
    for short in with_breaks:
        short.longer_breaks = [e for e in with_breaks if e.break_length > short.break_length]
    # An interval's timer goes with it, so that switching on again starts afresh. A clock
    # reminder's answers stay, so that switching on again does not repeat it.
    for name in list(state.intervals):
        if not isinstance(reminders.get(name), Interval):
            del state.intervals[name]
    for name, memory in list(state.own_clocks.items()):
        if not isinstance(reminders.get(name), OwnClockReminder):
            set_aside(memory, day_of(context.now, context.zone))
            if not (memory.entries or memory.inherited or memory.looked_on):
                del state.own_clocks[name]
    return reminders


def _own(name: str, context: Context, holds: Holds, wanted: ReminderSettings) -> Reminder:
    if not wanted.every:
        return OwnClockReminder(name, context, wanted)
    hours = context.settings.hours_of(wanted)
    stops = partial(water.stops, context) if name == WATER else None
    if wanted.is_long:
        return LongInterval(name, context, holds, wanted, hours, stops)
    return Interval(name, context, holds, wanted, hours.without_days(context.hours.days_off), stops)
