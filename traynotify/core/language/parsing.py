"""Reads durations, times, days and yes-or-no as people type them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from traynotify.core.clock.localtime import DAY, HOUR, day_of, on_day, since_midnight, time_at
from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.i18n import _

LONGEST_VALUE = 500
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = frozenset(range(7))
RANGE_MARK = r"\s*(?:-+|~|\bto\b|\buntil\b)\s*"
LIST_MARK = r" ?(?:[,;&]|\band\b) ?"

_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−"), "-") | {ord("〜"): "~", ord("、"): ","}
_UNIT_SECONDS = {
    name: seconds
    for seconds, names in (
        (1, "s sec secs second seconds"),
        (60, "m min mins minute minutes"),
        (3600, "h hr hrs hour hours"),
        (86400, "d day days"),
        (604800, "w week weeks"),
    )
    for name in names.split()
}
_DAY_GROUPS = {
    "weekday": range(5),
    "workday": range(5),
    "weekend": range(5, 7),
    "daily": range(7),
    "everyday": range(7),
    "all": range(7),
}
_SWITCH = dict.fromkeys(("true", "on", "yes", "1"), True) | dict.fromkeys(
    ("false", "off", "no", "0"), False
)


def normalise(text: str) -> str:
    """Fold case, full-width forms, dashes and spaces, so that parsers meet one spelling."""
    if len(text) > LONGEST_VALUE:
        raise UserError(
            _("This value is too long. Keep it under {limit} characters.").format(
                limit=LONGEST_VALUE
            )
        )
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).lower().split())


def quoted(value: object) -> str:
    """Show a user's value inside an error message."""
    return f'"{plain(str(value), 60)}"'


def two_meanings(text: str, *spellings: str) -> UserError:
    message = _("{value} can be read in more than one way. Write {one} or {other}.")
    one, other = ", ".join(spellings[:-1]), spellings[-1]
    return UserError(message.format(value=quoted(text), one=one, other=other))


@lru_cache(maxsize=64)  # each reminder has the same defaults and limits
def parse_duration(text: str) -> timedelta:
    """Read `45`, `45 min`, `1h30m`, `1.5 hours` or `1:30`. A bare number is minutes."""
    rest = normalise(text)
    if short := re.fullmatch(r"([0-9]{1,3}) ?(?::|h|hrs?|hours?) ?([0-5][0-9])", rest):
        return timedelta(hours=int(short[1]), minutes=int(short[2]))
    # Three decimals are refused, since "1,000" may be one or a thousand.
    number = r"[0-9]{1,6}(?:[.,][0-9]{1,2})?|\.[0-9]{1,2}"
    if re.fullmatch(number, rest):
        rest += "m"
    seconds, last_unit = 0.0, float("inf")
    while part := re.match(rf"({number}) ?([a-z]+)\.?,? ?(?:and )?", rest):
        unit = _UNIT_SECONDS.get(part[2], last_unit)
        if unit >= last_unit:
            break
        seconds += float(part[1].replace(",", ".")) * unit
        rest, last_unit = rest[part.end() :], unit
        if not rest:
            return timedelta(seconds=round(seconds))
    raise UserError(
        _("{value} is not a duration. Write it like 45m, 1h30m or 90s.").format(value=quoted(text))
    )


def write_duration(duration: timedelta) -> str:
    """The shortest form that `parse_duration` reads back, such as `1h30m`."""
    rest, text = round(duration.total_seconds()), ""
    for unit in "dhms":
        count, rest = divmod(rest, _UNIT_SECONDS[unit])
        text += f"{count}{unit}" if count else ""
    return text or "0m"


def parse_time(text: str) -> time:
    """Read `9:00`, `9am`, `10:30 PM`, `22.30`, `22h30` or `noon`. `24:00` is midnight."""
    clean = normalise(text)
    clean = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}.get(clean, clean)
    pattern = r"([0-9]{1,2})(?:[:.h]?([0-5][0-9])(?::([0-5][0-9]))?)? ?(?:([ap])\.? ?m?\.?|h|uhr)?"
    if found := re.fullmatch(pattern, clean):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if found[4] and 1 <= hour <= 12:
            return time(hour % 12 + (12 if found[4] == "p" else 0), minute, second)
        if not found[4] and (hour, minute, second) <= (24, 0, 0):
            return time(hour % 24, minute, second)
    raise UserError(
        _("{value} is not a time. Write it like 22:30 or 10:30pm.").format(value=quoted(text))
    )


def write_time(value: time) -> str:
    return value.isoformat("seconds" if value.second else "minutes")


def write_clearly(value: time) -> str:
    """From 10:00 to 12:59, no leading zero says which half of the day it is."""
    return write_time(value) + {10: "am", 11: "am", 12: "pm"}.get(value.hour, "")


def is_24_hour(text: str) -> bool:
    """Whether it shows that its writer counts the hours to 24."""
    return re.match(r"0|(?:1[3-9]|2[0-4])(?![0-9])|[0-9]{4}|[0-9:.]+ ?(?:h|uhr)", text) is not None


def other_half(text: str) -> time | None:
    """The time that `5` or `10:30` means if it does not mean what `parse_time` reads."""
    if re.fullmatch(r"(?:[1-9]|1[0-2])(?:[:.][0-5][0-9])?|[1-9][0-5][0-9]", normalise(text)):
        return time_at(since_midnight(parse_time(text)) + 12 * HOUR)
    return None


def split_times(text: str) -> list[str]:
    """The parts of `08:00, 20:00`, `8am and 8pm` or `8:00 20:00`."""
    clean = re.sub(r"(:[0-9]{2}|[ap]m) (?=[0-9])", r"\1,", normalise(text))
    return [part for part in re.split(LIST_MARK, clean) if part] or [text]


def parse_date(text: str) -> date:
    """Read `2026-03-02`. Day-first and month-first forms are refused, as either could be meant."""
    if found := re.fullmatch(
        r"(19[7-9][0-9]|2[0-9]{3})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", normalise(text)
    ):
        try:
            return date(*map(int, found.groups()))
        except ValueError:
            pass
    raise UserError(
        _("{value} is not a date. Write it like 2026-03-02.").format(value=quoted(text))
    )


def named_day(text: str, today: date, tomorrow: date) -> date | None:
    """`today`, `tomorrow` or the next such weekday. At 00:30, tomorrow is when one gets up."""
    word = normalise(text)
    if (weekday := parse_weekday(word.removeprefix("next "))) is None:
        return {"today": today, "tomorrow": tomorrow}.get(word)
    day = tomorrow + (weekday - tomorrow.weekday()) % 7 * DAY
    if word.startswith("next ") and day.isocalendar().week == today.isocalendar().week:
        raise two_meanings(text, str(day), str(day + 7 * DAY))
    return day


def parse_days(text: str) -> frozenset[int]:
    """Read `Mon-Fri`, `sat, sun`, `fri-mon` or `weekdays`. Monday is 0."""
    clean = re.sub(RANGE_MARK, "-", normalise(text).replace("every day", "daily").replace(".", ""))
    days: set[int] = set()
    for part in re.findall(r"[^ ,;/&+]+", clean.replace(" and ", ",")):
        if group := _DAY_GROUPS.get(part.removesuffix("s")):
            days.update(group)
            continue
        first, dash, last = part.partition("-")
        start, end = parse_weekday(first), parse_weekday(last if dash else first)
        if start is None or end is None:
            days.clear()
            break
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    if not days:
        raise UserError(
            _("{value} is not a list of days. Write it like mon-fri or sat,sun.").format(
                value=quoted(text)
            )
        )
    return frozenset(days)


def parse_weekday(word: str) -> int | None:
    """Two or more letters of a day's name, in lower case. Monday is 0."""
    if len(word) < 2:
        return None
    return next((day for day, name in enumerate(DAY_NAMES) if f"{name}s".startswith(word)), None)


def parse_switch(text: str) -> bool:
    if (value := _SWITCH.get(normalise(text))) is None:
        raise UserError(
            _("{value} is neither on nor off. Write true or false.").format(value=quoted(text))
        )
    return value


def parse_moment(text: str, now: datetime, zone: tzinfo) -> datetime:
    """Read `2026-03-02 23:10`, with or without an offset. A bare time is its latest passing."""
    pattern = (
        r"(?:([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})[ t,]+)?(.*?) ?(z|[+-][0-9]{2}:?[0-9]{2})?"
    )
    found = re.fullmatch(pattern, normalise(text))
    try:
        if not found:
            raise ValueError(text)
        at = parse_time(found[2])
        zone = datetime.strptime(found[3].upper(), "%z").tzinfo or zone if found[3] else zone
    except (UserError, ValueError):
        message = _('{value} is not a date and time. Write it like "2026-03-02 23:10".')
        raise UserError(message.format(value=quoted(text))) from None
    if found[1]:
        day = parse_date(found[1]) + (DAY if found[2].startswith("24") else 0 * DAY)
        return on_day(day, at, zone).astimezone(zone)
    passings = (on_day(day_of(now, zone) - back * DAY, at, zone) for back in (0, 1))
    return next(each for each in passings if each <= now).astimezone(zone)
