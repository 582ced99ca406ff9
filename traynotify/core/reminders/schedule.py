"""The days on which a reminder at a time of day comes, and how its times and dates are read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, tzinfo
from itertools import count, islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core.clock.localtime import DAY, day_of, on_day
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import (
    DAY_NAMES,
    EVERY_DAY,
    normalise,
    parse_date,
    parse_time,
    parse_weekday,
    quoted,
    split_times,
    write_time,
)
from traynotify.i18n import _

MAX_TIMES = 48
MAX_DAYS_OFF = 3660
LAST = -1
_TRIES = 100
"""If `days` rules out this many dates in a row, it rules out all."""

Unit = Literal["day", "week", "month", "year"]
_MAX_COUNT: dict[Unit, int] = {"day": 3660, "week": 520, "month": 120, "year": 10}  # ten years
_ADVERBS = {
    "daily": "day",
    "weekly": "week",
    "fortnightly": "2 weeks",
    "fortnight": "2 weeks",
    "monthly": "month",
    "quarterly": "3 months",
    "yearly": "year",
    "annually": "year",
}
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th")
_NUMBERS = {
    word: number
    for number, words in enumerate(
        ("a one first", "two second other", "three third", "four fourth", "five fifth", "six"), 1
    )
    for word in words.split()
} | {"last": LAST}


class Period(Struct, frozen=True):
    """Such as `2 weeks`, counted from a first day."""

    count: int
    unit: Unit


class WeekdayOfMonth(Struct, frozen=True):
    """Such as `2nd tue`."""

    nth: int
    """From 1 to 5, or LAST."""
    weekday: int


Repeat = Period | WeekdayOfMonth
DAILY = Period(1, "day")


class Schedule(Struct, frozen=True):
    weekdays: frozenset[int]
    first: date | None
    repeat: Repeat | None
    until: date | None

    @property
    def picks_days_in_weeks(self) -> bool:
        """Whether it comes on each of `weekdays`, in spans of seven days from the first."""
        in_weeks = isinstance(self.repeat, Period) and self.repeat.unit == "week"
        return in_weeks and self.weekdays != EVERY_DAY

    def next_turn(self, times: Sequence[time], now: datetime, zone: tzinfo) -> date | None:
        """The first of its days that has one of these times ahead."""
        today = day_of(now, zone)
        return self.next_day(today if on_day(today, max(times), zone) >= now else today + DAY)

    def first_if_unsaid(self, times: Sequence[time], now: datetime, zone: tzinfo) -> date:
        """What a repeat counts from when it has no date: the next of its days, or else today."""
        daily = replace(self, first=None, repeat=None, until=None)
        turn = daily.next_turn(times, now, zone) if self.picks_days_in_weeks else None
        return turn or day_of(now, zone)

    def next_day(self, start: date) -> date | None:
        """The first of its days from `start` on."""
        start = max(start, self.first or start)
        for day in islice(self._dates(start), _TRIES):
            if self.until and day > self.until:
                break
            if day >= start and day.weekday() in self.weekdays:
                return day
        return None

    def _dates(self, start: date) -> Iterator[date]:
        """What `date` and `repeat` give, from `start` or a little before it."""
        first, repeat = self.first or start, self.repeat or DAILY
        if self.first and not self.repeat:
            return iter([first])
        if isinstance(repeat, WeekdayOfMonth):
            return filter(None, (_nth(repeat, month) for month in count(_month_of(start))))
        if repeat.unit in ("day", "week"):
            step = repeat.count * (7 if repeat.unit == "week" else 1) * DAY
            span = range(7 if self.picks_days_in_weeks else 1)
            turns = (first + steps * step for steps in count((start - first) // step))
            return (turn + offset * DAY for turn in turns for offset in span)
        months = repeat.count * (12 if repeat.unit == "year" else 1)
        latest = _month_of(start) - (_month_of(start) - _month_of(first)) % months
        return (
            min(_first_of(month) + (first.day - 1) * DAY, _first_of(month + 1) - DAY)
            for month in count(latest, months)
        )

    @classmethod
    def read(cls, text: str) -> "Schedule":
        """From its `str`."""
        weekdays, *dates = text.split()
        first, until = (None if each == "-" else parse_date(each) for each in (dates[0], dates[-1]))
        repeat = None if dates[1] == "-" else parse_repeat(" ".join(dates[1:-1]))
        return cls(frozenset(map(int, weekdays.strip("-"))), first, repeat, until)

    def __str__(self) -> str:
        repeat = self.repeat and write_repeat(self.repeat)
        parts = ("".join(map(str, sorted(self.weekdays))), self.first, repeat, self.until)
        return " ".join(str(part or "-") for part in parts)


def _month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def _first_of(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def _nth(repeat: WeekdayOfMonth, month: int) -> date | None:
    week = (
        _first_of(month + 1) - 7 * DAY
        if repeat.nth == LAST
        else _first_of(month) + (repeat.nth - 1) * 7 * DAY
    )
    day = week + (repeat.weekday - week.weekday()) % 7 * DAY
    return day if _month_of(day) == month else None


def parse_repeat(text: str) -> Repeat:
    """Read `3 days`, `every 2 weeks`, `monthly`, `2nd tue` or `the last Friday of each month`."""
    clean = re.sub(r"^(?:(?:every|each|once|on|the) )+", "", normalise(text))
    clean = _ADVERBS.get(clean, clean)
    pattern = r"(?:([0-9]{1,6})(?:st|nd|rd|th|\.)? ?|([a-z]+) )?([a-z]+)\.?( (?:of|in) .*month)?"
    if found := re.fullmatch(pattern, clean):
        digits, word, name, of_month = found.groups()
        number = int(digits) if digits else _NUMBERS.get(word, 0) if word else 1
        # "mon" is a day, and "m" is minutes everywhere else.
        short = {"d": "day", "w": "week", "wk": "week", "y": "year", "yr": "year"}
        for unit, most in _MAX_COUNT.items():
            if unit in (name.removesuffix("s"), short.get(name.removesuffix("s"))) and not of_month:
                if not digits and number < 1:  # "last day", "few days"
                    break
                if 1 <= number <= most:
                    return Period(number, unit)
                message = _("{value} is out of range. Choose from {least} to {most}.")
                raise UserError(message.format(value=quoted(text), least="1 day", most="10 years"))
        weekday = parse_weekday(name)
        if weekday is not None and (word == "other" or not (word or digits)):
            message = _(
                'For {value}, choose its days, or a first day and a repeat such as "2 weeks".'
            )
            raise UserError(message.format(value=quoted(text)))
        if weekday is not None and (1 <= number <= len(_ORDINALS) or number == LAST):
            return WeekdayOfMonth(number, weekday)
    message = _(
        '{value} is not a repeat. Write it like "3 days", "2 weeks", "1 month" or "last fri".'
    )
    raise UserError(message.format(value=quoted(text)))


def write_repeat(repeat: Repeat) -> str:
    if isinstance(repeat, Period):
        return f"{repeat.count} {repeat.unit}{'s' * (repeat.count > 1)}"
    nth = "last" if repeat.nth == LAST else _ORDINALS[repeat.nth - 1]
    return f"{nth} {DAY_NAMES[repeat.weekday][:3]}"


def parse_times(text: str) -> tuple[time, ...]:
    """Read `08:00, 20:00`, `8am and 8pm` or `8:00 20:00`, into order."""
    times = sorted(set(map(parse_time, split_times(text))))
    if len(times) > MAX_TIMES:
        message = _("That is more than {limit} times a day. Give it an interval instead.")
        raise UserError(message.format(limit=MAX_TIMES))
    return tuple(times)


def write_times(times: Iterable[time]) -> str:
    return ", ".join(map(write_time, times))


def parse_days_off(texts: Iterable[str]) -> frozenset[date]:
    """Each text has dates, or spans such as `2026-03-03..2026-03-04`, with commas between."""
    days: set[date] = set()
    for part in (part for text in texts for part in re.split(r"[,;\n]|\band\b", text)):
        if not (clean := normalise(part)):
            continue
        ends = re.split(r" ?(?:\.{2,}|~|\bto\b|\buntil\b) ?| - |-+(?=[0-9]{4})", clean, maxsplit=1)
        try:
            first, last = parse_date(ends[0]), parse_date(ends[-1])
        except UserError:
            message = _("{value} is not a date or a span. Write it like 2026-03-03..2026-03-04.")
            raise UserError(message.format(value=quoted(clean))) from None
        if last < first:
            message = _("{value} ends before it starts. Put the earlier date first.")
            raise UserError(message.format(value=quoted(clean)))
        days.update(first + n * DAY for n in range(min((last - first).days, MAX_DAYS_OFF) + 1))
        if len(days) > MAX_DAYS_OFF:
            message = _("That is more than {limit} days off. Check the years, or remove old ones.")
            raise UserError(message.format(limit=MAX_DAYS_OFF))
    return frozenset(days)


def write_days_off(days: frozenset[date]) -> list[str]:
    firsts = sorted(day for day in days if day - DAY not in days)
    lasts = sorted(day for day in days if day + DAY not in days)
    return [
        f"{first}..{last}" if first < last else str(first)
        for first, last in zip(firsts, lasts, strict=True)
    ]
