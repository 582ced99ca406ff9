"""Finds the zone that a calendar means by a name."""

import re
from bisect import bisect_right
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import icalendar
from icalendar.timezone import tzp
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from traynotify.features.calendar.reading.display_names import displayed_zone
from traynotify.features.calendar.reading.effort import Deadline, EndlessError
from traynotify.features.calendar.reading.repeats import instances
from traynotify.features.calendar.reading.scanning import Component
from traynotify.features.calendar.reading.times import UNREADABLE, Clock

_YEARS_BACK = 30
_MAX_CHANGES = 2000
_OFFSET = re.compile(r"(?:gmt|utc) ?([+-])([01]?[0-9]):?([0-5][0-9])?")


class Zones:
    """A name in the world's list wins over the file's own definition, which may be years old."""

    def __init__(
        self, calendar: Component, low: datetime, high: datetime, home: tzinfo, deadline: Deadline
    ) -> None:
        self._definitions = {
            _bare(part.value("TZID")): part for part in calendar.parts if part.kind == "VTIMEZONE"
        }
        self._low = datetime(max(low.year - _YEARS_BACK, 2), 1, 1)
        self._high = high
        self._home = home
        self._deadline = deadline
        self._found: dict[str, tuple[tzinfo | None, bool]] = {}

    def find(self, name: str) -> tuple[tzinfo | None, bool]:
        """Also whether it is certain."""
        name = _bare(name)
        if name not in self._found:
            self._found[name] = self._look_up(name)
        return self._found[name]

    def _look_up(self, name: str) -> tuple[tzinfo | None, bool]:
        if not name:  # unless the file defines it, that is no zone at all
            return self._defined(name), True
        # "EST" is in the list too, but a file that defines it may well mean summer time.
        is_standard = name in WINDOWS_TO_OLSON or name.find("/") > 0
        listed = _listed(name)
        zone = listed if listed and is_standard else self._defined(name) or listed
        if zone := zone or _loosely_named(name):
            return zone, True
        return displayed_zone(name, self._high.year, self._home)

    def _defined(self, name: str) -> tzinfo | None:
        if name not in self._definitions:
            return None
        changes = set()
        with suppress(EndlessError, *UNREADABLE):  # the reader tells of a zone that is not found
            for part in self._definitions[name].parts:
                self._deadline.check()
                before, after = (
                    icalendar.vUTCOffset.from_ical(part.value(each).replace(":", ""))
                    for each in ("TZOFFSETFROM", "TZOFFSETTO")
                )
                pattern = Clock(timezone(before), lambda _name: None).pattern(part)
                found = instances(pattern, (), self._low, self._high, yearly=True)
                repeats = [start for start, _original in found]
                for reading in (pattern.start, *pattern.added, *repeats):
                    changes.add((max(reading, datetime(2, 1, 1)) - before, before, after))
                if len(changes) > _MAX_CHANGES:
                    return None
            return _DefinedZone(sorted(changes))
        return None


def _bare(name: str) -> str:
    return name.replace("\\", "").strip('" ')


def _listed(name: str) -> tzinfo | None:
    try:
        return tzp.timezone(name[:200])
    except (OSError, ValueError):  # zoneinfo takes the name for a path
        return None


def _loosely_named(name: str) -> tzinfo | None:
    """Apple's GMT+0530, Exchange's tzone://Microsoft/Utc, and Outlook's numbered second copies."""
    name = re.sub(r"^tzone://microsoft/| [0-9]$", "", name.lower())
    if offset := _OFFSET.fullmatch(name):
        length = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-length if offset[1] == "-" else length)
    key = _keys().get(name)
    return ZoneInfo(key) if key else None


@cache
def _keys() -> dict[str, str]:
    keys = {key: key for key in available_timezones()}
    return {name.lower(): key for name, key in (keys | WINDOWS_TO_OLSON).items() if key in keys}


class _DefinedZone(tzinfo):
    """From a finished list of changes. icalendar's would run the file's rules at each look-up."""

    def __init__(self, changes: list[tuple[datetime, timedelta, timedelta]]) -> None:
        self._offsets = [changes[0][1], *(after for _, _, after in changes)]
        self._in_utc = [moment for moment, _, _ in changes]
        # A reading that is skipped or repeated has the earlier offset, unless its fold is 1.
        self._by_fold = [
            [moment + pick(before, after) for moment, before, after in changes]
            for pick in (max, min)
        ]

    def utcoffset(self, moment: datetime | None) -> timedelta:
        assert moment
        return self._offsets[bisect_right(self._by_fold[moment.fold], moment.replace(tzinfo=None))]

    def fromutc(self, moment: datetime) -> datetime:
        offset = self._offsets[bisect_right(self._in_utc, moment.replace(tzinfo=None))]
        local = moment + offset
        return local.replace(fold=int(self.utcoffset(local) != offset))

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None
