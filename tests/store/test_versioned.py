"""The app's own files of an older format are upgraded."""

import json

from traynotify.app.client import open_files
from traynotify.core.events import Subject


def test_a_notice_of_version_1_gets_its_subject(cli, at, home):
    notice = {"title": "disk", "body": "91%", "due_at": None}
    state = {"version": 1, "saved_at": "2026-03-02T11:00:00Z", "running": False, "timers": {}}
    home.mkdir()
    (home / "state.json").write_text(
        json.dumps(state | {"notices": {"check:a:b": notice}, "last_popup": ["check:a:b"]})
    )
    assert cli("drink").code == 0
    state = open_files().state
    assert state.notices["check:a:b"].subject == Subject("check", "a:b")
    assert state.last_popup_was_a_notice
    assert json.loads((home / "state.json").read_text())["version"] == 3
