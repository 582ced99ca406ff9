"""Judges what each instance of an event means for the user, and gathers the results."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from traynotify.features.calendar.model import (
    LONGEST_MEETING,
    Bookings,
    Meeting,
    Query,
    zone_named,
)
from traynotify.features.calendar.reading.scanning import (
    BUSY_STATUS,
    DECLINED,
    IGNORED,
    NEXTCLOUD_ABSENCE,
    OBSERVANCE,
    TENTATIVE,
    Component,
)
from traynotify.features.calendar.reading.times import Timing
from traynotify.i18n import _, ngettext

MAX_WARNINGS = 20
WORKING_DAY = time(9), time(17)
"""An absence that covers it makes a day off."""

_CENTURY = timedelta(days=36500)


class Findings:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.zone = zone_named(query.zone)
        self.start = datetime.combine(query.first, time(), self.zone)
        self.end = self.start + timedelta(query.days)
        self._meetings: set[Meeting] = set()
        self._too_long: set[Meeting] = set()
        self._days_off: set[date] = set()
        self._warnings: set[tuple[int, str]] = set()

    def add_event(self, event: Component, timing: Timing) -> None:
        if (
            event.value("STATUS").upper() in ("CANCELLED", "CANCELED")
            or event.first(IGNORED)
            or (event.first(TENTATIVE) and not self.query.tentative)
        ):
            return
        shown_as, declined = event.value(BUSY_STATUS).upper(), event.first(DECLINED)
        is_away = (shown_as == "OOF" or event.first(NEXTCLOUD_ABSENCE)) and not declined
        is_absence = is_away or (self.query.days_off and not event.first(OBSERVANCE))
        if is_absence and self._add_days_off(timing):
            return
        is_free = shown_as in ("FREE", "WORKINGELSEWHERE")
        if not (is_free or declined or event.value("TRANSP").upper() == "TRANSPARENT"):
            self._add_meeting(timing)

    def add_period(self, kind: str, timing: Timing) -> None:
        """Of a feed that has only free and busy times."""
        if kind == "FREE" or (kind == "BUSY-TENTATIVE" and not self.query.tentative):
            return
        if not ((kind == "BUSY-UNAVAILABLE" or self.query.days_off) and self._add_days_off(timing)):
            self._add_meeting(timing)

    def warn(self, entry: Component, message: str) -> None:
        where = _("line {line}").format(line=entry.line_number)
        with suppress(ValueError):
            where += f", {date.fromisoformat(entry.value('DTSTART')[:8])}"
        self._warnings.add((entry.line_number, message.format(where=where)))

    def result(self) -> Bookings:
        told = [text for _line, text in sorted(self._warnings)[:MAX_WARNINGS]]
        if more := len(self._warnings) - len(told):
            text = ngettext("There is {count} more fault.", "There are {count} more faults.", more)
            told.append(text.format(count=more))
        meetings, too_long = tuple(sorted(self._meetings)), tuple(sorted(self._too_long))
        return Bookings(meetings, tuple(sorted(self._days_off)), tuple(told), too_long)

    def _add_meeting(self, timing: Timing) -> None:
        start = timing.start.astimezone(UTC)
        if timing.all_day or not timing.length:
            return
        if start < self.end and timing.length > self.start - start:
            if timing.length <= LONGEST_MEETING:
                self._meetings.add(Meeting(start, start + timing.length))
            else:  # it may last for ever
                self._too_long.add(Meeting(start, start + min(timing.length, _CENTURY)))

    def _add_days_off(self, timing: Timing) -> bool:
        """Whether it makes any day off, among those asked for or not."""
        first, count = self._days_covered(timing)
        offset = (first - self.query.first).days
        within = range(max(offset, 0), min(offset + count, self.query.days))
        self._days_off.update(self.query.first + timedelta(each) for each in within)
        return count > 0

    def _days_covered(self, timing: Timing) -> tuple[date, int]:
        if timing.all_day:
            return timing.start.date(), timing.length.days
        start = timing.start.astimezone(self.zone)
        if not timing.length:  # at midnight, that is how some programs write a whole day
            days = [each.date() for each in (timing.start, start) if each.time() == time()]
            return (days[0], 1) if days else (start.date(), 0)
        end = (start.astimezone(UTC) + min(timing.length, _CENTURY)).astimezone(self.zone)
        first = start.date() + timedelta(start.time() > WORKING_DAY[0])
        return first, (end.date() - first).days + (end.time() >= WORKING_DAY[1])
