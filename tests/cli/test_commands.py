"""The timer, reminder and forecast commands, with no app running."""

import json
import re
from pathlib import Path

import click
import pytest

from tests.running import in_a_process
from traynotify.cli.main import traynotify

pytestmark = pytest.mark.usefixtures("at")


def every_command(group=traynotify, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


def state(home):
    return json.loads((home / "state.json").read_bytes())


def test_every_command_has_help(cli):
    for path, command in every_command():
        assert command.help or command.hidden, path
        assert cli(" ".join([*path, "--help"])).out.startswith("Usage: traynotify")


def test_version_and_python_dash_m():
    assert in_a_process("--version").out.startswith("traynotify 0.")


def test_a_mistyped_command_gets_the_nearest_one(cli):
    assert cli("snoze").refused("Did you mean snooze")
    assert cli("pause soon").refused("not a duration")
    assert cli("pause 15:00").refused("until 15:00")
    assert cli("done watr").refused("Did you mean water")
    assert cli("done wind_down").refused("switched off")


def test_status_exits_3_and_writes_nothing(cli, home):
    result = cli("status --json")
    assert (result.code, result.json["running"], result.json["reminders"]["water"]["next"]) == (
        3,
        False,
        None,
    )
    assert not home.exists()


def test_remind_needs_the_app_and_quit_does_not(cli):
    assert (cli("remind").code, cli("quit").code) == (3, 0)


def test_pause_and_quiet_work_on_the_files(cli, at):
    assert cli("pause 1h 30m").out == "Paused until 13:30.\n"
    assert cli("quiet on").out == "Quiet until 08:00 tomorrow.\n"
    assert cli("status --json").json["holds"] == ["paused", "quiet"]
    at("2026-03-02 13:30")
    assert cli("status --json").json["holds"] == ["quiet"]


@pytest.mark.parametrize(
    "content",
    [b"", b"\0" * 300, b'{"version": 1, "running": fa', b"[]", b'{"intervals": 3}', b"{}"],
)
def test_a_damaged_state_is_set_aside_and_named_once(cli, home, content):
    home.mkdir()
    (home / "state.json").write_bytes(content)
    assert "state.json.damaged-1" in cli("pause").err
    assert (home / "state.json.damaged-1").read_bytes() == content
    assert cli("resume").err == ""


@pytest.mark.parametrize(
    "bad", ["soon", None, 7, "9999-01-01T00:00:00Z", "0001-01-01T00:00:00Z", "2026-03-02T09:00:00"]
)
def test_one_bad_time_counts_as_now_and_the_rest_stays(cli, home, at, bad):
    cli("pause 5h")
    document = state(home)
    document["intervals"]["water"]["started_at"] = bad
    (home / "state.json").write_text(json.dumps(document))
    at("2026-03-02 12:30")
    assert cli("quiet on").err == ""
    assert state(home)["intervals"]["water"]["started_at"] == "2026-03-02T11:30:00Z"
    assert state(home)["pause"] == document["pause"]


def test_a_newer_state_is_never_overwritten(cli, home):
    home.mkdir()
    (home / "state.json").write_text('{"version": 99}')
    assert cli("pause").refused("newer", "Update")
    assert cli("config set snooze 5m").code == 0
    assert state(home) == {"version": 99}


def test_reminders_from_add_to_remove(cli):
    assert cli("reminder add eyes").out.startswith("eyes: every 20 minutes\n")
    assert (
        cli("reminder add pills --at 9:30am --days Mon-Fri --title Pills!").out
        == "pills: at 09:30, Mon–Fri\n"
    )
    cli("reminder disable eyes")
    listed = {each["name"]: each for each in cli("reminder list --json").json}
    assert [(each["title"], each["enabled"]) for each in listed.values()] == [
        ("Water", True),
        ("Eyes", False),
        ("Pills!", True),
    ]
    cli("reminder remove pills")
    cli("reminder enable eyes")
    assert {each["reminder"] for each in cli("preview --json").json} == {"water", "eyes"}


def test_reminder_mistakes_change_nothing(cli, home):
    assert cli("reminder add tea").refused("--every")
    assert cli("reminder add tea --every 1h --at 9").refused("not both")
    assert cli("reminder add water --every 1h").refused("exists already")
    assert cli("reminder remove water").refused("disable")
    assert cli("reminder enable tea").refused("no reminder")
    assert not (home / "settings.json").exists()


def test_preview_follows_the_settings_and_the_state_and_never_backs_off(cli):
    cli("config set sleep.bedtime 23:00")
    cli("pause tomorrow")
    coming = cli("preview --days 10 --json").json
    assert coming[0] == {"at": "2026-03-03T08:45:00+01:00", "event": "shown", "reminder": "water"}
    assert sum(each["reminder"] == "wind_down" for each in coming) == 9


def test_simulate_touches_none_of_the_users_files(cli, home, tmp_path):
    scenarios = json.loads((Path(__file__).parents[1] / "core" / "scenarios.json").read_bytes())
    (file := tmp_path / "call.json").write_text(json.dumps(scenarios["call"]), encoding="utf-16")
    assert cli("simulate --json", file).json[:2] == [
        {"at": "2026-03-02T09:45:00+01:00", "event": "held", "reminder": "water", "reason": "call"},
        {"at": "2026-03-02T10:41:00+01:00", "event": "shown", "reminder": "water"},
    ]
    assert not home.exists()
    assert cli("simulate", tmp_path / "none.json").refused("no file")


def test_users_text_reaches_the_terminal_without_escapes(cli):
    cli("reminder add tea --every 1h --title", "\x1b[31mred\x07")
    assert "[31mred" in (printed := cli("preview").out + cli("config get").out)
    assert not set(printed) & set("\x1b\x07")


def test_an_unknown_locale_and_an_ascii_terminal_are_no_obstacle(cli):
    cli("reminder add tea --every 1h --title 茶")
    result = in_a_process("preview", LC_ALL="xx_XX.ISO-8859-1", PYTHONIOENCODING="ascii")
    assert (result.code, result.err, "  ?" in result.out) == (0, "", True)


@pytest.mark.parametrize("bad", ["banana", "9999-12-31"])
def test_a_bad_date_counts_as_today(cli, home, bad):
    cli("config set sleep.bedtime 00:30")
    cli("pause 5h")
    document = state(home) | {"coaching": {"last_shown": bad, "unanswered": True, "skipped": [bad]}}
    (home / "state.json").write_text(json.dumps(document))
    status = cli("status --json").json
    assert (status["holds"], status["problems"]) == (["paused"], [])


def test_a_reminder_is_found_by_the_name_that_the_menu_shows(cli, at):
    cli("reminder add pills --at 9:00")
    assert cli("reminder add Pills --at 10:00").refused("exists already")
    assert "switched off" in cli("reminder disable Pills").out
    assert cli("reminder remove PILLS").out.startswith("Removed pills.")
    assert cli("reminder add Eyes").out.startswith("eyes: every 20 minutes\n")


@pytest.mark.parametrize("line", ["--help", "sleep --help"])
def test_help_cuts_no_summary_off(cli, line):
    assert "..." not in cli(line).out.partition("Options:")[2]


def test_help_lists_each_command_once_and_the_everyday_ones_first(cli):
    _options, *groups = cli("--help").out.split("\n\n")[2:]
    listed = [re.findall(r"^  (\w+)", each, re.MULTILINE) for each in groups]
    assert groups[0].startswith("Every day:")
    assert listed[0][:3] == ["status", "done", "snooze"]
    commands = {path[0] for path, _command in every_command() if path}
    assert sorted(name for names in listed for name in names) == sorted(commands)
