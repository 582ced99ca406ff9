"""From a calendar's times to meetings and days off. It is heavy, so the tray never imports this."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from traynotify.core.errors import UserError
from traynotify.features.calendar.model import MAX_DAYS, Bookings, Copy, Query
from traynotify.features.calendar.reading.effort import Deadline, EndlessError
from traynotify.features.calendar.reading.findings import Findings
from traynotify.features.calendar.reading.repeats import Change, instances
from traynotify.features.calendar.reading.scanning import Component, Line, scan
from traynotify.features.calendar.reading.times import UNREADABLE, Clock, Timing, values
from traynotify.features.calendar.reading.zones import Zones
from traynotify.i18n import _

_MARGIN = timedelta(days=2)  # more than any two zones are apart
_CANCELLED = Component("VEVENT", 0, [Line("STATUS", "", "CANCELLED")])


def read_calendar(copy: Copy, query: Query) -> Bookings:
    """A meeting that reaches into the days is given whole. Raises UserError if none can be read."""
    if not (1 <= query.days <= MAX_DAYS and 100 <= query.first.year <= 9900):
        message = _("Ask for 1 to {days} days, between the years 100 and 9900.")
        raise UserError(message.format(days=MAX_DAYS))
    findings, deadline = Findings(query), Deadline()
    with warnings.catch_warnings(action="ignore"):  # the libraries' may quote the file
        for calendar in scan("\n".join(copy.lines)):
            deadline.check()
            _CalendarReader(calendar, findings, deadline).read()
    return findings.result()


class _CalendarReader:
    def __init__(self, calendar: Component, findings: Findings, deadline: Deadline) -> None:
        self._calendar, self._findings, self._deadline = calendar, findings, deadline
        self._low = findings.start.replace(tzinfo=None) - _MARGIN
        self._high = findings.end.replace(tzinfo=None) + _MARGIN
        self._zones = Zones(calendar, self._low, self._high, findings.zone, deadline)
        self._own_zone = self._zones.find(calendar.value("X-WR-TIMEZONE") or "?")[0]

    def read(self) -> None:
        for series in self._calendar.series():
            if any(map(self._may_matter, series)):
                self._read_series(series)
        for entry in self._calendar.parts:
            if entry.kind == "VFREEBUSY":
                self._read_busy_times(entry)

    def _may_matter(self, event: Component) -> bool:
        """Most events are long past, which shows without parsing them. In doubt, yes."""
        original = event.first("RECURRENCE-ID")
        if event.first("RDATE") or (original and original.parameter("RANGE")):
            return True
        start, end = event.value("DTSTART")[:8], event.value("DTEND")[:8]
        days = [start, end or start]
        if rules := event.all("RRULE"):
            if days[1] != start:
                return True
            days += [rule.value.partition("UNTIL=")[2][:8] or "99991231" for rule in rules]
        if re.search("[DWdw]|[0-9]{2}[Hh]|[0-9]{4}", event.value("DURATION")):  # maybe days
            return True
        try:
            dates = [date.fromisoformat(day) for day in days]
        except ValueError:
            return True
        return min(dates) <= self._high.date() and max(dates) >= self._low.date()

    def _read_series(self, series: list[Component]) -> None:
        changed = [event for event in series if event.first("RECURRENCE-ID")]
        masters = [event for event in series if not event.first("RECURRENCE-ID")]
        newest = max(map(_sequence, masters), default=0)
        # Some feeds give one id to different events, so only a higher sequence replaces another.
        masters = [each for each in masters if _sequence(each) == newest]
        if not masters:  # in a copy of a series, Outlook leaves the id of the instance it came from
            masters = _latest(filter(_repeats, changed))
            changed = [each for each in changed if not _repeats(each)]
        read = False
        for master in masters:
            with self._guarded(master):
                self._expand(master, changed)
                read = True
        if not read:  # an invitation to single instances, or what is left of a broken series
            for event in _latest(changed):
                with self._guarded(event):
                    self._findings.add_event(event, self._clock(event).timing(event))

    def _expand(self, master: Component, changed: list[Component]) -> None:
        plain = self._clock(master)
        usual = plain.timing(master)
        if not (changed or any(map(master.first, ("RRULE", "RDATE", "EXDATE")))):
            self._findings.add_event(master, usual)
            return
        zone = usual.start.tzinfo or plain.zone
        if zone is UTC and self._own_zone:  # by custom, such a series repeats in X-WR-TIMEZONE
            zone = self._own_zone
        clock = Clock(zone, plain.find_zone, usual.all_day, usual.start.astimezone(zone).time())
        pattern = clock.pattern(master, usual.start)
        periods = [clock.period(*each) for each in values(master, "RDATE") if "/" in each[0]]
        lengths = {clock.reading(each.start): each.length for each in periods}
        changes, versions = self._changes(master, changed, clock)
        longest = max([usual.length, *(timing.length for _event, timing in versions.values())])
        low = self._low - min(longest, self._low - datetime(2, 1, 1))
        moved = {change.original: change.start for change in changes}
        for start, original in instances(pattern, changes, low, self._high):
            self._deadline.check()
            event, timing = versions[original] if original else (master, usual)
            if not original or start != moved[original]:
                length = lengths.get(start, timing.length)
                timing = Timing(start.replace(tzinfo=zone), length, timing.all_day)
            self._findings.add_event(event, timing)

    def _changes(
        self, master: Component, changed: list[Component], clock: Clock
    ) -> tuple[list[Change], dict[datetime, tuple[Component, Timing]]]:
        """The newest change to each instance, and what that instance has become."""
        changes, versions = {}, {}
        has_one_time = not re.search("HOUR|MINUTE|SECOND", master.value("RRULE").upper())
        for event in sorted(changed, key=_sequence):
            with self._guarded(event):
                line = event.all("RECURRENCE-ID")[0]
                original = clock.reading(clock.moment(line.value, line))
                if original.time() == time() and has_one_time and not master.first("RDATE"):
                    original = clock.reading(original.date())  # Exchange may name only the day
                # If the rest is broken, the instance is still not where it was.
                changes[original] = Change(original, original)
                versions[original] = _CANCELLED, Timing(self._findings.start, timedelta(0), False)
                timing = self._clock(event).timing(event)
                start = clock.reading(timing.start.date() if timing.all_day else timing.start)
                and_future = line.parameter("RANGE").upper() == "THISANDFUTURE"
                leftover = bool(event.first("RRULE")) and _sequence(event) < _sequence(master)
                changes[original] = Change(original, start, and_future, leftover)
                versions[original] = event, timing
        return list(changes.values()), versions

    def _read_busy_times(self, entry: Component) -> None:
        clock = self._clock(entry)
        for line in entry.all("FREEBUSY"):
            kind = line.parameter("FBTYPE").upper()
            for period in re.finditer("[^,]+", line.value):
                with self._guarded(entry):
                    self._findings.add_period(kind, clock.period(period[0], line))

    def _clock(self, entry: Component) -> Clock:
        def find_zone(name: str) -> tzinfo | None:
            zone, is_certain = self._zones.find(name)
            if not is_certain:
                message = _("An event ({where}) has an unknown time zone, so its time may be off.")
                self._findings.warn(entry, message)
            return zone

        return Clock(self._own_zone or self._findings.zone, find_zone)

    @contextmanager
    def _guarded(self, entry: Component) -> Iterator[None]:
        """One broken event is named, and costs only itself."""
        self._deadline.check()
        try:
            yield
        except EndlessError:
            message = _("An event ({where}) repeats too often or never, and is left out.")
            self._findings.warn(entry, message)
        except UNREADABLE:
            message = _("An event ({where}) has times that cannot be read, and is left out.")
            self._findings.warn(entry, message)


def _repeats(event: Component) -> bool:
    return bool(event.first("RRULE") or event.first("RDATE"))


def _latest(changed: Iterable[Component]) -> list[Component]:
    """Of each instance."""
    return [*{e.value("RECURRENCE-ID"): e for e in sorted(changed, key=_sequence)}.values()]


def _sequence(event: Component) -> int:
    text = event.value("SEQUENCE")[:18]
    return int(text) if text.isdecimal() else 0
