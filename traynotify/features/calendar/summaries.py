"""The calendars in words and as data. No address is in either."""

from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from typing import TYPE_CHECKING, TypedDict

from traynotify.app.feature import Host, Section
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.localtime import LONG_AGO, day_of, iso
from traynotify.core.text import plain
from traynotify.features.calendar.calendars import Calendars
from traynotify.features.calendar.model import Reading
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


def updated_line(calendar: CalendarData, host: Host) -> str:
    if not calendar["updated"]:
        return _("Not updated yet")
    at = wording.moment(datetime.fromisoformat(calendar["updated"]), host.now, host.zone)
    return _("Updated at {time}").format(time=at)


def failure_line(name: str, reason: str) -> str:
    message = _("The calendar {name} could not be updated, and its last times stay in use.")
    return f"{message.format(name=plain(name))} {reason}"


def warnings_of(name: str, reading: Reading) -> list[str]:
    return [f"{plain(name)}: {each}" for each in reading.warnings]


def times_data(reading: Reading, zone: tzinfo) -> TimesData:
    def local(at: datetime) -> str:
        return at.astimezone(zone).isoformat(timespec="seconds")

    return {
        "meetings": [{"start": local(m.start), "end": local(m.end)} for m in reading.meetings],
        "days_off": [day.isoformat() for day in reading.days_off],
    }


def by_day(reading: Reading, zone: tzinfo) -> dict[date, list[str]]:
    days = {day: [_("Day off")] for day in reading.days_off}
    for each in reading.meetings:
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


def export(host: Host) -> Section:
    try:
        calendars = Calendars(host.folders)
    except UserError as error:
        return Section([], warnings=[str(error)])
    return Section(
        [
            {
                "name": name,
                "source": source.where(),
                "all_day_events_are_off": source.days_off,
                **times_data(calendars.known(source).reading, host.zone),
            }
            for name, source in calendars.by_name.items()
        ],
        warnings=[
            f"{plain(name)}: " + _("Its stored times are gone. Refresh it, or add it again.")
            for name, source in calendars.by_name.items()
            if calendars.known(source).succeeded.at == LONG_AGO
        ],
    )


def findings(host: Host) -> "Iterator[Finding]":
    from traynotify.app.diagnosis import Finding

    try:
        calendars = Calendars(host.folders)
    except UserError:
        return  # it is among the problems of `status`, which `doctor` lists
    for each in described(calendars, host.zone):
        source = f"{plain(each['name'])} ({each['source']})"
        problem = each["problem"] or ""
        yield Finding("calendar", not problem, source, updated_line(each, host), problem)
