"""The welcome and notices of problems leave the screen for a signal, and come back after it."""

import math

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.desktop.protocols import Sensor

CLEARING = [Sensor.FULLSCREEN, Sensor.CALL, Sensor.SHARING, Sensor.LOCK]


@pytest.fixture
def bench(monkeypatch, home):
    write_settings(home, {"snooze": "7m", "reminders": {"water": {"enabled": False}}})
    started = Bench(monkeypatch, "14:00")
    started.until("14:01")
    return started


def lose_the_settings(bench, home):
    bench.decline_the_greetings()
    (home / "settings.json").unlink()
    bench.until("14:03")


def switch(bench, sensor, on, seconds):
    bench.sense(sensor, on, signalled=sensor is Sensor.LOCK)
    end = bench.elapsed + seconds
    while bench.elapsed + bench.wait <= end:
        bench.move(bench.wait)
        bench.settle()
    return set(bench.on_screen)


@pytest.mark.parametrize("key", ["welcome", "problem"])
@pytest.mark.parametrize("sensor", CLEARING)
def test_it_leaves_and_comes_back_each_time(bench, home, sensor, key):
    if key == "problem":
        lose_the_settings(bench, home)
    for _time in range(2):
        assert switch(bench, sensor, True, 10 if key == "problem" else 30) == set()
        assert switch(bench, sensor, False, 30) == {key}


def test_a_problem_that_ended_meanwhile_stays_away(bench, home):
    lose_the_settings(bench, home)
    switch(bench, Sensor.CALL, True, 10)
    write_settings(home, {})
    assert switch(bench, Sensor.CALL, False, 60) == set()


@pytest.mark.parametrize("ending", [lambda popup: popup.on_close, lambda p: p.buttons[0].action])
def test_one_that_was_closed_or_answered_stays_away(bench, ending):
    bench.inbox.clicked(ending(bench.on_screen.pop("welcome")))
    bench.settle()
    bench.sense(Sensor.CALL, True)
    assert "welcome" not in switch(bench, Sensor.CALL, False, 60)


def test_a_reply_leaves_a_locked_screen_for_good(bench):
    bench.app.report_failure("pills")
    assert switch(bench, Sensor.LOCK, True, 1) == set()
    assert switch(bench, Sensor.LOCK, False, 60) == {"welcome"}


def test_none_is_left_on_the_screen_unwatched(bench):
    bench.until("16:02")  # the welcome has an hour, and so has the question after it
    assert bench.on_screen == {}


def test_with_alarms_the_welcome_costs_no_wake(monkeypatch, home):
    write_settings(home, {"reminders": {"water": {"enabled": False}}})
    bench = Bench(monkeypatch, "14:00", alarm=True)
    bench.sense(Sensor.IDLE, 3.0, good_for=math.inf)
    bench.until("14:01")
    assert (bench.until("14:14"), bench.watches_windows) == (1, True)
    bench.decline_the_greetings()
    bench.until("14:15")
    assert not bench.watches_windows
