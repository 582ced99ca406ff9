"""With an alarm, the scheduler sleeps for minutes, and misses nothing by it."""

import math
import sys

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app.loop import scheduler
from traynotify.desktop.protocols import Sensor, Shape


@pytest.fixture
def start(monkeypatch, home):
    def bench(at="14:00", **settings):
        write_settings(home, settings)
        bench = Bench(monkeypatch, at, alarm=True)
        bench.sense(Sensor.IDLE, 3.0, good_for=math.inf)
        bench.move(2)
        bench.settle()  # the welcome
        return bench

    return bench


def test_it_wakes_on_the_quarter_hour_and_when_the_icon_rises(start):
    bench, levels, wakes = start(), {}, 0
    while bench.view.icon.shape is Shape.WAITING:
        levels.setdefault(bench.view.icon.level, f"{bench.now:%M}")
        bench.move(bench.wait)
        bench.settle()
        wakes += 1
    assert list(levels.values()) == ["00", "02", "08", "14", "19", "25", "30", "36", "42"]
    assert (f"{bench.now:%H:%M:%S}", wakes) == ("14:45:00", 11)


@pytest.mark.parametrize("at", ["08:50", "16:55", "23:50"])
def test_while_it_sleeps_the_icon_and_its_tooltip_stay_true(start, at):
    bench = start(at, hours="09:02-17:07", water={"day_starts": "00:04"})
    for _wake in range(5):
        shown = bench.view.icon, bench.view.tooltip
        bench.move(max(bench.wait - 2, 0))
        bench.settle()
        assert (bench.view.icon, bench.view.tooltip) == shown, bench.now
        bench.move(bench.wait)
        bench.settle()


def test_the_pauses_end_times_are_those_of_the_menus_opening(start):
    bench = start()
    bench.move(120)
    bench.inbox.menu_opening()
    bench.settle()
    assert bench.inside("Pause")[0].endswith("(until 14:32)")


def test_a_sleep_that_is_shorter_than_the_wait_is_noticed(start):
    bench = start(away_after="2m")
    bench.until("14:20")
    assert bench.wait > 180
    bench.suspend(150)
    assert bench.lines[0] == "Water at 15:07"


def test_it_polls_while_a_file_could_change_unheard_or_something_is_wrong(start, home):
    bench = start()
    assert bench.wait > scheduler.POLL
    bench.hears_all = False
    bench.settle()
    assert bench.wait == scheduler.POLL
    bench.hears_all = True
    (home / "settings.json").write_text("{")
    bench.until("14:02")
    assert bench.wait == scheduler.POLL


def test_a_task_is_told_when_the_hours_begin(start, tmp_path):
    (tmp_path / "upcoming.md").write_text("- 2026-03-02 Pay the rent")
    bench = start("08:50", hours="09:02-17:00", tasks={"folder": str(tmp_path)})
    while not bench.reminders:
        bench.move(bench.wait)
        bench.settle()
    assert f"{bench.now:%H:%M}" == "09:02"


@pytest.mark.parametrize("is_heard", [False, True])
def test_a_wake_for_the_icon_reads_the_files_only_if_one_has_changed(start, tmp_path, is_heard):
    bench = start(tasks={"folder": str(tmp_path)})
    (tmp_path / "upcoming.md").write_text("- 2026-03-02 Pay the rent")
    bench.inbox.alarm.heard_a_change = is_heard
    bench.move(bench.wait)
    bench.settle()
    assert (bench.view.icon.level, "Tasks: 1 due" in bench.lines) == (1, is_heard)


def test_the_files_of_each_feature_are_followed(start, home, tmp_path, cli):
    (checks := tmp_path / "heartbeat.yaml").write_text("health: [{name: a, command: exit 0}]")
    (calendar := tmp_path / "work.ics").write_text("BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n")
    assert cli("check trust --yes --config", checks).code == 0
    assert cli("calendar add work", calendar).code == 0
    followed = start(tasks={"folder": str(tmp_path)}).followed
    assert {home / "settings.json", checks, calendar, tmp_path, tmp_path / "todo.md"} <= followed


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the files are polled")
def test_the_real_app_hears_a_hand_edit(launch, home):
    app = launch({"hours": "00:00-24:00"}).ready()
    (home / "settings.json").write_text("{")
    app.line("settings.json")  # which gives up long before a wake is due
