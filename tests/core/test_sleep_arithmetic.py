"""Nights and bedtime plans, across zones."""

from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.core.random_use import ZONES
from traynotify.core.clock.localtime import (
    DAY,
    MINUTE,
    instant,
    night_of,
    on_night,
    since_midnight,
    time_at,
)
from traynotify.core.settings.reading import read_settings
from traynotify.core.sleep import diary, plan
from traynotify.core.user_day import lived_day

zones = st.sampled_from(ZONES).map(ZoneInfo)
minutes_of_day = st.integers(0, 1439).map(lambda minute: time_at(minute * MINUTE))
# The weeks in which clocks change.
readings = st.builds(
    lambda month, minute: datetime(2026, month, 1) + minute * MINUTE,
    st.sampled_from([3, 9, 10]),
    st.integers(0, 40 * 1440),
)
LATER = datetime(2030, 1, 1, tzinfo=UTC)


@given(readings, st.integers(0, 1200), zones, zones)
def test_a_window_is_real_time_across_daylight_saving_and_travel(reading, minutes, home, abroad):
    start = reading.replace(tzinfo=UTC)
    goodnight = diary.as_recorded(start.astimezone(home), LATER)
    morning = diary.as_recorded((start + minutes * MINUTE).astimezone(abroad), LATER)
    night = diary.checked(diary.Night(goodnight, morning))
    assert (night.window_minutes, night.estimated_sleep_minutes) == (minutes, None)
    day = night_of(start, home)
    assert diary.night_ended_by(morning, {day: diary.Night(goodnight)}, abroad) == day


@given(readings, minutes_of_day, zones)
def test_a_bedtime_lies_in_its_own_night(reading, bedtime, zone):
    assert night_of(on_night(reading.date(), bedtime, zone), zone) == reading.date()


@pytest.mark.parametrize(
    ("zone", "reading", "expected"),
    [
        ("Australia/Lord_Howe", "2026-10-04 02:10", "2026-10-04T02:30:00+11:00"),
        ("Antarctica/Troll", "2026-03-29 01:30", "2026-03-29T03:00:00+02:00"),
        ("America/Havana", "2026-03-08 00:00", "2026-03-08T01:00:00-04:00"),
        ("America/Havana", "2026-11-01 00:30", "2026-11-01T00:30:00-04:00"),
    ],
)
def test_a_skipped_time_ends_the_gap_and_a_repeated_one_is_its_first_pass(zone, reading, expected):
    at = instant(datetime.fromisoformat(reading), ZoneInfo(zone))
    assert at.astimezone(ZoneInfo(zone)).isoformat() == expected


def test_times_average_round_midnight():
    assert diary.typical_time([time(23, 50), time(0, 10)]) == diary.TypicalTime(
        2, time(0), time(23, 50), time(0, 10), 20
    )


@given(minutes_of_day, st.lists(st.integers(-120, 120), min_size=1, max_size=7))
def test_a_typical_time_does_not_depend_on_where_midnight_falls(centre, offsets):
    typical = diary.typical_time(
        [time_at(since_midnight(centre) + each * MINUTE) for each in offsets]
    )
    moved = (since_midnight(typical.typical) - since_midnight(centre) + DAY / 2) % DAY - DAY / 2
    assert abs(moved / MINUTE - sum(offsets) / len(offsets)) <= 0.5
    assert typical.spread_minutes == max(offsets) - min(offsets)


@given(minutes_of_day, minutes_of_day, st.sampled_from([15, 30]))
def test_stages_go_the_shorter_way_in_even_steps_to_the_target(origin, target, step):
    assume(origin != target)
    stages = plan.stages(origin, target, step)
    moves = [
        (since_midnight(after) - since_midnight(before) + DAY / 2) % DAY - DAY / 2
        for before, after in pairwise([origin, *stages])
    ]
    assert stages[-1] == target
    assert {abs(move) for move in moves[:-1]} <= {step * MINUTE}
    assert timedelta(0) < abs(moves[-1]) <= step * MINUTE
    assert sum(map(abs, moves), timedelta(0)) == abs(sum(moves, timedelta(0))) <= DAY / 2


@pytest.mark.parametrize(
    ("hours", "at", "day"),
    [
        ("08:00-23:00", "00:30", 2),
        ("08:00-23:00", "06:00", 3),
        ("00:00-24:00", "06:00", 3),
        ("22:00-06:00", "05:30", 2),
    ],
)
def test_a_drink_counts_for_the_day_that_is_being_lived(hours, at, day):
    moment = datetime.fromisoformat(f"2026-03-03 {at}Z")
    assert lived_day(moment, read_settings({"hours": hours})[0], UTC).day == day
