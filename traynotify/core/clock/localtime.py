"""Turns what a wall clock reads into an instant, across daylight saving."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

ZERO = timedelta(0)
SECOND = timedelta(seconds=1)
MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
NOON = time(12)
LONG_AGO = datetime(1000, 1, 1, tzinfo=UTC)
NEVER = datetime(9000, 1, 1, tzinfo=UTC)


@lru_cache(maxsize=1024)
def instant(reading: datetime, zone: tzinfo) -> datetime:
    """When the clock reads so: the end of a gap that skips it, or the first of two passes."""
    first = reading.replace(tzinfo=zone).astimezone(UTC)
    if first.astimezone(zone).replace(tzinfo=None) == reading:
        return first
    before, after = reading.replace(tzinfo=zone, fold=1).astimezone(UTC), first
    while (seconds := (after - before) // SECOND) > 1:
        middle = before + seconds // 2 * SECOND
        if middle.astimezone(zone).replace(tzinfo=None) > reading:
            after = middle
        else:
            before = middle
    return after


def on_day(day: date, at: time, zone: tzinfo) -> datetime:
    return instant(datetime.combine(day, at), zone)


def on_night(night: date, at: time, zone: tzinfo) -> datetime:
    """Rule 9: a night runs from noon to noon, so 00:30 falls on the day after its date."""
    return on_day(night if at >= NOON else night + DAY, at, zone)


def with_fixed_offset(local: datetime) -> datetime:
    """So that it reads the same, and compares the same, wherever the user goes."""
    return local.replace(fold=0, tzinfo=timezone(local.utcoffset() or ZERO))


def iso(at: datetime | None, zone: tzinfo) -> str | None:
    return at.astimezone(zone).isoformat(timespec="seconds") if at else None


def day_of(at: datetime, zone: tzinfo) -> date:
    return at.astimezone(zone).date()


def days_from(first: date, last: date) -> list[date]:
    return [first + offset * DAY for offset in range((last - first).days + 1)]


def night_of(at: datetime, zone: tzinfo) -> date:
    local = at.astimezone(zone)
    return local.date() if local.time() >= NOON else local.date() - DAY


def since_midnight(at: time) -> timedelta:
    return timedelta(hours=at.hour, minutes=at.minute, seconds=at.second)


def time_at(offset: timedelta) -> time:
    """What the clock reads `offset` after a midnight; it may be negative or over a day."""
    return (datetime.min + offset % DAY).time()
