"""What reading and fetching a calendar take and give. The tray imports this, so it stays light."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from traynotify.core.events import CalendarChanged
from traynotify.core.hours import Span

MAX_MIB = 32
MAX_BYTES = MAX_MIB * 2**20
MAX_DAYS = 3700
LONGEST_MEETING = timedelta(hours=4)
"""A longer event would silence the day."""

Instant = Annotated[datetime, Meta(tz=True)]


class Query(Struct, frozen=True):
    first: date
    days: int
    zone: str
    """The rules' zone, as `name_of_zone` gives it."""
    days_off: bool = False
    """Every event is an absence, unless it is an observance."""
    tentative: bool = True
    """Whether a tentative event counts."""


class Meeting(Struct, frozen=True, order=True):
    """In UTC. It includes its start and excludes its end."""

    start: Instant
    end: Instant


class Bookings(Struct, frozen=True):
    meetings: tuple[Meeting, ...] = ()
    """In order. Those that touch stay apart, so that the user can leave one of them."""
    days_off: tuple[date, ...] = ()
    warnings: tuple[str, ...] = ()
    """Safe to show and to store: an event is named by its line and date."""
    too_long: tuple[Meeting, ...] = ()
    """What would be a meeting, but for its length."""

    def as_event(self) -> CalendarChanged:
        spans = tuple(Span(each.start, each.end) for each in self.meetings)
        return CalendarChanged(spans, frozenset(self.days_off))


class Validators(Struct, frozen=True, omit_defaults=True):
    """What lets a server answer that nothing has changed."""

    etag: str = ""
    last_modified: str = ""


class Download(Struct, frozen=True):
    content: bytes
    validators: Validators

    def __repr__(self) -> str:
        return f"<Download of {len(self.content)} bytes>"


class Copy(Struct, frozen=True):
    """A calendar's times and repeats, as iCalendar lines, and nothing else of it."""

    digest: str
    """The same for two calendars that differ only in stamps, titles, ids or order."""
    lines: list[str]


def name_of_zone(zone: tzinfo, now: datetime) -> str:
    """Its IANA name, or its offset on a system whose zone has none."""
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(getattr(zone, "key", None) or "").key
    return f"{now.astimezone(zone):%z}"


def zone_named(name: str) -> tzinfo:
    return (datetime.strptime(name, "%z").tzinfo or UTC) if name[0] in "+-" else ZoneInfo(name)


def merged(meetings: Iterable[Meeting]) -> tuple[Meeting, ...]:
    """In order, with those that overlap or touch made one."""
    result: list[Meeting] = []
    for meeting in sorted(meetings):
        if result and meeting.start <= result[-1].end:
            result[-1] = Meeting(result[-1].start, max(result[-1].end, meeting.end))
        else:
            result.append(meeting)
    return tuple(result)


def combined(readings: Iterable[Bookings]) -> Bookings:
    """Of several calendars."""
    parts = list(readings)
    return Bookings(
        tuple(sorted({meeting for each in parts for meeting in each.meetings})),
        tuple(sorted({day for each in parts for day in each.days_off})),
        tuple(warning for each in parts for warning in each.warnings),
        tuple(sorted({event for each in parts for event in each.too_long})),
    )
