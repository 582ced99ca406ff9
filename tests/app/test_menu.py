"""What stands at the top level of the menu, and when."""

import math

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.desktop.protocols import Sensor

ALWAYS = {"Snooze", "Reset timer", "Quiet mode", "Pause", "Open", "More", "Quit"}
NO_WATER = {"water": {"enabled": False}}


@pytest.fixture
def start(monkeypatch, home):
    def bench(at="14:00", alarm=False, **settings):
        write_settings(home, settings)
        return Bench(monkeypatch, at, alarm=alarm)

    return bench


def top(bench):
    return [each.label for each in bench.view.menu if each.label]


def everywhere(items):
    return [label for each in items for label in (each.label, *everywhere(each.children))]


def test_the_first_menu(start):
    assert top(start()) == [
        *("Water at 14:45 (in 45 minutes)", "Today: 0 ml", "Snooze", "Reset timer"),
        *("Quiet mode", "Pause", "Log a drink", "Set up", "Open", "More", "Quit"),
    ]


def test_a_crowded_day_keeps_the_four_at_the_top_and_loses_no_entry(start):
    own = {"eyes": {"every": "45m", "break": "20s"}, "pills": {"at": "20:01", "late": "5m"}}
    bench = start("20:00", reminders=own, sleep={"bedtime": "23:00"}, snoze="5m")
    bench.click("Start a timer", "1 hour")
    bench.click("Quiet mode")
    bench.until("20:50")
    assert (len(top(bench)), ALWAYS - {*top(bench)}) == (12, set())
    for label in ("⚠", "Missed", "Done", "Goodnight", "Take a break", "Log ", "Start a timer"):
        assert bench.entry(label)


def test_the_minutes_are_counted_as_it_opens_and_cost_no_wake(start):
    bench = start(alarm=True, reminders=NO_WATER | {"tea": {"at": "14:50"}})
    bench.sense(Sensor.IDLE, 3.0, good_for=math.inf)
    bench.until("14:01")
    assert bench.until("14:14") == 1
    bench.move(30)
    bench.inbox.menu_opening()
    bench.settle()
    assert (top(bench)[0], bench.view.tooltip) == ("Tea at 14:50 (in 36 minutes)", "Tea at 14:50")


def test_a_pause_counts_down_and_what_is_far_off_or_due_does_not(start):
    bench = start()
    bench.click("Pause", "30 minutes")
    assert top(bench)[0] == "Paused until 14:30 (30 minutes left)"
    bench.click("Resume")
    bench.click("Quiet mode")
    assert top(bench)[0] == "Quiet until 08:00 tomorrow"
    bench.click("Quiet mode")
    bench.until("14:46")
    assert top(bench)[0] == "Due now: Water"


def test_timers_and_breaks_move_up_once_used_and_stay_there(start):
    bench = start(**{"break": {"style": "notification"}})
    assert bench.inside("More")[:2] == ["Take a break", "Start a timer"]
    bench.click("Start a timer", "3 minutes")
    bench.click("Start a timer", "Timer", "Cancel")
    assert ("Start a timer" in top(bench), "Take a break" in top(bench)) == (True, False)
    bench.click("Take a break", "1 minute")
    bench.click("On a break", "Skip")
    bench.app._end()
    bench.launch()
    assert {"Start a timer", "Take a break"} <= {*top(bench)}


def test_there_is_one_way_to_log_a_glass_at_any_time(start):
    def ways():
        return [each for each in everywhere(bench.view.menu) if "(250 ml)" in each]

    bench = start()
    assert ways() == ["A glass (250 ml)"]
    for at in ("14:46", "15:00"):  # due, and then only unanswered
        bench.until(at)
        assert ways() == ["Done: Water (250 ml)"]
    bench.click("Done")
    assert (ways(), top(bench)[1]) == (["A glass (250 ml)"], "Today: 250 ml")


@pytest.mark.parametrize(
    ("sleep", "at", "offered"),
    [
        ({"bedtime": "23:00"}, "08:00", []),
        ({"bedtime": "23:00", "diary": True}, "08:00", ["Good morning"]),
        ({"bedtime": "23:00", "diary": True}, "15:00", []),
        ({"bedtime": "23:00", "diary": True}, "22:45", ["Goodnight"]),
        ({"bedtime": "23:00", "diary": True}, "01:30", ["Goodnight"]),
        ({"bedtime": "23:00", "wind_down": "4h"}, "19:10", ["Goodnight"]),
        ({"bedtime": "09:00", "diary": True}, "08:00", ["Goodnight"]),
        ({"bedtime": "09:00", "diary": True}, "17:00", ["Good morning"]),
        ({"diary": True}, "22:00", ["Goodnight"]),
        ({"diary": True, "wake_time": "16:00"}, "16:00", ["Good morning"]),
    ],
)
def test_goodnight_and_good_morning_have_their_hours(start, sleep, at, offered):
    bench = start(at, sleep=sleep)
    assert [each for each in everywhere(bench.view.menu) if each.startswith("Good")] == offered
    assert ("Sleep" in top(bench), bool(bench.entry("Skip tonight"))) == (bool(offered), True)


def test_just_after_goodnight_it_is_not_morning(start):
    bench = start("22:30", sleep={"bedtime": "23:00"})
    bench.click("Goodnight")
    assert bench.inside("Sleep") == ["Take goodnight back"]


@pytest.mark.parametrize(("answer", "stays"), [(None, True), ("Yes", False), ("No wind", False)])
def test_only_a_welcome_with_no_answer_leaves_set_up(start, answer, stays):
    bench = start()
    bench.until("14:01")
    if answer:
        bench.press(answer, bench.on_screen["welcome"])
    else:
        bench.inbox.clicked(bench.on_screen["welcome"].on_close)
    bench.app._end()
    bench.launch()
    assert ("Set up" in top(bench)) is stays


def test_a_report_and_why_name_nothing_that_is_unused(start, cli, monkeypatch):
    start(reminders=NO_WATER, screen={"log": False}).serve_commands(monkeypatch)
    assert cli("report").out == "Mon 2026-03-02\n"
    assert cli("why").out == "Nothing is on record for today.\nNow: All reminders are off.\n"
