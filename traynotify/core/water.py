"""When water reminders rest: at the day's goal, and before bed."""

from collections.abc import Iterator
from datetime import date, time, timedelta, tzinfo
from functools import lru_cache
from operator import attrgetter

from traynotify.core.clock.localtime import DAY, day_of, on_night
from traynotify.core.context import Context
from traynotify.core.hours import Hours, Span, Stop
from traynotify.core.sleep.coach import bedtimes
from traynotify.core.user_day import lived_day, whole_day


def stops(context: Context) -> list[Stop]:
    """When water reminders rest, around now, in order."""
    settings, zone = context.settings, context.zone
    found = list(_at_goal(context)) if settings.water.stop_at_goal else []
    if (margin := settings.water.stop_before_bed) is not None:
        found += _before_bed(
            day_of(context.now, zone), bedtimes(context), margin, context.hours, zone
        )
    return sorted(found, key=attrgetter("span.start"))


def _at_goal(context: Context) -> Iterator[Stop]:
    settings, zone = context.settings, context.zone
    if goal := settings.water.goal_ml:
        today = lived_day(context.now, settings, zone)
        for day in (today - DAY, today):
            if round(context.drunk.get(day, 0)) >= round(goal):
                yield Stop(whole_day(day, settings, zone), "goal")


@lru_cache(maxsize=4)
def _before_bed(
    today: date, times: tuple[time | None, ...], margin: timedelta, hours: Hours, zone: tzinfo
) -> tuple[Stop, ...]:
    nights = (today + offset * DAY for offset in range(-2, 3))
    beds = (on_night(night, at, zone) for night in nights if (at := times[night.weekday()]))
    return tuple(
        Stop(Span(bed - margin, hours.morning(hours.next_morning(bed, zone), zone)), "bedtime")
        for bed in beds
    )
