"""How each kind of value is laid out in inputs, and read back from them."""

import os
import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any, ClassVar, get_args

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, SECOND
from traynotify.core.errors import UserError
from traynotify.core.language import amounts, wording
from traynotify.core.language.amounts import ML_PER_OUNCE, parse_amount, show_amount
from traynotify.core.language.parsing import (
    DAY_NAMES,
    normalise,
    parse_date,
    parse_duration,
    quoted,
    write_duration,
    write_time,
)
from traynotify.core.reminders import schedule
from traynotify.core.reminders.schedule import (
    LAST,
    Period,
    WeekdayOfMonth,
    parse_repeat,
    write_repeat,
)
from traynotify.i18n import _, ngettext
from traynotify.window import dates

Parts = list[str]
"""What a control's inputs hold, in the page's order. They all have the field's name."""

WEEKDAYS = [name[:3] for name in DAY_NAMES]
_LENGTHS = {"second": SECOND, "minute": MINUTE, "hour": HOUR, "day": DAY}


class Control(Struct, frozen=True):
    """A line of text, and the base of the others."""

    look: ClassVar[str] = "text"
    """Its case in controls.html."""
    size: ClassVar[int] = 1
    """How many parts it always has."""

    def parts(self, value: Any) -> Parts:
        return ["" if value is None else str(value)]

    def read(self, parts: Parts) -> Any:
        """As a command takes it, in one spelling. None if it is empty. Raises UserError."""
        return " ".join(parts[0].splitlines()).strip() or None

    def words(self, value: Any) -> str:
        """For a sentence about a value that is not None."""
        return str(value)


class Lines(Control, frozen=True):
    look = "lines"

    def parts(self, value: tuple[str, ...]) -> Parts:
        return ["\n".join(value or ())]

    def read(self, parts: Parts) -> list[str] | None:
        return [line.strip() for line in parts[0].splitlines() if line.strip()] or None

    def words(self, value: tuple[str, ...]) -> str:
        return " / ".join(value)


class Switch(Control, frozen=True):
    look, size = "switch", 0

    def parts(self, value: object) -> Parts:
        return ["on"] if value else []

    def read(self, parts: Parts) -> bool:
        return bool(parts)

    def words(self, value: object) -> str:
        return _("On") if value else _("Off")


class Choice(Control, frozen=True):
    look = "choice"
    choices: Mapping[str, str]

    def words(self, value: object) -> str:
        return self.choices[str(value)]


class Chips(Choice, frozen=True):
    look = "chips"


class Days(Control, frozen=True):
    look, size = "days", 0

    @property
    def choices(self) -> dict[str, str]:
        return {WEEKDAYS[day]: wording.weekday(day) for day in dates.week_order()}

    def parts(self, value: frozenset[int]) -> Parts:
        return [WEEKDAYS[day] for day in sorted(value or ())]

    def read(self, parts: Parts) -> str:
        if not parts:
            raise UserError(_("Choose at least one day."))
        return ",".join(day for day in WEEKDAYS if day in parts)

    def words(self, value: frozenset[int]) -> str:
        return wording.days(value)


class Time(Control, frozen=True):
    look = "time"

    def parts(self, value: time | None) -> Parts:
        return [write_time(value) if value else ""]

    def read(self, parts: Parts) -> str | None:
        try:
            return write_time(time.fromisoformat(parts[0])) if parts[0] else None
        except ValueError:
            raise UserError(_("Choose a time.")) from None

    def words(self, value: time) -> str:
        return wording.clock(value)


class Date(Control, frozen=True):
    look = "date"

    def read(self, parts: Parts) -> str | None:
        try:
            return str(parse_date(parts[0])) if parts[0] else None
        except UserError:
            raise UserError(_("Check the year. It has four digits.")) from None

    def words(self, value: date) -> str:
        return dates.with_year(value)


class Duration(Control, frozen=True):
    look, size = "quantity", 2
    limits: tuple[str, ...] = ("0s", "365d")
    usual: str = "minute"
    """The unit of an empty field."""

    @property
    def choices(self) -> dict[str, str]:
        most = parse_duration(self.limits[1])
        return {unit: dates.unit_name(unit) for unit, size in _LENGTHS.items() if size <= most}

    def parts(self, value: timedelta | None) -> Parts:
        if not value:
            return ["" if value is None else "0", self.usual]
        unit = next(each for each in reversed(self.choices) if not value % _LENGTHS[each])
        return [str(value // _LENGTHS[unit]), unit]

    def read(self, parts: Parts) -> str | None:
        if not (number := _number(parts[0], decimals=2)):
            return None
        length, (least, most) = parse_duration(number + parts[1]), map(parse_duration, self.limits)
        if not least <= length <= most:
            raise _out_of_range(*map(self.words, (length, least, most)))
        return write_duration(length)

    def words(self, value: timedelta) -> str:
        return wording.duration(value)


class Amount(Control, frozen=True):
    look, size = "quantity", 2
    unit: amounts.Unit
    limits: tuple[int, int]
    glass: float = 0
    """In millilitres, if it may be counted in glasses."""

    @property
    def choices(self) -> dict[str, str]:
        units = {"ml": _("{amount} ml"), "l": _("{amount} l"), "oz": _("{amount} oz")}
        named = {unit: pattern.format(amount="").strip() for unit, pattern in units.items()}
        return named | ({"glasses": _("glasses")} if self.glass else {})

    def parts(self, value: amounts.Amount | float | None) -> Parts:
        if value is None:
            return ["", self.unit]
        if isinstance(value, amounts.Amount) and value.glasses:
            return [wording.number(round(value.glasses, 3)), "glasses"]
        ml = value.ml if isinstance(value, amounts.Amount) else value
        if self.unit == "oz":
            return [wording.number(round(ml / ML_PER_OUNCE, 1)), "oz"]
        return [str(round(ml)), "ml"]

    def read(self, parts: Parts) -> str | None:
        if not (number := _number(parts[0], decimals=3)):
            return None
        amount, (least, most) = parse_amount(text := f"{number} {parts[1]}"), self.limits
        if not least <= round(amount.in_ml(self.glass)) <= most:
            inward = 2 if self.unit == "oz" else 0  # so that each end, once rounded, is accepted
            raise _out_of_range(
                self.words(amount), *map(self.words, (least + inward, most - inward))
            )
        return text

    def words(self, value: amounts.Amount | float) -> str:
        if not isinstance(value, amounts.Amount):
            return show_amount(value, self.unit)
        pattern = ngettext("{n} glass", "{n} glasses", 1 if value.glasses == 1 else 2)
        glasses = pattern.format(n=wording.number(value.glasses))
        return glasses if value.glasses else self.words(value.ml)


class Repeat(Control, frozen=True):
    """Its kind, a period's count and unit, and then which weekday of the month."""

    look, size = "repeat", 5

    @property
    def choices(self) -> list[dict[str, str]]:
        kinds = {"": _("No repeat"), "period": _("Every…"), "weekday": _("Each month, on…")}
        ordinals = _("the first"), _("the second"), _("the third"), _("the fourth"), _("the fifth")
        return [
            kinds,
            {unit: dates.unit_name(unit) for unit in get_args(schedule.Unit)},
            {str(n): words for n, words in enumerate(ordinals, 1)} | {str(LAST): _("the last")},
            {str(day): dates.weekday_name(day) for day in dates.week_order()},
        ]

    def parts(self, value: schedule.Repeat | None) -> Parts:
        if isinstance(value, WeekdayOfMonth):
            return ["weekday", "1", "week", str(value.nth), str(value.weekday)]
        period = value or Period(1, "week")
        return ["period" if value else "", str(period.count), period.unit, "1", "0"]

    def read(self, parts: Parts) -> str | None:
        kind, count, unit, nth, weekday = parts[:5]
        if not kind:
            return None
        if kind != "period":
            if nth not in self.choices[2] or weekday not in self.choices[3]:
                raise UserError(_("Choose at least one day."))
            return write_repeat(WeekdayOfMonth(int(nth), int(weekday)))
        try:
            return write_repeat(parse_repeat(f"{_number(count, decimals=0) or 0} {unit}"))
        except UserError:
            raise UserError(_("Give a whole number, from 1 day to 10 years.")) from None

    def words(self, value: schedule.Repeat) -> str:
        return wording.repeat(value)


class Sound(Control, frozen=True):
    look, size = "sound", 2
    may_follow: bool = False
    """Whether it can be left to the general setting."""

    @property
    def choices(self) -> dict[str, str]:
        own = {"off": _("Off"), "on": _("On"), "file": _("Your own sound file")}
        return {"": _("As usual")} | own if self.may_follow else own

    def parts(self, value: bool | str | None) -> Parts:
        if isinstance(value, str):
            return ["file", value]
        return [{None: "", True: "on", False: "off"}[value], ""]

    def read(self, parts: Parts) -> str | None:
        if parts[0] != "file":
            return parts[0] or None
        if not os.path.isfile(os.path.expanduser(path := parts[1].strip())):
            raise UserError(_("There is no file {path}. Check the name.").format(path=quoted(path)))
        return path

    def words(self, value: bool | str) -> str:
        return value if isinstance(value, str) else Switch().words(value)


def _number(text: str, *, decimals: int) -> str:
    """It comes from a text input, since a browser's number input can drop the comma of 1,5."""
    number = normalise(text).replace(",", ".")
    fraction = rf"(\.[0-9]{{1,{decimals}}})?" if decimals else ""
    if not re.fullmatch(f"[0-9]{{0,6}}{fraction}", number):
        message = _("{value} is not a number. Write it like 20 or {example}.")
        raise UserError(message.format(value=quoted(text.strip()), example=wording.number(1.5)))
    return number


def _out_of_range(value: str, least: str, most: str) -> UserError:
    message = _("{value} is out of range. Choose from {least} to {most}.")
    return UserError(message.format(value=quoted(value), least=least, most=most))
