"""When checks run and alerts come, played through the real engine in simulated time."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.features.checks.user import one_check
from traynotify.core.settings.reading import read_settings
from traynotify.features.checks.simulation import parse_step, play
from traynotify.features.checks.timing import Pace, next_run

BERLIN = ZoneInfo("Europe/Berlin")
MONDAY = date(2026, 3, 2)
SETTINGS = read_settings({"hours": "08:00-18:00"})[0]


def day(steps, **keys):
    """What happens to a check that runs every 10 minutes, as `HH:MM what` lines."""
    keys = {"warn": "> 80", "critical": "> 95", "every": "10m", "cooldown": "1d"} | keys
    parsed = [parse_step(step, ["disk"]) for step in steps.split(", ")]
    moments = play([one_check(**keys)], parsed, SETTINGS, MONDAY, BERLIN).moments
    return ", ".join(f"{each.at:%H:%M} {each.level or each.event}" for each in moments)


def runs(count, alerting=False, start="2026-03-02 08:00", **keys):
    timing, now = one_check(**keys).timing, datetime.fromisoformat(start).replace(tzinfo=BERLIN)
    pace, times = Pace(now.astimezone(UTC)), []
    for _ in range(count):
        now = next_run(timing, pace, now.astimezone(UTC), SETTINGS.hours, BERLIN)
        pace.note_run(now, alerting=alerting)
        times.append(f"{now.astimezone(BERLIN):%a %H:%M}".removeprefix("Mon "))
    return times


def test_a_check_runs_every_30_minutes_inside_the_users_hours():
    assert runs(3, start="2026-03-02 17:10") == ["17:10", "17:40", "Tue 08:00"]


def test_its_own_hours_and_days_stand_in():
    assert runs(3, hours="20:00-21:00", days="wed,fri") == ["Wed 20:00", "Wed 20:30", "Fri 20:00"]


def test_at_is_exact_whatever_the_hours():
    assert runs(3, at=["22:15", "6:00"], days="mon,thu") == ["22:15", "Thu 06:00", "Thu 22:15"]


def test_an_at_time_that_daylight_saving_skips_or_repeats_runs_once():
    assert runs(2, at="2:30", start="2026-03-29 00:00") == ["Sun 03:00", "02:30"]
    assert runs(2, at="2:30", start="2026-10-25 00:00") == ["Sun 02:30", "02:30"]


def test_while_alerting_it_runs_every_5_minutes_for_an_hour_at_most():
    burst = [f"08:{minute:02}" for minute in range(0, 60, 5)]
    assert runs(15, alerting=True) == [*burst, "09:00", "09:30", "10:00"]
    assert runs(4, alerting=True, at="9:00", burst="30m") == [
        "09:00",
        "09:30",
        "10:00",
        "Tue 09:00",
    ]


def test_a_burst_never_slows_a_check_down():
    assert runs(3, alerting=True, every="1m") == ["08:00", "08:01", "08:02"]


def test_while_clear_it_slows_down_only_if_it_has_a_slowest():
    slowed = ["08:00", "08:10", "08:20", "08:40", "09:00", "09:20", "09:50", "10:20"]
    assert runs(8, every="10m", slowest="30m") == slowed
    assert runs(8, every="10m")[-1] == "09:10"


def test_an_alert_ends_the_slowness():
    now = datetime(2026, 3, 2, 9, tzinfo=UTC)
    pace, timing = Pace(now, now, clear_runs=50), one_check(slowest="4h").timing
    pace.note_run(now, alerting=True)
    pace.note_run(now, alerting=False)
    assert next_run(timing, pace, now, SETTINGS.hours, UTC) == now + timedelta(minutes=30)


def test_a_quiet_day_shows_nothing():
    assert day("9:00 disk: 50") == ""


def test_an_unanswered_alert_is_repeated_only_after_its_cooldown():
    played = day("9:00 disk: 85, 9:10 disk: 86, 9:50 disk: 1", cooldown=None)
    assert played == "09:00 warn, 09:30 warn, 09:50 cleared"


def test_flapping_does_not_get_around_the_cooldown():
    played = day("9:00 disk: 85, 9:05 disk: 1, 9:10 disk: 85, 10:10 disk: 1", cooldown="1h")
    assert played == "09:00 warn, 09:05 cleared, 10:00 warn, 10:10 cleared"


def test_after_done_it_is_silent_until_it_has_cleared():
    played = day("9:00 disk: 85, 9:01 done disk, 12:00 disk: 1, 17:50 disk: 85", cooldown="30m")
    assert played == "09:00 warn, 09:01 done, 17:50 warn"


def test_after_done_it_speaks_when_it_gets_worse():
    played = day("9:00 disk: 85, 9:01 done disk, 9:05 disk: 99")
    assert played == "09:00 warn, 09:01 done, 09:05 critical"


def test_warn_to_critical_is_told_at_once_and_the_way_back_is_not():
    assert day("9:00 disk: 85, 9:05 disk: 99, 9:10 disk: 85") == "09:00 warn, 09:05 critical"


def test_a_failure_and_what_it_hid_are_different_alerts():
    played = day("9:00 fail disk, 9:01 done disk, 9:05 disk: 85, 9:10 fail disk")
    assert played == "09:00 error, 09:01 done, 09:05 warn"


def test_only_getting_worse_cuts_a_snooze_short():
    snoozed = "9:00 disk: 85, 9:01 snooze disk"
    played = day(f"{snoozed}, 9:12 done disk", cooldown="3m")
    assert played == "09:00 warn, 09:01 snoozed, 09:11 warn, 09:12 done"
    assert day(f"{snoozed}, 9:05 disk: 99") == "09:00 warn, 09:01 snoozed, 09:05 critical"


def test_a_held_alert_comes_once_when_the_hold_ends():
    assert day("8:30 dnd on, 9:00 disk: 85, 10:00 dnd off") == "09:00 held, 10:01 warn"


def test_later_runs_do_not_restart_the_holds_limit():
    assert day("8:30 dnd on, 9:00 disk: 85") == "09:00 held, 12:00 warn"


def test_one_that_cleared_while_held_is_dropped_and_starts_no_cooldown():
    played = day("8:30 dnd on, 9:00 disk: 85, 9:30 disk: 1, 10:00 dnd off, 11:00 disk: 85")
    assert played == "09:00 held, 09:30 dropped, 11:00 warn"


CHANGED = {"warn": None, "critical": None, "alert": "changed"}


@pytest.mark.parametrize(
    ("steps", "played"),
    [
        ("8:30 dnd on, 9:00 disk: b, 10:00 dnd off", "09:00 held, 10:01 action"),
        ("9:00 disk: b, 9:01 done disk, 9:05 disk: c", "09:00 action, 09:01 done, 09:05 action"),
        ("9:00 disk: b, 9:05 disk: c", "09:00 action, 09:30 action"),
        ("9:00 disk: b, 9:05 fail disk, 9:10 disk: b", "09:00 action, 09:05 error"),
    ],
    ids=["it outlasts a hold", "each is news", "the next waits", "it outlasts a failure"],
)
def test_a_change_waits_until_it_is_answered(steps, played):
    assert day(f"8:00 disk: a, {steps}", cooldown="30m", **CHANGED) == played
