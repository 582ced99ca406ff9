"""The main paths, for the browsers that Playwright cannot drive."""

import json

from tests.real_desktop.waiting import until
from tests.window.browsing import neighbour
from tests.window.visitor import setting
from traynotify.app.client import open_files
from traynotify.store.paths import Folders
from traynotify.window.server.browser import write_redirect


class Tab:
    """A subclass gives `go` and `drag_across`, in which the drivers differ."""

    def __init__(self, driver):
        self.driver = driver

    def find(self, path):
        """The last of what an XPath finds, once there is any."""
        found = until(lambda: self.driver.find_elements("xpath", path), path)[-1]
        until(lambda: self.driver.execute_script("return document.readyState") == "complete")
        return found

    def see(self, text):
        self.find(f'//p[contains(., "{text}")]')

    def control(self, words):
        return self.find(f'//*[self::a or self::button][normalize-space()="{words}"]')

    def press(self, words):
        self.control(words).click()

    def field(self, name):
        return self.find(f'//*[@name="{name}"][not(self::select)]')

    def drag(self, first_hour, last_hour):
        """Across Monday."""
        track = self.find('//*[@data-day="0"]/*[@class="track"]')
        offsets = (
            round(track.rect["width"] * (hour - 12) / 24) for hour in (first_hour, last_hour)
        )
        self.drag_across(track, *offsets)


def from_the_link_to_a_drink_a_reminder_and_a_backup(tab, served, tmp_path):
    tab.go(write_redirect(Folders(*[tmp_path] * 5), served.link("today")).as_uri())
    tab.press("Set up")
    for name in ("eyes", "eyes.break"):
        tab.field(name).click()
    tab.press("Next")
    tab.drag(9, 17)
    tab.press("Next")
    tab.press("Finish")
    tab.see("You are all set.")
    assert (setting("hours")["mon"], setting("reminders.eyes.break")) == ("09:00-17:00", "20s")

    tab.field("amount").send_keys("330\ue007\ue007")  # Enter, twice
    tab.see("Logged 330 ml")

    tab.press("Settings")
    tab.press("Add a reminder")
    tab.field("name").send_keys("Tea")
    tab.field("when").click()
    tab.field("at").send_keys("16:00")
    tab.field("name").send_keys("\ue007")
    tab.see("Tea: at 16:00")
    tab.press("Undo")
    tab.see("Tea is deleted.")

    backup = {"version": 1, "settings": {"snooze": "7m"}, "drinks": [], "nights": {}}
    (tmp_path / "backup.json").write_text(json.dumps(backup))
    tab.go(f"{served.root}/history/import")
    tab.field("backup").send_keys(str(tmp_path / "backup.json"))
    tab.press("Import")
    tab.see("Settings taken: Snooze for.")
    assert open_files().drunk_today() == 330

    with neighbour(served) as next_door:
        tab.driver.execute_script(f"location.assign('{next_door}/history/export.json')")
        tab.see("Next door")
