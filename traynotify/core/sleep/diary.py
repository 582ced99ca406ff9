"""The sleep diary's arithmetic. What the user did not tell stays None, and is never guessed."""

import cmath
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, tzinfo
from typing import Annotated

from msgspec import Meta, Struct

from traynotify.core.clock.localtime import (
    DAY,
    HOUR,
    MINUTE,
    day_of,
    night_of,
    since_midnight,
    time_at,
    with_fixed_offset,
)
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.i18n import _

LONGEST_WINDOW = 20 * HOUR
LONGEST_SLIP_MINUTES = 15
MINUTES_PER_DAY = 24 * 60

Instant = Annotated[datetime, Meta(tz=True)]


class Night(Struct, frozen=True):
    """Each time keeps the offset of the place where it was recorded."""

    goodnight: Instant | None = None
    morning: Instant | None = None
    latency_minutes: int | None = None
    awake_minutes: int | None = None
    rested: int | None = None

    @property
    def window_minutes(self) -> int | None:
        if not (self.goodnight and self.morning):
            return None
        return round((self.morning.astimezone(UTC) - self.goodnight.astimezone(UTC)) / MINUTE)

    @property
    def is_a_slip(self) -> bool:
        """Goodnight and Good morning were pressed one after the other."""
        window = self.window_minutes
        return window is not None and window <= LONGEST_SLIP_MINUTES

    @property
    def estimated_sleep_minutes(self) -> int | None:
        window, latency, awake = self.window_minutes, self.latency_minutes, self.awake_minutes
        return (
            None if window is None or latency is None or awake is None else window - latency - awake
        )


def as_recorded(local: datetime, now: datetime) -> datetime:
    """A time for the diary, which holds nothing that has yet to happen."""
    at = with_fixed_offset(local).replace(microsecond=0)
    if at > now:
        raise UserError(
            _("{time} is in the future. Give a time that has passed.").format(time=_dated(at))
        )
    return at


def checked(night: Night) -> Night:
    window = night.window_minutes
    bed, up = night.goodnight, night.morning
    if bed and up and (up < bed or up - bed > LONGEST_WINDOW):
        times = {"goodnight": _dated(bed), "morning": _dated(up)}
        if up < bed:
            message = _(
                "The morning ({morning}) is before its goodnight ({goodnight}). Check the date."
            )
            raise UserError(message.format_map(times), "sleep edit")
        message = _("From {goodnight} to {morning} is over 20 hours. Check the times.")
        raise UserError(message.format_map(times), "sleep edit")
    lost = [night.latency_minutes or 0, night.awake_minutes or 0]
    most = LONGEST_WINDOW // MINUTE if window is None else window
    if min(lost) < 0 or sum(lost) > most:
        message = _(
            "The minutes to fall asleep and awake must add up to between 0 and {most}. Correct them."
        )
        raise UserError(message.format(most=most))
    if night.rested is not None and not 1 <= night.rested <= 5:
        raise UserError(_("Rested is a number from 1 to 5."))
    return night


def night_ended_by(morning: datetime, nights: Mapping[date, Night], zone: tzinfo) -> date:
    """The night that a morning belongs to. `nights` holds those around it."""
    begun = {day: night for day, night in nights.items() if night.goodnight}
    gaps = {day: morning - (night.goodnight or morning) for day, night in begun.items()}
    if before := [day for day, gap in gaps.items() if 0 * HOUR <= gap <= LONGEST_WINDOW]:
        return max(before)
    # A goodnight still waiting for its morning makes this a slip, which `checked` will name.
    ahead = [day for day, gap in gaps.items() if -DAY < gap < 0 * HOUR and not begun[day].morning]
    return min(ahead, default=day_of(morning, zone) - DAY)


def last_seven(now: datetime, nights: Mapping[date, Night], zone: tzinfo) -> list[date]:
    """Tonight is among them once it has an entry."""
    today = day_of(now, zone)
    last = today if night_of(now, zone) == today and today in nights else today - DAY
    return [last - back * DAY for back in range(6, -1, -1)]


class TypicalTime(Struct, frozen=True):
    count: int
    typical: time | None = None
    earliest: time | None = None
    latest: time | None = None
    spread_minutes: int | None = None


class Average(Struct, frozen=True):
    count: int
    average: float | None = None


class Week(Struct, frozen=True):
    nights_with_data: int
    goodnight: TypicalTime
    morning: TypicalTime
    window_minutes: Average
    estimated_sleep_minutes: Average
    latency_minutes: Average
    awake_minutes: Average
    rested: Average


def describe(nights: Sequence[Night]) -> Week:
    def average(field: str) -> Average:
        known = [value for night in nights if (value := getattr(night, field)) is not None]
        return Average(len(known), round(sum(known) / len(known), 1) if known else None)

    return Week(
        len(nights),
        typical_time([night.goodnight.time() for night in nights if night.goodnight]),
        typical_time([night.morning.time() for night in nights if night.morning]),
        *map(average, Week.__struct_fields__[3:]),
    )


def typical_time(times: Sequence[time]) -> TypicalTime:
    """Averages round the clock face, so that 23:50 and 00:10 give midnight."""
    if not times:
        return TypicalTime(0)
    minutes = [since_midnight(each) // MINUTE for each in times]
    per_minute, half = cmath.tau / MINUTES_PER_DAY, MINUTES_PER_DAY // 2
    centre = round(
        cmath.phase(sum(cmath.rect(1, each * per_minute) for each in minutes)) / per_minute
    )
    unrolled = [centre + (each - centre + half) % MINUTES_PER_DAY - half for each in minutes]
    mean, first, last = round(sum(unrolled) / len(unrolled)), min(unrolled), max(unrolled)
    typical, earliest, latest = (time_at(each * MINUTE) for each in (mean, first, last))
    return TypicalTime(len(times), typical, earliest, latest, last - first)


def _dated(at: datetime) -> str:
    return f"{at.date().isoformat()} {wording.clock(at)}"
