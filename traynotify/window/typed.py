"""Reads what is typed into a field: all that the pages print, in their language, and plain meanings.

Each function returns the text that a command takes, or raises UserError in the user's own terms.
The command line and the files keep their stricter meanings, so none of this is in `core`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import time, timedelta
from typing import get_args

from traynotify.core import wording
from traynotify.core.amounts import Unit, parse_amount, show_amount
from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.localtime import HOUR, MINUTE
from traynotify.core.parsing import (
    DAY_NAMES,
    RANGE_MARK,
    normalise,
    parse_duration,
    parse_time,
    quoted,
    write_time,
)
from traynotify.core.schedule import (
    LAST,
    Period,
    Repeat,
    WeekdayOfMonth,
    parse_repeat,
    write_repeat,
)
from traynotify.core.schedule import Unit as PeriodUnit
from traynotify.i18n import _, ngettext
from traynotify.window import dates

_DIGITS = r"([0-9]{1,2})((?:[:.][0-5][0-9])?)"
_EVENING_HOURS = range(8, 13)
"""A bare bedtime in these hours is meant for the night."""


def clock(text: str) -> str:
    """`午後11:00` is `23:00`."""
    example = wording.clock(time(22, 30))
    error = _("{value} is not a time. Write it like {example}.")
    return write_time(parse_time(_checked(with_clocks(text), parse_time, error, text, example)))


def clocks(text: str) -> str:
    """Several times of day. `8 and 8` is 08:00 and 20:00."""
    spaced = re.sub(r"(:[0-9]{2}|[ap]m) (?=[0-9])", r"\1,", with_clocks(text))
    parts = [part for part in re.split(r"[,;&]|\band\b", spaced) if part.strip()]
    found: list[str] = []
    for part in parts or [text]:
        at = clock(part)
        later = afternoon(part) if part.strip().isdigit() else None
        found.append(later if later and found and at <= found[-1] < later else at)
    return ", ".join(found)


def afternoon(text: str) -> str | None:
    """The other reading of a time such as `3` or `3:30`, which names no half of the day."""
    bare = re.fullmatch(_DIGITS, with_clocks(text))
    return clock(f"{int(bare[1]) + 12}{bare[2]}") if bare and _is_bare(bare[1]) else None


def bedtime(text: str) -> str:
    """`11` is 23:00 and `12:30` is 00:30. `11am` and `09:30` are as written."""
    bare = re.fullmatch(rf"(?!0){_DIGITS}(?: ?(?:h|uhr))?", with_clocks(text))
    if bare and int(bare[1]) in _EVENING_HOURS:
        return clock(f"{(int(bare[1]) + 12) % 24}{bare[2]}")
    return clock(text)


def shown_bedtime(at: time) -> str:
    """A night worker's 11:00 says that it is the morning's, so that it reads back as that."""
    return dates.typed_time(at, twelve_hours=at.hour in range(10, 13))


def duration(text: str) -> str:
    """`10 Minuten` is `10m`, and so is `alle 10 Minuten`."""
    units = {
        form: unit
        for n in (1, 2)
        for form, unit in (
            (ngettext("{n} day", "{n} days", n), "d"),
            (ngettext("{n} hour", "{n} hours", n), "h"),
            (ngettext("{n} minute", "{n} minutes", n), "m"),
            (ngettext("{n} second", "{n} seconds", n), "s"),
        )
    }
    error = _("{value} is not a length of time. Write it like {example}.")
    example = wording.duration(HOUR + 30 * MINUTE)
    before, after = normalise(_("every {duration}")).split("{duration}")
    clean = _in_english(normalise(text).removeprefix(before).removesuffix(after), units)
    clean = f"1{clean}" if clean in units.values() and before else clean  # every hour
    return _checked(clean, parse_duration, error, text, example)


def duration_within(text: str, limits: Iterable[str]) -> str:
    meant = duration(text)
    least, most = map(parse_duration, limits)
    if not least <= parse_duration(meant) <= most:
        raise _out_of_range(text, shown_duration(least), shown_duration(most))
    return meant


def shown_duration(length: timedelta) -> str:
    days, rest = length.days, length - timedelta(length.days)
    parts = [ngettext("{n} day", "{n} days", days).format(n=days)] if days else []
    return " ".join([*parts, wording.duration(rest)] if rest or not days else parts)


def amount(text: str, unit: Unit) -> str:
    """With ounces chosen, `8` is `8 oz`."""
    glasses = {ngettext("{n} glass", "{n} glasses", n): " glasses" for n in (1, 2)}
    clean = _in_english(text, glasses)
    clean += f" {unit}" if clean[-1:].isdigit() else ""
    error = _("{value} is not an amount. Write it like {example}.")
    example = show_amount(355 if unit == "oz" else 330, unit)
    return _checked(clean, parse_amount, error, text, example)


def amount_within(text: str, unit: Unit, limits: tuple[int, int], glass: int) -> str:
    """With millilitres chosen, `0.5` is half a litre. `2` could be litres or glasses."""
    if unit == "ml" and re.fullmatch("[0-9]?[.,][0-9]{1,2}", clean := normalise(text)):
        text = f"{clean} l"
    elif unit == "ml" and glass and re.fullmatch("[1-9]", clean):
        question = _("Do you mean {litres} or {glasses}? Write the unit too.")
        raise UserError(question.format(litres=f"{clean} l", glasses=shown_glasses(int(clean))))
    meant = amount(text, unit)
    if not limits[0] <= parse_amount(meant).in_ml(glass) <= limits[1]:
        inward = 2 if unit == "oz" else 0  # so that each end, once rounded, is accepted
        least, most = show_amount(limits[0] + inward, unit), show_amount(limits[1] - inward, unit)
        raise _out_of_range(text, least, most)
    return meant


def _out_of_range(text: str, least: str, most: str) -> UserError:
    message = _("{value} is out of range. Choose from {least} to {most}.")
    return UserError(message.format(value=quoted(text.strip()), least=least, most=most))


def shown_glasses(count: float) -> str:
    pattern = ngettext("{n} glass", "{n} glasses", 1 if count == 1 else 2)
    return pattern.format(n=wording.number(count))


def repeat(text: str) -> str:
    """`alle 2 Wochen` is `2 weeks`."""
    count = int(found[0]) if (found := re.search("[0-9]{1,6}", normalise(text))) else 1
    rules: list[Repeat] = [Period(count, unit) for unit in get_args(PeriodUnit)]
    rules += [WeekdayOfMonth(nth, day) for nth in (1, 2, 3, 4, 5, LAST) for day in range(7)]
    known = {normalise(wording.repeat(rule)): write_repeat(rule) for rule in rules}
    error = _("{value} is not a repeat. Write it like {example}.")
    example = wording.repeat(Period(2, "week"))
    return _checked(known.get(normalise(text), text), parse_repeat, error, text, example)


def hours(text: str) -> str:
    """`9-5` is `09:00-17:00`. `22-6` and `09:00-05:00` run overnight. Days may come first."""
    days = {wording.weekday(day): DAY_NAMES[day][:3] for day in range(7)}
    parts = _in_english(with_clocks(text), days).split(";")
    clean = "; ".join(", ".join(_plain_ranges(part.split(","))) for part in parts)
    error = _("{value} is not a range of hours. Write it like {example}.")
    return _checked(clean, parse_hours, error, text, dates.example_range())


def _plain_ranges(ranges: Iterable[str]) -> Iterator[str]:
    reached = 0
    for each in (part.strip() for part in ranges):
        if found := re.fullmatch(rf"([^0-9]*){_DIGITS}{RANGE_MARK}{_DIGITS}", each):
            days, first, first_minutes, last, last_minutes = found.groups()
            start = int(first), first_minutes[1:] or "00"
            end = int(last), last_minutes[1:] or "00"
            is_afternoon = _is_bare(first) and (start[0] < 5 or reached >= 12)
            if _is_bare(last) and is_afternoon and start < end:  # 1-5, or 9-12, 6-8
                start, end = _after_noon(start), _after_noon(end)
            elif _is_bare(last) and end <= start < (13, "00"):
                end = _after_noon(end)
            each, reached = "{}{:02}:{}-{:02}:{}".format(days, *start, *end), end[0]
        yield each


def _is_bare(hour: str) -> bool:
    return not hour.startswith("0") and int(hour) < 12


def _after_noon(reading: tuple[int, str]) -> tuple[int, str]:
    return reading[0] + 12, reading[1]


def with_clocks(text: str) -> str:
    """Any text, such as a date and a time, with its times as `core.parsing` reads them."""
    clean = re.sub(
        r"([0-9]) ?[時点](?:([0-9]{1,2})分?|(半))?",
        lambda found: f"{found[1]}:{int(found[2] or (30 if found[3] else 0)):02}",
        normalise(text),
    )
    for pattern, half in ((_("{time} AM"), "am"), (_("{time} PM"), "pm")):
        before, after = (re.escape(part.strip()) for part in normalise(pattern).split("{time}"))
        found = rf"{before} ?{_DIGITS}" if before else rf"{_DIGITS} ?{after}"
        clean = re.sub(found, rf"\1\2{half}", clean)
    return re.sub(r"(?<![0-9:.])0(?=:[0-9]{2}[ap]m)", "12", clean)  # 午後0:30


def _in_english(text: str, words: Mapping[str, str]) -> str:
    known = {normalise(word.replace("{n}", "")): english for word, english in words.items()}
    either = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    return re.sub(rf"(?<![a-z])({either})(?![a-z])", lambda word: known[word[1]], normalise(text))


def _checked(clean: str, read: Callable[[str], object], error: str, text: str, example: str) -> str:
    with suppress(UserError):
        read(clean)
        return " ".join(clean.split())
    if not text.strip():
        error = _("Fill this in. Write it like {example}.")
    raise UserError(error.format(value=quoted(text.strip()), example=example))
