"""Two running apps, on clocks that the test moves together."""

import os
from datetime import timedelta

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app import clock
from traynotify.desktop.protocols import Reading, Sensor
from traynotify.features.sync.watcher import SyncWatcher


class App(Bench):
    def __init__(self, computer, monkeypatch):
        self.computer, self._monkeypatch = computer, monkeypatch
        computer.enter()
        super().__init__(monkeypatch, "09:00", alarm=True)
        self.sense(Sensor.IDLE, 2.0, good_for=float("inf"))
        self.since_wake = 0.0

    def settle(self):
        self.computer.enter()
        self._monkeypatch.setattr(clock, "utc_now", lambda: self.now)
        self._monkeypatch.setattr(clock, "_elapsed", lambda: self.elapsed)
        self._monkeypatch.setattr(clock, "_suspended", lambda: self.suspended)
        super().settle()

    def run(self, line):
        self.settle()
        self.serve_commands(self._monkeypatch)
        result = self.computer._world.cli(line)
        assert result.code == 0, result
        return result

    def next(self, name):
        return self.run("status --json").json["reminders"][name]["next"][11:16]

    @property
    def shown(self):
        return sorted(name for each in self.on_screen.values() for name in each.names)


class Pair:
    def __init__(self, world, apps):
        self._world, self.apps = world, apps

    def __iter__(self):
        return iter(self.apps)

    def meet(self):
        self._world.carry()
        for app in self.apps:
            app.inbox.alarm.heard_a_change = True
            app.settle()

    def pass_minutes(self, count, *, apart=False):
        for _step in range(count // 5):
            for app in self.apps:
                app.move(300)
                app.wait = 300
                app.settle()
            if not apart:
                self.meet()


@pytest.fixture
def pair(world, desk, laptop, monkeypatch):
    write_settings(
        desk.home, {"reminders": {"pills": {"at": "10:00"}}, "sleep": {"bedtime": "12:00"}}
    )
    for computer in (desk, laptop):
        computer.join()
    world.settle()
    (pair := Pair(world, [App(each, monkeypatch) for each in (desk, laptop)])).meet()
    yield pair
    for app in pair:
        app.app.service.stop_work()


@pytest.mark.parametrize(
    ("line", "comes"), [("done water", "10:35"), ("drink", "10:35"), ("snooze water 7m", "09:57")]
)
def test_an_answer_withdraws_the_popup_and_moves_the_interval_there(pair, line, comes):
    desk, laptop = pair
    pair.pass_minutes(50)
    assert desk.shown == laptop.shown == ["water"]
    desk.run(line)
    pair.meet()
    assert (laptop.shown, laptop.next("water"), desk.next("water")) == ([], comes, comes)
    assert len(laptop.run("drinks --json").json) == ("snooze" not in line)


def test_a_snoozed_dose_leaves_there_and_comes_back(pair):
    desk, laptop = pair
    pair.pass_minutes(60)
    assert "pills" in laptop.shown
    desk.run("snooze pills")
    pair.meet()
    assert "pills" not in laptop.shown
    pair.pass_minutes(10)
    assert "pills" in desk.shown
    laptop.run("done pills")
    pair.meet()
    assert "pills" not in desk.shown


@pytest.mark.parametrize("line", ["snooze wind_down", "sleep goodnight"])
def test_an_answer_to_the_evening_counts_there(pair, line):
    desk, laptop = pair
    pair.pass_minutes(120)
    assert "wind_down" in laptop.shown
    desk.run(line)
    pair.meet()
    assert "wind_down" not in laptop.shown


@pytest.mark.parametrize(
    ("early", "late", "due"),
    [
        (["add iron --at 09:10"], [], ["iron"]),
        (["add iron --at 09:10"], ["reminder edit iron --message Hi"], ["iron"]),
        (["edit pills --at 09:10,10:00"], [], ["pills"]),
        (["add iron --at 09:10"], ["done iron"], []),
        ([], ["reminder add iron --at 09:10"], []),
        (["add iron --at 20:00"], ["reminder edit iron --at 09:10,20:00"], []),
    ],
)
def test_a_time_that_arrives_after_it_has_passed_is_due_as_it_is_there(pair, early, late, due):
    desk, laptop = pair
    for line in early:
        desk.run(f"reminder {line}")
    pair.pass_minutes(20, apart=True)
    for line in late:
        desk.run(line)
    pair.meet()
    assert [each.names for each in laptop.reminders] == [(name,) for name in due]
    assert desk.shown == laptop.shown == due


def test_an_old_answer_that_arrives_late_withdraws_nothing(pair):
    desk, laptop = pair
    desk.run("done water")
    pair.pass_minutes(50, apart=True)
    pair.meet()
    assert laptop.shown == ["water"]


@pytest.mark.parametrize("news_is_late", [False, True])
def test_time_at_the_other_computer_is_no_break(pair, news_is_late):
    desk, laptop = pair
    laptop.sense(Sensor.LOCK, True)
    pair.pass_minutes(55, apart=news_is_late)
    desk.sense(Sensor.LOCK, True)
    if not news_is_late:
        pair.meet()
    laptop.sense(Sensor.LOCK, False)
    pair.meet()
    assert (laptop.next("water"), laptop.shown) == ("10:30", [])
    assert laptop.app.service.engine.sitting.stretch > timedelta(minutes=54)


def test_time_at_neither_is_one(pair):
    desk, laptop = pair
    laptop.sense(Sensor.LOCK, True)
    pair.pass_minutes(20)
    desk.sense(Sensor.LOCK, True)
    pair.pass_minutes(10)
    laptop.sense(Sensor.LOCK, False)
    assert laptop.next("water") == "10:15"


def test_a_computer_that_cannot_tell_idleness_claims_no_time(pair):
    desk, laptop = pair
    desk.sense(Sensor.IDLE, None)
    laptop.sense(Sensor.LOCK, True)
    pair.pass_minutes(30)
    laptop.sense(Sensor.LOCK, False)
    assert laptop.next("water") == "10:15"


def test_the_computers_time_adds_up_once(pair):
    desk, laptop = pair
    laptop.sense(Sensor.LOCK, True)
    pair.pass_minutes(30)
    desk.sense(Sensor.LOCK, True)
    pair.meet()
    laptop.sense(Sensor.LOCK, False)
    pair.pass_minutes(15)
    for app in pair:
        app.run("export")
    pair.meet()
    (day,) = desk.app.service.history.screen(desk.now.date(), desk.now.date()).values()
    assert (round(day.seconds / 60), day.breaks) == (45, 0)
    assert desk.run("sync status --json").json["computers"][0]["minutes_today"] in (14, 15)


def test_at_rest_it_seldom_wakes(pair):
    desk, _laptop = pair
    desk.readings = {
        each: Reading(e.value, good_for=float("inf")) for each, e in desk.readings.items()
    }
    desk.inbox.alarm.heard_a_change = False
    assert desk.until("09:30") <= 30


def test_a_wake_for_the_sensors_leaves_the_folder_alone(pair, monkeypatch):
    desk, _laptop = pair
    pair.pass_minutes(50)
    desk.inbox.alarm.heard_a_change = False
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    assert (desk.shown, desk.until("09:53") > 20) == (["water"], True)
    assert listed.count(desk.computer.inside) <= 3


def test_a_missing_folder_delays_nothing_and_is_told_after_a_while(pair):
    desk, _laptop = pair
    desk.computer.inside.rename(desk.computer.folder / "away")
    pair.pass_minutes(10, apart=True)
    assert not [each for each in desk.popups if "cannot be reached" in each.body]
    pair.pass_minutes(35, apart=True)
    assert len([each for each in desk.popups if "cannot be reached" in each.body]) == 1
    assert desk.shown == ["water"]


def test_joining_and_leaving_while_it_runs(pair):
    desk, laptop = pair
    desk.run("sync leave")
    assert desk.app.service.watcher(SyncWatcher) is None
    desk.run("reminder edit pills --at 11:00")
    assert desk.run(f"sync join '{desk.computer.folder}' --yes").err == ""
    pair.meet()
    assert laptop.next("pills") == "11:00"
