"""Months of format 1 migrate whole, and those of format 2 open."""

import json
import shutil
from pathlib import Path

import pytest

from tests.formats.test_formats import assert_holds
from tests.running import own_month, write_settings

HERE = Path(__file__).parent
MONTHS = [
    HERE / "v1/home/history/2026-03.json",
    HERE / "month_with_screen.json",
    HERE / "month_with_answers.json",
]
COPY = "2026-03.sync-conflict-20260302-101500-ABCDEFG.json"


def leave(home, month, name="2026-03.json"):
    (home / "history").mkdir(parents=True, exist_ok=True)
    (home / "history" / name).write_text(json.dumps(month))


def records(cli):
    exported = cli("export")
    assert exported.code == 0, exported
    return {
        key: exported.json[key] for key in ("drinks", "answers", "nights", "screen", "occurrences")
    }


@pytest.mark.parametrize("path", MONTHS, ids=lambda path: path.name)
def test_a_month_reads_the_same_before_and_after_its_migration(cli, at, home, path):
    leave(home, month := json.loads(path.read_bytes()))
    before = records(cli)
    for drink in month["drinks"]:
        if drink.get("done_on", drink["day"]) != drink["day"]:
            del drink["done_on"]  # that Done stays among the other day's totals
    assert_holds(before, {key: month[key] for key in before.keys() & month.keys()})
    assert cli("quiet off").err == ""
    assert (list(home.glob("history/*")), records(cli)) == ([own_month(home)], before)
    assert cli("import --json", path).json["other_records"] == 0
    assert records(cli) == before


def test_two_computers_that_migrate_one_month_double_nothing(cli, at, home, tmp_path, monkeypatch):
    for each in (other := tmp_path / "other", home):
        monkeypatch.setenv("TRAYNOTIFY_HOME", str(each))
        leave(each, json.loads(MONTHS[2].read_bytes()))
        cli("quiet off")
    before = records(cli)
    shutil.copy(own_month(other), home / "history")
    assert records(cli) == before


def test_a_conflict_copy_migrates_with_its_month_and_brings_back_nothing_deleted(cli, at, home):
    month = json.loads(MONTHS[2].read_bytes())
    leave(home, month)
    first, *others = month["drinks"]
    theirs = month | {
        "drinks": [first | {"ml": 999}, *others, first | {"id": "0000beef", "ml": 77}]
    }
    leave(home, theirs, COPY)
    cli("quiet off")
    assert sorted(each["ml"] for each in records(cli)["drinks"]) == [77, 250, 250, 330]
    assert (home / "history" / f"{COPY}.merged-1").exists()
    cli("drinks delete 0000beef")
    cli("sleep delete 2026-03-01")
    stored = "".join(path.read_text() for path in home.glob("history/*"))
    assert ('"ml": 77' in stored, "goodnight" in stored) == (False, False)
    leave(home, theirs, COPY)
    cli("merge")
    assert (len(records(cli)["drinks"]), records(cli)["nights"]) == (3, {})


def test_a_dose_of_format_1_is_not_asked_for_again(cli, at, home):
    write_settings(home, {"reminders": {"pills": {"at": "08:00, 10:00"}}})
    leave(home, json.loads(MONTHS[2].read_bytes()))
    at("2026-03-02 10:30")
    assert [each["state"] for each in cli("day --json").json] == ["done", "skipped"]


def test_format_2_opens_whole(cli, at, home):
    shutil.copytree(HERE / "history_v2", home / "history")
    assert_holds(records(cli), json.loads((HERE / "history_v2.json").read_bytes()))
