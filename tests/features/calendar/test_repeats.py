"""A series, and the instances that are added, moved or taken out."""

from datetime import date, datetime, timedelta

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from tests.features.calendar.writing import (
    AT_NINE,
    AWAY,
    NINE,
    ZONE,
    calendar,
    days_off,
    event,
    hour,
    meetings,
    read,
)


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
