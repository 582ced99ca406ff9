"""Checks and tasks, in Chromium."""

from tests.app.asking import call
from tests.running import write_settings
from tests.window.browsing import press, see
from tests.window.visitor import choose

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
    assert [each["name"] for each in call("status").data["alerts"]] == ["backup"]
    assert "drive" not in cli("check status --json").out

    (home / "level").write_text("12%")
    (home / "wait").touch()
    press(tab, "Run them now")
    see(tab, "Running…")
    assert "86%" not in tab.locator("#checks").inner_text()
    (home / "wait").unlink()
    see(tab, "All clear")


def test_a_task_is_added_and_ticked(tab, at, tmp_path):
    tab.goto("/checks")
    see(tab, "No folder of tasks yet")
    (todo := tmp_path / "todo.md").write_text("- [ ] Renew the passport @due:2026-03-01\n")
    choose({"tasks.folder": str(tmp_path)})
    tab.reload()
    tab.get_by_label("A new task").fill("Buy stamps")
    press(tab, "Add")
    see(tab, "To do (1)")
    press(tab, "Done: Renew the passport")
    see(tab, "No task is due")
    assert [line[:9] for line in todo.read_text().splitlines()] == ["- [x] Ren", "- [ ] Buy"]
