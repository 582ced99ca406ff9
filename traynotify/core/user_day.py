"""The user's day, for which drinks, answers and totals count. It need not start at midnight."""

from datetime import date, datetime, tzinfo

from traynotify.core.clock.localtime import DAY, day_of, on_day
from traynotify.core.hours import Span
from traynotify.core.settings.schema import Settings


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
