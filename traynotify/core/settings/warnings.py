"""Warns of settings that are valid, but probably not what the user meant.

Each warning names its key in `field` and not in its words, which hold in a form too.
"""

from collections.abc import Iterator
from datetime import date, time

from traynotify.core.clock.localtime import HOUR, since_midnight, time_at
from traynotify.core.errors import Problem
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings.schema import ReminderSettings, Settings
from traynotify.i18n import _


def warnings_about(settings: Settings) -> Iterator[Problem]:
    yield from (Problem(each, field="hours") for each in settings.hours.warnings)
    for name, reminder in settings.reminders.items():
        for key, cause in _about_reminder(reminder, settings) if reminder.enabled else ():
            yield Problem(cause, field=f"reminders.{name}.{key}")
    sleep, water = settings.sleep, settings.water
    no_bedtime = _("This has no effect until a bedtime is set.")
    for key, value, needed, cause in (
        ("sleep.weekend_bedtime", sleep.weekend_bedtime, sleep.bedtime, no_bedtime),
        ("sleep.last_glass", sleep.last_glass, sleep.bedtime, no_bedtime),
        ("sleep.phone", sleep.phone, sleep.bedtime, no_bedtime),
        ("water.stop_before_bed", water.stop_before_bed, sleep.bedtime, no_bedtime),
        (
            "water.stop_at_goal",
            water.stop_at_goal,
            water.goal and water.log,
            _("This has no effect without a daily goal and a water log."),
        ),
    ):
        if value and not needed:
            yield Problem(cause, field=key)
    for key, bedtime in (("bedtime", sleep.bedtime), ("weekend_bedtime", sleep.weekend_bedtime)):
        if bedtime and time(9) <= bedtime < time(13):
            meant = time_at(since_midnight(bedtime) + 12 * HOUR)
            cause = _("{time} is in the daytime. Did you mean {meant}?")
            cause = cause.format(time=write_time(bedtime), meant=write_time(meant))
            yield Problem(cause, field=f"sleep.{key}")


def why_never(reminder: ReminderSettings, settings: Settings) -> tuple[str, str] | None:
    """If it could not come at any time: the key to change, and the reason."""
    hours, every = settings.hours_of(reminder), reminder.every
    if not every and not reminder.schedule.next_day(reminder.date or date(1970, 1, 1)):
        return "days", _(
            "None of its dates is on one of its days, so it never comes. Change either."
        )
    if every and not hours.ranges:
        return "days", _("None of its days has hours, so it never comes. Change either.")
    if every and not reminder.is_long and every >= hours.longest and not hours.always:
        reason = _("{every} is longer than every range of hours, so it never comes. Shorten it.")
        return "every", reason.format(every=wording.duration(every))
    return None


def _about_reminder(own: ReminderSettings, settings: Settings) -> Iterator[tuple[str, str]]:
    yield from (("hours", each) for each in (own.hours.warnings if own.hours else ()))
    if fault := why_never(own, settings):
        yield fault
    if own.every:
        dates = {"date": own.date, "repeat": own.repeat, "until": own.until, "phone": own.phone}
        for key in (key for key, value in dates.items() if value):
            yield key, _("This has no effect unless the reminder comes at set times.")
        if own.again and own.again >= own.every:
            yield (
                "again",
                _("This has no effect unless it is shorter than the time between reminders."),
            )
        return
    if own.hours:
        yield "hours", _("This has no effect on a reminder at set times. Limit its days instead.")
    if own.again and own.again >= own.late:
        cause = _(
            "This has no effect unless it is shorter than the {late} that it may come late by."
        )
        yield "again", cause.format(late=wording.duration(own.late))
    if own.date and own.until and own.date < own.until and not own.repeat:
        yield "repeat", _("With none, it comes on its date only. For each day, make it daily.")
