"""What the app has written down while the clock was wrong."""

from datetime import timedelta

import pytest

from tests.app.bench import Bench
from traynotify.app.clock import SystemZone
from traynotify.app.loop.scheduler import Scheduler
from traynotify.store.paths import find_folders

errors = pytest.mark.parametrize("days", [1, 400, -1, -2200])


def set_clock(bench, days):
    bench.now += timedelta(days=days)
    bench.settle()


def assert_all_is_todays(cli, glasses):
    exported = cli("export").json
    assert [drink["at"][:10] for drink in exported["drinks"]] == ["2026-03-02"] * glasses
    assert {day: each["water"]["done"] for day, each in exported["answers"].items()} == {
        "2026-03-02": glasses
    }
    assert [each["at"][:10] for each in exported["recent"] if each["event"] == "done"] == [
        "2026-03-02"
    ] * glasses


@errors
@pytest.mark.parametrize("until", ["14:02", "14:30"])
def test_a_clock_that_is_set_and_set_back_leaves_no_trace(monkeypatch, cli, days, until):
    bench = Bench(monkeypatch, "14:00")
    bench.serve_commands(monkeypatch)
    cli("done water")
    bench.until(until)
    set_clock(bench, days)
    cli("done water")
    bench.move(20)
    set_clock(bench, -days)
    assert_all_is_todays(cli, 2)


@errors
def test_a_drink_just_after_a_boot_with_a_wrong_clock_is_todays(monkeypatch, cli, days):
    bench = Bench(monkeypatch, "14:00")
    bench.now += timedelta(days=days)
    bench.app = Scheduler(find_folders(), bench.inbox, bench.app.desktop, SystemZone())
    bench.app.begin()
    bench.serve_commands(monkeypatch)
    cli("done water")
    set_clock(bench, -days)
    assert_all_is_todays(cli, 1)
