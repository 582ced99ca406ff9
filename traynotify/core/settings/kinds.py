"""The kinds of value that a setting can have, and how each is read from JSON."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.language import amounts, parsing
from traynotify.core.language.parsing import quoted
from traynotify.core.language.text import nearest, plain
from traynotify.core.reminders import schedule
from traynotify.i18n import _


class Kind(Struct, frozen=True):
    name: str
    read: Callable[[object], Any]
    """From a JSON value, or from text as typed, to what the rules use. Raises UserError."""
    write: Callable[[Any], object] | None = None
    """Back to tidy JSON. Without it, a value is stored as typed."""
    choices: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    """The least and the most."""


def text_of(value: object) -> str:
    if isinstance(value, list | dict):
        raise UserError(_("Write one value here, not a list or an object."))
    return str(value).lower() if isinstance(value, bool) else str(value)


def duration(shortest: str, longest: str) -> Kind:
    def read(value: object) -> timedelta:
        length = parsing.parse_duration(text_of(value))
        if not parsing.parse_duration(shortest) <= length <= parsing.parse_duration(longest):
            raise UserError(
                _("{value} is out of range. Choose from {least} to {most}.").format(
                    value=quoted(value), least=shortest, most=longest
                )
            )
        return length

    return Kind("duration", read, parsing.write_duration, limits=(shortest, longest))


def choice(*choices: str) -> Kind:
    def read(value: object) -> str:
        typed = parsing.normalise(text_of(value)).replace("-", "_")
        for each in choices:
            if each.lower() == typed:
                return each
        raise UserError(
            _("{value} is not a choice here. Choose from: {choices}.").format(
                value=quoted(value), choices=", ".join(choices)
            )
        )

    return Kind("choice", read, str, choices)


def read_zone(value: object) -> ZoneInfo:
    name = text_of(value).strip().replace(" ", "_")
    # Listing every zone is slow, but a disk that ignores case would take "europe/berlin" as it is.
    if all(part[:1].isupper() for part in name.split("/")):
        with suppress(KeyError, ValueError, OSError, RecursionError):
            return ZoneInfo(name)
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() in known:
        return ZoneInfo(known[name.lower()])
    cities = {zone.rpartition("/")[2]: zone for zone in sorted(known)}
    near = nearest(name, [*known, *cities]) or "europe/berlin"
    raise UserError(
        _("{value} is not a time zone. Use a name such as {example}.").format(
            value=quoted(value), example=known[cities.get(near, near)]
        )
    )


def _read_texts(value: object) -> tuple[str, ...]:
    texts = (plain(text_of(each), 500) for each in (value if isinstance(value, list) else [value]))
    return tuple(filter(None, texts))


def _read_names(value: object) -> tuple[str, ...]:
    return _read_texts(value if isinstance(value, list) else text_of(value).split(","))


def _read_days(value: object) -> frozenset[int]:
    return parsing.parse_days(",".join(_read_texts(value)))


def _each_of(value: object) -> list[str]:
    return [text_of(each) for each in (value if isinstance(value, list) else [value])]


def _read_times(value: object) -> tuple[time, ...] | None:
    return None if value == [] else schedule.parse_times(", ".join(_each_of(value)))


def _read_days_off(value: object) -> frozenset[date]:
    return schedule.parse_days_off(_each_of(value))


def names_a_file(sound: str) -> bool:
    return any(mark in sound for mark in "./\\")


def _read_sound(value: object) -> bool | str:
    text = text_of(value).strip()
    return text if names_a_file(text) else parsing.parse_switch(text)


def _read_glass(value: object) -> float:
    ml = amounts.parse_amount(text_of(value)).in_ml(glass=0)
    return amounts.checked(ml, value, amounts.GLASS_LIMITS)


def _read_goal(value: object) -> amounts.Amount:
    goal = amounts.parse_amount(text_of(value))
    amounts.checked(goal.in_ml(glass=250), value, amounts.GOAL_LIMITS)
    return goal


def _read_folder(value: object) -> str:
    text = text_of(value).strip()
    if not text.isprintable() or not re.match(r"[/~]|[A-Za-z]:[/\\]|\\\\", text):
        message = _(
            "{value} is not a full path. Start it with /, ~ or a drive, with / between folders."
        )
        raise UserError(message.format(value=quoted(value)))
    return text


def _read_mail_address(value: object) -> str:
    text = text_of(value).strip().removeprefix("mailto:")
    if len(text) > 254 or not (text.isprintable() and re.fullmatch(r"[^@\s<>,]+@[^@\s<>,]+", text)):
        message = _("{value} is not a mail address. Write it like you@example.org.")
        raise UserError(message.format(value=quoted(value)))
    return text


BREAK = duration("5s", "1h")
GLASS = Kind("amount", _read_glass)
GOAL = Kind("amount", _read_goal)
FOLDER = Kind("folder", _read_folder)
MAIL_ADDRESS = Kind("text", _read_mail_address, str)
SWITCH = Kind("switch", lambda value: parsing.parse_switch(text_of(value)), bool)
TIME = Kind("time", lambda value: parsing.parse_time(text_of(value)), parsing.write_time)
TIMES = Kind("times", _read_times, schedule.write_times)
DATE = Kind("date", lambda value: parsing.parse_date(text_of(value)), str)
REPEAT = Kind("repeat", lambda value: schedule.parse_repeat(text_of(value)), schedule.write_repeat)
DAYS_OFF = Kind("days_off", _read_days_off, schedule.write_days_off)
DAYS = Kind("days", _read_days)
HOURS = Kind("hours", parse_hours)
ZONE = Kind("zone", read_zone, str)
TITLE = Kind("text", lambda value: plain(text_of(value), 80))
TEXTS = Kind("texts", _read_texts)
NAMES = Kind("names", _read_names, list)
SOUND = Kind("sound", _read_sound, lambda value: value)
OWN_SOUND = Kind("own_sound", _read_sound, lambda value: value)
"""Off is a choice here, since unset follows the general setting."""
