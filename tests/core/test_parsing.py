"""Values as people type them."""

from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.playing import BERLIN
from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.language import parsing
from traynotify.core.language.amounts import parse_amount
from traynotify.core.language.text import plain


def each(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "seconds"),
    each(
        {
            2700: "45|45 min|45m|45 Minutes|４５m|0:45|0.75h| 45\u00a0min. ",
            5400: "1h30m|1h 30|1:30|1,5 h|1 hour and 30 minutes|90",
            5: "5s|5 sec",
            259200: "3 days",
        }
    ),
)
def test_durations(text, seconds):
    assert parsing.parse_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "text", ["", "soon", "-5m", "5 months", "30m 1h", "1,000", "1e3", "5m5m", "9" * 501]
)
def test_not_durations(text):
    with pytest.raises(UserError):
        parsing.parse_duration(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    each(
        {
            time(9): "9:00|09:00|9am|9|9 a.m.|0900|9.00|9h|09:00:00",
            time(22, 30): "10:30 PM|22:30|10.30pm|22h30|２２：３０",
            time(0): "12am|midnight|24:00|0:00",
            time(12): "12pm|noon",
        }
    ),
)
def test_times(text, expected):
    assert parsing.parse_time(text) == expected


@pytest.mark.parametrize(
    "text", ["", "25:00", "24:01", "9:60", "13pm", "0am", "22.3", "9:5", "late"]
)
def test_not_times(text):
    with pytest.raises(UserError, match="Write it like"):
        parsing.parse_time(text)


@pytest.mark.parametrize(
    ("text", "days"),
    each(
        {
            (0, 1, 2, 3, 4): "Mon-Fri|mon – fri|Monday to Friday|weekdays",
            (5, 6): "sat,sun|Sat & Sun|weekends|saturdays and sundays",
            (0, 4, 5, 6): "fri-mon",
            (1, 3): "tues, thurs",
        }
    ),
)
def test_days(text, days):
    assert parsing.parse_days(text) == set(days)


@pytest.mark.parametrize("text", ["", "s", "mon-", "mon,funday", "1-5"])
def test_not_days(text):
    with pytest.raises(UserError, match="mon-fri"):
        parsing.parse_days(text)


@pytest.mark.parametrize(
    "text",
    [
        "9-17",
        "9:00–17:00",
        "9am - 5pm",
        "9-5pm",
        "09:00 to 17:00",
        "9:00〜17:00",
        ["9-17"],
        {"daily": "9-17"},
    ],
)
def test_hours(text):
    assert parse_hours(text) == parse_hours("09:00-17:00")


def test_hours_by_day_read_the_same_as_text_and_as_an_object():
    by_day = {"Mon-Fri": "9-12, 1-6pm", "sat": "11:00-02:00", "sun": "off"}
    assert parse_hours("mon-fri 09:00-12:00, 13:00-18:00; Sat: 11:00-02:00") == parse_hours(by_day)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("9:00-4:00", "09:00-16:00"), ("09:00-05:00", "09:00-17:00"), ("9-12, 1-5", "13:00-17:00")],
)
def test_a_twelve_hour_slip_is_taken_as_written_with_a_warning(text, meant):
    (doubt,) = parse_hours(text).warnings
    assert f"Did you mean {meant}?" in doubt


@pytest.mark.parametrize(
    "text", ["22:00-06:00", "11:00-02:00", "9am-4am", "8:00-0:00", "22-6", "13-18, 10:00-11:30"]
)
def test_a_real_overnight_range_gets_no_warning(text):
    assert parse_hours(text).warnings == ()


@pytest.mark.parametrize("text", ["", "9", "9-9", "9-12-15", "9:00-", "always", 9])
def test_not_hours(text):
    with pytest.raises(UserError):
        parse_hours(text)


@pytest.mark.parametrize(
    ("text", "ml"),
    each(
        {
            330: "330|330ml|33 cl|0.33 L|0,330 l",
            500: "0,5 l|.5l|2 glasses|½ l|1/2 litre|half a liter|two glasses",
            355: "12 oz|12 fl. oz|12oz",
            250: "glass|a glass|1 glass",
            1500: "1,500 ml|1.500|1 500 ml|1½ l|1.5 litres",
        }
    ),
)
def test_amounts(text, ml):
    assert round(parse_amount(text).in_ml(glass=250)) == ml


@pytest.mark.parametrize(
    "text", ["", "lots", "-330", "l", "2 buckets", "1/0 l", "1 2 l", "nan", "1e3"]
)
def test_not_amounts(text):
    with pytest.raises(UserError):
        parse_amount(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-01 23:10", "2026-03-01T23:10:00+01:00"),
        ("2026-03-01T11:10 PM", "2026-03-01T23:10:00+01:00"),
        ("2026-03-01 24:00", "2026-03-02T00:00:00+01:00"),
        ("2026-03-01 23:10-05:00", "2026-03-01T23:10:00-05:00"),
        ("23:10", "2026-03-01T23:10:00+01:00"),
        ("7am", "2026-03-02T07:00:00+01:00"),
    ],
)
def test_moments(text, expected):
    now = datetime(2026, 3, 2, 8, tzinfo=UTC)
    assert parsing.parse_moment(text, now, BERLIN).isoformat() == expected


@given(st.integers(0, 10**7))
def test_a_written_duration_reads_back(seconds):
    duration = timedelta(seconds=seconds)
    assert parsing.parse_duration(parsing.write_duration(duration)) == duration


@given(st.text(st.characters(), max_size=300))
def test_plain_text_is_one_short_line_that_can_be_encoded(text):
    cleaned = plain(text, 50)
    assert len(cleaned.encode().decode()) <= 50
    assert not set(cleaned) & set("\0\n\r\x1b\x9b\u202e\u2028")
