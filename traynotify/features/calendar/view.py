"""What the Calendar page shows. It holds no address."""

from datetime import date

from msgspec import Struct

from traynotify.app.commands.page import Page
from traynotify.app.feature import Host
from traynotify.core.clock.localtime import DAY, day_of, days_from
from traynotify.core.errors import UserError
from traynotify.core.outlook import Outlook
from traynotify.features.calendar import summaries
from traynotify.features.calendar.calendars import MEETING_DAYS, Attempt, Calendars


class CalendarRow(Struct, frozen=True):
    name: str
    id: str
    where: str
    days_off: bool
    updated: str
    problem: str
    warnings: list[str]
    tickable: dict[date, bool]


class CalendarView(Struct, frozen=True):
    listed: list[CalendarRow] = []
    week: list[tuple[date, list[str], list[str]]] = []
    """Each day with its times, and those too long to count."""
    left_a_meeting: bool = False
    lacks_system: bool = False


class CalendarPage(Page[CalendarView], frozen=True, tag="page.calendar"):
    def view(self, host: Host, _outlook: Outlook) -> CalendarView:
        try:
            calendars = Calendars(host.folders)
        except UserError:  # a banner tells it
            return CalendarView()
        reading, sources, zone = calendars.reading(), calendars.by_name.values(), host.zone
        today, times = day_of(host.now, zone), summaries.by_day(reading, zone)
        # Without the app, nothing moves the week on, and an unknown day must not look free.
        as_of = min([host.now, *(calendars.known(each).worked_out.at for each in sources)])
        last = day_of(as_of, zone) + MEETING_DAYS * DAY
        days = days_from(today, min(today + (MEETING_DAYS - 1) * DAY, last))
        return CalendarView(
            [_row(host, calendars, name) for name in calendars.by_name],
            [(day, times.get(day, []), summaries.too_long_on(day, reading, zone)) for day in days],
            host.engine.holds.meetings.was_left(),
            not any(each.system for each in sources),
        )


def _row(host: Host, calendars: Calendars, name: str) -> CalendarRow:
    known = calendars.known(source := calendars.by_name[name])
    updated = summaries.updated_line(source, known, host)
    warnings = [*known.reading.warnings, *summaries.unapplied(source, known, Attempt.now(host))]
    days = calendars.tickable(source, day_of(host.now, host.zone))
    return CalendarRow(
        name, source.id, source.where(), source.days_off, updated, known.failure, warnings, days
    )
