"""Dates, and the names of days and units, as the user's language and region write them."""

from datetime import date
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_interval, format_skeleton
from babel.units import get_unit_name

from traynotify.i18n import conventions, language
from traynotify.i18n.system import system_locale


def month_name(day: date) -> str:
    return format_date(day, "LLL", _locale())


def month_and_year(day: date) -> str:
    return format_skeleton("yMMM", day, locale=_locale())


def named_day(day: date) -> str:
    return _named_day(day, language())


@lru_cache(maxsize=400)
def _named_day(day: date, chosen: str) -> str:
    """A year's charts name each day seven times."""
    return format_skeleton("MMMEd", day, locale=_locale_for(chosen))


def with_year(day: date) -> str:
    return format_skeleton("yMMMd", day, locale=_locale())


def span(first: date, last: date, today: date | None = None) -> str:
    """Without the year, if that is `today`'s."""
    if first == last:
        return with_year(first)
    skeleton = "MMMd" if today and first.year == last.year == today.year else "yMMMd"
    return format_interval(first, last, skeleton, locale=_locale())


def weekday_name(number: int) -> str:
    return str(_locale().days["stand-alone"]["wide"][number])


def unit_name(unit: str) -> str:
    return get_unit_name(f"duration-{unit}", "long", _locale()) or unit


def week_order() -> list[int]:
    return [(conventions().first_weekday + offset) % 7 for offset in range(7)]


def _locale() -> Locale:
    return _locale_for(language())


@cache
def _locale_for(chosen: str) -> Locale:
    """The system's region counts if it speaks that language. Plain English is the world's."""
    plain = Locale.parse("en_001" if chosen == "en" else chosen)
    try:
        regional = Locale.parse(system_locale().times.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return plain
    is_same = (regional.language, regional.script) == (plain.language, plain.script)
    return regional if is_same and regional.territory and not regional.variant else plain
