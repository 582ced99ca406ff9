"""`traynotify events`, beside a real app."""

import json
import subprocess
import threading

import pytest

from tests.app.bench import Bench
from tests.real_desktop.waiting import until
from tests.running import TRAYNOTIFY, without_desktop
from traynotify.app.commands.feed import Cursor
from traynotify.app.loop import feed
from traynotify.core.errors import UserError


def test_it_follows_the_app_from_before_its_launch_to_after_its_end(launch, cli):
    command = [*TRAYNOTIFY, "events"]
    with subprocess.Popen(command, env=without_desktop(), stdout=subprocess.PIPE) as reader:
        watchdog = threading.Timer(60, reader.kill)
        watchdog.start()

        def comes(**wanted):
            return next(e for e in map(json.loads, reader.stdout) if wanted.items() <= e.items())

        try:
            assert comes(event="status")["running"] is False
            launch({"hours": "00:00-24:00"}).ready()
            comes(running=True)
            cli("remind water")
            assert comes(event="shown").keys() == {"at", "event", "reminder", "reason"}
            comes(due=["water"])
            for line, event in [("snooze", "snoozed"), ("done", "done")]:
                cli(line)
                comes(event=event, reminder="water")
            cli("break 1m")
            comes(event="break_started", reminder=None)
            cli("quit")
            comes(running=False)
            (app := launch()).ready()
            cli("pause")
            comes(holds=["paused"], running=True)
            cli("break water")
            comes(event="break_started")
            app.process.kill()
            comes(event="break_ended", reminder="water", reason="not_running")
        finally:
            watchdog.cancel()
            reader.kill()


def test_a_reader_that_stalls_holds_nothing_up_and_learns_what_it_lost(monkeypatch, cli):
    monkeypatch.setattr(feed, "KEPT", 3)
    monkeypatch.setattr(feed, "SECONDS_PER_LOOK", 0)
    bench = Bench(monkeypatch, "09:00")
    bench.serve_commands(monkeypatch)
    cursor = bench.app.feed.fetch(Cursor(), lambda: True).cursor
    assert [cli("snooze").code for _ in range(5)] == [0] * 5
    batch = bench.app.feed.fetch(cursor, lambda: True)
    assert (batch.lost, [each["event"] for each in batch.lines]) == (2, ["snoozed"] * 3)


def test_readers_cannot_take_all_the_places_of_the_channel(monkeypatch):
    monkeypatch.setattr(feed, "MAX_READERS", 1)
    monkeypatch.setattr(feed, "SECONDS_PER_LOOK", 0.01)
    monkeypatch.setattr(feed, "LOOKS_PER_ASK", 10_000)
    woken, leaving = threading.Event(), threading.Event()
    source = feed.Feed(woken.set)
    first = threading.Thread(target=source.fetch, args=[Cursor(), lambda: not leaving.is_set()])
    first.start()
    until(woken.is_set)
    with pytest.raises(UserError, match="End one"):
        source.fetch(Cursor(), lambda: False)
    leaving.set()
    first.join()
    assert source.fetch(Cursor(), lambda: False).lines == []
