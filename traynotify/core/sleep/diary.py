"""The sleep diary's arithmetic. What the user did not tell stays None, and is never guessed."""

import cmath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from typing import Annotated, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import astuple, replace

from traynotify.core.clock.localtime import (
    DAY,
    HOUR,
    MINUTE,
    NEVER,
    NOON,
    day_of,
    days_from,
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
LONGEST_UNENDED_NAP = 3 * HOUR
EVENING, DAWN = time(18), time(4)
MINUTES_PER_DAY = 24 * 60

Instant = Annotated[datetime, Meta(tz=True)]


class Sleep(Struct, frozen=True):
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


class Night(Sleep, frozen=True):
    """What was slept from one noon to the next. The figures are those of its main sleep."""

    other_sleeps: tuple[Sleep, ...] | UnsetType = UNSET

    @property
    def main(self) -> Sleep:
        return Sleep(*astuple(self)[:-1])

    @property
    def others(self) -> tuple[Sleep, ...]:
        return self.other_sleeps or ()

    @property
    def sleeps(self) -> list[Sleep]:
        """All of them, in order."""
        return _in_order([self.main, *self.others])


S = TypeVar("S", bound=Sleep)


def _in_order(sleeps: Iterable[Sleep]) -> list[Sleep]:
    return sorted(
        (each for each in sleeps if each != Sleep()),
        key=lambda each: each.goodnight or each.morning or NEVER,
    )


def night_from(day: date, sleeps: Iterable[Sleep]) -> Night:
    """Of several that are long enough, the main one is the first that began in the evening."""

    def weight(sleep: Sleep) -> tuple[bool, int, bool]:
        minutes, by_day = sleep.window_minutes, _began_by_day(day, sleep)
        if minutes is None:
            minutes = LONGEST_NAP_MINUTES if sleep.morning else 0
        is_real = not (_is_a_nap(day, sleep) if sleep.morning else by_day)
        return is_real, min(minutes, LONGEST_NAP_MINUTES), not by_day

    ordered = _in_order(sleeps)
    main = max(ordered, key=weight, default=Sleep())
    others = tuple(each for each in ordered if each is not main)
    return replace(Night(*astuple(main)), other_sleeps=others or UNSET)


def with_changed(day: date, night: Night, old: Sleep, new: Sleep) -> Night:
    return night_from(day, [*(each for each in night.sleeps if each != old), new])


def as_recorded(local: datetime, now: datetime) -> datetime:
    """A time for the diary, which holds nothing that has yet to happen."""
    at = with_fixed_offset(local).replace(microsecond=0)
    if at > now:
        raise UserError(
            _("{time} is in the future. Give a time that has passed.").format(time=_dated(at))
        )
    return at


def checked(night: S) -> S:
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


def _is_a_nap(day: date, sleep: Sleep) -> bool:
    """Or a slip. It has ended, and is the main sleep only until the real night comes."""
    if not sleep.morning:
        return False
    ended_that_day = sleep.morning.date() == day
    if (window := sleep.window_minutes) is None:
        return ended_that_day or sleep.morning.time() < DAWN
    return window < (LONGEST_NAP_MINUTES if ended_that_day else SHORTEST_NIGHT_MINUTES)


def _began_by_day(day: date, sleep: Sleep) -> bool:
    return bool(
        sleep.goodnight and sleep.goodnight.date() == day and sleep.goodnight.time() < EVENING
    )


def is_a_nap_by_day(day: date, sleep: Sleep) -> bool:
    return _began_by_day(day, sleep) and _is_a_nap(day, sleep)


def _was_left_open(sleep: Sleep, morning: datetime) -> bool:
    """A lie-in got no Good morning, and the night after it no Goodnight."""
    bed = sleep.goodnight
    if not bed or sleep.morning or bed.time() >= EVENING:
        return False
    return bed.date() < morning.date() and morning - bed > LONGEST_DAY_SLEEP


def with_goodnight(
    day: date, night: Night, goodnight: datetime, *, corrects: bool
) -> tuple[Night, Sleep]:
    """The night, and the sleep that this goodnight belongs to."""
    new = Sleep(goodnight)

    def is_another(sleep: Sleep) -> bool:
        gap = (sleep.goodnight or goodnight) - goodnight
        if sleep.morning and gap <= 0 * HOUR:
            return sleep.morning <= goodnight
        return abs(gap) > LONGEST_UNENDED_NAP and _began_by_day(day, _in_order([sleep, new])[0])

    if known := next((each for each in night.sleeps if not is_another(each)), None):
        new = replace(known, goodnight=goodnight if corrects else known.goodnight or goodnight)
        return with_changed(day, night, known, new), new
    return night_from(day, [*(each for each in night.sleeps if not each.is_a_slip), new]), new


def with_morning(
    day: date, night: Night, morning: datetime, *, corrects: bool
) -> tuple[Night, Sleep]:
    """The night, and the sleep that this ends. The first Good morning stands, but for a nap's."""
    sleeps = night.sleeps or [Sleep()]
    begun = [each for each in sleeps if (each.goodnight or morning) <= morning] or sleeps[:1]
    known = begun.pop()
    ended, replaced = replace(known, morning=morning), [known]
    if not known.morning:
        if begun and _goes_on(day, begun[-1], ended):
            ended, replaced = replace(begun[-1], morning=morning), [known, begun[-1]]
    elif _is_a_nap(day, known) and known.morning < morning and day < morning.date():
        if _began_by_day(day, known):
            ended, replaced = Sleep(morning=morning), []
    elif not corrects:
        return night, known
    return night_from(day, [*(each for each in sleeps if each not in replaced), ended]), ended


def _goes_on(day: date, first: Sleep, second: Sleep) -> bool:
    """Whether they are two parts of one sleep."""
    if not (first.morning and second.goodnight and second.morning) or _is_a_nap(day, first):
        return False
    length = second.morning - (first.goodnight or second.morning)
    return second.goodnight - first.morning <= LONGEST_WAKING and length <= LONGEST_WINDOW


def completed(day: date, night: Night, other: Night) -> Night:
    """With what only `other` knows, if that fits."""
    for theirs in other.sleeps:
        ours = next((each for each in night.sleeps if not _are_apart(each, theirs)), Sleep())
        pairs = zip(astuple(ours), astuple(theirs), strict=True)
        with suppress(UserError):
            whole = checked(Sleep(*(its if own is None else own for own, its in pairs)))
            night = night if whole == ours else with_changed(day, night, ours, whole)
    return night


def _are_apart(one: Sleep, other: Sleep) -> bool:
    first, second = _in_order([one, other])
    if not (first.goodnight and second.goodnight):
        return False
    if first.morning:
        return first.goodnight < second.goodnight and first.morning <= second.goodnight
    is_by_day = NOON <= first.goodnight.time() < EVENING
    return is_by_day and second.goodnight - first.goodnight > LONGEST_UNENDED_NAP


def can_end(sleep: Sleep, morning: datetime) -> bool:
    """In the evening, Good morning is a mistake, except after a day's sleep."""
    if morning.time() < EVENING:
        return True
    return sleep.goodnight is not None and morning - sleep.goodnight <= LONGEST_DAY_SLEEP


def night_ended_by(morning: datetime, nights: Mapping[date, Night], zone: tzinfo) -> date:
    """The night that a morning belongs to. `nights` holds those around it."""
    begun = [
        (day, morning - sleep.goodnight, sleep)
        for day, night in nights.items()
        for sleep in night.sleeps
        if sleep.goodnight and not (sleep in night.others and _was_left_open(sleep, morning))
    ]
    if before := [day for day, gap, _sleep in begun if 0 * HOUR <= gap <= LONGEST_WINDOW]:
        return max(before)
    # A goodnight still waiting for its morning makes this a slip, which `checked` will name.
    ahead = [day for day, gap, sleep in begun if -DAY < gap < 0 * HOUR and not sleep.morning]
    return min(ahead, default=day_of(morning, zone) - DAY)


def last_seven(now: datetime, nights: Mapping[date, Night], zone: tzinfo) -> list[date]:
    """Tonight is among them once it has an entry."""
    today = day_of(now, zone)
    last = today if night_of(now, zone) == today and today in nights else today - DAY
    return days_from(last - 6 * DAY, last)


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
