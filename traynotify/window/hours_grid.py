"""The weekly grid: one field of ranges for each day, with a track that draws them."""

from collections.abc import Mapping
from datetime import timedelta
from itertools import groupby

from msgspec import Struct

from traynotify.core import wording
from traynotify.core.hours import Hours, parse_hours
from traynotify.core.localtime import MINUTE, time_at
from traynotify.core.parsing import DAY_NAMES, normalise
from traynotify.i18n import _, conventions
from traynotify.window import dates
from traynotify.window.charts import ClockAxis, Tick
from traynotify.window.pages import Errors, field_errors
from traynotify.window.typed import hours as typed_hours

FIELDS = [f"hours.{day[:3]}" for day in DAY_NAMES]


class Row(Struct, frozen=True):
    day: int
    name: str
    label: str
    text: str


class Grid(Struct, frozen=True):
    rows: list[Row]
    ranges: list[list[tuple[int, int]]]
    ticks: list[Tick]
    half_days: tuple[str, ...]
    """How a twelve-hour clock is written, if that is the user's."""
    example: str


def as_typed(hours: Hours) -> dict[str, str]:
    def day_text(day: int) -> str:
        return ", ".join(_as_text(*each) for each in hours.ranges if each[0].days == day)

    return {name: day_text(day) for day, name in enumerate(FIELDS)}


def _as_text(start: timedelta, end: timedelta) -> str:
    first, last = time_at(start), time_at(end)
    # Bare, 12:00-10:00 would be read back as ending in the evening.
    is_unclear = last <= first and last.hour >= 10 and first.hour <= 12
    ends = (dates.typed_time(each, twelve_hours=is_unclear) for each in (first, last))
    return "-".join(ends).replace("-00:00", "-24:00")


def in_one_line(hours: Hours) -> str:
    """Such as `Mon, Tue 09:00-18:00; Sat 10:00-14:00`."""
    texts = list(as_typed(hours).values())
    if len(set(texts)) == 1:
        return texts[0]
    return "; ".join(
        f"{wording.days(frozenset(day for day in range(7) if texts[day] == text))} {text}"
        for text in dict.fromkeys(texts)
        if text
    )


def grid(typed: Mapping[str, str]) -> Grid:
    rows = [
        Row(day, FIELDS[day], wording.weekday(day), typed.get(FIELDS[day], ""))
        for day in dates.week_order()
    ]
    half_days = dates.half_days() if conventions().twelve_hours else ()
    return Grid(rows, ranges(typed), ClockAxis(0, 24).ticks(), half_days, dates.example_range())


def ranges(typed: Mapping[str, str]) -> list[list[tuple[int, int]]]:
    """For each day from Monday, in minutes after its midnight. A day with an error has none."""
    bad = errors(typed)
    return [
        [(start // MINUTE, end // MINUTE) for start, end in _read(typed.get(name, "")).ranges]
        if name not in bad
        else []
        for name in FIELDS
    ]


def errors(typed: Mapping[str, str]) -> Errors:
    return field_errors(typed, dict.fromkeys(FIELDS, _read))


def _read(text: str) -> Hours:
    return parse_hours({"mon": _meant(text)})


def _meant(text: str) -> str:
    if normalise(text) in ("", "off", normalise(_("Off"))):
        return ""
    return typed_hours(text)


def as_setting(typed: Mapping[str, str]) -> str | dict[str, str]:
    """As someone would write it in the file, with runs of like days under one key."""
    texts = [_meant(typed.get(name, "")) for name in FIELDS]
    if len(set(texts)) == 1 and _read(texts[0]).ranges:
        return texts[0]
    setting = {}
    for text, run in groupby(range(7), texts.__getitem__):
        first, *others = (DAY_NAMES[day][:3] for day in run)
        if text:
            setting["-".join([first, *others[-1:]])] = text
    return setting
