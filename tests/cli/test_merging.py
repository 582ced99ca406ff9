"""Conflict copies, months that are imported, and other programs' files."""

import json
from pathlib import Path

import pytest

BROUGHT_ALONG = Path(__file__).parents[1] / "cases" / "brought-along"
COPY = "2026-03.sync-conflict-20260302-101500-ABCDEFG.json"
DUE = {"reminder": "pills", "day": "2026-03-01", "due": "2026-03-01T08:00:00+01:00"}
THEIRS = {
    "drinks": [{"at": "2026-03-01T09:00:00+01:00", "day": "2026-03-01", "ml": 111}],
    "answers": {"2026-03-02": {"water": {"shown": 7, "done": 0, "snoozed": 2}}},
    "nights": {"2026-03-01": {"goodnight": "2026-03-01T23:00:00+01:00", "rested": 4}},
    "screen": {"2026-03-01": {"seconds": 7200, "longest_seconds": 3000, "breaks": 2}},
    "occurrences": [DUE | {"state": "done", "answered_at": "2026-03-01T08:05:00+01:00"}],
}
KINDS = tuple(THEIRS)


@pytest.fixture(autouse=True)
def history(cli, at, home):
    cli("done water")
    return home / "history"


def write(path, month=THEIRS, encoding="utf-8"):
    path.write_text(json.dumps({"version": 1, **month}, indent=1), encoding=encoding)
    return path


def amounts(cli):
    return [drink["ml"] for drink in cli("export").json["drinks"]]


@pytest.mark.parametrize(
    "name",
    [
        COPY,
        "2026-03 (Ann's conflicted copy 2026-03-02).json",
        "2026-03 (conflicted copy 2026-03-02 101500).json",
        "2026-03 (In Konflikt stehende Kopie von Laptop 2026-03-02).json",
        "2026-03_conflict-20260302-101500.json",
        "2026-03 2.json",
        "2026-03 (1).json",
        "2026-03-DESKTOP-AB12CD3.json",
        "2026-03-Ann’s MacBook Pro (2).json",
        "2026-03 (конфликтующая копия с компьютера Анна 2026-03-02).json",
        "2026-03.json.conflict1",
    ],
)
def test_a_conflict_copy_is_named_merged_and_erased(cli, history, name):
    write(history / name)
    assert name in cli("status --json").json["warnings"][0]
    assert cli("export").refused(name, "merge")
    assert name in cli("erase").out
    assert "Drinks added: 1" in cli("merge").out
    assert (cli("export").code, amounts(cli)) == (0, [111, 250])
    assert (history / f"{name}.merged-1").exists()
    assert "no conflict copy" in cli("merge").out
    cli("erase --yes")
    assert not history.exists()


def test_erase_names_a_month_under_a_name_that_it_does_not_know(cli, history):
    write(backup := history / "2026-03 - Copy.json")
    assert (f"{backup} stays" in cli("erase --yes").err, backup.exists()) == (True, True)


def test_every_kind_is_merged_exported_and_imported(cli, history, tmp_path):
    write(history / COPY)
    cli("merge")
    before, table = cli("export").json, cli("export --format csv").out
    assert all(before[kind] and f"\n{kind.removesuffix('s')}" in table for kind in KINDS)
    cli("export -o", file := tmp_path / "all.json")
    cli("erase --yes")
    cli("import", file)
    assert cli("export").json == before


def test_erase_takes_the_copies_of_other_files_and_nothing_of_the_users(cli, home, history):
    ours = ["settings.sync-conflict-20260302-101500-A.json", "state (conflicted copy).json"]
    ours += [".state.json.4711.tmp"]
    theirs = ["settings (1).json", "notes (conflicted copy).json", "history/2026-03-mine.json"]
    for name in ours + theirs:
        (home / name).write_text("{}")
    cli("erase --yes")
    assert [name for name in ours + theirs if (home / name).exists()] == theirs


def test_a_copy_with_nothing_new_is_not_worth_a_word(cli, history):
    write(history / COPY)
    cli("merge")
    write(history / COPY)
    assert cli("export").code == 0


def test_a_copy_from_a_newer_version_stays_and_the_others_are_merged(cli, history):
    write(history / COPY)
    newer = write(history / "2026-03 2.json", {"version": 99})
    assert cli("merge").refused("newer", "Drinks added: 1")
    assert newer.exists()


def test_a_deleted_night_leaves_the_copies_too(cli, history):
    write(history / COPY)
    cli("merge")
    write(history / COPY)
    cli("sleep delete 2026-03-01")
    assert not [path for path in history.iterdir() if "goodnight" in path.read_text()]


def test_a_deleted_night_names_a_month_under_a_name_that_it_does_not_know(cli, history):
    cli("import", write(history / "2026-03-OFFICE.json"))
    write(history / "2026-02-OFFICE.json")
    said = cli("sleep delete 2026-03-01").err
    assert ("2026-03-OFFICE" in said, "2026-02-OFFICE" in said) == (True, False)


@pytest.mark.parametrize("done_in", ["2026-03.json", COPY])
def test_a_skip_in_one_copy_never_hides_a_done_in_the_other(cli, history, done_in):
    skipped = [each | {"state": "skipped"} for each in THEIRS["occurrences"]]
    for name in ("2026-03.json", COPY):
        write(history / name, THEIRS if name == done_in else THEIRS | {"occurrences": skipped})
    cli("quiet off")
    assert [each["state"] for each in cli("day 2026-03-01 --json").json] == ["done"]
    cli("day 2026-03-01 --skip pills")
    cli("import", write(history.parent / "2026-03.json"))
    assert [each["state"] for each in cli("day 2026-03-01 --json").json] == ["skipped"]


def test_an_old_months_counts_are_added_once(cli, tmp_path):
    for added in (len(KINDS) - 2, 0):
        assert cli("import --json", write(tmp_path / "a.json")).json["other_records"] == added
        counts = cli("export").json["answers"]["2026-03-02"]["water"]
        assert counts == {"shown": 7, "done": 1, "snoozed": 2}


def test_an_answer_and_a_morning_complete_what_is_here(cli, tmp_path):
    begun = {"2026-03-01": {"goodnight": "2026-03-01T23:00:00+01:00"}}
    earlier = {"drinks": [], "nights": begun, "occurrences": [DUE | {"state": "missed"}]}
    for month in (earlier, THEIRS, earlier):
        assert cli("import", write(tmp_path / "2026-03.json", month)).code == 0
    exported = cli("export").json
    assert [each["state"] for each in exported["occurrences"]] == ["done"]
    assert exported["nights"]["2026-03-01"]["rested"] == 4


def test_import_says_which_settings_it_took_and_skipped(cli, tmp_path):
    cli("config set snooze 7m")
    settings = {"snooze": "9m", "water": {"goal": "2l"}}
    file = write(tmp_path / "all.json", {"settings": settings, "drinks": []})
    assert cli("import", file).out.splitlines()[1:] == [
        "Settings taken: water.goal.",
        "Settings skipped, as yours differ: snooze.",
    ]


@pytest.mark.parametrize(
    ("damage", "left"),
    [
        (lambda text: text[: text.index('"nights"') + 40], [111]),
        (lambda text: text.replace('"answers"', "\0" * 9), [111]),
        (lambda text: text.replace("111", "-1"), []),
        (lambda text: f"<<<<<<< ours\n{text}\n=======\n{text}\n>>>>>>> theirs\n", [111]),
    ],
)
def test_a_month_that_was_set_aside_gives_its_whole_records(cli, history, damage, left):
    month = write(history / "2026-03.json")
    month.write_text(damage(month.read_text()))
    cli("drink")
    assert "whole records" in cli("import", history / "2026-03.json.damaged-1").err
    assert amounts(cli) == [*left, 250, 250]
    assert cli("export").json["answers"]["2026-03-02"]["water"]["shown"] == 7


@pytest.mark.parametrize(("start", "taken"), [("", [222, 111]), ("<<<<<<< ours\n", [222])])
def test_one_id_twice_is_imported_once_and_in_a_git_conflict_is_one_drink(
    cli, tmp_path, start, taken
):
    drinks = [
        {"at": f"2026-03-01T0{hour}:00:00Z", "day": "2026-03-01", "ml": ml, "id": "a1"}
        for hour, ml in ((9, 111), (8, 222))
    ]
    (month := tmp_path / "2026-03.json").write_text(
        start + json.dumps({"version": 1, "drinks": drinks})
    )
    cli("import", month)
    cli("import", month)
    assert amounts(cli) == [*taken, 250]


def test_a_number_that_was_cut_short_is_not_taken(cli, tmp_path):
    month = write(tmp_path / "2026-03.json")
    month.write_text(month.read_text().partition("111")[0] + "11")
    assert cli("import", month).refused("no record")


def test_a_month_that_was_mended_in_notepad_ends_the_warning(cli, history):
    mended = write(history / "2026-03.json.damaged-1", encoding="utf-8-sig")
    assert cli("export").refused("damaged-1")
    assert cli("import", mended).err == ""
    assert cli("export").code == 0


def test_another_programs_sleep_diary_is_imported(cli):
    result = cli("import", BROUGHT_ALONG / "sleep-records.json")
    assert "night_awakenings, notes" in result.err
    nights = cli("export").json["nights"]
    assert list(nights) == ["2026-01-05", "2026-01-06"]
    assert list(nights["2026-01-05"].values())[2:] == [20, 10, 4]


def test_a_bad_record_in_such_a_diary_is_named_and_the_rest_taken(cli, tmp_path):
    local = {"date": "2026-01-07", "timezone": "Asia/Tokyo", "goodnight_at": "2026-01-07T00:40:00"}
    (file := tmp_path / "a.json").write_text(json.dumps([local | {"rested_score": 9}, local]))
    assert "record 1 is left out" in cli("import", file).err
    assert cli("export").json["nights"]["2026-01-06"]["goodnight"].endswith("00:40:00+09:00")


def test_a_file_without_a_history_is_told_for_what_it_is(cli):
    assert cli("import", BROUGHT_ALONG / "heartbeat-state.json").refused("Unix", "no history")
    assert cli("import", BROUGHT_ALONG / "HEARTBEAT.md").refused("not JSON")


def test_files_that_went_through_an_editor_or_a_converter_are_read(cli, tmp_path):
    diary = '// mine\r\n[{"date": "5.1.2026", "goodnight_at": "2026-01-05 23:10:00+01:00",},]'
    (file := tmp_path / "a.json").write_text(diary, encoding="utf-16")
    assert "Nights added: 1" in cli("import", file).out
    month = write(tmp_path / "2026-03.json")
    month.write_text(month.read_text().replace("111", '"111"').replace(": 4", ": 4.0"))
    assert (cli("import", month).err, amounts(cli)) == ("", [111, 250])
    file.write_text('{"version": 1,\n"settings": {}\n"drinks": []}')
    assert cli("import", file).refused("line 3", "comma")


@pytest.mark.parametrize(
    "name",
    [
        "settings.sync-conflict-20260302-101500-ABCDEFG.json",
        "settings-DESKTOP-AB12CD3.json",
        "settings-WORK-PC-2.json",
    ],
)
def test_a_conflict_copy_of_the_settings_is_named_and_merged(cli, home, name, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "work-pc")
    cli("config set snooze 5m")
    (home / name).write_text(json.dumps({"snooze": "6m", "reminders": {"pills": {"at": "8:00"}}}))
    assert name in cli("status --json").json["warnings"][0]
    merged = cli("merge")
    assert "reminders.pills" in merged.out
    assert "snooze" in merged.err
    assert (cli("config get snooze").out, "pills" in cli("reminder list").out) == ("5m\n", True)
    assert (home / f"{name}.merged-1").exists()
    assert cli("status --json").json["warnings"] == []
    (home / name).write_text("{")
    assert cli("merge").refused(name)
    assert (home / name).exists()
    told = cli("erase --yes").err
    assert all(f"{path} stays" in told for path in home.glob("settings*"))
