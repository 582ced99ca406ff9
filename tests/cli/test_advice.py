"""A remedy is data, and only a terminal spells it out, the way that this user starts the program."""

import ast
import os
import re
import sys
from pathlib import Path

import pytest

import traynotify
from tests.running import write_settings
from traynotify.app.client import call
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.status import Status
from traynotify.core.errors import Problem, UserError

SOURCE = Path(traynotify.__file__).parent


def messages():
    for file in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "_",
                "N_",
                "ngettext",
            ):
                yield from (each.value for each in node.args if isinstance(each, ast.Constant))
    for file in SOURCE.rglob("*.html"):
        yield from file.read_text(encoding="utf-8").splitlines()


def test_no_message_spells_out_a_command():
    from traynotify.cli.main import traynotify as commands

    names = "|".join(commands.list_commands(None))
    spelt = re.compile(rf"`traynotify|traynotify (--|({names})\b(?! is))")
    allowed = {"Your traynotify report"}
    assert {each for each in messages() if spelt.search(str(each))} == allowed


def test_advice_names_the_program_as_it_was_started(cli, monkeypatch):
    monkeypatch.setenv("TRAYNOTIFY_PROGRAM", "python3 run.py")
    assert cli("done nothing").refused("See `python3 run.py reminder list`.")
    assert cli("done --now").refused("See `python3 run.py done --help`.")
    assert "Start it with `python3 run.py`." in cli("remind").err


def test_a_copy_that_the_system_started_knows_that_it_is_a_clone(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("TRAYNOTIFY_PROGRAM")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert cli("done nothing").refused("`traynotify reminder list`")
    (tmp_path / "installed-app").touch()
    assert cli("done nothing").refused(" run.py reminder list`")


@pytest.mark.skipif(os.name == "nt", reason="it splits the line as a POSIX shell does")
def test_a_remedy_can_be_pasted(cli, home):
    write_settings(home, {"reminders": {"Ann's $tea": {"every": "1h", "enabled": False}}})
    remedy = cli("done", "Ann's $tea").err.split("`")[1]
    assert cli(remedy.removeprefix("traynotify ")).code == 0


def test_problems_cross_the_control_channel_as_data(launch, cli, home):
    launch({"snooze": "5m"}).ready()
    with pytest.raises(UserError) as refusal:
        call(SetConfig({"water.goal": "lots"}))
    assert (refusal.value.problem.field, "water.goal" in str(refusal.value)) == (
        "water.goal",
        False,
    )
    (home / "settings.json").unlink()
    (problem,) = call(Status()).problems
    assert problem == Problem(problem.cause, "config restore")
    assert cli("status --json").json["problems"] == [f"{problem} Use `traynotify config restore`."]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("preview --days abc", "--days takes a number from 1 to 366."),
        ("quiet maybe", "Choose from: 'on', 'off'."),
        ("status now", "more than the command takes: now."),
        ("reminder add tea --at", "--at needs a value."),
    ],
)
def test_a_wrong_command_line_is_told_in_our_words(cli, line, words):
    assert cli(line).refused(words)
