"""The app's own files keep what a later release added, and older ones are upgraded."""

import json

from traynotify.app.client import open_files
from traynotify.core.events import Subject

DRINK = {"at": "2026-03-02T09:00:00+01:00", "day": "2026-03-02", "ml": 100}


def test_unknown_keys_survive_at_any_depth_and_go_with_what_held_them(cli, at, home):
    month = {
        "version": 1,
        "mood": {"a": [1]},
        "drinks": [DRINK | {"kind": "tea"}, DRINK, DRINK | {"ml": 200, "kind": "milk"}],
        "answers": {"2026-03-02": {"eyes": {"shown": 1, "done": 0, "snoozed": 0, "ignored": 3}}},
        "nights": {"2026-03-01": {"rested": 2, "dreams": 1}},
    }
    (file := home / "history" / "2026-03.json").parent.mkdir(parents=True)
    file.write_text(json.dumps(month))
    for line in ("drink --undo", "drink 200", "sleep diary on", "sleep edit last --rested 5"):
        assert cli(line).code == 0
    after = json.loads(file.read_text())
    assert [each.get("kind") for each in after["drinks"]] == ["tea", None, None]
    assert (after["mood"], after["answers"]) == (month["mood"], month["answers"])
    assert after["nights"]["2026-03-01"].items() >= {"rested": 5, "dreams": 1}.items()


def test_unknown_keys_survive_in_the_state(cli, at, home):
    cli("pause")
    state = json.loads((file := home / "state.json").read_text())
    state["timers"]["water"]["colour"] = state["pause"]["why"] = "blue"
    file.write_text(json.dumps(state))
    cli("quiet on")
    after = json.loads(file.read_text())
    assert (after["timers"]["water"]["colour"], after["pause"]["why"]) == ("blue", "blue")
    assert after["quiet"]


def test_a_notice_of_version_1_gets_its_subject_and_only_the_state_gets_a_new_version(
    cli, at, home
):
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
    files = ("state.json", "history/2026-03.json")
    assert [json.loads((home / each).read_text())["version"] for each in files] == [2, 1]
