"""export, import and erase, and damaged history."""

import csv
import io
import json
import sys

import pytest

from tests.running import own_month


@pytest.fixture(autouse=True)
def used(cli, at):
    at("2026-02-27 12:00")
    for line in (
        "drink",
        "drink",
        "done water",
        "sleep diary on",
        "sleep edit 2026-02-25 --goodnight 23:00 --morning 7:00",
    ):
        cli(line)
    at("2026-03-02 12:00")
    for line in (
        "drink 330",
        "sleep shift start --from 0:00 --to 23:00 --confirm",
        "reminder add tea --at 16:00 --title '=1+1' --message @x",
    ):
        cli(line)


def test_export_erase_and_import_give_back_the_same_data(cli, tmp_path):
    before = cli("export --format json").json
    assert (len(before["drinks"]), len(before["nights"]), before["shift"]["step"]) == (4, 1, 15)
    cli("export -o", file := tmp_path / "out.json")
    cli("erase --yes")
    assert cli("export").json["drinks"] == []
    assert cli("import --json", file).json.items() >= {("drinks", 4), ("nights", 1)}
    assert cli("import --json", file).json.items() >= {("drinks", 0), ("nights", 0)}
    assert cli("export").json == before


def test_import_overwrites_nothing(cli, tmp_path):
    cli("export -o", file := tmp_path / "out.json")
    cli("sleep edit 2026-02-25 --morning 7:30")
    cli("config set reminders.tea.every 2h")
    before = cli("export").json
    assert "1 night differs" in cli("import", file).err
    assert cli("export").json == before


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"version": 2}, "newer"),
        ({"drinks": [{"ml": -1}]}, "drinks[0]"),
        ({"settings": {"snooze": "x"}}, "snooze"),
        ({"nights": {"2026-01-01": {"rested": 9}}}, "1 to 5"),
    ],
)
def test_a_bad_export_is_refused_whole(cli, tmp_path, change, word):
    (file := tmp_path / "bad.json").write_text(json.dumps(cli("export").json | change))
    cli("erase --yes")
    assert cli("import", file).refused(word)
    assert cli("export").json["settings"] == {}


def test_export_overwrites_no_file(cli, tmp_path):
    (file := tmp_path / "mine.csv").write_text("mine")
    assert cli("export -o", file).refused("exists")
    assert file.read_text() == "mine"


def test_in_csv_a_formula_stays_text(cli):
    rows = list(csv.DictReader(io.StringIO(cli("export --format csv").out)))
    values = {row["name"]: row["value"] for row in rows}
    assert (values["reminders.tea.title"], values["reminders.tea.message"]) == ("'=1+1", "'@x")
    assert [row["ml"] for row in rows if row["type"] == "drink"] == ["250", "250", "250", "330"]


def test_erase_lists_asks_and_removes_only_its_own_files(cli, home):
    theirs = [home / "notes.txt", home / "heartbeat.yaml", home / "history" / "mine.json"]
    for path in [*theirs, home / "traynotify.log.1", home / "state.json.damaged-1"]:
        path.write_text("x")
    refused = cli("erase")
    assert refused.refused("--yes")
    assert own_month(home, "2026-02").name in refused.out
    cli("erase", typing="n\n")
    assert (home / "settings.json").exists()
    cli("erase", typing="y\n")
    assert {path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"} == set(
        theirs
    )


@pytest.mark.parametrize("remedy", ["merge", "import '{}'", "delete"])
def test_a_damaged_month_keeps_its_whole_records_and_is_named_until_dealt_with(cli, home, remedy):
    cli("drink 111")
    month = own_month(home)
    month.write_text(damaged := month.read_text().rpartition("111")[0])
    assert cli("export").refused(month.name, "incomplete")
    assert f"{month.name}.damaged-1" in cli("drink").err
    aside = month.with_name(f"{month.name}.damaged-1")
    assert aside.read_text() == damaged
    exported = cli("export")
    assert exported.refused("damaged-1", "incomplete")
    assert [each["ml"] for each in exported.json["drinks"]][3:] in ([330, 250], [250, 330])
    if remedy == "delete":
        aside.unlink()
    else:
        assert cli(remedy.format(aside)).code == 0
    assert (cli("export").code, cli("status --json").json["warnings"]) == (0, [])


@pytest.mark.parametrize("name", ["2026-03.json", "2026-03.0123abcd.json", "own"])
def test_a_newer_month_is_never_overwritten(cli, home, name):
    month = own_month(home) if name == "own" else home / "history" / name
    month.write_text('{"version": 99, "facts": [{"type": "mood"}]}')
    result = cli("drink")
    assert ("newer" in result.err, result.code) == (True, int(name == "own"))
    assert "mood" in month.read_text()


def test_import_leaves_a_settings_file_with_a_mistake_alone(cli, home, tmp_path):
    cli("export -o", file := tmp_path / "out.json")
    (home / "settings.json").write_text('{"away_after": "banana"}')
    assert cli("import", file).refused("away_after")
    assert "banana" in (home / "settings.json").read_text()


def test_undo_does_not_reach_past_a_damaged_month(cli, home):
    own_month(home).write_text("{")
    assert cli("drink --undo").refused("no drink")
    assert len(json.loads(cli("export").out)["drinks"]) == 3


@pytest.mark.parametrize("content", ["{", '{"version": 2}'])
def test_an_export_without_the_journal_is_incomplete(cli, home, content):
    (home / "journal.json").write_text(content)
    result = cli("export")
    assert (result.code, len(result.json["drinks"])) == (1, 4)
    assert "journal.json" in result.err


@pytest.mark.parametrize("name", ["trust.json", "routes.json", "tasks.json", "calendars.json"])
def test_an_export_names_a_feature_s_file_that_it_cannot_read(cli, home, tmp_path, name):
    cli("config set tasks.folder", tmp_path)
    (home / name).write_text("{")
    assert cli("export").refused(name, "incomplete")


def test_an_import_fails_if_the_bedtime_plan_cannot_be_saved(cli, home, tmp_path):
    cli("export -o", tmp_path / "all.json")
    cli("erase --yes")
    (home / ".state.json.tmp").mkdir()
    assert cli("import", tmp_path / "all.json").refused("state.json")


@pytest.mark.skipif(sys.platform == "win32", reason="a link takes a privilege on Windows")
def test_erase_names_the_file_that_a_link_led_to(cli, home, tmp_path):
    real = (home / "settings.json").rename(tmp_path / "dotfile.json")
    (home / "settings.json").symlink_to(real)
    assert f"{real} stays" in cli("erase --yes").err
    assert real.exists()
