"""What holds for every command, and between a command and an app of another release."""

import json
from pathlib import Path

import pytest

from tests.app.bench import Bench
from traynotify.store.channel import transport

RELEASED_OUTPUTS = Path(__file__).parents[1] / "formats/v1/outputs.json"
RELEASED = """
    status why done snooze reset pause resume quiet remind drink drink.undo report quit
    sleep.schedule sleep.skip sleep.keep sleep.fewer sleep.off sleep.diary sleep.goodnight
    sleep.morning sleep.show sleep.week sleep.edit sleep.cancel sleep.delete shift.preview
    shift.status shift.start shift.move check.status check.now check.trust check.untrust
    check.rollback tasks.list tasks.add tasks.done tasks.archive forward.list forward.add
    forward.remove data.import data.erase config.get config.set config.create config.undo
    reminder.list reminder.add reminder.remove reminder.switch app.open_window
"""


def test_the_app_knows_each_command_that_the_last_release_sends(monkeypatch, home):
    Bench(monkeypatch, "09:00").serve_commands(monkeypatch)

    def refusal(command):
        request = json.dumps({"command": command, "args": {"no_such": 1}}).encode()
        return json.loads(transport.ask(home, request, 1))["error"]["cause"]

    assert [each for each in RELEASED.split() if "`no_such`" not in refusal(each)] == []
    assert "start it again" in refusal("from.the.future")


@pytest.mark.parametrize(
    "answer", [{"error": "That is not a request."}, {"text": "Water", "data": {"running": True}}]
)
def test_an_older_app_that_cannot_answer_as_promised_is_to_be_restarted(cli, monkeypatch, answer):
    monkeypatch.setattr(transport, "ask", lambda *_request: json.dumps(answer).encode())
    assert cli("status").refused("another version", "start it again")


def test_the_advice_to_restart_is_given_once(cli, monkeypatch):
    answer = {"error": 'The running app has no command "break". Quit it and start it again.'}
    monkeypatch.setattr(transport, "ask", lambda *_request: json.dumps(answer).encode())
    assert cli("break").err.count("start it again") == 1


def test_an_older_app_that_can_answer_is_believed(cli, monkeypatch):
    monkeypatch.setattr(transport, "ask", lambda *_request: b'{"text": "Snoozed."}')
    assert cli("snooze").out == "Snoozed.\n"


def test_status_is_read_from_an_app_of_the_first_release(cli, monkeypatch):
    sample = json.loads(RELEASED_OUTPUTS.read_text(encoding="utf-8"))["status --json"]["json"]
    answer = json.dumps({"text": "Water", "data": sample | {"running": True}, "protocol": 2})
    monkeypatch.setattr(transport, "ask", lambda *_request: answer.encode())
    assert cli("status")[:2] == (0, "Water\n")


def test_a_reminder_is_found_by_the_same_spellings_everywhere(cli):
    assert cli("reminder add Eye-drops --every 1h").code == 0
    assert cli("snooze eye_drops").code == 0
    assert cli("reminder disable EYE_DROPS").out.startswith("Eye-drops:")
    assert cli("reminder add eye-drops --every 2h").refused("exists already")
    assert cli("reminder add Eye_drops --every 2h").code == 0
