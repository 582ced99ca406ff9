"""Checks and tasks, in Chromium."""

from tests.running import write_settings
from tests.window.browsing import press, see
from traynotify.app.client import call
from traynotify.app.commands.status import Status

CHECKS = """\
health:
  - {name: disk, command: "while [ -e wait ]; do sleep 0.05; done; cat level", warn: "> 80"}
  - {name: backup, command: "echo the drive is gone; exit 1", alert: "!= fresh"}
"""


def test_an_alert_shows_its_condition_is_answered_and_is_run_again(tab, home, cli, launch):
    write_settings(home, {"hours": "00:00-24:00"})
    (home / "heartbeat.yaml").write_text(CHECKS)
    (home / "level").write_text("86%")
    cli("check trust --yes")
    launch().ready()
    tab.goto("/checks")
    press(tab, "Run them now")
    see(tab, "Warning if > 80")
    see(tab, "the drive is gone")
    press(tab, "Done: disk")
    see(tab, "86% · Answered")
    press(tab, "Snooze: backup")
    see(tab, "Snoozed until")
    assert [each["name"] for each in call(Status()).data["alerts"]] == ["backup"]
    assert "drive" not in cli("check status --json").out

    (home / "level").write_text("12%")
    (home / "wait").touch()
    press(tab, "Run them now")
    see(tab, "Running…")
    assert "86%" not in tab.locator("#checks").inner_text()
    (home / "wait").unlink()
    see(tab, "All clear")


def test_a_list_is_started_and_a_task_added_ticked_and_unticked(tab, at, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    tab.goto("/checks")
    press(tab, f"Start a list in {tmp_path / 'tasks'}")
    tab.get_by_label("A new task").fill("Buy stamps")
    press(tab, "Add")
    press(tab, "Done: Buy stamps")
    tab.get_by_text("Done today (1)").click()
    assert (todo := tmp_path / "tasks/todo.md").read_text() == "- [x] Buy stamps\n"
    press(tab, "Not done: Buy stamps")
    see(tab, "To do (1)")
    assert todo.read_text() == "- [ ] Buy stamps\n"


def test_every_task_can_be_reached(tab, at, home, tmp_path):
    write_settings(home, {"tasks": {"folder": str(tmp_path)}})
    (tmp_path / "todo.md").write_text("".join(f"- [ ] Box {n}\n" for n in range(122)))
    tab.goto("/checks")
    tab.get_by_label("A new task").fill("Renew the passport")
    tab.get_by_label("Due date", exact=True).fill("2026-09-01")
    press(tab, "Add")
    tab.get_by_role("button", name="Done: Renew the passport").wait_for()
    tab.get_by_role("link", name="and 22 more").click()
    press(tab, "Done: Box 121")
    see(tab, "To do (121)")
    see(tab, "Box 120")
