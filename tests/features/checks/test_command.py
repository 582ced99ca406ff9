"""`traynotify check`: its flags, output and exit status, which scripts rely on."""

import os
import re
import subprocess
import sys

import pytest

from tests.features.checks.user import posix_only

TOUCH = {"name": "touch", "command": "echo ran> ran.txt"}


@pytest.fixture
def alerting(user):
    inbox = user.printing("inbox", '{"unread": 3}', alert=".unread > 0", summary="{{.unread}} new")
    disk = user.printing("disk", "85%\n", warn="> 80", critical="> 95")
    user.write(disk, user.printing("load", "1", warn="> 8"), collectors=[inbox])
    return user


def test_all_clear(user):
    user.write(user.printing("a", "1", warn="> 8"), user.printing("b", "no condition"))
    assert user.check("--brief") == (0, "HEARTBEAT_OK\n", "")
    assert re.fullmatch(r"HEARTBEAT_OK \(2 checks, \d+ms\)\n", user.check().out)
    assert user.check("--quiet") == (0, "", "")
    assert user.check("--json").json["status"] == "all_clear"
    assert "All clear" in (user.folder / "research/latest.md").read_text()


def test_attention(alerting):
    assert alerting.check("--brief") == (2, "NEEDS ATTENTION: inbox: 3 new; disk: 85%\n", "")
    assert alerting.check() == (2, "NEEDS ATTENTION (2 alerts)\n  inbox: 3 new\n  disk: 85%\n", "")
    assert alerting.check("--quiet") == (2, "", "")


def test_json_lists_collectors_first(alerting):
    outcome = alerting.check("--json")
    report = outcome.json
    assert list(report) == ["status", "checks", "alerts", "totalMs"]
    assert (outcome.code, report["status"]) == (2, "action_needed")
    assert report["alerts"] == report["checks"][:2]
    assert list(report["checks"][0]) == ["name", "type", "level", "triggered", "summary", "ms"]
    assert [tuple(entry.values())[:5] for entry in report["checks"]] == [
        ("inbox", "collector", "action", True, "3 new"),
        ("disk", "health", "warn", True, "85%"),
        ("load", "health", "ok", False, None),
    ]


def test_the_first_flag_of_dry_run_json_brief_and_quiet_wins(alerting):
    assert alerting.check("--quiet", "--brief", "--json", "--dry-run").out.startswith("Would run:")
    assert alerting.check("--quiet", "--brief", "--json").out.startswith("{")
    assert alerting.check("--quiet", "--brief").out.startswith("NEEDS ATTENTION: ")


def test_a_dry_run_runs_and_writes_nothing(user):
    user.write(TOUCH, {"name": "off", "command": "x", "enabled": False})
    assert user.check("--dry-run") == (0, "Would run:\n  [health] touch: echo ran> ran.txt\n", "")
    assert list(user.folder.iterdir()) == [user.file]


def test_the_words_that_scripts_read_are_never_translated(alerting):
    arguments = [sys.executable, "-m", "traynotify", "check"]
    german = os.environ | {"LANGUAGE": "de", "LANG": "de_DE.UTF-8"}
    ran = subprocess.run(arguments, env=german, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.splitlines()[0]) == (2, "NEEDS ATTENTION (2 alerts)")


@pytest.mark.parametrize("flags", [(), ("--brief",), ("--json",), ("--quiet",)])
def test_the_summary_file_is_written_in_every_mode(alerting, flags):
    alerting.check(*flags)
    text = (alerting.folder / "research/latest.md").read_text()
    top, details = text.split("## Details")
    assert re.match(r"# Heartbeat Summary\n\n\d{4}-\d\d-\d\dT\d\d:\d\d", top)
    assert "**disk**: 85%" in top
    assert re.findall(r"^- (\w+)", details, re.MULTILINE) == ["inbox", "disk", "load"]


def test_output_reaches_no_markup_and_no_shell(user):
    text = "<img src=x> [a](b) `echo ran> ran.txt` $(echo ran> ran.txt)\n# Heading"
    user.write(user.printing("a_b", text, alert="!= ''", summary="{{output}}"), output="out.md")
    assert user.check("--brief").out.count("\n") == 1
    assert r"**a_b**: \<img src=x\> \[a\](b) \`echo" in (user.folder / "out.md").read_text()
    assert not (user.folder / "ran.txt").exists()


@posix_only
def test_a_summary_file_that_cannot_be_written_is_a_warning_and_replaces_nothing(user):
    os.mkfifo(user.folder / "pipe")
    user.write(TOUCH, output="pipe")
    code, out, err = user.check("--brief")
    assert (code, out, "pipe" in err) == (0, "HEARTBEAT_OK\n", True)
    assert (user.folder / "pipe").is_fifo()


def test_run_picks_one_check(alerting):
    assert alerting.check("--run", "load", "--brief").out == "HEARTBEAT_OK\n"
    code, _out, err = alerting.check("--run", "dsk")
    assert (code, "Did you mean disk?" in err) == (1, True)


@pytest.mark.parametrize(
    "arguments",
    [["--bogus"], ["--run"], ["bogus"], ["lint", "--bogus"], ["--json", "lint"], ["--config", "."]],
    ids=" ".join,
)
def test_a_usage_error_is_never_taken_for_an_alert(alerting, arguments):
    code, out, err = alerting.check(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)


def test_with_no_file_it_says_how_to_get_one(user):
    code, _out, err = user.check("--brief")
    assert (code, "check init" in err) == (1, True)


def test_a_bad_file_is_refused_before_anything_runs(user):
    user.write(TOUCH, {"name": "b", "command": "x", "warn": "big"})
    assert user.check("--brief")[:2] == (1, "")
    user.write(TOUCH)
    user.file.write_text(user.file.read_text() + "#" * 2**20)
    code, _out, err = user.check()
    assert (code, "1 MiB" in err) == (1, True)
    assert list(user.folder.iterdir()) == [user.file]


def test_a_warning_leaves_standard_output_as_it_is(user):
    user.write(TOUCH | {"alrt": "> 1"})
    code, out, err = user.check("--brief")
    assert (code, out, "Did you mean alert?" in err) == (0, "HEARTBEAT_OK\n", True)


def test_commands_use_the_working_folder_unless_the_file_was_found_in_the_config_folder(user, home):
    user.write(TOUCH)
    home.mkdir()
    user.file.rename(home / "heartbeat.yaml")
    user.check("--config", home / "heartbeat.yaml")
    assert {path.name for path in user.folder.iterdir()} == {"ran.txt", "research"}
    assert [path.name for path in home.iterdir()] == ["heartbeat.yaml"]
    user.check()
    assert {path.name for path in home.iterdir()} == {"heartbeat.yaml", "ran.txt", "research"}
    user.write({"name": "here", "command": "echo"})
    assert list(user.results()) == ["here"]


def test_changed_stores_the_first_run_and_needs_no_cache_key(user):
    levels = [user.result(user.printing("v", text, alert="changed"))[0] for text in "1122"]
    assert levels == ["ok", "ok", "action", "ok"]


def test_a_cache_file_is_cache_dir_plus_the_last_part_of_cache(user):
    (user.folder / "kept").mkdir()
    (user.folder / "kept/v.txt").write_bytes(b"1.0\r\n")  # as another tool left it
    entry = user.printing("v", "1.0", alert="changed", cache="../elsewhere/v.txt")
    user.write(entry, cache_dir="kept")
    assert user.check().code == 0
    user.printing("v", "2.0")
    assert user.check().code == 2
    assert (user.folder / "kept/v.txt").read_text() == "2.0"


def test_recovering_from_a_failure_is_no_change(user):
    entry = user.printing("v", "1", alert="changed")
    user.result(entry)
    (user.folder / "v.txt").unlink()
    assert user.result(entry)[0] == "error"
    assert user.result(user.printing("v", "1", alert="changed"))[0] == "ok"


def test_a_cache_that_cannot_be_kept_never_passes_as_clear(user):
    (user.folder / ".heartbeat-cache").write_text("a file in the folder's place")
    assert user.result(user.printing("v", "1", alert="changed"))[0] == "error"


@pytest.mark.parametrize(
    ("command", "when", "level"),
    [
        ("echo 5", "> 1", "action"),
        ("echo 0", "> 1", "ok"),
        ("exit 1", "> 1", "error"),
        ("exit 0", None, "action"),
        ("exit 1", None, "ok"),
    ],
)
def test_the_real_command_runs_only_when_its_precheck_fires(user, command, when, level):
    entry = TOUCH | {"alert": "== ''", "precheck": {"command": command, "when": when}}
    assert user.result(entry)[0] == level
    assert (user.folder / "ran.txt").exists() == (level == "action")


@posix_only
def test_a_precheck_whose_program_is_missing_is_not_all_clear(user):
    level, summary = user.result(TOUCH | {"precheck": "no-such-program"})
    assert (level, "no-such-program" in summary) == ("error", True)


@pytest.mark.parametrize("off", ["off", "no", False])
def test_a_precheck_that_is_switched_off_holds_nothing_back(user, off):
    assert user.result(TOUCH | {"alert": "== ''", "precheck": off})[0] == "action"


def test_a_changed_precheck_keeps_firing_until_the_real_command_has_worked(user):
    def run(stamp, command):
        precheck = {"command": user.printing("stamp", stamp)["command"], "when": "changed"}
        return user.result({"name": "a", "command": command, "precheck": precheck})[0]

    steps = [("1", "exit 1"), ("2", "exit 1"), ("2", "exit 1"), ("2", "exit 0"), ("2", "exit 1")]
    assert [run(*step) for step in steps] == ["ok", "error", "error", "ok", "ok"]


def test_tasks_count_as_a_check_also_with_no_file(user):
    user.traynotify("config", "set", "tasks.folder", user.folder)
    assert user.check("--brief") == (0, "HEARTBEAT_OK\n", "")
    (user.folder / "todo.md").write_text("- [ ] pay rent @due:2020-01-01\n")
    assert user.check("--brief").out.startswith("NEEDS ATTENTION: tasks: ")
    user.write(TOUCH, collectors=[{"name": "first", "command": "echo"}])
    assert list(user.results()) == ["first", "tasks", "touch"]
    assert list(user.results("--run", "tasks")) == ["tasks"]


def test_the_starter_is_clear_lint_free_and_overwrites_nothing(user):
    assert user.check("init").code == 0
    assert user.check("--brief") == (0, "HEARTBEAT_OK\n", "")
    assert user.check("lint").code == 0
    user.file.write_text("mine")
    assert (user.check("init").code, user.file.read_text()) == (1, "mine")


@posix_only
def test_the_starters_disk_check_prints_a_number(user):
    user.check("init")
    user.file.write_text(user.file.read_text().replace("enabled: false", "enabled: true"))
    assert user.results()["disk"]["level"] in ("ok", "warn", "critical")
