"""An everyday command does the same by the shortcut as in full."""

import json
import signal
import sys

import pytest
from msgspec.structs import asdict

from tests.running import Result, in_a_process, write_settings
from traynotify import __version__
from traynotify.app.commands import Request
from traynotify.cli import shortcut
from traynotify.store.channel import transport
from traynotify.store.paths import find_folders

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no shortcut")

LINES = [
    *("status", "why", "day", "report", "reset", "resume", "done", "done eye drops", "snooze"),
    *("snooze water 5m", "drink", "drink 0.5 l", "pause", "pause until 15:00", "remind"),
    *("remind 水", "break", "break skip", "quiet on", "quiet off", "timer 20m tea"),
]
ANSWERS = [
    {},
    {"text": "Two\nlines \x1b[31m"},
    {"text": "Done.", "warnings": ["Mind this.", {"cause": "And this.", "remedy": "status"}]},
    {"text": "Done.", "remedy": "config undo"},
    {"error": {"cause": "No.", "remedy": "reminder list"}},
]


@pytest.fixture
def app_says(monkeypatch):
    """Returns the list of the commands that reach it."""

    def answer_with(reply, version=__version__):
        def ask(_folder, message, _timeout):
            if message == transport.WHICH_VERSION:
                return version.encode()
            command = Request(**json.loads(message)).as_command()
            sent.append((type(command), json.dumps(asdict(command))))
            if isinstance(reply, OSError):
                raise reply
            return json.dumps(reply | {"data": {"running": True}}).encode()

        sent = []
        monkeypatch.setattr(transport, "ask", ask)
        return sent

    return answer_with


@pytest.mark.parametrize("reply", [*ANSWERS, TimeoutError()])
def test_it_sends_the_same_command_once_and_prints_the_same(cli, capsys, app_says, reply):
    for line in LINES:
        sent = app_says(reply)
        if line == "status" and reply == ANSWERS[3]:  # it leads on to nothing
            continue
        assert Result(shortcut.take(line.split()), *capsys.readouterr()) == cli(line)
        assert sent[:1] == sent[1:] != []


@pytest.mark.parametrize(
    "line", ["drink --undo", "done -h", "timer list", "day yesterday", "quiet", "drink \udcff"]
)
def test_what_needs_parsing_is_left_to_the_full_command(app_says, line):
    sent = app_says({})
    assert (shortcut.take(line.split()), sent) == (None, [])


def test_only_what_was_not_carried_out_is_left_to_the_full_command(app_says):
    sent = app_says({}, version="99.0.0")
    assert (shortcut.take(["drink"]), sent) == (None, [])
    app_says({"closed": True})
    assert shortcut.take(["drink"]) is None
    app_says(ConnectionResetError())
    assert (shortcut.take(["why"]), shortcut.take(["drink"])) == (None, 1)


def test_beside_the_real_app_it_loads_no_library_and_none_of_the_rules(launch, cli, home):
    write_settings(home, {"hours": "00:00-24:00"})
    app = launch().ready()
    for words in (["drink", "330"], ["pause"], ["status", "--json"]):
        done = in_a_process(*words, PYTHONPROFILEIMPORTTIME="1")
        assert done.code == 0
        assert "traynotify.cli.shortcut" in done.err
        assert [e for e in ("click", "msgspec", "traynotify.core") if e in done.err] == []
    assert done.out == cli("status --json").out
    assert (done.json["holds"], done.json["water"]["today_ml"]) == (["paused"], 330)
    assert in_a_process("drink", "lots").refused("lots")
    app.process.send_signal(signal.SIGTERM)
    app.wait()
    assert "580 ml" in in_a_process("drink").out


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize("named", ["", "relative", "/absolute"])
def test_it_looks_where_the_app_keeps_its_state(monkeypatch, tmp_path, named):
    monkeypatch.delenv("TRAYNOTIFY_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", named)
    assert shortcut._state_folder() == str(find_folders().state)
