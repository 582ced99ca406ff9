"""What reading and fetching a calendar take and give. The tray imports this, so it stays light."""

from collections.abc import Iterable
from datetime import date, datetime

from msgspec import Struct

MAX_MIB = 32
MAX_BYTES = MAX_MIB * 2**20
MAX_DAYS = 3700


class Query(Struct, frozen=True):
    first: date
    days: int
    zone: str
    """The rules' zone, by its IANA name."""
    owner: str = ""
    """Whose declines count. If empty, the mail address in the calendar's name."""
    days_off: bool = False
    """Every all-day event is a day off."""


class Meeting(Struct, frozen=True, order=True):
    """In UTC. It includes its start and excludes its end."""

    start: datetime
    end: datetime


class Reading(Struct, frozen=True):
    meetings: tuple[Meeting, ...] = ()
    days_off: tuple[date, ...] = ()
    warnings: tuple[str, ...] = ()
    """Safe to show and to store: an event is named by its line and date."""


class Validators(Struct, frozen=True, omit_defaults=True):
    """What lets a server answer that nothing has changed."""

    etag: str = ""
    last_modified: str = ""


class Download(Struct, frozen=True):
    content: bytes
    validators: Validators

    def __repr__(self) -> str:
        return f"<Download of {len(self.content)} bytes>"


def merged(meetings: Iterable[Meeting]) -> tuple[Meeting, ...]:
    """In order, with those that overlap or touch made one."""
    result: list[Meeting] = []
    for meeting in sorted(meetings):
        if result and meeting.start <= result[-1].end:
            result[-1] = Meeting(result[-1].start, max(result[-1].end, meeting.end))
        else:
            result.append(meeting)
    return tuple(result)
