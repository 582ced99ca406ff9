"""The main paths in WebKitGTK, which has Safari's engine."""

import glob
import socket

import psutil
import pytest

from tests import needs
from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until
from tests.window.browsers.main_paths import Tab, from_the_link_to_a_drink_a_reminder_and_a_backup
from traynotify.window.server.access import LOOPBACK

pytestmark = [pytest.mark.desktop, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

# The driver passes on nothing from the console.
NOTE_ERRORS = """
window.onerror = window.onunhandledrejection = error => {
  sessionStorage.errors = `${sessionStorage.errors ?? ""}${error.reason ?? error};`;
};
"""
SHOW = "arguments[0].scrollIntoView({block: 'center'});"


class WebKitTab(Tab):
    """Its driver neither scrolls to what it is to click, nor waits for the page behind a link."""

    def go(self, address):
        self.driver.get(address)

    def find(self, path):
        from selenium.common import StaleElementReferenceException

        try:
            self.driver.execute_script(NOTE_ERRORS + SHOW, element := super().find(path))
        except StaleElementReferenceException:
            return self.find(path)
        return element

    def press(self, words):
        from selenium.webdriver.support.expected_conditions import staleness_of

        control = self.control(words)
        is_link = control.tag_name == "a"
        control.click()
        if is_link:
            until(lambda: staleness_of(control)(self.driver), f"the page behind {words}", 15)

    def drag_across(self, element, first_x, last_x):
        from selenium.webdriver import ActionChains

        mouse = ActionChains(self.driver)
        mouse.move_to_element_with_offset(element, first_x, 0).click_and_hold()
        mouse.move_to_element_with_offset(element, last_x, 0).release().perform()


@pytest.fixture
def webkit():
    needs.programs("WebKitWebDriver")
    from selenium.webdriver import Remote, WebKitGTKOptions
    from selenium.webdriver.remote.client_config import ClientConfig
    from selenium.webdriver.remote.file_detector import UselessFileDetector

    options = WebKitGTKOptions()
    options.binary_location = min(glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"))
    options.add_argument("--automation")
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    with Desktop(panel="none", notifier="none") as desktop:  # which also ends the browser
        no_gpu = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        server = desktop.spawn("WebKitWebDriver", f"--port={port}", env=no_gpu)
        until(psutil.Process(server.pid).net_connections, "the driver to listen")
        link = ClientConfig(f"http://{LOOPBACK}:{port}", timeout=10)
        driver = Remote(link.remote_server_addr, options=options, client_config=link)
        driver.file_detector = UselessFileDetector()  # the browser can read our files itself
        driver.maximize_window()
        yield WebKitTab(driver)


def test_the_main_paths(webkit, served, tmp_path):
    from_the_link_to_a_drink_a_reminder_and_a_backup(webkit, served, tmp_path)
    webkit.go(f"{served.root}/today")
    webkit.driver.execute_script(
        NOTE_ERRORS + "dispatchEvent(new ErrorEvent('error', {message: 'end'}))"
    )
    assert webkit.driver.execute_script("return sessionStorage.errors") == "end;"
