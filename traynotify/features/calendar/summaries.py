"""The calendars in words and as data. No address is in either."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, tzinfo
from typing import TYPE_CHECKING, TypedDict

from traynotify.app.feature import Host, Section
from traynotify.core.clock.localtime import DAY, LONG_AGO, day_of, iso
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.features.calendar.calendars import Attempt, Calendars, Known, Source
from traynotify.features.calendar.model import LONGEST_MEETING, Bookings, Meeting, merged
from traynotify.i18n import _

if TYPE_CHECKING:
    from traynotify.app.diagnosis import Finding


class CalendarData(TypedDict):
    name: str
    source: str
    """The server's name, or the file's path."""
    days_off: bool
    updated: str | None
    problem: str | None


class MeetingData(TypedDict):
    start: str
    end: str


class TimesData(TypedDict):
    meetings: list[MeetingData]
    days_off: list[str]


def described(calendars: Calendars, zone: tzinfo) -> Iterator[CalendarData]:
    for name, source in calendars.by_name.items():
        known = calendars.known(source)
        yield {
            "name": name,
            "source": source.where(),
            "days_off": source.days_off,
            "updated": iso(known.succeeded.at, zone) if known.succeeded.at != LONG_AGO else None,
            "problem": known.failure or None,
        }


def updated_line(source: Source, known: Known, host: Host) -> str:
    if known.succeeded.at == LONG_AGO:
        return _("Not updated yet")
    at = wording.dated(known.succeeded.at, host.now, host.zone)
    if source.is_read_once:
        return _("Read once, at {time}. Later changes to the file are not seen.").format(time=at)
    return _("Updated at {time}").format(time=at)


def unapplied(source: Source, known: Known, attempt: Attempt) -> list[str]:
    """A warning, if the settings have changed in a way that needs the titles or the guests."""
    if source.file or known.succeeded.at == LONG_AGO or known.succeeded.marking == attempt.marking:
        return []
    if source.is_read_once:
        return [_("Add the file again, so that your new words or mail address apply to it.")]
    return [_("Your new words or mail address apply from its next update.")]


def failure_line(name: str, reason: str) -> str:
    message = _("The calendar {name} could not be updated, and its last times stay in use.")
    return f"{message.format(name=plain(name))} {reason}"


def warnings_of(name: str, warnings: Iterable[str]) -> list[str]:
    return [f"{plain(name)}: {each}" for each in warnings]


def tick_lines(days: dict[date, bool]) -> list[str]:
    return [
        f"[{'x' if is_off else ' '}] {wording.calendar_day(day)}" for day, is_off in days.items()
    ]


def too_long_line(event: Meeting, host: Host) -> str:
    message = _("The event at {time} does not count: at over {length}, it would silence the day.")
    start = wording.dated(event.start, host.now, host.zone)
    return message.format(time=start, length=wording.duration(LONGEST_MEETING))


def too_long_on(day: date, reading: Bookings, zone: tzinfo) -> list[str]:
    """The part of each such event that falls on that day."""
    first, last = (datetime.combine(each, time(), zone) for each in (day, day + DAY))
    events = (each for each in reading.too_long if first < each.end and each.start < last)
    return [wording.span(max(each.start, first), min(each.end, last), zone) for each in events]


def times_data(reading: Bookings, zone: tzinfo) -> TimesData:
    def local(at: datetime) -> str:
        return at.astimezone(zone).isoformat(timespec="seconds")

    return {
        "meetings": [
            {"start": local(m.start), "end": local(m.end)} for m in merged(reading.meetings)
        ],
        "days_off": [day.isoformat() for day in reading.days_off],
    }


def by_day(reading: Bookings, zone: tzinfo) -> dict[date, list[str]]:
    days = {day: [_("Day off")] for day in reading.days_off}
    for each in merged(reading.meetings):
        days.setdefault(day_of(each.start, zone), []).append(
            wording.span(each.start, each.end, zone)
        )
    return dict(sorted(days.items()))


def status(host: Host) -> Section:
    """In the app, the watcher tells the problems."""
    try:
        calendars = Calendars(host.folders)
        data, problems = list(described(calendars, host.zone)), calendars.problems()
    except UserError as error:
        data, problems = [], [str(error)]
    return Section(data, warnings=[] if host.is_app else problems)


def findings(host: Host) -> "Iterator[Finding]":
    from traynotify.app.diagnosis import Finding

    try:
        calendars = Calendars(host.folders)
    except UserError:
        return  # it is among the problems of `status`, which `doctor` lists
    for name, source in calendars.by_name.items():
        known, subject = calendars.known(source), f"{plain(name)} ({source.where()})"
        updated = updated_line(source, known, host)
        yield Finding("calendar", not known.failure, subject, updated, known.failure)
