"""Reads an entry's dates and times, and puts them on one clock."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo

import icalendar
from msgspec import Struct

from traynotify.core.clock.localtime import ZERO
from traynotify.features.calendar.reading.repeats import Pattern, Rule
from traynotify.features.calendar.reading.scanning import Component, Line

# What the libraries raise on nonsense. Their words may quote the file, so none is passed on.
UNREADABLE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError)

_MAX_VALUES = 20_000
_MAX_RULES = 20
_DAY = timedelta(days=1)


class Timing(Struct, frozen=True):
    start: datetime
    """With its zone. An all-day event starts at midnight."""
    length: timedelta
    all_day: bool


class Clock(Struct, frozen=True):
    """The clock by which a series repeats."""

    zone: tzinfo
    """It stands in wherever a time has no zone."""
    find_zone: Callable[[str], tzinfo | None]
    all_day: bool = False
    usual_time: time = time()

    def moment(self, text: str, line: Line | None = None) -> date:
        """A date, or a datetime with its zone."""
        text = text.strip().upper().replace("-", "").removesuffix("Z" * (len(text) == 9))
        value = icalendar.vDDDTypes.from_ical(text.replace("T240000", "T000000"))
        if not isinstance(value, date):
            raise ValueError("no date")
        if not isinstance(value, datetime):
            return value
        value += _DAY * ("T240000" in text)
        if value.tzinfo:
            return value.replace(tzinfo=UTC)
        name = line.zone_name() if line else None
        return value.replace(tzinfo=(name is not None and self.find_zone(name)) or self.zone)

    def timing(self, event: Component) -> Timing:
        first = event.first("DTSTART") or event.all("RECURRENCE-ID")[0]
        written = self.moment(first.value, first)
        start = self._with_time(written)
        if last := event.first("DTEND"):
            own = Clock(start.tzinfo or self.zone, self.find_zone)
            start, end = sorted((start, own._with_time(own.moment(last.value, last))))
            length = end.astimezone(UTC) - start.astimezone(UTC) if end.year < 9999 else end - start
        else:
            duration = event.value("DURATION").upper() or "P0D"
            length = icalendar.vDuration.from_ical(duration)
            start, end = sorted((start, start + length))
            if "PT" not in duration:  # its days are the calendar's, of 23 to 25 hours
                days_on = start + abs(length).days * _DAY
                length = abs(length) + (start.utcoffset() or ZERO) - (days_on.utcoffset() or ZERO)
        marked = event.value("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"
        days = (end - start + _DAY / 2).days
        is_date = not isinstance(written, datetime) and end.time() == time()
        if marked or is_date or (days and self._is_midnight(start) and self._is_midnight(end)):
            # If not midnight here, it was in a zone that we are not told.
            day = self._day(start) if self._is_midnight(start) else (start + _DAY / 2).date()
            zone = self.zone if start.tzinfo is UTC else start.tzinfo
            return Timing(datetime.combine(day, time(), zone), max(days, 1) * _DAY, all_day=True)
        return Timing(start, abs(length), all_day=False)

    def reading(self, moment: date) -> datetime:
        """What this clock shows for the instance that `moment` stands for."""
        if not isinstance(moment, datetime):
            return datetime.combine(moment, self.usual_time)
        if self.all_day:
            return datetime.combine(self._day(moment), time())
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def pattern(self, entry: Component, start: datetime | None = None) -> Pattern:
        if len(entry.all("RRULE")) > _MAX_RULES:
            raise ValueError("too many rules")
        left_out = [self.moment(*each) for each in values(entry, "EXDATE")]
        added = [self.moment(text.split("/")[0], line) for text, line in values(entry, "RDATE")]
        return Pattern(
            self.reading(start or self.moment(entry.value("DTSTART"))),
            [Rule(line.value, self._until(line.value)) for line in entry.all("RRULE")],
            [self.reading(each) for each in added],
            [self.reading(each) if isinstance(each, datetime) else each for each in left_out],
        )

    def period(self, text: str, line: Line) -> Timing:
        """From a start and, after a slash, an end or a length."""
        start, end = text.strip().split("/")
        ending = Line("DURATION" if "P" in end.upper() else "DTEND", line.parameters, end)
        return self.timing(
            Component("VEVENT", 0, [Line("DTSTART", line.parameters, start), ending])
        )

    def _until(self, rule: str) -> datetime | None:
        text = rule.upper().partition("UNTIL=")[2].partition(";")[0]
        if not text or text.startswith("9999"):
            return None
        until = self.moment(text)
        if isinstance(until, datetime):
            return self.reading(until)
        return datetime.combine(until, time(23, 59, 59))

    def _with_time(self, moment: date) -> datetime:
        if isinstance(moment, datetime):
            return moment
        return datetime.combine(moment, time(), self.zone)

    def _is_midnight(self, moment: datetime) -> bool:
        return (moment.astimezone(self.zone) if moment.tzinfo is UTC else moment).time() == time()

    def _day(self, moment: datetime) -> date:
        """Programs write a day in UTC either as its own edges, or as the user's midnight."""
        if moment.tzinfo is UTC and moment.time() not in (time(), time(23, 59, 59)):
            return moment.astimezone(self.zone).date()
        return moment.date()


def values(entry: Component, name: str) -> list[tuple[str, Line]]:
    """Those of a property that may come several times, each time with a list."""
    lines = entry.all(name)
    if sum(line.value.count(",") + 1 for line in lines) > _MAX_VALUES:
        raise ValueError("too many values")
    return [(text, line) for line in lines for text in line.value.split(",") if text.strip()]
