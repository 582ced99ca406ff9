"""What counts as a meeting or a day off, and when it is."""

from datetime import date

import msgspec
import pytest

from tests.features.calendar.writing import (
    ALL_DAY,
    AT_NINE,
    AWAY,
    NINE,
    SAMPLE,
    days_off,
    event,
    hour,
    meetings,
    read,
    times,
)
from traynotify.features.calendar.model import Bookings


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("STATUS:TENTATIVE", True),
        ("STATUS:CANCELLED", False),
        ("status:cancelled", False),
        ("TRANSP:TRANSPARENT", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:WORKINGELSEWHERE", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE", True),
        ("X-MICROSOFT-CDO-INTENDEDSTATUS:FREE", True),
        (AWAY, True),
        ("RRULE:", True),
        ("ATTENDEE;PARTSTAT=DECLINED:MAILTO:Me@Example.org", False),
        ('ATTENDEE;CN="a:b;c";PARTSTAT="DECLINED";EMAIL=me@example.org:/1/principal/', False),
        ("ATTENDEE;PARTSTAT=DECLINED:mailto:not-me@example.org", True),
        ("ATTENDEE;CN=Declined;PARTSTAT=ACCEPTED:mailto:me@example.org", True),
        ("DESCRIPTION:It says\r\n STATUS:CANCELLED", True),
        ("BEGIN:VALARM\r\nSTATUS:CANCELLED\r\nEND:VALARM", True),
    ],
)
def test_what_is_a_meeting(line, counts):
    assert meetings("X-WR-CALNAME:me@example.org", hour(NINE, line)) == AT_NINE * counts


def test_the_owner_is_the_setting_or_else_in_the_calendars_name():
    declined = hour(NINE, "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org")
    assert meetings(declined) == AT_NINE
    assert meetings(declined, owner="ME@example.org") == []
    assert meetings("X-WR-CALNAME:Work (me@example.org)", declined) == []
    assert meetings("X-WR-CALNAME:me@example.org", declined, owner="b@example.org") == AT_NINE


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([], []),
        (["DTEND:20260302T090000"], []),
        (["DTEND:20260302T130000"], ["03-02 09:00-13:00"]),
        (["DTEND:20260302T130001"], []),
        (["DTEND:20260302T083000"], ["03-02 08:30-09:00"]),
        (["DTEND;TZID=Europe/London:20260302T090000"], AT_NINE),
        (["DURATION:P1D"], []),
    ],
)
def test_lengths(lines, expected):
    assert meetings(event(f"DTSTART{NINE}", *lines)) == expected


def test_meetings_that_overlap_or_touch_are_one_however_long():
    starts = ["0900", "0930", "1030", "1130", "1230", "1331"]
    found = meetings(*(hour(f":20260302T{each}00") for each in reversed(starts)))
    assert found == ["03-02 09:00-13:30", "03-02 13:31-14:31"]


def test_a_meeting_at_the_edge_of_the_days_is_whole_or_absent():
    inside = hour(":20260301T233000"), hour(":20260308T233000")
    assert meetings(*inside) == ["03-01 23:30-00:30", "03-08 23:30-00:30"]
    assert meetings(hour(":20260301T230000"), hour(":20260309T000000")) == []


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["DTSTART;VALUE=DATE:20260303"], ["03-03"]),
        (["DTSTART:20260303", "DTEND:20260303"], ["03-03"]),
        (["DTSTART:20260303", "DTEND:20260305"], ["03-03", "03-04"]),
        (["DTSTART:20260201", "DURATION:P30D"], ["03-02"]),
        (["DTSTART:20260308", "DTEND:99991231"], ["03-08"]),
        (["DTSTART:16040304", "RRULE:FREQ=YEARLY"], ["03-04"]),
        (["DTSTART:20250220", "DTEND:20250303", "RRULE:FREQ=YEARLY"], ["03-02"]),
        (["DTSTART:20260303", "RRULE:FREQ=DAILY;UNTIL=20260303T230000Z"], ["03-03", "03-04"]),
        (["DTSTART:20260303", "RRULE:FREQ=DAILY;UNTIL=20260303T235959Z"], ["03-03"]),
        (["DTSTART:20260303", "RRULE:FREQ=DAILY;COUNT=2", "EXDATE:20260303"], ["03-04"]),
        (["DTSTART;TZID=Tokyo Standard Time:20260303T000000", "DURATION:P1D"], ["03-03"]),
        (["DTSTART:20260302T230000Z", "DTEND:20260303T230000Z"], ["03-03"]),
        (["DTSTART:20260302T150000Z", "DTEND:20260303T150000Z", ALL_DAY], ["03-03"]),
        (["DTSTART:20260303T000000", "DTEND:20260303T235900", ALL_DAY], ["03-03"]),
        (["DTSTART:20260303T000100", "DTEND:20260304T235900"], ["03-03", "03-04"]),
        (["DTSTART:20260303T090000", "DTEND:20260303T170000"], ["03-03"]),
        (["DTSTART:20260303T080000", "DTEND:20260304T240000"], ["03-03", "03-04"]),
        (["DTSTART:20260303T090100", "DTEND:20260305T165900"], ["03-04"]),
        (["DTSTART:20260303T080000", "DTEND:20260303T160000"], []),
        (["DTSTART:20260303T080000Z", "DTEND:20260303T160000Z"], ["03-03"]),
        (["DTSTART:20260101T120000", "DTEND:20260303T120000"], ["03-02"]),
        (["DTSTART:20260307T120000", "DTEND:99991231T120000"], ["03-08"]),
        (["DTSTART:20250103T080000", "DURATION:PT9H", "RRULE:FREQ=WEEKLY"], ["03-06"]),
        (["DTSTART:20260303T000000"], ["03-03"]),
        (["DTSTART:20260303T000000Z", "DTEND:20260303T000000Z"], ["03-03"]),
        (["DTSTART:20260302T230000Z", "DURATION:PT0S"], ["03-03"]),
        (["DTSTART;TZID=Asia/Tokyo:20200303T000000", "RRULE:FREQ=YEARLY"], ["03-03"]),
        (["DTSTART:20260303T090000"], []),
        (["DTSTART:20260303", "TRANSP:TRANSPARENT"], ["03-03"]),
        (["DTSTART:20260303", "STATUS:CANCELLED"], []),
    ],
)
def test_days_off(lines, expected):
    assert days_off(event(*lines, AWAY)) == expected
    assert days_off(event(*lines), days_off=True) == expected
    assert days_off(event(*lines)) == []


@pytest.mark.parametrize(("duration", "days"), [("P3DT8H", 4), ("PT80H", 3)])
def test_the_days_of_a_duration_follow_the_clock_change_and_its_hours_do_not(duration, days):
    away = event("DTSTART;TZID=Europe/Berlin:20261023T090000", f"DURATION:{duration}")
    found = days_off(away, first="2026-10-23", days_off=True)
    assert found == ["10-23", "10-24", "10-25", "10-26"][:days]


def test_an_absence_in_nextcloud_is_days_off():
    times = "DTSTART;TZID=Europe/Berlin:20260303T000000", "DTEND;TZID=Europe/Berlin:20260305T000000"
    assert days_off(event(*times, "X-NEXTCLOUD-OUT-OF-OFFICE:17")) == ["03-03", "03-04"]


def test_a_feed_of_free_and_busy_times():
    assert meetings(
        "BEGIN:VFREEBUSY",
        "FREEBUSY:20260302T080000Z/PT1H,20260303T080000Z/20260303T083000Z",
        "FREEBUSY;FBTYPE=FREE:20260304T080000Z/PT1H",
        "FREEBUSY;FBTYPE=BUSY-TENTATIVE:20260305T080000Z/PT1H",
        "END:VFREEBUSY",
    ) == [*AT_NINE, "03-03 09:00-09:30", "03-05 09:00-10:00"]


def test_a_task_is_no_meeting():
    assert meetings(hour(NINE).replace("VEVENT", "VTODO")) == []


@pytest.mark.parametrize(
    "content",
    [
        *(SAMPLE.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(SAMPLE.replace("\n", each).encode() for each in ("\r\n", "\r", "\r\r\n", "\n\n", "  \n")),
        f"\n  {SAMPLE.rstrip()}".encode(),
        SAMPLE.lower().encode(),
        SAMPLE.encode().replace(b"TZID:Z\xc3", b"TZID:Z\xc3\r\n\t"),
        SAMPLE.replace("DTSTART", "DT\n START").encode(),
        SAMPLE.replace("END:VEVENT\n", "", 1).replace("END:VALARM\n", "").encode(),
    ],
    ids=range(14),
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    reading = read(content, "2026-03-28")
    assert times(reading) == ["03-28 09:00-09:30", "03-29 09:00-09:30", "03-31 14:00-15:00"]
    assert (reading.days_off, reading.warnings) == ((date(2026, 4, 2),), ())
    assert msgspec.json.decode(msgspec.json.encode(reading), type=Bookings) == reading
