"""The settings, or a whole folder of the app's, on a drive that stops answering."""

import io
import os
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.store import drives

MINE = {"reminders": {"pills": {"at": "14:30"}}}
CALLS = [(os, name) for name in ("stat", "lstat", "open", "scandir", "listdir", "access")]


@contextmanager
def hung(place, calls=(*CALLS, (io, "open"))):
    """Each of these calls at or under `place` waits. None may be on the scheduler's thread."""
    is_back, scheduler, stalls = threading.Event(), threading.current_thread(), set()

    def waiting(call):
        def wait_for_the_drive(path=".", *args, **options):
            if isinstance(path, str | Path) and Path(path).is_relative_to(place):
                if threading.current_thread() is scheduler:
                    ours = [f for f in traceback.extract_stack() if "traynotify" in f.filename]
                    stalls.add(" < ".join(each.name for each in ours[:-5:-1]))
                else:
                    is_back.wait()
            return call(path, *args, **options)

        return wait_for_the_drive

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drives, "PATIENCE", 0.3)
        patch.setattr("traynotify.app.jobs.DRIVE_TIMEOUT", 0.3)
        for module, name in calls:
            patch.setattr(module, name, waiting(getattr(module, name)))
        try:
            yield
        finally:
            is_back.set()
    for thread in threading.enumerate():
        if thread.name in ("drive", "job"):
            thread.join()
    assert sorted(stalls) == []


@pytest.fixture
def bench(monkeypatch, home):
    write_settings(home, MINE)
    started = Bench(monkeypatch, "14:25")
    started.serve_commands(monkeypatch)
    return started


@pytest.mark.parametrize("name", ["settings.json", "history", ""])
def test_reminders_go_on_and_the_user_is_told(bench, home, name):
    with hung(home / name):
        bench.until("14:31")
        assert bench.reminders[-1].names == ("pills",)
        assert "does not answer" in bench.on_screen["problem"].body
        assert not bench.on_screen["problem"].buttons
        bench.press("Done")
    bench.until("14:32")
    assert bench.app.service.problems() == []


@pytest.mark.parametrize("line", ["config set snooze 7m", "config undo", "reminder remove pills"])
def test_a_change_is_refused_and_does_not_land_later(bench, cli, home, line):
    cli("config set snooze 6m")
    before = (home / "settings.json").read_text()
    with hung(home / "settings.json"):
        assert cli(line).refused("does not answer")
        assert cli("pause 5m").code == 0
    assert (home / "settings.json").read_text() == before
    assert cli(line).code == 0


def test_a_write_that_hangs_half_way_is_given_up(bench, cli, home):
    with hung(home / ".settings.json.tmp"):
        assert cli("config set snooze 7m").refused("does not answer")
    assert "7m" not in (home / "settings.json").read_text()


def test_an_edit_is_taken_up_once_it_can_be_read(bench, cli, home):
    write_settings(home, {**MINE, "snooze": "7m"})
    with hung(home / "settings.json", [(io, "open")]):
        bench.until("14:31")
        assert bench.reminders[-1].names == ("pills",)
    assert cli("config get snooze").out.strip() == "7m"


def test_the_app_starts_with_the_last_good_settings(monkeypatch, cli, at, home):
    cli("reminder add pills --at 14:30")
    with hung(home / "settings.json"):
        bench = Bench(monkeypatch, "14:25")
        bench.until("14:31")
    assert bench.reminders[-1].names == ("pills",)
