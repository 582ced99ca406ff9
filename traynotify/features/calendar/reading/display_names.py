"""Finds the zone behind a name that Outlook shows, such as "(UTC+01:00) Amsterdam, Berlin".

Windows words these anew with each version and language, so they are read and not looked up.
"""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

_NAME = re.compile(r"(\(? ?(?:utc|gmt) ?(?:([+-]) ?([01]?[0-9])[:.]?([0-5][0-9])? ?\)?|\)))?(.*)")
_FILLER = re.compile(r"( standard| daylight| summer)? time\b|\bcity of | islands\b")
# The places that neither the world's list nor Windows' own keys have.
_OTHER_PLACES = {
    "baja california": "America/Tijuana",
    "brasilia": "America/Sao_Paulo",
    "indiana": "America/Indiana/Indianapolis",
    "west central africa": "Africa/Lagos",
    "coordinated universal": "UTC",
    "british": "Europe/London",
    "pst": "America/Los_Angeles",
    "pdt": "America/Los_Angeles",
    "edt": "America/New_York",
    "cest": "Europe/Berlin",
}
_HOUR = timedelta(hours=1)


def displayed_zone(name: str, year: int, home: tzinfo) -> tuple[tzinfo | None, bool]:
    """Also whether it is certain. `home` is the user's zone."""
    parts = _NAME.match(_plain(name[:200]))
    assert parts
    has_offset, sign, hours, minutes, text = parts.groups()
    phrases = (each.strip() for each in (text, *re.split("[,;:()/、]| - ", text)))
    zones = [ZoneInfo(key) for each in phrases for key in _places().get(each, ())]
    if not has_offset:
        return (zones[0], True) if zones else (None, False)
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (
        -1 if sign == "-" else 1
    )

    def distance(zone: tzinfo) -> timedelta:
        return abs(_winter_offset(zone, year) - offset)

    # A country may have moved its clocks by an hour since the name was written.
    if zones and distance(nearest := min(zones, key=distance)) <= _HOUR:
        return nearest, True
    if "universal" in text:
        return timezone(offset), True
    # An offset says nothing of summer time, but a name in the user's language is mostly theirs.
    return timezone(offset) if distance(home) else home, False


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.lower().replace("_", " ").replace("−", "-"))
    return _FILLER.sub("", "".join(each for each in letters if not unicodedata.combining(each)))


def _winter_offset(zone: tzinfo, year: int) -> timedelta:
    moments = (datetime(year, month, 1, tzinfo=UTC).astimezone(zone) for month in (1, 7))
    return min(each.utcoffset() or timedelta(0) for each in moments)


@cache
def _places() -> dict[str, list[str]]:
    keys = available_timezones()
    cities = [(key.rpartition("/")[2], key) for key in sorted(keys) if "/" in key]
    places: dict[str, list[str]] = {}
    for name, key in (*WINDOWS_TO_OLSON.items(), *_OTHER_PLACES.items(), *cities):
        if key in keys and not key.startswith("Etc/"):
            places.setdefault(_plain(name), []).append(key)
    return places
