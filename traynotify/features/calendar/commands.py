"""The calendars' commands. No reply holds an address. What is slow is in `add_and_refresh`."""

import shlex
from datetime import date
from typing import TypedDict

from msgspec.structs import replace

from traynotify.app.commands import LocalCommand, Query, Reply, StateChange
from traynotify.app.feature import Host
from traynotify.core.clock.localtime import DAY, day_of
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import LeaveMeeting, RejoinMeeting
from traynotify.core.language import wording
from traynotify.core.language.text import plain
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
        for name, source in calendars.by_name.items():
            known = calendars.known(source)
            facts = [source.where(), summaries.updated_line(source, known, host)]
            facts += [_("Holidays or leave: its events are days off")] * source.days_off
            lines += [plain(name), *(f"  {fact}" for fact in facts)]
            if known.failure:
                warnings.append(summaries.failure_line(name, known.failure))
            unapplied = summaries.unapplied(source, known, Attempt.now(host))
            warnings += summaries.warnings_of(name, [*known.reading.warnings, *unapplied])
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
        lines += [summaries.too_long_line(each, host) for each in reading.too_long]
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


def _read(host: Host, calendars: Calendars, first: date, days: int) -> model.Bookings:
    """One calendar that cannot be read does not hide the others."""
    attempt, readings, warnings = Attempt.now(host), [], []
    for name, source in calendars.by_name.items():
        query = attempt.query(source, first, days)
        known = calendars.known(source)
        try:
            reading, failure = times_for(host.folders, source, known, attempt, query)
        except UserError as error:
            warnings.append(f"{plain(name)}: {error}")
            continue
        readings.append(source.ticked(reading))
        warnings += [summaries.failure_line(name, failure)] if failure else []
        unapplied = summaries.unapplied(source, known, attempt)
        warnings += summaries.warnings_of(name, [*reading.warnings, *unapplied])
    return replace(model.combined(readings), warnings=tuple(warnings))


class PutCalendar(StateChange[None], frozen=True, tag="calendar.put"):
    """It has been read, and its copy is stored."""

    name: str
    source: Source
    known: Known

    async def run(self, host: Host) -> Reply[None]:
        name, calendars = checked_name(self.name), Calendars(host.folders)
        is_new = not calendars.displaced_by(name, self.source.address)
        calendars.put(name, self.source, self.known)
        host.send(calendars.reading().as_event())
        done = _("Added the calendar {name}.") if is_new else _("Replaced the calendar {name}.")
        source, reading, today = (
            calendars.by_name[name],
            self.known.reading,
            day_of(host.now, host.zone),
        )
        end, days = host.now + MEETING_DAYS * DAY, calendars.tickable(source, today)
        counts = _("Meetings within a week: {meetings}. Days off within {days} days: {days_off}.")
        counts = counts.format(
            meetings=sum(
                host.now < each.end and each.start < end for each in model.merged(reading.meetings)
            ),
            days=DAYS_AHEAD,
            days_off=sum(is_off for day, is_off in days.items() if day <= today + DAYS_AHEAD * DAY),
        )
        warnings = [*summaries.warnings_of(name, reading.warnings), *calendars.problems()]
        return Reply(f"{done.format(name=name)} {counts}", warnings=warnings)


class ListDays(Query[None], frozen=True, tag="calendar.days"):
    name: str

    async def run(self, host: Host) -> Reply[None]:
        calendars = Calendars(host.folders)
        source = calendars.by_name[name := calendars.find(self.name)]
        if not (days := calendars.tickable(source, day_of(host.now, host.zone))):
            return Reply(_("No day off is coming in the calendar {name}.").format(name=name))
        lines = [*summaries.tick_lines(days), _("Untick any that is no day off for you.")]
        return Reply("\n".join(lines), remedy=f"calendar untick {shlex.quote(name)} DATE")


class TickDays(StateChange[None], frozen=True, tag="calendar.tick"):
    name: str
    ticked: tuple[date, ...] = ()
    unticked: tuple[date, ...] = ()

    async def run(self, host: Host) -> Reply[None]:
        calendars = Calendars(host.folders)
        source = calendars.by_name[name := calendars.find(self.name)]
        known = {*calendars.known(source).reading.days_off, *source.unticked}
        if strangers := {*self.ticked, *self.unticked} - known:
            message = _("{day} is not among the coming days off of the calendar {name}.")
            message = message.format(day=wording.calendar_day(min(strangers)), name=name)
            raise UserError(message, f"calendar days {shlex.quote(name)}")
        calendars.untick(name, {*source.unticked, *self.unticked} - {*self.ticked})
        host.send(calendars.reading().as_event())
        said = (
            (_("A day off again: {days}."), self.ticked),
            (_("No day off: {days}."), self.unticked),
        )
        lines = (
            text.format(days=", ".join(map(wording.calendar_day, days)))
            for text, days in said
            if days
        )
        return Reply(" ".join(lines))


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


class Rejoin(StateChange[None], frozen=True, tag="calendar.rejoin"):
    async def run(self, host: Host) -> Reply[None]:
        host.send(RejoinMeeting())
        return Reply(_("Reminders wait for this meeting again."))
