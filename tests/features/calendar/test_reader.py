"""What counts as a meeting or a day off, and when it is."""

from datetime import date, datetime, timedelta

import msgspec
import pytest
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from tests.features.calendar.writing import (
    SAMPLE,
    ZONE,
    calendar,
    days_off,
    event,
    hour,
    meetings,
    read,
    times,
)
from traynotify.features.calendar.model import Bookings

NINE = ":20260302T090000"
AT_NINE = ["03-02 09:00-10:00"]
AWAY = "X-MICROSOFT-CDO-BUSYSTATUS:OOF"
ALL_DAY = "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
CUSTOM_ZONE = SAMPLE[SAMPLE.index("BEGIN:VTIMEZONE") : SAMPLE.index("\nBEGIN:VEVENT")]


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
    "start",
    [
        ":20260302T080000Z",
        ";TZID=America/New_York:20260302T030000",
        ";TZID=Pacific Standard Time:20260302T000000",
        ';VALUE=DATE-TIME;TZID="Tokyo Standard Time":20260302T170000',
        ";TZID=/mozilla.org/20050126_1/Europe/London:20260302T080000",
        ";TZID=Asia/Tokyo:20260302T080000Z",
        ";TZID=tzone://Microsoft/Utc:20260302T080000",
        ";TZID=GMT+0530:20260302T133000",
        ';TZID="UTC-03:00":20260302T050000',
        ";TZID=Eastern Standard Time 1:20260302T030000",
        ";TZID=europe/london:20260302T080000",
        ";TZID=:20260302T090000",
    ],
)
def test_zones(start):
    assert meetings(hour(start)) == AT_NINE


@pytest.mark.parametrize(
    ("name", "zone"),
    [
        ("(UTC-08:00) Pacific Time (US & Canada)", "America/Los_Angeles"),
        ("(GMT-05.00) Eastern Time (US & Canada)", "America/New_York"),
        ("(UTC-06:00) Central Time (US & Canada)", "America/Chicago"),
        ("(UTC-06:00) Central America", "America/Guatemala"),
        ("(UTC-07:00) Mountain Time (US & Canada)", "America/Denver"),
        ("(UTC-07:00) Arizona", "America/Phoenix"),
        ("(UTC-07:00) Chihuahua, La Paz, Mazatlan", "America/Mazatlan"),
        ("(UTC-05:00) Indiana (East)", "America/New_York"),
        ("(UTC-04:00) Atlantic Time (Canada)", "America/Halifax"),
        ("(UTC-03:30) Newfoundland", "America/St_Johns"),
        ("(UTC-03:00) Brasília", "America/Sao_Paulo"),
        ("(GMT) Greenwich Mean Time : Dublin, Edinburgh, Lisbon, London", "Europe/London"),
        ("(UTC) Coordinated Universal Time", "UTC"),
        ("(UTC-11:00) Coordinated Universal Time-11", "Pacific/Niue"),
        ("(UTC+00:00) Monrovia, Reykjavik", "UTC"),
        ("(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Stockholm, Wien", "Europe/Berlin"),
        ("(UTC+01:00) West Central Africa", "Africa/Lagos"),
        ("(UTC+02:00) Istanbul", "Europe/Istanbul"),
        ("(UTC+05:30) Chennai, Kolkata, Mumbai, New Delhi", "Asia/Kolkata"),
        ("(UTC+10:00) Canberra, Melbourne, Sydney", "Australia/Sydney"),
        ("(UTC+10:00) Brisbane", "Australia/Brisbane"),
        ("Eastern Time (US & Canada)", "America/New_York"),
        ("Pacific Daylight Time", "America/Los_Angeles"),
        ("PST", "America/Los_Angeles"),
        ("British Summer Time", "Europe/London"),
        ("UTC-08:00 Pacific Time (US & Canada)", "America/Los_Angeles"),
        ("(GMT-04:00) Eastern Time - New York", "America/New_York"),
        ("(GMT+01:00) Central European Time - Berlin", "Europe/Berlin"),
        ("(UTC-03:00) City of Buenos Aires", "America/Sao_Paulo"),
        ("(UTC-10:00) Aleutian Islands", "America/Adak"),
        ("Helsinki\\, Kyiv\\, Riga", "Europe/Helsinki"),
    ],
)
def test_a_zone_that_is_named_as_outlook_shows_it(name, zone):
    def year_in(written):
        series = hour(f";TZID={written}:20260106T100000", "RRULE:FREQ=MONTHLY")
        return meetings(series, first="2026-01-01", days=365)

    assert year_in(f'"{name}"') == year_in(name) == year_in(zone)


def test_of_a_shown_name_with_no_known_place_the_offset_is_taken_with_a_warning():
    reading = read(calendar(hour(';TZID="(UTC+09:00) 大阪、札幌、東京":20260302T170000')))
    assert (times(reading), len(reading.warnings)) == (AT_NINE, 1)


def test_a_shown_name_with_the_users_own_offset_has_the_users_summer_time():
    polish = hour(';TZID="(UTC+01:00) Sarajewo, Skopie, Warszawa":20260706T090000')
    reading = read(calendar(polish), "2026-07-06")
    assert (times(reading), len(reading.warnings)) == (["07-06 09:00-10:00"], 1)


@pytest.mark.parametrize("blank", ["", '""', " "])
def test_a_zone_with_no_name_that_the_file_defines(blank):
    zone = CUSTOM_ZONE.replace("Zürich Büro", blank).replace("+0200", "+0400")
    events = hour(f";TZID={blank}:20260706T090000"), hour(":20260707T090000")
    assert meetings(zone, *events, first="2026-07-06") == ["07-06 07:00-08:00", "07-07 09:00-10:00"]


def test_the_calendars_zone_is_that_of_floating_times_and_of_repeats_in_utc():
    own = "X-WR-TIMEZONE:America/New_York"
    assert meetings(own, hour(":20260302T030000")) == AT_NINE
    weekly = hour(":20260302T140000Z", "RRULE:FREQ=WEEKLY")
    assert meetings(own, weekly, days=8) == ["03-02 15:00-16:00", "03-09 14:00-15:00"]
    assert meetings(weekly, days=8) == ["03-02 15:00-16:00", "03-09 15:00-16:00"]


@pytest.mark.parametrize("name", ["Customized Time Zone", "(UTC+01:00) Bern, Rome", "EST"])
@pytest.mark.parametrize("day", ["2026-03-29", "2026-10-25"])
def test_a_zone_of_the_files_own_agrees_with_the_real_one_as_the_clocks_change(name, day):
    def series(zone):
        rule = "RRULE:FREQ=DAILY;BYHOUR=1,2,3,9;BYMINUTE=30"
        start = f"DTSTART;TZID={zone}:20200101T013000"
        return event(start, "DURATION:PT10M", rule, f"EXDATE:{day.replace('-', '')}T013000Z")

    own = read(calendar(series(name), CUSTOM_ZONE.replace("Zürich Büro", name)), day, 2)
    assert own == read(calendar(series("Europe/Berlin")), day, 2)
    assert len(own.meetings) >= 6


def test_a_length_is_real_time_when_the_clocks_change():
    night = event("DTSTART:20260329T000000", "DTEND:20260329T050000")
    assert meetings(night, first="2026-03-29") == ["03-29 00:00-05:00"]
    night = event("DTSTART:20261025T000000", "DTEND:20261025T040000")
    assert meetings(night, first="2026-10-25") == []


@pytest.mark.parametrize(
    ("lines", "days"),
    [
        (["RRULE:FREQ=DAILY;COUNT=3"], [2, 3, 4]),
        (["RRULE:FREQ=DAILY;UNTIL=20260304"], [2, 3, 4]),
        (["RRULE:UNTIL=20260304T080000Z;FREQ=DAILY;"], [2, 3, 4]),
        (["RRULE:FREQ=DAILY;UNTIL=20260304T075959Z"], [2, 3]),
        (["RRULE:FREQ=DAILY;COUNT=9;UNTIL=20260303T090000"], [2, 3]),
        (["RRULE:FREQ=DAILY;INTERVAL=3;COUNT=-1;X-A=b"], [2, 5, 8]),
        (["RRULE:FREQ=DAILY;INTERVAL=3;COUNT=999999999999"], [2, 5, 8]),
        (["RRULE:FREQ=WEEKLY;BYDAY=TU, TH;UNTIL=99991231T235959Z"], [2, 3, 5]),
        (["RRULE:FREQ=WEEKLY;BYDAY=TU", "RRULE:FREQ=WEEKLY;BYDAY=FR"], [2, 3, 6]),
        (["RRULE:FREQ=DAILY;COUNT=4", "EXDATE:20260302T080000Z,20260304T090000"], [3, 5]),
        (["RRULE:FREQ=DAILY;COUNT=3", "EXDATE;VALUE=DATE:20260303"], [2, 4]),
        (["RRULE:FREQ=DAILY;COUNT=2", "EXDATE;TZID=Asia/Tokyo:20260303T170000"], [2]),
        (["RDATE:20260305T080000Z", "RDATE;VALUE=DATE:20260306"], [2, 5, 6]),
    ],
)
def test_repeats(lines, days):
    assert meetings(hour(NINE, *lines)) == [f"03-0{day} 09:00-10:00" for day in days]


def test_an_exception_takes_only_its_own_instance():
    twice = hour(":20260302T080000", "RRULE:FREQ=HOURLY;COUNT=2", "EXDATE:20260302T070000Z")
    assert meetings(twice) == AT_NINE


def test_an_added_period_has_its_own_length():
    added = hour(":20200101T090000", "RDATE;VALUE=PERIOD:20260303T080000Z/PT2H")
    assert meetings(added) == ["03-03 09:00-11:00"]


@given(
    st.dates(date(2010, 1, 1), date(2026, 3, 9)) | st.just(date(2016, 2, 29)),
    st.sampled_from(
        [
            *("DAILY", "WEEKLY", "MONTHLY", "YEARLY", "WEEKLY;BYDAY=SU,TU;WKST=SU"),
            *("MONTHLY;BYDAY=MO,FR;BYSETPOS=-1", "YEARLY;BYWEEKNO=1,11;BYDAY=MO"),
        ]
    ),
    st.integers(1, 7),
)
def test_skipping_the_past_changes_no_instance(day, rule, interval):
    start, rule = datetime(day.year, day.month, day.day, 9), f"FREQ={rule};INTERVAL={interval}"
    low = datetime(2028, 1, 1)
    reading = read(calendar(hour(f":{start:%Y%m%dT%H%M%S}", f"RRULE:{rule}")), "2028-01-01", 90)
    found = [each.start.astimezone(ZONE).replace(tzinfo=None) for each in reading.meetings]
    assert found == rrulestr(rule, dtstart=start).between(low, low + timedelta(90))


def test_changed_instances():
    def change(original, start, *lines):
        return hour(f":{start}0000", f"RECURRENCE-ID:{original}T080000Z", *lines, uid="a")

    assert meetings(
        change("20260303", "20260303T15", "SEQUENCE:2"),
        hour(":20260101T090000", "RRULE:FREQ=DAILY;UNTIL=20260307", uid="a"),
        change("20260303", "20260303T12", "SEQUENCE:1"),
        change("20260304", "20260304T09", "STATUS:CANCELLED"),
        change("20260305", "20260601T09"),
        change("20260105", "20260308T18"),
        change("20260306", "20260306T09", "TRANSP:TRANSPARENT"),
        event("RECURRENCE-ID:20260307T090000", "STATUS:CANCELLED", uid="a"),
    ) == [*AT_NINE, "03-03 15:00-16:00", "03-08 18:00-19:00"]


def test_an_invitation_to_one_instance_needs_no_series():
    assert meetings(hour(NINE, "RECURRENCE-ID:20260301T090000")) == AT_NINE


def test_a_series_that_was_copied_in_outlook_has_no_parent_and_still_repeats():
    rule = "RRULE:FREQ=DAILY;COUNT=4", "EXDATE:20260303T090000"
    copied = hour(NINE, "RECURRENCE-ID:20260302T070000", *rule, uid="a")
    moved = hour(":20260304T150000", "RECURRENCE-ID:20260304T090000", uid="a")
    assert meetings(moved, copied) == [*AT_NINE, "03-04 15:00-16:00", "03-05 09:00-10:00"]
    old = hour(":20200106T090000", "RECURRENCE-ID:20200106T090000", "RRULE:FREQ=WEEKLY")
    assert meetings(old) == AT_NINE


def test_a_change_left_over_from_an_older_rule_is_ignored():
    series = hour(NINE, "RRULE:FREQ=DAILY;COUNT=1", "SEQUENCE:2", uid="a")
    old = hour(":20260304T090000", "RECURRENCE-ID:20260304T090000", "RRULE:FREQ=DAILY", uid="a")
    assert meetings(series, old) == AT_NINE


def test_a_change_to_this_and_future_instances_keeps_its_hour_in_summer():
    reach = "RECURRENCE-ID;RANGE=THISANDFUTURE:20260309T090000"
    series = hour(NINE, "RRULE:FREQ=WEEKLY", uid="a")
    later = event(reach, "DTSTART:20260315T140000", "DURATION:PT30M", uid="a")
    found = meetings(series, later, days=28)
    assert found == [*AT_NINE, *(f"03-{day} 14:00-14:30" for day in (15, 22, 29))]
    assert meetings(series, later, first="2026-06-07", days=1) == ["06-07 14:00-14:30"]
    assert meetings(series, event(reach, "STATUS:CANCELLED", uid="a"), days=28) == AT_NINE


def test_only_a_higher_sequence_replaces_an_event_with_the_same_id():
    other = ":20260303T090000"
    assert meetings(hour(NINE, "SEQUENCE:1", uid="a"), hour(other, uid="a")) == AT_NINE
    assert len(meetings(hour(NINE, uid="a"), hour(other, uid="a"))) == 2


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


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("DAILY;COUNT=2", ["03-02 12:00-13:00", "03-04 09:00-10:00"]),
        (
            "HOURLY;INTERVAL=12;COUNT=3",
            ["03-02 12:00-13:00", "03-03 12:00-13:00", "03-04 09:00-10:00"],
        ),
    ],
)
def test_a_moved_meeting_that_is_named_by_its_midnight(rule, expected):
    series = hour(":20260302T120000", f"RRULE:FREQ={rule}", uid="a")
    moved = hour(":20260304T090000", "RECURRENCE-ID:20260303T000000", uid="a")
    assert meetings(series, moved) == expected


def test_outlook_names_a_moved_day_by_its_midnight():
    original = "RECURRENCE-ID;TZID=Tokyo Standard Time:20260303T000000"
    series = event("DTSTART:20260224", "RRULE:FREQ=WEEKLY", AWAY, uid="a")
    assert days_off(series, event(original, "DTSTART:20260305", AWAY, uid="a")) == ["03-05"]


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


def test_calendars_joined_in_one_file_keep_their_own_zones():
    london = calendar("X-WR-TIMEZONE:Europe/London", hour(":20260303T080000"))
    assert times(read(london + calendar(hour(NINE)))) == [*AT_NINE, "03-03 09:00-10:00"]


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
