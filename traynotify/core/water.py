"""The user's day, for which drinks and answers count, and when water reminders stop."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from operator import attrgetter

from traynotify.core.clock.localtime import DAY, day_of, on_day, on_night
from traynotify.core.context import Context
from traynotify.core.hours import Hours, Span, Stop
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.coach import bedtimes


def day_starts_at(day: date, settings: Settings, zone: tzinfo) -> datetime:
    """`water.day_starts`, unless that would cut a shift, which counts for the day it began on."""
    start = on_day(day, settings.water.day_starts, zone)
    shift = settings.hours.shift_at(start, zone)
    if shift and day_of(shift.start, zone) == day:
        return shift.start
    span = shift or settings.hours.span_at(start, zone)
    runs_on = span and day_of(span.start, zone) < day == day_of(span.end, zone)
    return span.end if span and runs_on else start


def whole_day(day: date, settings: Settings, zone: tzinfo) -> Span:
    return Span(day_starts_at(day, settings, zone), day_starts_at(day + DAY, settings, zone))


def lived_day(at: datetime, settings: Settings, zone: tzinfo) -> date:
    """The day that the user is living: at 00:30, still the one before."""
    day = day_of(at, zone)
    return day if at >= day_starts_at(day, settings, zone) else day - DAY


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
