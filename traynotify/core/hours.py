"""The weekly hours in which interval reminders may appear."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from traynotify.core.clock.localtime import (
    DAY,
    HOUR,
    LONG_AGO,
    NEVER,
    ZERO,
    day_of,
    instant,
    on_day,
    since_midnight,
    time_at,
)
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import (
    EVERY_DAY,
    LIST_MARK,
    RANGE_MARK,
    is_24_hour,
    normalise,
    other_half,
    parse_days,
    parse_time,
    quoted,
    two_meanings,
    write_clearly,
    write_time,
)
from traynotify.i18n import _

WEEK = 7 * DAY
HALF_DAY = 12 * HOUR
DEFAULT_MORNING = time(8)
LONGEST_SHIFT = 16 * HOUR
LONGEST_GAP_IN_A_SHIFT = 2 * HOUR

Range = tuple[timedelta, timedelta]


class Span(Struct, frozen=True):
    """One range on one date. It includes its start and excludes its end."""

    start: datetime
    end: datetime


class Stop(Struct, frozen=True):
    """A stretch of time that is cut out of a reminder's hours."""

    span: Span
    reason: str


def without(stops: Sequence[Stop], spans: Iterable[Span]) -> Iterator[Span]:
    """What is left of `spans`. Both are in order."""
    for span in spans:
        start = span.start
        for cut in (stop.span for stop in stops if stop.span.start < span.end):
            if cut.start > start:
                yield Span(start, cut.start)
            start = max(start, cut.end)
        if start < span.end:
            yield Span(start, span.end)


class Hours(Struct, frozen=True, cache_hash=True):
    ranges: tuple[Range, ...]
    """As written, counted from Monday 00:00."""
    warnings: tuple[str, ...] = ()
    """Warnings about ranges that look like a slip."""
    days_off: frozenset[date] = frozenset()
    """Days on which no range starts."""

    def spans(self, after: datetime, zone: tzinfo) -> Iterator[Span]:
        """The spans that end later than `after`, in order, for at least two weeks."""
        today = day_of(after, zone)
        monday = today - timedelta(today.weekday())
        spans = _spans_around(self, monday, zone)
        return iter(spans[bisect_right(spans, after, key=attrgetter("end")) :])

    def span_at(self, at: datetime, zone: tzinfo) -> Span | None:
        span = next(self.spans(at, zone), None)
        return span if span and span.start <= at else None

    def shift_at(self, at: datetime, zone: tzinfo) -> Span | None:
        """The spans around `at` with their short gaps, if one could work them in one go."""
        return _shift_at(self, at, zone)

    def morning(self, day: date, zone: tzinfo) -> datetime:
        """Rule 15: the first start of a range on that day, or else 08:00."""
        first = self._first_start(day, zone)
        shift = self.shift_at(first, zone)
        if not shift or day_of(shift.start, zone) == day or not self._starts_at(first, zone):
            return first
        # That range only goes on with last night's shift.
        starts = (span.start for span in self.spans(shift.end, zone))
        usual = max(on_day(day, DEFAULT_MORNING, zone), shift.end)
        return next((at for at in starts if day_of(at, zone) == day), usual)

    def _starts_at(self, at: datetime, zone: tzinfo) -> bool:
        span = self.span_at(at, zone)
        return span is not None and span.start == at

    def _first_start(self, day: date, zone: tzinfo) -> datetime:
        if day in self.days_off or day - DAY in self.days_off:
            starts = (span.start for span in self.spans(on_day(day, time(), zone), zone))
            usual = on_day(day, DEFAULT_MORNING, zone)
            return next((at for at in starts if at > LONG_AGO and day_of(at, zone) == day), usual)
        return on_day(day, _mornings(self)[day.weekday()], zone)

    def next_morning(self, now: datetime, zone: tzinfo) -> date:
        today = day_of(now, zone)
        return today if now < self.morning(today, zone) else today + DAY

    def only_on(self, days: frozenset[int]) -> "Hours":
        return Hours(tuple(each for each in self.ranges if each[0].days in days))

    def without_days(self, days: frozenset[date]) -> "Hours":
        return _without_days(self, days) if days else self

    @property
    def longest(self) -> timedelta:
        return max((end - start for start, end in _merged(self)), default=ZERO)

    @property
    def always(self) -> bool:
        return self.longest >= WEEK


@lru_cache(maxsize=64)
def _without_days(hours: Hours, days: frozenset[date]) -> Hours:
    return Hours(hours.ranges, days_off=hours.days_off | days)


@lru_cache(maxsize=64)
def _shift_at(hours: Hours, at: datetime, zone: tzinfo) -> Span | None:
    shift = None
    for span in hours.spans(at - DAY, zone):
        if shift and span.start - shift.end <= LONGEST_GAP_IN_A_SHIFT:
            shift = Span(shift.start, span.end)
        elif span.start <= at:
            shift = span
        else:
            break
    return shift if shift and at < shift.end <= shift.start + LONGEST_SHIFT else None


def _joined(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


@lru_cache(maxsize=64)
def _merged(hours: Hours) -> tuple[Range, ...]:
    """Join the ranges that touch, also from Sunday night into Monday."""
    merged = _joined(hours.ranges)
    while len(merged) > 1 and merged[0][0] + WEEK <= merged[-1][1]:
        merged[-1] = (merged[-1][0], max(merged.pop(0)[1] + WEEK, merged[-1][1]))
    return tuple(merged)


@lru_cache(maxsize=64)
def _mornings(hours: Hours) -> tuple[time, ...]:
    starts = [] if hours.always else [start for start, _end in _merged(hours)]
    firsts = (next((each for each in starts if each.days == day), None) for day in range(7))
    return tuple(DEFAULT_MORNING if first is None else time_at(first) for first in firsts)


@lru_cache(maxsize=64)
def _spans_around(hours: Hours, monday: date, zone: tzinfo) -> tuple[Span, ...]:
    if hours.days_off and hours.ranges:
        return _spans_between_days_off(hours, monday, zone)
    if hours.always:
        return (Span(LONG_AGO, NEVER),)
    midnights = (datetime.combine(monday, time()) + weeks * WEEK for weeks in (-1, 0, 1, 2))
    spans = (
        Span(instant(midnight + start, zone), instant(midnight + end, zone))
        for midnight in midnights
        for start, end in _merged(hours)
    )
    return tuple(span for span in spans if span.start < span.end)


def _spans_between_days_off(hours: Hours, monday: date, zone: tzinfo) -> tuple[Span, ...]:
    """Days off lose their ranges before any are joined. It looks past a holiday of any length."""
    ranges: list[Range] = []
    week, weeks_ahead = -2 * WEEK, 0
    while weeks_ahead < 2:
        kept = [
            (week + start, week + end)
            for start, end in hours.ranges
            if monday + week + start.days * DAY not in hours.days_off
        ]
        ranges += kept
        weeks_ahead += bool(kept) and week > ZERO
        week += WEEK
    midnight = datetime.combine(monday, time())
    # Where hours without a gap reach the edge of these weeks, they neither start nor end.
    spans = (
        Span(
            LONG_AGO if hours.always and start < -WEEK else instant(midnight + start, zone),
            NEVER if hours.always and end >= week else instant(midnight + end, zone),
        )
        for start, end in _joined(ranges)
    )
    return tuple(span for span in spans if span.start < span.end)


def parse_hours(value: object, *, is_typed: bool = False) -> Hours:
    """Read `9-12, 13-18`, `mon-fri 9-18; sat 10-14`, or an object from days to ranges.

    A range such as `9-5` is refused if it `is_typed`. In a file it runs overnight, with a warning.
    """
    if isinstance(value, Mapping):
        parts = [(parse_days(str(days)), _as_text(text)) for days, text in value.items()]
    else:
        parts = _split_by_days(_as_text(value))
    ranges: set[Range] = set()
    warnings: list[str] = []
    for days, text in parts:
        if isinstance(value, Mapping) and text in ("", "off", "none"):
            continue
        previous_end = ZERO
        for written in (listed := re.split(LIST_MARK, text.strip(" ,;"))):
            start, end = _parse_range(written)
            if meant := _likelier(written, start, end, previous_end, is_typed and len(listed) == 1):
                if is_typed and any(map(other_half, re.split(RANGE_MARK, written))):
                    raise two_meanings(written, _spelt(*meant), _spelt(start, end))
                warnings.append(_warning(written, start, end, meant))
            ranges.update((day * DAY + start, day * DAY + end) for day in days)
            previous_end = end
    return Hours(tuple(sorted(ranges)), tuple(dict.fromkeys(warnings)))


def _as_text(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "" if value is None or value is False else normalise(str(value))


def _split_by_days(text: str) -> list[tuple[frozenset[int], str]]:
    parts, days = [], EVERY_DAY
    for part in text.strip(" ;").split(";"):
        named = re.fullmatch(r"((?!noon|mid)[a-z][^0-9:]*):? ?([0-9].*)", part.strip())
        days = parse_days(named[1]) if named else days
        parts.append((days, named[2] if named else part))
    return parts


def _parse_range(text: str) -> Range:
    """The start and the end after midnight, as written."""
    ends = re.split(RANGE_MARK, text)
    if len(ends) != 2 or not all(ends):
        raise UserError(
            _("{value} is not a range of hours. Write it like 09:00-18:00.").format(
                value=quoted(text)
            )
        )
    first, last = ends
    start, end = since_midnight(parse_time(first)), since_midnight(parse_time(last)) or DAY
    if start == end:
        raise UserError(
            _("{value} starts and ends at the same time. For all day, write 00:00-24:00.").format(
                value=quoted(text)
            )
        )
    if "p" in last and other_half(first) and start + HALF_DAY < end:
        start += HALF_DAY  # "1-5pm"
    return start, end if end > start else end + DAY


def _likelier(
    text: str,
    start: timedelta,
    end: timedelta,
    previous_end: timedelta,
    may_be_all_day: bool = False,
) -> Range | None:
    """What the range is on a 12-hour clock, if that is as likely as what is written."""
    first, last = re.split(RANGE_MARK, text)
    if end > DAY:
        # A padded end, as in 11:00-02:00, is meant as written unless it leaves no time to sleep.
        is_padded = not other_half(last) or (is_24_hour(first) and len(last) == 5)
        unclear = not is_padded or (end - start > 18 * HOUR and last[-1].isdigit())
        if unclear and start < end - HALF_DAY <= DAY:
            return start, end - HALF_DAY  # "9-5"
        is_night = other_half(first) and "a" in last and start + HALF_DAY < end
        return (start + HALF_DAY, end) if is_night else None  # "10-6am"
    if other_half(first) and other_half(last) and end < HALF_DAY:
        after_lunch = previous_end >= HALF_DAY and len(first) < 5
        if after_lunch or start < 5 * HOUR:
            return start + HALF_DAY, end + HALF_DAY  # "1-5"
        if may_be_all_day and len(first) < 5:
            return start, end + HALF_DAY  # "8-11"
    return None


def _warning(text: str, start: timedelta, end: timedelta, meant: Range) -> str:
    warning = (
        _("{value} runs overnight, from {start} to {end} the next day. Did you mean {meant}?")
        if end > DAY
        else _("{value} runs from {start} to {end} in the morning. Did you mean {meant}?")
    )
    return warning.format(
        value=quoted(text), start=_clock(start), end=_clock(end), meant="-".join(map(_clock, meant))
    )


def _spelt(start: timedelta, end: timedelta) -> str:
    """In a way that no command refuses."""
    ends = [_clock(start), _clock(end)]
    if _likelier("-".join(ends), start, end, ZERO):
        ends = [write_clearly(time_at(each)) for each in (start, end)]
    return "-".join(ends)


def _clock(offset: timedelta) -> str:
    return write_time(time_at(offset))
