"""The main paths in the system's own Firefox, which Playwright cannot drive."""

import json
import shutil
import socket
import subprocess

import pytest

from tests import needs
from tests.real_desktop.waiting import until
from tests.window.browsers.main_paths import Tab, from_the_link_to_a_drink_a_reminder_and_a_backup
from traynotify.window.server.access import LOOPBACK

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


class FirefoxTab(Tab):
    def go(self, address):
        self.driver.navigate(address)

    def drag_across(self, element, first_x, last_x):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(first_x, 0, origin=element).pointer_down()
        mouse.pointer_move(last_x, 0, origin=element).pointer_up().perform()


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
                yield FirefoxTab(driver)
                driver.delete_session()
            finally:
                process.terminate()
        log.seek(0)
        assert [line for line in log if f"JavaScript error: {served.origin}" in line] == []


def test_the_main_paths(firefox, served, tmp_path):
    from_the_link_to_a_drink_a_reminder_and_a_backup(firefox, served, tmp_path)
