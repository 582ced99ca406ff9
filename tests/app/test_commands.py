"""What holds for every command, and between a command and an app of another release."""

import tomllib
from pathlib import Path

import pytest

from traynotify import __version__
from traynotify.store.channel import transport


def test_the_package_and_the_project_are_of_one_version():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8")
    assert tomllib.loads(project)["project"]["version"] == __version__


@pytest.mark.parametrize("answer", [b"99.0.0", b'{"error": "There is no such command."}'])
def test_an_app_of_another_version_is_sent_nothing_but_quit(cli, monkeypatch, answer):
    sent = []

    def ask(_folder, message, _timeout):
        if message == transport.WHICH_VERSION:
            return answer
        sent.append(message)
        return b"{}"

    monkeypatch.setattr(transport, "ask", ask)
    assert cli("drink").refused("another version", "start it again", "traynotify quit")
    assert cli("quit").code == 0
    assert sent == [b'{"command": "quit", "args": {}, "bare": false}']


def test_a_reminder_is_found_by_the_same_spellings_everywhere(cli):
    assert cli("reminder add Eye-drops --every 1h").code == 0
    assert cli("snooze eye_drops").code == 0
    assert cli("reminder disable EYE_DROPS").out.startswith("Eye-drops:")
    assert cli("reminder add eye-drops --every 2h").refused("exists already")
    assert cli("reminder add Eye_drops --every 2h").code == 0
