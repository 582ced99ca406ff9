"""Refuses what is typed if it has two plausible meanings, and offers a spelling for each.

A file is read as it is written, by the parsers alone, and a form sends values that need no guess.
"""

import json
import re
from collections.abc import Callable, Container
from contextlib import suppress
from datetime import datetime, time, timedelta

from traynotify.core.clock.localtime import DAY, HOUR, since_midnight
from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.language.parsing import (
    is_24_hour,
    normalise,
    other_half,
    parse_duration,
    parse_time,
    split_times,
    two_meanings,
    write_clearly,
    write_duration,
)
from traynotify.core.reminders.schedule import WeekdayOfMonth, parse_repeat, write_repeat
from traynotify.core.settings.editing import member_at
from traynotify.core.settings.reading import Path, SettingError
from traynotify.core.settings.schema import Setting
from traynotify.i18n import _

# The hours that are more likely meant for the other half of the day, for a time ...
AWAKE = range(1, 6)
TO_BED = range(6, 13)
RISING = range(1, 4)

_UNLIKELY = {"bedtime": TO_BED, "wake_time": RISING}
_MOST_HOURS = {"screen.limit": 12, "water.stop_before_bed": 4, "sleep.last_glass": 4}
"""A bare number is minutes, but nobody means so few for these."""
_MOST_OUNCES = {"water.glass": 99, "water.goal": 199}
"""For someone who counts in ounces. A larger number can only be millilitres."""


def check_time(text: str, unlikely: Container[int]) -> None:
    """`text` may start with a date. What is no time at all is left to its parser."""
    clock = re.sub(r"^[0-9]{4}[-/.][0-9]+[-/.][0-9]+[ t_,]*", "", normalise(text))
    # Only here: in a range or a file, `other_half` must go on taking 1030 for the 24-hour clock.
    with_colon = re.sub(r"^([0-9]{2})([0-9]{2})$", r"\1:\2", clock)
    if (other := other_half(with_colon)) and (written := parse_time(clock)).hour in unlikely:
        raise two_meanings(clock, write_clearly(other), write_clearly(written))


def check_past_time(text: str, now: datetime) -> None:
    """At 22:00, `9:30` may be half an hour ago."""

    def ago(at: time) -> timedelta:
        return (since_midnight(now.time()) - since_midnight(at)) % DAY

    if not (other := other_half(text)):
        check_time(text, AWAKE)
    elif ago(other) < ago(parse_time(text)):
        check_time(text, range(24) if ago(other) < 6 * HOUR else AWAKE)


def check_length(text: str, *, may_be_until: bool = False) -> None:
    """A stopwatch shows `5:00` for five minutes, and a clock for five hours."""
    clean = normalise(text)
    if found := re.fullmatch(r"([0-9]{1,3}) ?: ?([0-5][0-9])", clean):
        long = parse_duration(clean)
        spellings = [write_duration(long / 60), write_duration(long)]
        if may_be_until and int(found[1]) < 24:
            spellings.append(f'"until {clean}"')
        raise two_meanings(text, *spellings)
    if may_be_until and re.fullmatch(r"(?:[01][0-9]|2[0-3])[0-5][0-9]", clean):
        raise two_meanings(text, f"{clean}m", f'"until {write_clearly(parse_time(clean))}"')
    if re.fullmatch(r"[0-9]{0,3}[.,][0-9]{1,2}", clean):
        raise two_meanings(text, f"{clean}m", f"{clean}h")
    if found := re.fullmatch(r"([0-9]{1,2})[.,](15|30|45) ?(?:h|hrs?|hours?)", clean):
        raise two_meanings(text, f"{found[1]}h{found[2]}m", write_duration(parse_duration(clean)))


def _check_times(text: str) -> None:
    """People list a day's times in order, so the second of `9 and 7` may be in the evening."""
    parts = split_times(text)
    written, meant = [*map(parse_time, parts)], list[time]()
    for part, at, following in zip(parts, written, [*parts[1:], ""], strict=True):
        other = None if at.hour == 12 or any(map(is_24_hour, parts)) else other_half(part)
        shares_pm = other and "p" in following and other < parse_time(following)
        is_later = at.hour in AWAKE or (meant and at <= meant[-1]) or shares_pm
        meant.append(other if other and is_later else at)
    if meant != written:
        both = (",".join(map(write_clearly, dict.fromkeys(each))) for each in (meant, written))
        raise two_meanings(text, *both)
    if twice := next((at for at in written if written.count(at) > 1), None):
        message = _("{time} is there twice. Give each time once, such as 08:00,20:00.")
        raise UserError(message.format(time=write_clearly(twice)))


def _check_repeat(text: str) -> None:
    """`every second Tuesday` is once a fortnight to many."""
    rule, clean = parse_repeat(text), normalise(text)
    is_monthly = "month" in clean or not re.match(r"every|each|[0-9]+ |two|three|four |five", clean)
    if isinstance(rule, WeekdayOfMonth) and rule.nth > 1 and not is_monthly:
        raise two_meanings(text, f'"{write_repeat(rule)}"', f'"{rule.nth} weeks"')


def for_setting(path: Path, value: object, unit: Callable[[], str]) -> object:
    """What a command was given, as it is to be stored. `unit` is the user's unit of water."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            held = json.loads(value)
            return value if (meant := for_setting(path, held, unit)) == held else meant
    if not isinstance(member := member_at(path), Setting):
        if not isinstance(value, dict):
            return value
        return {key: for_setting((*path, key), each, unit) for key, each in value.items()}
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    if _is_bare_up_to(text, _MOST_OUNCES.get(".".join(path))) and unit() == "oz":
        return f"{text.strip()} oz"
    try:
        member.kind.read(value)
    except UserError:
        return value  # such as `none`; if it is wrong, saving it says why
    try:
        _check(member.kind.name, path, value, text)
    except UserError as error:
        raise SettingError(path, str(error)) from None
    return value


def _check(kind: str, path: Path, value: object, text: str) -> None:
    match kind:
        case "duration" if _is_bare_up_to(text, _MOST_HOURS.get(".".join(path))):
            raise two_meanings(text, f"{text}h", f"{text}m")
        case "duration":
            check_length(text)
        case "time":
            check_time(text, _UNLIKELY.get(path[-1].removeprefix("weekend_"), ()))
        case "times" if text:
            _check_times(text)
        case "repeat":
            _check_repeat(text)
        case "hours":
            parse_hours(value, is_typed=True)


def _is_bare_up_to(text: str, most: int | None) -> bool:
    number = (
        re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,2})?", normalise(text).replace(",", "."))
        if most
        else None
    )
    return bool(most and number and 0 < float(number[0]) <= most)
