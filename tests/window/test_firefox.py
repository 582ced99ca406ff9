"""The main paths in the system's own Firefox, which Playwright cannot drive."""

import json
import shutil
import socket
import subprocess

import pytest

from tests import needs
from tests.real_desktop.waiting import until
from tests.window.browsing import neighbour
from tests.window.visitor import setting
from traynotify.app.client import open_files
from traynotify.store.paths import Folders
from traynotify.window.access import LOOPBACK
from traynotify.window.browser import write_redirect

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def find(self, path):
        """The last of what an XPath finds, once there is any."""
        found = until(lambda: self.driver.find_elements("xpath", path), path)[-1]
        until(lambda: self.driver.execute_script("return document.readyState") == "complete")
        return found

    def see(self, text):
        self.find(f'//p[contains(., "{text}")]')

    def press(self, words):
        self.find(f'//*[self::a or self::button][normalize-space()="{words}"]').click()

    def field(self, name):
        return self.find(f'//*[@name="{name}"][not(self::select)]')

    def drag(self, first_hour, last_hour):
        """Across Monday."""
        track = self.find('//*[@data-day="0"]/*[@class="track"]')
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for hour, act in (
            (first_hour, mouse.pointer_down),
            (last_hour, mouse.pointer_up),
        ):
            mouse.pointer_move(round(track.rect["width"] * (hour - 12) / 24), 0, origin=track)
            act()
        mouse.perform()


@pytest.fixture
def firefox(served, tmp_path):
    """Any error in a page's scripts fails the test."""
    needs.programs("firefox-esr")
    from marionette_driver.marionette import Marionette

    (profile := tmp_path / "profile").mkdir()
    preferences = {
        "marionette.port": 0,
        "browser.preonboarding.enabled": False,  # its terms would cover the page
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
    }
    with socket.socket() as nowhere, (tmp_path / "firefox.log").open("w+") as log:
        nowhere.bind(
            (LOOPBACK, 0)
        )  # a proxy that never listens, so that Firefox reaches no other host
        for kind in ("http", "ssl"):
            preferences[f"network.proxy.{kind}"] = LOOPBACK
            preferences[f"network.proxy.{kind}_port"] = nowhere.getsockname()[1]
        lines = (
            f'user_pref("{key}", {json.dumps(value)});\n' for key, value in preferences.items()
        )
        (profile / "user.js").write_text("".join(lines))
        command = [shutil.which("firefox-esr"), "--headless", "--marionette", "--profile", profile]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                note = profile / "MarionetteActivePort"
                port = until(lambda: note.exists() and note.read_text(), "Firefox to start", 60)
                driver = Marionette(LOOPBACK, int(port))
                driver.start_session()
                yield Tab(driver)
                driver.delete_session()
            finally:
                process.terminate()
        log.seek(0)
        assert [line for line in log if f"JavaScript error: {served.origin}" in line] == []


def test_from_the_link_to_a_drink_a_reminder_and_a_backup(firefox, served, tmp_path):
    tab = firefox
    tab.driver.navigate(write_redirect(Folders(*[tmp_path] * 5), served.link("today")).as_uri())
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
    tab.driver.navigate(f"{served.root}/history/import")
    tab.field("backup").send_keys(str(tmp_path / "backup.json"))
    tab.press("Import")
    tab.see("Settings taken: Snooze for.")
    assert open_files().drunk_today() == 330

    with neighbour(served) as next_door:
        tab.driver.execute_script(f"location.assign('{next_door}/history/export.json')")
        tab.see("Next door")
