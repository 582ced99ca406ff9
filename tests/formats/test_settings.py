"""Format 1 of the settings, in which a repeat in weeks came on the weekday of its date alone."""

import json
from pathlib import Path

import pytest

from tests.app.bench import Bench

SAMPLE = (Path(__file__).with_name("settings_v1") / "settings.json").read_text(encoding="utf-8")
BY_HAND = SAMPLE.replace('"version": 1,', "// mine")
AS_BEFORE = {"mon": {"pills", "gym"}, "tue": set(), "thu": set()}
ON_EACH_DAY = {"mon": {"pills", "gym"}, "tue": {"bins"}, "thu": {"pills"}}


@pytest.fixture
def store(home, at):
    def write(text, *, loaded_before=False):
        (home / "snapshots").mkdir(parents=True, exist_ok=True)
        for name in ["settings.json", *["snapshots/last-good.json"] * loaded_before]:
            (home / name).write_text(text, encoding="utf-8")

    at("2026-03-02 07:00")
    return write


def week(cli):
    days = {"mon": "2026-03-09", "tue": "2026-03-10", "thu": "2026-03-12"}
    return {
        name: {e["reminder"] for e in cli(f"day {day} --json").json} for name, day in days.items()
    }


def questions(cli):
    return [each.split()[0] for each in cli("status --json").json["warnings"]]


@pytest.mark.parametrize(("text", "loaded_before"), [(SAMPLE, False), (BY_HAND, True)])
def test_it_keeps_its_days_and_its_question_through_other_changes(
    store, cli, home, text, loaded_before
):
    store(text, loaded_before=loaded_before)
    cli("pause 1m")
    assert (home / "settings.json").read_text(encoding="utf-8") == text
    for command in (
        "status",
        "config set snooze 5m",
        "config undo",
        "reminder edit pills --icon pill",
    ):
        cli(command)
        assert (week(cli), questions(cli)) == (AS_BEFORE, ["pills", "bins"])


def test_one_that_is_typed_after_the_upgrade_has_the_new_meaning(store, cli):
    store(BY_HAND)
    for command in ("status", "pause 1m", "config set snooze 5m", "config undo"):
        cli(command)
        assert (week(cli), questions(cli)) == (ON_EACH_DAY, [])


@pytest.mark.parametrize(("button", "days"), [("Come on", ON_EACH_DAY), ("Keep it", AS_BEFORE)])
def test_the_user_is_asked_once_and_can_answer_later(store, cli, monkeypatch, button, days):
    def asked(bench):
        bench.until("07:05")
        return [each for each in bench.popups if each.title == "Which days did you mean?"]

    store(SAMPLE)
    bench = Bench(monkeypatch, "07:00")
    about_pills, _about_bins = asked(bench)
    bench.press(button, about_pills)
    later = Bench(monkeypatch, "07:04")
    later.serve_commands(monkeypatch)
    assert (asked(later), questions(cli)) == ([], ["bins"])
    later.click(button)
    assert (week(cli), questions(cli)) == (days, [])


def test_a_command_answers_too(store, cli):
    store(SAMPLE)
    cli("reminder edit pills --days mon,thu")
    cli("reminder enable bins")
    assert (week(cli), questions(cli)) == (ON_EACH_DAY, [])


@pytest.mark.parametrize(("is_old", "days"), [(True, AS_BEFORE), (False, ON_EACH_DAY)])
def test_an_export_means_what_it_meant(store, cli, home, tmp_path, is_old, days):
    store(BY_HAND)
    old = {"version": 1, "drinks": [], "settings": {"reminders": json.loads(SAMPLE)["reminders"]}}
    (export := tmp_path / "export.json").write_text(
        json.dumps(old) if is_old else cli("export").out
    )
    (home / "settings.json").write_text("{}")
    assert cli("import", export).code == 0
    assert week(cli) == days
