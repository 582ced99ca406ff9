"""The sleep diary's arithmetic. What the user did not tell stays None, and is never guessed."""

import cmath
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, tzinfo
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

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
SHORTEST_NIGHT_MINUTES, LONGEST_NAP_MINUTES = 60, 5 * 60
LONGEST_WAKING = HOUR
"""Between two parts of one night."""
LONGEST_DAY_SLEEP = 16 * HOUR
EVENING, DAWN = time(18), time(4)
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
        # By the minutes that are shown, so that 23:00 to 07:00 is eight hours.
        bed, up = (at.replace(second=0, microsecond=0) for at in (self.goodnight, self.morning))
        return round((up.astimezone(UTC) - bed.astimezone(UTC)) / MINUTE)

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


def is_a_nap(day: date, night: Night) -> bool:
    """Or a slip. It has ended, and stands in the diary only until the real night comes."""
    if not night.morning:
        return False
    ended_that_day = night.morning.date() == day
    if (window := night.window_minutes) is None:
        return ended_that_day or night.morning.time() < DAWN
    return window < (LONGEST_NAP_MINUTES if ended_that_day else SHORTEST_NIGHT_MINUTES)


def _began_by_day(day: date, night: Night) -> bool:
    return bool(
        night.goodnight and night.goodnight.date() == day and night.goodnight.time() < EVENING
    )


def gives_way(day: date, known: Night, goodnight: datetime) -> bool:
    """Whether that goodnight begins the night, in place of what the diary has."""
    if known.morning:
        return known.morning <= goodnight and is_a_nap(day, known)
    since = goodnight - (known.goodnight or goodnight)
    return _began_by_day(day, known) and since > 3 * HOUR  # a nap with no Good morning


def with_morning(day: date, known: Night, morning: datetime, *, corrects: bool) -> Night:
    """The first Good morning stands, unless it only ended a nap."""
    if known.morning and is_a_nap(day, known) and known.morning < morning and day < morning.date():
        return (
            Night(morning=morning) if _began_by_day(day, known) else replace(known, morning=morning)
        )
    return replace(known, morning=morning if corrects else known.morning or morning)


def of_two_sleeps(
    first: Night, goodnight: datetime, morning: datetime
) -> tuple[Night, Night | None]:
    """The night, and the sleep that is not part of it."""
    second = Night(goodnight, morning)
    whole = replace(first, morning=morning)
    if (
        first.morning
        and goodnight - first.morning <= LONGEST_WAKING
        and morning - (first.goodnight or morning) <= LONGEST_WINDOW
    ):
        return whole, None
    stored, later = first.window_minutes, second.window_minutes or 0
    was_short = (
        later >= LONGEST_NAP_MINUTES if stored is None else stored < min(later, LONGEST_NAP_MINUTES)
    )
    return (second, first) if was_short else (first, second)


def can_end(night: Night, morning: datetime) -> bool:
    """In the evening, Good morning is a mistake, except after a day's sleep."""
    if morning.time() < EVENING:
        return True
    return night.goodnight is not None and morning - night.goodnight <= LONGEST_DAY_SLEEP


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
