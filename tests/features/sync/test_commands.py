"""Joining, leaving and erasing, the history, and a folder that misbehaves. The app is stopped."""

import itertools
import json
import os
import shutil
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from traynotify.store import exchange
from traynotify.store.paths import find_folders

SAMPLE = Path(__file__).parents[2] / "formats" / "sync_v1"
NIGHT = "config set sleep.diary true", "sleep goodnight --at '2026-03-01 23:10'"


def nights(computer):
    return len(computer.do("export").json["nights"])


def test_nothing_leaves_without_a_yes(desk):
    asked = desk("sync join", desk.folder)
    assert asked.refused("--yes")
    assert "drinks" in asked.out
    assert "diary stays" in asked.out
    assert desk("sync join", desk.folder, typing="\n").refused("Nothing was changed")
    assert desk("sync join --yes", desk.folder / "typo").refused("no folder")
    assert list(desk.folder.iterdir()) == []
    assert desk("sync status --json").json["joined"] is False
    assert desk("sync join", desk.folder, typing="y\n").code == 0
    assert desk("sync join --yes", desk.home).refused("sync leave")


def test_both_histories_are_kept_and_each_writes_only_its_own_files(world, desk, laptop):
    desk.do("drink 100")
    laptop.do("drink 200")
    for computer in (desk, laptop):
        computer.join()
        assert sorted(computer.inside.iterdir()) == computer.own_files()
    world.settle()
    assert desk.drinks() == laptop.drinks() == [100, 200]
    (other,) = desk.do("sync status --json").json["computers"]
    assert other["name"] == "laptop"
    assert other["last_heard"].startswith("2026-03-02T08:0")
    before = {path: path.stat().st_mtime_ns for path in desk.inside.iterdir()}
    desk.do("status", "quiet off")
    assert {path: path.stat().st_mtime_ns for path in desk.inside.iterdir()} == before


def test_a_dose_is_answered_once_and_taken_back_everywhere(world, joined, desk, laptop):
    desk.do("done pills")
    world.carry()
    assert laptop("done pills").refused("already")
    laptop.do("day --undo pills")
    world.carry()
    assert desk.doses()[0] == "pills open"


def test_a_deletion_leaves_nothing_in_the_folder(world, joined, desk, laptop):
    desk.do("drink 123")
    world.carry()
    laptop.do(f"drinks delete {laptop.do('export').json['drinks'][0]['id']}")
    world.settle()
    assert desk.drinks() == []
    assert "123.0" not in laptop.shared_text()


def test_the_diary_is_shared_only_between_those_who_said_yes(world, desk, laptop):
    desk.do(*NIGHT)
    desk.join()
    laptop.join("--diary")
    world.settle()
    assert "23:10" not in desk.shared_text()
    assert nights(laptop) == 0
    assert desk("sync join", desk.folder, typing="y\ny\n").code == 0
    work = world.add("work")
    work.join()
    world.settle()
    assert (nights(laptop), nights(work), work.get("sleep.diary")) == (1, 0, False)
    desk.join("--no-diary")
    world.settle()
    assert "23:10" not in laptop.shared_text()
    assert nights(desk) == 1


def test_a_pause_and_its_end_are_shared(world, joined, desk, laptop):
    def is_paused(computer):
        world.carry()
        return "paused" in computer.do("status --json").json["holds"]

    desk.do("pause 2m")
    assert is_paused(laptop)
    desk.do("status", "status", "pause until tomorrow")
    laptop.do("status")  # its own has run out, which must not end the new one
    assert is_paused(laptop)
    assert is_paused(desk)
    laptop.do("resume")
    assert not is_paused(desk)


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("{")])
def test_a_state_that_is_lost_ends_no_pause_and_no_skip(world, joined, desk, laptop, spoil):
    desk.do("config set sleep.bedtime 23:00", "sleep skip", "pause 2h")
    world.settle()
    spoil(desk.home / "state.json")
    world.settle()
    for computer in (desk, laptop):
        assert "paused" in computer.do("status --json").json["holds"]
        assert "2026-03-02T23:00" not in computer.do("preview --json").out
    spoil(desk.home / "state.json")
    desk.do("resume")
    world.settle()
    assert laptop.do("status --json").json["holds"] == []


def test_a_skipped_night_is_skipped_everywhere(world, joined, desk, laptop):
    def has_bedtime():
        world.carry()
        return "2026-03-02T23:00" in laptop.do("preview --json").out

    desk.do("config set sleep.bedtime 23:00")
    assert has_bedtime()
    desk.do("sleep skip")
    assert not has_bedtime()


def test_what_a_feature_offers_arrives_and_goes_on_leaving(world, joined, desk, laptop):
    def received():
        world.carry()
        laptop.do("status")
        return exchange.received(find_folders(), "phone")

    desk.enter()
    exchange.offer(find_folders(), "phone", "topics")
    desk.do("status")
    assert received() == {desk.id: "topics"}
    desk.do("sync leave")
    assert not exchange.is_synced(find_folders())
    assert received() == {}
    assert "topics" not in laptop.shared_text()


def test_leaving_keeps_the_history_and_ends_the_sharing(world, joined, desk, laptop):
    desk.do("drink 100")
    world.carry()
    laptop.do("sync leave", "drink 200")
    desk.do("drink 300")
    world.carry()
    assert (desk.drinks(), laptop.drinks()) == ([100, 300], [100, 200])
    assert "laptop left" in desk.do("sync status").out
    laptop.join()
    world.settle()
    assert desk.drinks() == laptop.drinks() == [100, 200, 300]
    assert set(laptop.get("reminders")) == {"water", "pills"}


@pytest.mark.parametrize("has_left", [False, True])
def test_erase_removes_this_computers_files_and_names_who_still_holds(
    world, joined, desk, laptop, has_left
):
    desk.do("drink 100")
    laptop.do("drink 200")
    world.settle()
    desk.do(*["sync leave"] * has_left, "status")
    assert "laptop" in desk.do("erase --yes").err
    assert desk.own_files() == []
    assert len(list(desk.inside.iterdir())) == 2
    assert list(desk.home.rglob("*.json")) == []
    for path in laptop.inside.glob(f"*.{desk.id}.json"):
        path.unlink()
    assert laptop.drinks() == [100, 200]
    assert "pills" in laptop.get("reminders")
    assert "100.0" not in laptop.shared_text()


def test_a_home_that_was_lost_gets_its_history_back(world, joined, desk):
    desk.do("drink 100")
    shutil.rmtree(desk.home)
    desk.do("drink 200")
    desk.join()
    assert desk.drinks() == [100, 200]
    assert "pills" in desk.get("reminders")


def test_an_import_joins_nothing(joined, desk, world, tmp_path):
    desk.do(f"export --output '{tmp_path / 'backup.json'}'")
    assert "sync join" in (new := world.add("new")).do(f"import '{tmp_path / 'backup.json'}'").err
    assert new.do("sync status --json").json["joined"] is False


def test_a_long_history_travels_in_stints(world, desk, laptop, monkeypatch):
    desk.do(*(f"drink {month}00 --at '2025-{month:02}-10 10:00'" for month in range(1, 10)))
    ticks = itertools.count()
    clock = SimpleNamespace(monotonic=lambda: next(ticks))  # so a stint has time for two files
    monkeypatch.setattr("traynotify.features.sync.folder.time", clock)
    desk.join()
    laptop.join()
    world.settle()
    world.settle()
    assert laptop.drinks() == desk.drinks() == list(range(100, 1000, 100))


def test_a_missing_folder_is_not_made_again_and_loses_nothing(world, joined, desk, laptop):
    away = desk.inside.rename(desk.folder.with_name("away"))
    assert "cannot be reached" in desk.do("drink 100", "config set snooze 5m").err
    assert desk.do("status").out.count("cannot be reached") == 1
    assert "cannot be reached" in desk.do("status --json").json["warnings"][0]
    assert list(desk.folder.iterdir()) == []
    away.rename(desk.inside)
    world.settle()
    assert (laptop.drinks(), laptop.get("snooze")) == ([100], "5m")


def test_a_folder_that_cannot_be_written_is_still_read(world, joined, desk, laptop, monkeypatch):
    replace = os.replace

    def refusing(source, target):
        if desk.inside in Path(target).parents:
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    laptop.do("drink 200", "config set snooze 5m")
    world.carry()
    monkeypatch.setattr(os, "replace", refusing)
    assert "Cannot write" in desk.do("drink 100").err
    assert ([e["ml"] for e in desk("export").json["drinks"]], desk.get("snooze")) == (
        [200, 100],
        "5m",
    )
    monkeypatch.setattr(os, "replace", replace)
    world.settle()
    assert laptop.drinks() == [100, 200]


def test_a_folder_that_hangs_costs_a_warning(joined, desk, monkeypatch):
    listdir, mended = os.listdir, threading.Event()
    monkeypatch.setattr("traynotify.features.sync.syncer.PATIENCE", 0.05)
    monkeypatch.setattr(
        os, "listdir", lambda path: (path != desk.inside or mended.wait()) and listdir(path)
    )
    assert "does not answer" in desk.do("done pills").err
    mended.set()
    assert desk.doses()[0] == "pills done"


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda text: text[: len(text) // 2], "not arrived whole"),
        (lambda text: "", "not arrived whole"),
        (lambda text: text.replace('"version": ', '"version": 9'), "newer traynotify"),
    ],
)
def test_a_file_that_is_unfit_is_named_and_takes_nothing_away(
    world, joined, desk, laptop, spoil, told
):
    desk.do("drink 100", "drink 200")
    world.settle()
    for path in desk.own_files():
        (laptop.inside / path.name).write_text(spoil(path.read_text()))
    assert told in laptop.do("sync status").err
    assert laptop.drinks() == [100, 200]
    assert "pills" in laptop.get("reminders")
    world.carry()
    assert laptop.do("sync status --json").json["problems"] == []


def test_a_value_that_is_no_setting_is_not_taken(world, joined, desk, laptop):
    desk.do("config set snooze 5m")
    desk.card.write_text(desk.card.read_text().replace('"5m"', '"5 parsecs"'))
    world.carry()
    assert desk.card.name in laptop.do("sync status").err
    assert laptop.get("snooze") == "10m"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_in_the_folder_is_not_written_through(joined, desk, tmp_path):
    (other := tmp_path / "letter.txt").write_text("Dear Ann")
    desk.card.unlink()
    desk.card.symlink_to(other)
    desk.do("pause")
    assert other.read_text() == "Dear Ann"
    assert json.loads(desk.card.read_text())["name"] == "desk"


def test_the_sample_folder_opens(desk):
    shutil.copytree(SAMPLE / "folder", desk.inside)
    desk.home.mkdir()
    shutil.copy(SAMPLE / "sync-memory.json", desk.home)
    chosen = json.loads((SAMPLE / "sync.json").read_text()) | {"folder": str(desk.inside)}
    (desk.home / "sync.json").write_text(json.dumps(chosen))
    status = desk.do("sync status --json").json
    assert (status["problems"], status["diary"]) == ([], True)
    assert [each["name"] for each in status["computers"]] == ["laptop"]
    assert (desk.get("reminders.pills.message"), desk.drinks()) == ("With food", [250])
    assert "paused" in desk.do("status --json").json["holds"]
