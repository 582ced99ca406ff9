"""Small calendars for the tests, and readings in a form that is easy to compare."""

from datetime import date
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from traynotify.features.calendar.model import Query, merged
from traynotify.features.calendar.reading.reader import read_calendar
from traynotify.features.calendar.reading.stripping import only_times

SAMPLE = Path(__file__).with_name("sample.ics").read_text(encoding="utf-8")
ZONE = ZoneInfo("Europe/Berlin")
TITLE = "Confidential"
NINE = ":20260302T090000"
AT_NINE = ["03-02 09:00-10:00"]
CUSTOM_ZONE = SAMPLE[SAMPLE.index("BEGIN:VTIMEZONE") : SAMPLE.index("\nBEGIN:VEVENT")]
ALL_DAY = "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
AWAY = "X-MICROSOFT-CDO-BUSYSTATUS:OOF"
_ids = count()


def event(*lines, uid=None):
    head = ["BEGIN:VEVENT", f"UID:{uid or next(_ids)}", f"SUMMARY:{TITLE}"]
    return "\r\n".join([*head, *lines, "END:VEVENT"])


def hour(start, *lines, uid=None):
    """An event of an hour. `start` is what follows DTSTART."""
    return event(f"DTSTART{start}", "DURATION:PT1H", *lines, uid=uid)


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


def read(content, first="2026-03-02", days=7, owner="", ignored=(), **options):
    query = Query(date.fromisoformat(first), days, ZONE.key, **options)
    return read_calendar(only_times(content, owner, ignored), query)


def digest(content):
    return only_times(content, "").digest


def times(reading):
    return [
        f"{each.start.astimezone(ZONE):%m-%d %H:%M}-{each.end.astimezone(ZONE):%H:%M}"
        for each in merged(reading.meetings)
    ]


def meetings(*parts, **options):
    reading = read(calendar(*parts), **options)
    assert reading.warnings == ()
    return times(reading)


def days_off(*parts, **options):
    reading = read(calendar(*parts), **options)
    assert (reading.meetings, reading.warnings) == ((), ())
    return [f"{day:%m-%d}" for day in reading.days_off]
