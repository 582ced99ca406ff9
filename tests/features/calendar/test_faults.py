"""Broken and hostile calendars, and the digest that spares reading one again."""

import subprocess
import sys

import pytest

from tests.features.calendar.writing import (
    AT_NINE,
    SAMPLE,
    TITLE,
    calendar,
    digest,
    event,
    hour,
    read,
    times,
)
from traynotify.core.errors import UserError
from traynotify.features.calendar.model import MAX_BYTES
from traynotify.features.calendar.reading import effort, scanning

GOOD = hour(":20260302T090000")
SIXTY = ",".join(map(str, range(60)))


def only_warning(*parts):
    reading = read(calendar(*parts, GOOD))
    assert times(reading) == AT_NINE
    (warning,) = reading.warnings
    return warning


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name}:{TITLE}" for name in ("DTEND", "DURATION", "RRULE", "EXDATE", "RDATE")),
        "DTEND:20260332T090000",
        "DURATION:P99999999999D",
        "RRULE:FREQ=DAILY;INTERVAL=0",
        "RRULE:FREQ=DAILY;UNTL=20260304",
        "RRULE:FREQ=DAILY;BYHOUR=25",
        "RRULE:FREQ=YEARLY;RSCALE=HEBREW",
        pytest.param("EXDATE:" + "20260101," * 30_000, id="exceptions without number"),
    ],
)
def test_a_broken_event_is_named_by_line_and_date_and_costs_only_itself(line, caplog, recwarn):
    warning = only_warning(event("DTSTART:20260303T090000", line))
    assert (
        warning == "An event (line 3, 2026-03-03) has times that cannot be read, and is left out."
    )
    assert (caplog.text, len(recwarn)) == ("", 0)


@pytest.mark.parametrize(
    "broken", [event(), event(f"DTSTART:{TITLE}"), hour(":20261345T090000"), "END:VEVENT"]
)
def test_an_event_with_no_start_is_named_by_its_line(broken):
    assert "(line 5) has times" in only_warning("X-NOTE:folded\r\n line", broken)


def test_a_broken_change_costs_only_its_instance():
    series = hour(":20260302T090000", "RRULE:FREQ=DAILY;COUNT=2", uid="a")
    broken = event("RECURRENCE-ID:20260303T090000", "DTSTART:soon", uid="a")
    reading = read(calendar(broken, series))
    assert (times(reading), len(reading.warnings)) == (AT_NINE, 1)


@pytest.mark.parametrize(
    ("start", "rule"),
    [
        ("20260303", "SECONDLY"),
        ("00010101", "SECONDLY;COUNT=999999999"),
        ("00010101", "DAILY;COUNT=999999999"),
        ("20200101", "MINUTELY"),
        ("20200101", f"DAILY;BYHOUR=1,2,3;BYMINUTE={SIXTY};BYSECOND={SIXTY}"),
        ("20200101", "DAILY;BYMONTH=2;BYMONTHDAY=30"),
        ("20200101", "SECONDLY;BYSETPOS=2"),
        ("20200101", "SECONDLY;BYHOUR=23;BYMONTH=2;BYMONTHDAY=30"),
    ],
    ids=lambda value: value[:40],
)
def test_a_rule_without_end_is_left_out(start, rule):
    tracer = sys.gettrace()
    warning = only_warning(hour(f":{start}T120000", f"RRULE:FREQ={rule}"))
    assert f"(line 3, {start[:4]}-{start[4:6]}-{start[6:]}) repeats too often or never" in warning
    assert sys.gettrace() is tracer


def test_a_series_from_the_year_1_is_read():
    assert len(read(calendar(hour(":00010102T090000", "RRULE:FREQ=DAILY"))).meetings) == 7


@pytest.mark.parametrize("rule", ["SECONDLY", "DAILY", "DAILY;BYMONTH=2;BYMONTHDAY=30", "?"])
def test_a_hostile_zone_is_an_unknown_one(rule):
    zone = SAMPLE[SAMPLE.index("BEGIN:VTIMEZONE") : SAMPLE.index("\nBEGIN:VEVENT")]
    zone = zone.replace("YEARLY;BYDAY=-1SU;BYMONTH=10", rule)
    assert "unknown time zone" in only_warning(zone, hour(";TZID=Zürich Büro:20260302T090000"))


@pytest.mark.parametrize("name", [TITLE, "Europe", "../x", "a" * 300, "\0"], ids=range(5))
def test_an_unknown_zone_is_taken_for_the_users_and_not_quoted(name):
    warning = only_warning(hour(f";TZID={name}:20260302T090000"))
    assert (
        warning == "An event (line 3, 2026-03-02) has an unknown time zone, so its time may be off."
    )


def test_warnings_are_few():
    warnings = read(calendar(*[event() for _ in range(50)])).warnings
    assert warnings[20:] == ("There are 30 more faults.",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b'{"error": "expired"}', "not a calendar"),
        (bytes(range(256)), "not a calendar"),
        (calendar(GOOD)[:-5], "cut off"),
        (calendar(GOOD)[:-15], "cut off"),
        (calendar(GOOD)[:60] + b"\n" + calendar(GOOD), "cut off"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("use", [read, digest])
def test_what_is_no_whole_calendar_is_refused(use, content, cause):
    with pytest.raises(UserError, match=cause):
        use(content)


def test_the_limit_on_size():
    content = calendar(GOOD, "X-FILL:" + "a" * MAX_BYTES)
    with pytest.raises(UserError, match="larger than 32 MiB"):
        read(content)
    assert times(read(content.replace(b"a" * 200, b"", 1))) == AT_NINE


def test_the_limits_on_lines_and_time(monkeypatch):
    monkeypatch.setattr(effort, "SECONDS", -1)
    with pytest.raises(UserError, match="too long"):
        read(calendar(GOOD))
    monkeypatch.setattr(scanning, "MAX_LINES", 4)
    with pytest.raises(UserError, match="too many events"):
        read(calendar(GOOD))


@pytest.mark.parametrize(("first", "days"), [("2026-03-02", 0), ("9999-12-31", 1)])
def test_days_that_cannot_be_asked_for(first, days):
    with pytest.raises(UserError, match="Ask for 1 to"):
        read(calendar(), first, days)


def test_the_digest_ignores_stamps_titles_ids_and_order():
    one = calendar(hour(":20260302T090000", "DTSTAMP:20260101T000000Z"), hour(":20260303T090000"))
    two = calendar(hour(":20260303T090000"), hour(":20260302T090000", "DTSTAMP:20260202T000000Z"))
    assert digest(one) == digest(two.replace(TITLE.encode(), b"Other").replace(b"\r", b""))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("T093000", "T094500"),
        ("COUNT=5", "COUNT=6"),
        ("DECLINED", "ACCEPTED"),
        ("OOF", "FREE"),
        ("BYMONTH=3", "BYMONTH=4"),
        ("CALNAME:owner", "CALNAME:other"),
        ("UID:daily", "UID:alone"),
    ],
)
def test_the_digest_sees_what_changes_a_time(old, new):
    assert digest(SAMPLE.encode()) != digest(SAMPLE.replace(old, new, 1).encode())


@pytest.mark.parametrize("module", ["model", "reading.scanning", "fetching"])
def test_only_reading_loads_the_calendar_libraries(module):
    code = f"import sys, traynotify.features.calendar.{module}; print('icalendar' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
