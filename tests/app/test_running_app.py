"""A real app with no desktop, driven by its commands."""

import json
import os
import re
import signal
import socket
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests import needs
from tests.real_desktop.waiting import until
from tests.running import QUICK, in_a_process, write_settings
from traynotify.app.feature import FEATURES
from traynotify.store.channel import transport

ALWAYS = {"hours": "00:00-24:00"}


def next_water(cli):
    return datetime.fromisoformat(cli("status --json").json["reminders"]["water"]["next"])


def test_it_prints_reminders_and_the_commands_answer_them(launch, cli):
    def events():
        return [each["event"] for each in cli("why --json").json]

    app = launch(QUICK)
    assert "get up and move" in app.line("[water]")
    until(events, "the record, which follows the printing")
    assert cli("snooze water").code == 0
    app.line("[water]")
    until(lambda: events().count("shown") == 2)
    assert cli("done").out.startswith("Logged 250 ml.")
    assert events() == ["shown", "snoozed", "shown", "done"]
    assert (cli("quit").code, app.wait(), cli("status").code) == (0, 0, 3)
    assert (app.count("no desktop"), app.count("Welcome")) == (1, 1)


def test_the_welcome_comes_once_and_schedules_nothing(launch, cli):
    assert "22:00, for bed at 23:00" in launch(ALWAYS).line("Welcome")
    assert list(cli("status --json").json["reminders"]) == ["water"]
    until(lambda: cli("remind").code == 0 and cli("why --json").json)
    cli("quit")
    again = launch(QUICK)
    again.line("[water]")
    assert again.count("Welcome") == 0


def test_of_launches_at_one_instant_one_runs_and_the_others_say_so(launch, cli):
    apps = [launch() for _ in range(4)]
    until(lambda: sum(app.process.poll() is None for app in apps) == 1)
    others = [app for app in apps if app.process.poll() is not None]
    assert [(app.wait(), app.count("already running")) for app in others] == [(0, 1)] * 3
    assert cli("status").code == 0


def test_what_was_acknowledged_survives_a_kill_and_no_lock_is_left(launch, cli):
    app = launch(ALWAYS).ready()
    for line in ("pause 2h", "quiet on", "drink 330", "config set snooze 7m"):
        cli(line)
    before = cli("status --json").json
    app.end()
    launch().ready()
    assert cli("status --json").json == before
    assert (before["holds"], before["water"]["today_ml"]) == (["paused", "quiet"], 330)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_saves_and_exits(launch, cli, home, name):
    app = launch(before=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)).ready()
    cli("status")
    app.process.send_signal(getattr(signal, name))
    assert (app.wait(), app.count("Traceback")) == (0, 0)
    assert json.loads((home / "state.json").read_text())["running"] is False


def test_a_hand_edit_applies_and_a_bad_one_is_told_once(launch, cli, home):
    app = launch(ALWAYS | {"away_after": "5s"}).ready()
    first = next_water(cli)
    write_settings(home, ALWAYS | {"away_after": "5s", "reminders": {"water": {"every": "55m"}}})
    assert next_water(cli) - first == timedelta(minutes=10)
    write_settings(home, '{\n"hours": }')
    assert "settings.json, line 2" in app.line("needs a look")  # found by the app's own wake
    assert (cli("status").code, next_water(cli) - first) == (0, timedelta(minutes=10))
    cli("remind")
    app.line("[water]")
    assert app.count("needs a look") == 1


def test_on_a_full_disk_reminders_go_on_and_the_user_is_told_once(launch, cli):
    import resource

    app = launch(QUICK, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    app.line("[water]")
    assert cli("drink").refused("not logged")
    assert cli("config set snooze 5m").refused("Cannot write")
    assert "only until the app quits" in cli("snooze").err
    app.line("[water]")
    assert app.count("needs a look") == 1


def test_a_damaged_state_is_told_once(launch, home):
    home.mkdir()
    (home / "state.json").write_bytes(b"\0" * 100)
    app = launch(QUICK)
    app.line("[water]")
    assert (app.count("needs a look"), app.count("state.json.damaged-1")) == (1, 1)


def test_a_running_app_does_not_write_back_what_was_erased(launch, cli, home):
    app = launch(ALWAYS)
    app.line("Welcome")
    for line in ("drink 333", "pause", "reminder add secret --every 1h", "erase --yes"):
        assert cli(line).code == 0
    status = cli("status --json").json
    assert (status["running"], status["holds"], status["water"]["today_ml"]) == (True, [], 0)
    cli("quit")
    assert not any(
        b"secret" in path.read_bytes() or "history" in path.parts for path in home.rglob("*.json")
    )


def test_two_users_each_reach_only_their_own(launch, cli, tmp_path):
    other = {"TRAYNOTIFY_HOME": str(tmp_path / "other")}
    launch().ready()
    launch(**other).line("Welcome")
    cli("pause")
    assert in_a_process("status", "--json", **other).json["holds"] == []


def test_the_channel_is_closed_to_others_and_outlasts_bad_clients(launch, cli, home):
    from traynotify.store.channel.address import socket_paths

    launch().ready()
    (path,) = (Path(each) for each in socket_paths(str(home)) if os.path.exists(each))
    assert (path.stat().st_mode & 0o077, path.parent.stat().st_mode & 0o077) == (0, 0)
    with socket.socket(socket.AF_UNIX) as silent:
        silent.connect(str(path))
        requests = (
            b"\xff",
            b"[" * 100_000,
            b'{"command": "nope"}',
            b'{"command": "pause", "args": {"words": 5}}',
            b'{"command": "pause", "args": {"x": 1}}',
        )
        assert all("error" in json.loads(transport.ask(home, each, 10)) for each in requests)
        with pytest.raises(ConnectionError):
            transport.ask(home, b" " * 2**21, 10)
    assert cli("status --json").json["holds"] == []


def test_it_notices_a_new_zone(launch, cli, tmp_path):
    from importlib.resources import files

    def move_to(name):
        (tmp_path / "zone").write_bytes((files("tzdata") / "zoneinfo" / name).read_bytes())

    move_to("Asia/Tokyo")
    launch(ALWAYS, TZ=f":{tmp_path}/zone").ready()
    before = next_water(cli)
    move_to("Asia/Kolkata")
    after = next_water(cli)
    assert (after, before.utcoffset(), after.utcoffset()) == (
        before,
        timedelta(hours=9),
        timedelta(hours=5.5),
    )


def test_it_notices_a_reset_clock(launch, cli, tmp_path):
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        needs.missing("libfaketime")
    (offset := tmp_path / "offset").write_text("+0")
    fake = {
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    launch(ALWAYS, LD_PRELOAD=str(library), **fake).ready()
    before = next_water(cli)
    offset.write_text("+3h")
    assert abs(next_water(cli) - before - timedelta(hours=3)) <= timedelta(seconds=1)
    assert cli("why --json").json == []


HEAVY = {"click", "flask", "waitress", "PIL", "yaml", "apprise", "babel", "chardet", "psutil"}
HEAVY |= {"icalendar", "asyncio", "ssl", "_hashlib"}


def modules_of_a_run(launch, cli, settings=None):
    app = launch(settings, PYTHONVERBOSE="1")
    app.line("[water]")
    cli("quit")
    app.wait()
    return set(re.findall(r"^import '([\w.]+)'", "".join(app.lines), re.MULTILINE))


def test_the_tray_process_loads_nothing_that_it_does_not_need(launch, cli):
    loaded = modules_of_a_run(launch, cli, QUICK)
    assert all(map(find_spec, HEAVY))  # a misspelt name could never be found loaded
    assert loaded & HEAVY == set()
    declarations = {
        f"traynotify.features.{name}{end}" for name in FEATURES for end in ("", ".feature")
    }
    of_features = {each for each in loaded if each.startswith("traynotify.features.")}
    in_the_menu = {"breaks", "sleep", "water"}
    assert {each.split(".")[2] for each in of_features - declarations} == in_the_menu
    assert "traynotify.desktop.card.painter" not in loaded  # that is for the card's process


def test_users_files_are_read_by_a_child_and_only_once_they_have_changed(launch, cli, home):
    (tasks := home.with_name("tasks")).mkdir()
    (tasks / "todo.md").write_text("- [ ] Café", encoding="utf-16")
    write_settings(home, QUICK | {"tasks": {"folder": str(tasks)}})
    (home / "heartbeat.yaml").write_text("health: [{name: a, command: exit 0}]", encoding="utf-16")
    assert cli("check trust --yes --config", home / "heartbeat.yaml").code == 0
    first, second = (modules_of_a_run(launch, cli) for _ in range(2))
    assert {"traynotify.app.child", "traynotify.features.tasks.watcher"} <= first
    assert {"traynotify.features.checks.watcher", "traynotify.features.tasks.watcher"} <= second
    assert "traynotify.app.child" not in second
    assert (first | second) & HEAVY == {"_hashlib"}  # for the seals of trust


def test_a_command_that_timed_out_is_not_carried_out_later(launch, cli, monkeypatch):
    app = launch().ready()
    assert cli("status").code == 0
    app.process.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(transport, "REPLY_TIMEOUT", 0.2)
        assert cli("drink").refused("did not answer")
    app.process.send_signal(signal.SIGCONT)
    assert cli("drink 100 --json").json["today_ml"] == 100
    assert cli("status --json").json["water"]["today_ml"] == 100


def test_doctor_names_what_is_missing(launch):
    findings = {each["part"]: each for each in in_a_process("doctor", "--json").json["findings"]}
    assert findings.keys() >= {
        "tray",
        "notifications",
        "idle",
        "lock",
        "sleep",
        "dnd",
        "fullscreen",
        "call",
    }
    assert all(
        findings[part]["advice"] and not findings[part]["works"] for part in ("tray", "idle", "app")
    )


def test_quit_ends_an_app_that_an_upgrade_has_left_unable_to_run_it(launch, cli, monkeypatch):
    app = launch(ALWAYS)
    until(lambda: cli("status").code == 0)
    monkeypatch.setattr(transport, "ask", lambda *_: b'{"error": "Something went wrong."}')
    assert (cli("quit").code, app.wait()) == (0, 0)
