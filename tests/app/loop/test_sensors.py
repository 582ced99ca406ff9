"""When the running app reads its sensors, and that reading them seldom loses nothing."""

import math
from datetime import timedelta

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app.loop import scheduler
from traynotify.app.view.menu import Menu
from traynotify.core.clock.localtime import NEVER
from traynotify.desktop.protocols import Sensor


@pytest.fixture
def start(monkeypatch, home):
    """A desktop with an idle alarm, and a scheduler that wakes only when it has a reason."""

    def bench(at="14:00", **settings):
        write_settings(home, settings)
        monkeypatch.setattr(scheduler, "LONGEST_WAIT", 86_400)
        monkeypatch.setattr(Menu, "icon_changes_at", lambda _: NEVER)
        bench = Bench(monkeypatch, at, alarm=True)
        idle(bench, 3)
        bench.move(2)
        bench.settle()  # the welcome
        bench.reads.clear()
        return bench

    return bench


def idle(bench, seconds, **how):
    bench.sense(Sensor.IDLE, float(seconds), good_for=math.inf, **how)


def holds(bench):
    return set(bench.app.service.engine.holds.active)


def test_with_an_alarm_no_sensor_wakes_the_app_whether_the_user_is_there_or_gone(start):
    bench = start()
    assert (bench.alarm, bench.until("14:40")) == (300, 1)
    idle(bench, 300)
    assert (holds(bench), bench.until("14:44")) == ({"away"}, 1)
    idle(bench, 0)
    assert bench.lines[0] == "Water at 15:29"


def test_a_new_away_after_sets_the_alarm_anew(start, cli, monkeypatch):
    bench = start()
    bench.serve_commands(monkeypatch)
    cli("config", "set", "away_after", "2m")
    bench.until("14:01")
    assert bench.alarm == 120


def test_the_time_before_an_absence_counts_as_time_at_the_computer(start):
    bench = start()
    idle(bench, 0)
    began = bench.now
    bench.until("14:35")
    idle(bench, 300)
    assert bench.app.service.engine.sitting.stretch >= bench.now - began - timedelta(minutes=5)


def test_a_quit_is_no_break_for_the_counter_having_gone_unread(start):
    bench = start()
    bench.until("14:04")
    bench.app._end()
    assert bench.now - bench.app.service.state.absence.since == timedelta(seconds=3)


def test_a_short_suspend_is_no_break_for_the_counter_having_gone_unread(start):
    bench = start()
    bench.move(600)
    bench.wait = 590
    bench.settle()
    assert bench.lines[0] == "Water at 14:45"


def test_a_film_in_a_window_brings_bedtime_and_its_end_is_noticed(start, cli, monkeypatch):
    bench = start("22:40", reminders={"water": {"enabled": False}}, sleep={"bedtime": "23:00"})
    bench.sense(Sensor.PLAYING, True, app="mpv", signalled=False)
    idle(bench, 300)
    bench.until("23:01")
    assert bench.reminders[-1].names == ("bedtime",)
    bench.serve_commands(monkeypatch)
    assert "mpv is playing" in cli("status").out
    bench.sense(Sensor.PLAYING, False, signalled=False)
    bench.until("23:07")
    assert holds(bench) == {"away"}


def test_a_pop_up_leaves_within_ten_seconds_of_sharing_that_nothing_announces(start):
    bench = start(reminders={"pills": {"at": "14:10"}})
    bench.until("14:12")
    assert "reminder:pills" in bench.on_screen
    bench.sense(Sensor.SHARING, True, app="Meet", signalled=False)
    assert bench.wait < 10
    bench.move(bench.wait)
    bench.settle()
    assert "reminder:pills" not in bench.on_screen
    assert bench.lines[0] == "Waiting: Meet is sharing your screen"
    assert bench.app.service.engine.holds.raised == {"sharing": "Meet"}


@pytest.mark.parametrize("sensor", [Sensor.DND, Sensor.FULLSCREEN, Sensor.LOCK])
def test_a_hold_whose_end_is_announced_is_only_checked_in_case_that_is_lost(start, sensor):
    bench = start(reminders={"water": {"enabled": False}, "pills": {"at": "14:10"}})
    bench.sense(sensor, True, good_for=math.inf)
    assert bench.until("14:30") < 10
    assert bench.reminders == []
    bench.sense(sensor, False, signalled=False)
    bench.until("14:37")
    assert bench.reminders[-1].names == ("pills",)


@pytest.mark.parametrize("sensor", [Sensor.CALL, Sensor.FULLSCREEN, Sensor.SHARING])
def test_a_signal_that_nothing_announces_holds_what_falls_due_under_it(start, sensor):
    bench = start(reminders={"water": {"enabled": False}, "pills": {"at": "14:02"}})
    bench.sense(sensor, True, signalled=False)
    bench.until("14:10")
    assert bench.reminders == []


@pytest.mark.parametrize(("answer", "shown"), [(True, False), (False, True)])
def test_a_pop_up_waits_for_a_sensor_that_has_yet_to_answer(start, answer, shown):
    bench = start(reminders={"pills": {"at": "14:10"}})
    bench.until("14:09")
    bench.sense(Sensor.CALL, None, awaited_for=5, signalled=False)
    bench.move(59)
    bench.settle()
    assert (bench.reminders, bench.wait) == ([], 5)
    bench.move(2)
    bench.sense(Sensor.CALL, answer)
    assert bool(bench.reminders) == shown


def test_a_call_goes_on_while_its_sensor_is_slow_and_ends_when_that_hangs(start):
    bench = start()
    bench.sense(Sensor.CALL, True, app="Zoom")
    bench.sense(Sensor.CALL, None, awaited_for=5)
    assert holds(bench) == {"call"}
    bench.sense(Sensor.CALL, None, signalled=False)
    bench.move(5)
    bench.settle()
    assert holds(bench) == set()
