"""Brings one calendar up to date, with as little work as will do. The tray runs it in a child.

So the tray imports this file, and what is heavy is imported only where it is needed.
"""

import re
from datetime import datetime, time
from pathlib import Path

from msgspec.structs import replace

from traynotify.core.clock.localtime import DAY, LONG_AGO, day_of
from traynotify.core.errors import UserError
from traynotify.features.calendar.calendars import (
    DAYS_AHEAD,
    MEETING_DAYS,
    YEAR_AHEAD,
    Attempt,
    Known,
    Source,
    copy_file,
)
from traynotify.features.calendar.model import (
    MAX_BYTES,
    Bookings,
    Copy,
    Download,
    Meeting,
    Query,
    Validators,
    zone_named,
)
from traynotify.i18n import _
from traynotify.store.files import CannotWriteError, read_file, stamp_of
from traynotify.store.paths import Folders

MAX_MEETINGS = 1000
"""That the tray holds of one calendar. The next day's update moves on from there."""
_KNOWN_AHEAD = (MEETING_DAYS + 3) * DAY
"""It has to last until the next day's update, and a week's preview looks two days further."""


def update(folders: Folders, source: Source, known: Known, attempt: Attempt) -> Known:
    """A failure is in the result, beside the last good times."""
    if source.is_read_once:  # it is as old as its upload
        uploaded = attempt if known.succeeded.at == LONG_AGO else known.succeeded
        known = replace(_succeeded(known, attempt), succeeded=uploaded)
    else:
        known = _follow(folders, source, known, attempt)
        if not known.is_outdated(attempt):
            return known
    try:
        reading = _coming_weeks(load_copy(folders, source), source, attempt)
    except UserError as error:
        failed = known if known.failure else known.failed(attempt, str(error))
        return replace(failed, worked_out=attempt)
    return replace(known, reading=reading, worked_out=attempt)


def take_in(
    folders: Folders, source: Source, known: Known, attempt: Attempt, content: bytes
) -> Known:
    """Raises UserError, and then leaves the stored copy as it was."""
    from traynotify.features.calendar.reading.stripping import only_times

    copy = only_times(content, *attempt.marking)
    if copy.digest != known.digest:
        reading = _coming_weeks(copy, source, attempt)
        copy_file(folders, source).save(copy, alone=False)
        known = replace(known, reading=reading, worked_out=attempt, digest=copy.digest)
    return _succeeded(known, attempt)


def times_for(
    folders: Folders, source: Source, known: Known, attempt: Attempt, query: Query
) -> tuple[Bookings, str]:
    """For any dates, with no network and no write. Also why the times may be out of date."""
    failure, marking = known.failure, attempt.marking
    has_changed = (file_stamp(source), marking) != (known.stamp, known.succeeded.marking)
    if not has_changed and (reading := _part_of(known, attempt, query)):
        return reading, failure
    from traynotify.features.calendar.reading.reader import read_calendar
    from traynotify.features.calendar.reading.stripping import only_times

    if source.file and has_changed:
        try:
            return read_calendar(only_times(_content_of(Path(source.file)), *marking), query), ""
        except UserError as error:
            failure = str(error)
    return read_calendar(load_copy(folders, source), query), failure


def _part_of(known: Known, attempt: Attempt, query: Query) -> Bookings | None:
    """What the last update found for those days, if it is all that reading them anew would."""
    reading, as_of = known.reading, known.worked_out.at
    is_whole = max(len(reading.meetings), len(reading.too_long)) < MAX_MEETINGS
    is_sound = known.digest and not (known.failure or reading.warnings)
    if not (is_whole and is_sound) or known.worked_out.judging != attempt.judging:
        return None
    zone = zone_named(query.zone)
    if not -1 <= (query.first - day_of(as_of, zone)).days <= _KNOWN_AHEAD.days - query.days:
        return None
    start = datetime.combine(query.first, time(), zone)
    if query.days < 1 or (end := start + query.days * DAY) > as_of + _KNOWN_AHEAD:
        return None

    def within(events: tuple[Meeting, ...]) -> tuple[Meeting, ...]:
        return tuple(each for each in events if start < each.end and each.start < end)

    days_off = tuple(day for day in reading.days_off if query.first <= day < end.date())
    return Bookings(within(reading.meetings), days_off, too_long=within(reading.too_long))


def file_stamp(source: Source) -> str:
    return str(stamp_of(Path(source.file))) if source.file else ""


def load_copy(folders: Folders, source: Source) -> Copy:
    if copy := copy_file(folders, source).load():
        return copy
    raise UserError(_("Its stored times are gone. Refresh it, or add it again."))


def _follow(folders: Folders, source: Source, known: Known, attempt: Attempt) -> Known:
    try:
        digest = load_copy(folders, source).digest
    except UserError:
        digest = ""  # it is made again
    if digest != known.digest or attempt.marking != known.succeeded.marking:
        known = replace(known, validators=Validators(), checksum="", digest="")
    known, checksum = replace(known, stamp=file_stamp(source)), ""
    try:
        if download := _download_if_changed(source, known.validators):
            checksum = _checksum(download.content)
            if checksum == known.refused and not known.is_outdated(attempt):
                raise UserError(known.failure)
            if checksum != known.checksum:
                known = take_in(folders, source, known, attempt, download.content)
            known = replace(known, validators=download.validators, checksum=checksum)
    except CannotWriteError as error:  # no fault of the content's
        return known.failed(attempt, str(error))
    except UserError as error:
        return known.failed(attempt, str(error), refused=checksum)
    return _succeeded(known, attempt)


def _checksum(content: bytes) -> str:
    """Blind to the events' stamps and order, which some servers change at each request."""
    from hashlib import sha256

    pieces = re.split(
        rb"(?:BEGIN|END):VEVENT", re.sub(rb"DTSTAMP:\w+", b"", content), maxsplit=10**6
    )
    return sha256(b"\0".join(sorted(pieces))).hexdigest()


def _download_if_changed(source: Source, validators: Validators) -> Download | None:
    if source.file:
        return Download(_content_of(Path(source.file)), Validators())
    if source.system:
        from traynotify.features.calendar.evolution import all_events

        return Download(all_events(), Validators())
    from traynotify.features.calendar.fetching import fetch

    return fetch(source.address, validators)


def _content_of(path: Path) -> bytes:
    if (content := read_file(path, MAX_BYTES)) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=path))
    return content


def _coming_weeks(copy: Copy, source: Source, attempt: Attempt) -> Bookings:
    from traynotify.features.calendar.reading.reader import read_calendar

    yesterday = day_of(attempt.at, zone_named(attempt.zone)) - DAY
    days = YEAR_AHEAD if source.days_off else DAYS_AHEAD
    reading = read_calendar(copy, attempt.query(source, yesterday, days + 2))
    end = attempt.at + _KNOWN_AHEAD

    def soon(events: tuple[Meeting, ...]) -> tuple[Meeting, ...]:
        return tuple(each for each in events[:MAX_MEETINGS] if each.start < end)

    return replace(reading, meetings=soon(reading.meetings), too_long=soon(reading.too_long))


def _succeeded(known: Known, attempt: Attempt) -> Known:
    return replace(
        known, tried=attempt, succeeded=attempt, failure="", failing_since=None, refused=""
    )
