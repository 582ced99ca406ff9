"""The calendars' commands. No reply holds an address. What is slow is in `add_and_refresh`."""

from datetime import date
from typing import TypedDict

from traynotify.app.commands import LocalCommand, Query, Reply, StateChange
from traynotify.app.feature import Host
from traynotify.core import wording
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import LeaveMeeting
from traynotify.core.localtime import DAY, day_of
from traynotify.core.text import plain
from traynotify.desktop.advice import in_full
from traynotify.features.calendar import model, summaries
from traynotify.features.calendar.calendars import (
    DAYS_AHEAD,
    MEETING_DAYS,
    Attempt,
    Calendars,
    Known,
    Source,
    checked_name,
)
from traynotify.features.calendar.summaries import CalendarData, TimesData
from traynotify.features.calendar.updating import times_for
from traynotify.i18n import _


class CalendarsData(TypedDict):
    calendars: list[CalendarData]


def no_calendar() -> Problem:
    return Problem(_("There is no calendar yet."), "calendar add NAME")


class ListCalendars(Query[CalendarsData], frozen=True, tag="calendar.list"):
    async def run(self, host: Host) -> Reply[CalendarsData]:
        calendars, lines, warnings = Calendars(host.folders), [], []
        described = list(summaries.described(calendars, host.zone))
        for each, source in zip(described, calendars.by_name.values(), strict=True):
            facts = [each["source"], summaries.updated_line(each, host)]
            facts += [_("Every all-day event is a day off")] * each["days_off"]
            lines += [plain(each["name"]), *(f"  {fact}" for fact in facts)]
            if each["problem"]:
                warnings.append(summaries.failure_line(each["name"], each["problem"]))
            warnings += summaries.warnings_of(each["name"], calendars.known(source).reading)
        return Reply("\n".join(lines) or in_full(no_calendar()), {"calendars": described}, warnings)


class ShowTimes(LocalCommand[TimesData], frozen=True, tag="calendar.show"):
    """Local, as it loads the calendar libraries."""

    first: date | None
    days: int

    async def run(self, host: Host) -> Reply[TimesData]:
        calendars = Calendars(host.folders)
        reading = _read(host, calendars, self.first or day_of(host.now, host.zone), self.days)
        lines = []
        for day, entries in summaries.by_day(reading, host.zone).items():
            lines += [wording.calendar_day(day), *(f"  {each}" for each in entries)]
        nothing = (
            _("No meeting or day off in that time.")
            if calendars.by_name
            else in_full(no_calendar())
        )
        data = summaries.times_data(reading, host.zone)
        return Reply("\n".join(lines) or nothing, data, list(reading.warnings))


def foresee(host: Host, days: int) -> list[str]:
    """Gives the rules all those days, however long ago the app last ran."""
    try:
        calendars = Calendars(host.folders)
    except UserError as error:
        return [str(error)]
    reading = _read(host, calendars, day_of(host.now, host.zone) - DAY, days + 3)
    host.send(reading.as_event())
    return list(reading.warnings)


def _read(host: Host, calendars: Calendars, first: date, days: int) -> model.Reading:
    """One calendar that cannot be read does not hide the others."""
    attempt, readings, warnings = Attempt.now(host), [], []
    for name, source in calendars.by_name.items():
        query = model.Query(first, days, attempt.zone, source.days_off)
        known = calendars.known(source)
        try:
            reading, failure = times_for(host.folders, source, known, attempt.owner, query)
        except UserError as error:
            warnings.append(f"{plain(name)}: {error}")
            continue
        readings.append(reading)
        warnings += [summaries.failure_line(name, failure)] if failure else []
        warnings += summaries.warnings_of(name, reading)
    whole = model.combined(readings)
    return model.Reading(whole.meetings, whole.days_off, tuple(warnings))


class PutCalendar(StateChange[None], frozen=True, tag="calendar.put"):
    """It has been read, and its copy is stored."""

    name: str
    source: Source
    known: Known

    async def run(self, host: Host) -> Reply[None]:
        name, calendars, reading = (
            checked_name(self.name),
            Calendars(host.folders),
            self.known.reading,
        )
        is_new = not calendars.displaced_by(name, self.source.address)
        calendars.put(name, self.source, self.known)
        host.send(calendars.reading().as_event())
        done = _("Added the calendar {name}.") if is_new else _("Replaced the calendar {name}.")
        end = host.now + MEETING_DAYS * DAY
        counts = _("Meetings within a week: {meetings}. Days off within {days} days: {days_off}.")
        counts = counts.format(
            meetings=sum(host.now < each.end and each.start < end for each in reading.meetings),
            days=DAYS_AHEAD,
            days_off=sum(day >= day_of(host.now, host.zone) for day in reading.days_off),
        )
        warnings = [*summaries.warnings_of(name, reading), *calendars.problems()]
        return Reply(f"{done.format(name=name)} {counts}", warnings=warnings)


class KeepUpdate(StateChange[None], frozen=True, tag="calendar.keep"):
    source_id: str
    known: Known

    async def run(self, host: Host) -> Reply[None]:
        calendars = Calendars(host.folders)
        calendars.keep(self.source_id, self.known)
        host.send(calendars.reading().as_event())
        return Reply(warnings=calendars.problems())


class RemoveCalendar(StateChange[None], frozen=True, tag="calendar.remove"):
    name: str

    async def run(self, host: Host) -> Reply[None]:
        calendars = Calendars(host.folders)
        calendars.remove(name := calendars.find(self.name))
        host.send(calendars.reading().as_event())
        return Reply(_("Removed the calendar {name}.").format(name=name))


class Leave(StateChange[None], frozen=True, tag="calendar.leave"):
    async def run(self, host: Host) -> Reply[None]:
        host.send(LeaveMeeting())
        return Reply(_("Reminders no longer wait for this meeting."))
