"""The tray's watcher, with real commands and files, on a clock that the test sets."""

import json
import threading
from datetime import UTC, datetime, timedelta

import pytest

from tests.app.rig import Rig
from tests.features.tasks.drives import hanging
from tests.real_desktop.waiting import until
from traynotify.app.commands.answering import Done
from traynotify.core import events
from traynotify.desktop.advice import in_full
from traynotify.features.checks.commands import CheckStatus, Untrust
from traynotify.features.checks.watcher import CheckNow, CheckWatcher
from traynotify.store.files import CannotReadError

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


class CheckRig(Rig):
    @property
    def watcher(self):
        return self.service.watcher(CheckWatcher)

    @property
    def menu(self):
        return [item.label for item in self.watcher.menu()]

    def wait(self, minutes):
        for _ in range(round(minutes * 2)):
            super().wait(seconds=30)


@pytest.fixture
def launch(user, monkeypatch):
    """Trusts the file if it is new, and starts the app in another folder."""
    apps = []

    def launch(now=START):
        if not apps:
            user.check("trust", "--yes")
            monkeypatch.chdir(user.folder.parent)
        apps.append(CheckRig(monkeypatch, now))
        apps[-1].start()
        return apps[-1]

    yield launch
    for app in apps:
        app.stop()


def counter(name="count", **keys):
    return {"name": name, "command": f"echo x>> {name}.log", **keys}


def count(user, name="count"):
    log = user.folder / f"{name}.log"
    return len(log.read_text().split()) if log.exists() else 0


def test_an_alert_is_in_the_menu_until_it_is_answered(user, launch):
    user.write(user.printing("disk", "85%", warn="> 80"))
    app = launch()
    assert app.shown == ["09:00 disk: warning | 85%"]
    assert (app.menu, app.watcher.needs_attention()) == (["⚠ disk: 85%", "Check now"], True)
    assert "**disk**: 85%" in (user.folder / "research/latest.md").read_text()
    app.call(app.watcher.menu()[0].children[0].action)
    assert (app.menu, app.watcher.needs_attention()) == (["Check now"], False)


def test_a_quiet_cycle_shows_nothing_and_check_now_runs_outside_hours(user, launch):
    user.write(counter(hours="20:00-21:00"))
    app = launch()
    assert count(user) == 0
    app.call(CheckNow())
    app.turn()
    assert (count(user), app.shown, app.service.problems()) == (1, [], [])


def test_a_file_that_was_never_trusted_is_not_run(user, home, monkeypatch):
    user.write(counter())
    home.mkdir()
    (home / "heartbeat.yaml").write_bytes(user.file.read_bytes())
    app = CheckRig(monkeypatch, START)
    app.start()
    assert (app.watcher, list(user.folder.parent.rglob("count.log"))) == (None, [])


def test_an_edited_check_waits_for_trust_while_the_others_go_on(user, launch):
    user.write(counter(), counter("other"), every="1m")
    app = launch()
    user.write(counter("edited") | {"name": "count"}, counter("other"), every="1m")
    app.wait(2)
    assert [count(user, name) for name in ("count", "edited", "other")] == [1, 0, 3]
    (problem,) = map(in_full, app.service.problems())
    assert "trust: count. Use `traynotify check trust`" in problem
    user.check("trust", "--yes")
    app.turn()
    assert (count(user, "edited"), app.service.problems()) == (1, [])


@pytest.mark.parametrize(("text", "words"), [("health: [", "line 1"), ("", "empty")])
def test_a_broken_file_runs_nothing_and_loses_no_alert(user, launch, text, words):
    user.write(counter(alert="== ''", every="1m"))
    app = launch()
    user.file.write_text(text)
    app.wait(2)
    assert (count(user), list(app.notices)) == (1, ["check:count"])
    assert words in app.service.problems()[0].cause


def test_removing_a_check_or_untrusting_closes_its_alert(user, launch, home):
    user.write(counter("a", alert="== ''"), counter("b", alert="== ''"))
    app = launch()
    user.write(counter("b", alert="== ''"))
    app.turn()
    assert list(app.notices) == ["check:b"]
    app.call(Untrust())
    app.turn()
    assert (app.notices, app.watcher, (home / "checks.json").exists()) == ({}, None, False)


def test_after_a_wake_each_overdue_check_runs_once_a_minute_later(user, launch):
    user.write(counter(), counter("exact", at="10:00"), counter("later", every="1d"))
    app = launch()
    app.now = app.service.now = app.now + 300 * MINUTE
    app.watcher.woke()
    app.turn()
    assert app.watcher.wake_at() == START + 301 * MINUTE
    app.wait(0.5)
    assert [count(user, name) for name in ("count", "exact", "later")] == [1, 0, 1]
    app.wait(5)
    assert [count(user, name) for name in ("count", "exact", "later")] == [2, 1, 1]


def test_a_run_that_sleep_cut_off_is_no_alert(user, launch):
    entry = user.printing("site", "up")
    user.write(entry)
    app = launch()
    (user.folder / "site.txt").unlink()
    app.ask(CheckNow())
    app.wake()
    app.now = app.service.now = app.now + 60 * MINUTE
    app.watcher.woke()
    app.turn()
    user.printing("site", "up")
    app.wait(2)
    assert app.shown == []


def test_a_clock_that_is_set_back_does_not_put_a_check_off(user, launch):
    user.write(counter(every="2m", hours="00:00-24:00"))
    app = launch()
    app.now -= 300 * MINUTE
    app.wait(3)
    assert count(user) == 2


def test_done_and_the_last_output_outlast_a_restart(user, launch):
    version = user.printing("version", "1", alert="changed")
    user.write(user.printing("disk", "85", warn="> 80"), version)
    app = launch()
    app.call(Done(words=["disk"]))
    app.turn()
    app.stop()
    user.printing("version", "2")
    user.check("--config", user.file)  # by hand, which must not take the change
    app = launch(START + 120 * MINUTE)
    app.wait(3)
    assert app.shown == ["11:01 version needs you | 2"]


def test_a_slow_command_keeps_nothing_waiting(user, launch):
    user.write(user.script("slow", "import time; time.sleep(170)", timeout=170, at="9:00:30"))
    app = launch()
    app.now += MINUTE / 2
    app.wake()
    app.wake()
    assert app.watcher.wake_at() > app.now
    app.watcher.close()
    until(lambda: not any(each.name == "job" for each in threading.enumerate()), timeout=60)


def test_a_drive_that_hangs_stalls_nothing_and_the_checks_go_on_after_it(user, launch):
    user.write(counter(every="1m"))
    app = launch()
    with hanging(user.folder):
        app.wait(2)
        assert "does not answer" in app.service.problems()[0].cause
        assert app.watcher.wake_at() > app.now
    app.turn()
    assert (count(user), app.service.problems()) == (2, [])


def test_a_file_that_was_busy_for_a_moment_is_read_again(user, launch, monkeypatch):
    def refuse(path):
        raise CannotReadError("It is in use.")

    user.write(counter())
    with monkeypatch.context() as patch:
        patch.setattr("traynotify.features.checks.trusted.read_file", refuse)
        app = launch()
        assert count(user) == 0
    app.turn()
    assert (count(user), app.service.problems()) == (1, [])


def test_the_data_for_the_window_quotes_no_failure(user, launch):
    user.write({"name": "site", "command": "echo cannot reach private.invalid&& exit 1"})
    app = launch()
    reply = app.call(CheckStatus())
    assert "private.invalid" in reply.text
    assert "private.invalid" not in json.dumps(reply.data)
    (check,) = reply.data["checks"]
    assert (check["level"], check["next_run"]) == ("error", "2026-03-02T09:05:00+00:00")
    assert "`env`" in app.shown[0]


def test_a_route_is_offered_only_while_its_destination_is_the_trusted_one(user, launch, home):
    def lead_to(address):
        route = {"where": "a hook", "send": [], "when": "always", "added": "2026-03-02"}
        home.mkdir(exist_ok=True)
        routes = {"version": 1, "salt": "s", "routes": {"phone": route | {"seal": address}}}
        (home / "routes.json").write_text(json.dumps(routes))

    lead_to("one")
    user.write(counter(route="phone", escalate_after="10m"))
    app = launch()
    assert app.watcher.route_of(events.Subject("check", "count")) == ("phone", 10 * MINUTE)
    lead_to("another")
    assert app.watcher.route_of(events.Subject("check", "count")) is None
    app.turn()
    assert app.watcher.route_of(events.Subject("check", "count")) is None
    assert app.watcher.problems()[0].remedy == "check trust"


def test_a_damaged_memory_is_set_aside(user, launch, home):
    user.write(counter())
    home.mkdir()
    (home / "checks.json").write_text("{")
    assert user.check("status").code == 0
    assert (launch().service.problems(), count(user)) == ([], 1)
    assert (home / "checks.json.damaged-1").exists()
