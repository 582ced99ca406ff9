"""A trusted check in the real app, on a real desktop."""

import pytest

from tests.real_desktop import situations
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from tests.running import QUICK

pytestmark = pytest.mark.desktop

SETTINGS = QUICK | {"reminders": {"water": {"every": "1h"}}}
FILE = """\
health:
  - name: disk
    command: echo >> runs; cat used
    warn: "> 80"
    critical: "> 95"
    summary: "<b>{{output}}</b> full"
    every: 1s
    cooldown: 1h
"""


class Disk:
    """A check that prints what the test says, and counts its runs."""

    def __init__(self, desktop, folder):
        self._desktop, self._folder = desktop, folder
        self.file = folder / "heartbeat.yaml"
        self.save(FILE)
        (folder / "runs").touch()

    def save(self, text, name="heartbeat.yaml"):
        (self._folder / "draft").write_text(text)
        (self._folder / "draft").replace(self._folder / name)

    def prints(self, text):
        self.save(text, "used")

    def trust(self):
        self._desktop.command("check", "trust", "--yes", "--config", str(self.file))

    @property
    def runs(self):
        return (self._folder / "runs").stat().st_size

    def wait_for_a_whole_run(self):
        """One has been judged once the next has begun."""
        enough = self.runs + 2
        until(lambda: self.runs >= enough, "two more runs")
        self._desktop.notifications.catch_up()

    @property
    def alerts(self):
        shown = self._desktop.notifications.shown
        return [popup.title for popup in shown if "Done" in popup.buttons]


def test_a_check_is_held_alerts_once_keeps_its_cooldown_and_stops_when_edited(desktop, tmp_path):
    disk = Disk(desktop, tmp_path)
    disk.prints("85%")
    situations.touch(desktop)
    desktop.launch(SETTINGS)
    desktop.notifications.wait()  # the welcome
    before = len(disk.alerts)
    situations.xfce_dnd(desktop, True)
    disk.trust()

    until(lambda: desktop.menu().find("⚠ disk: <b>85%</b> full"), "the alert in the menu")
    disk.wait_for_a_whole_run()
    assert (disk.alerts[before:], desktop.status()["holds"]) == ([], ["dnd"])

    situations.xfce_dnd(desktop, False)
    popup = desktop.notifications.wait("disk: warning")
    assert (popup.buttons, "<b>" in popup.body) == (["Done", "Snooze"], False)
    disk.wait_for_a_whole_run()
    disk.prints("50%")
    until(lambda: popup.closed, "the alert to be withdrawn")
    disk.prints("85%")
    disk.wait_for_a_whole_run()
    assert disk.alerts[before:] == ["disk: warning"]

    disk.prints("99%")
    desktop.press("Done", desktop.notifications.wait("disk: critical"))
    until(lambda: not desktop.menu().find("⚠ disk"), "the alert to leave the menu")

    disk.save(FILE.replace("cat used", "cat ./used"))
    desktop.notifications.wait("waiting for your trust")
    runs = disk.runs
    assert stays(lambda: disk.runs == runs, 2.5)
    assert sum("waiting for your trust" in popup.body for popup in desktop.notifications.shown) == 1
    assert disk.alerts[before:] == ["disk: warning", "disk: critical"]

    disk.save(FILE.replace("1s", "1h"))
    desktop.status()  # or the app would see the edit only at its next regular wake
    until(lambda: desktop.menu().find("Check now"), "the check to be trusted again")
    runs = disk.runs
    desktop.click("Check now")
    until(lambda: disk.runs > runs, "Check now to run it")
