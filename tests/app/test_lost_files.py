"""Settings and folders that go missing, and a login entry whose Python does."""

import json
import shutil
import sys

import pytest

from tests.app.bench import Bench
from tests.running import write_settings

MINE = {"reminders": {"pills": {"at": "14:30"}}}
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="a link takes a privilege there")


def link_into_nowhere(path):
    path.unlink()
    path.symlink_to(path.parent.with_name("unmounted") / "settings.json")


losses = pytest.mark.parametrize(
    "lose",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"\xef\xbb\xbf\r\n"),
        lambda path: path.write_bytes("\r\n".encode("utf-16")),
        pytest.param(link_into_nowhere, marks=needs_links),
    ],
)


@pytest.fixture
def bench(monkeypatch, home):
    write_settings(home, MINE)
    started = Bench(monkeypatch, "14:00")
    started.serve_commands(monkeypatch)
    return started


def has_pills(cli):
    return "pills" in cli("status --json").json["reminders"]


@losses
def test_lost_settings_stay_in_force_until_they_are_restored(cli, at, home, lose):
    cli("reminder add pills --at 14:30")
    lose(home / "settings.json")
    cli("drink")
    assert cli("config set snooze 7m").refused("settings.json", "config restore")
    assert (has_pills(cli), "settings.json" in cli("status").out) == (True, True)
    cli("config restore")
    assert "pills" in (home / "settings.json").read_text()
    assert cli("status --json").json["problems"] == []
    assert not home.with_name("unmounted").exists()


@losses
@pytest.mark.parametrize("line", ["config restore --defaults", "erase --yes"])
def test_the_defaults_can_be_chosen(cli, at, home, lose, line):
    cli("reminder add pills --at 14:30")
    lose(home / "settings.json")
    cli(line)
    assert (has_pills(cli), cli("status --json").json["problems"]) == (False, [])
    cli("config undo")
    assert has_pills(cli) == ("restore" in line)


@pytest.mark.parametrize(
    "leave", [lambda cli, home: write_settings(home, {}), lambda cli, _: cli("config undo")]
)
def test_defaults_that_were_chosen_are_no_loss(cli, at, home, leave):
    cli("reminder add pills --at 14:30")
    leave(cli, home)
    assert (has_pills(cli), cli("status --json").json["problems"]) == (False, [])


def test_a_loss_is_worth_a_pop_up_only_if_it_lasts(bench, cli, home):
    (home / "settings.json").unlink()
    assert "missing" in cli("status").out
    write_settings(home, MINE)
    bench.until("14:05")
    assert "problem" not in [each.key for each in bench.popups]
    (home / "settings.json").unlink()
    bench.until("14:31")
    assert bench.reminders[-1].names == ("pills",)
    (popup,) = (each for each in bench.popups if each.key == "problem")
    bench.press("Restore my settings", popup)
    assert "problem" not in bench.on_screen
    bench.press("Start from the defaults", popup)  # too late to mean anything
    assert "pills" in (home / "settings.json").read_text()


def test_a_home_that_vanishes_is_made_anew_only_when_asked(bench, cli, home):
    shutil.rmtree(home)
    bench.until("14:31")
    assert cli("drink").refused("not logged")
    assert (bench.reminders[-1].names, home.exists()) == (("pills",), False)
    assert "is gone" in bench.on_screen["problem"].body
    bench.click("⚠", "Restore my settings")
    assert "pills" in (home / "settings.json").read_text()
    assert (cli("drink").code, cli("status --json").json["problems"]) == (0, [])


def test_a_home_that_comes_back_is_used_again(bench, cli, home):
    away = home.rename(home.with_name("away"))
    bench.until("14:31")
    away.rename(home)
    bench.until("14:32")
    assert (cli("drink").code, cli("status --json").json["problems"]) == (0, [])


@needs_links
def test_a_home_that_is_a_link_to_a_missing_drive_is_not_made(cli, home):
    home.symlink_to(drive := home.with_name("drive") / "traynotify")
    assert cli("drink").code == 1
    assert not drive.parent.exists()


def test_a_conflict_copy_is_merged_from_its_pop_up(bench, cli, home):
    cli("drink 11")
    drink = {"at": "2026-03-02T09:00:00Z", "day": "2026-03-02", "ml": 100}
    (home / "history" / "2026-03 (conflicted copy).json").write_text(
        json.dumps({"drinks": [drink]})
    )
    bench.until("14:01")
    bench.press("Merge the copies", bench.on_screen["problem"])
    assert cli("status --json").json["water"]["today_ml"] == 111


@pytest.mark.skipif(sys.platform != "linux", reason="edits an XDG entry")
def test_the_running_app_notices_a_login_entry_whose_python_is_gone(bench, cli, tmp_path):
    cli("autostart on")
    (entry,) = (tmp_path / "xdg-config" / "autostart").iterdir()
    entry.write_text(entry.read_text().replace(sys.executable, str(tmp_path / "old" / "python")))
    bench.until("14:02")
    assert "which is gone" in cli("status").out
    bench.press("Mend start at login", bench.on_screen["problem"])
    assert sys.executable in entry.read_text()
    assert cli("status --json").json["warnings"] == []
