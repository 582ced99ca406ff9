"""The zone that an event's times are in."""

import pytest

from tests.features.calendar.writing import (
    AT_NINE,
    CUSTOM_ZONE,
    NINE,
    calendar,
    event,
    hour,
    meetings,
    read,
    times,
)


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


def test_calendars_joined_in_one_file_keep_their_own_zones():
    london = calendar("X-WR-TIMEZONE:Europe/London", hour(":20260303T080000"))
    assert times(read(london + calendar(hour(NINE)))) == [*AT_NINE, "03-03 09:00-10:00"]
