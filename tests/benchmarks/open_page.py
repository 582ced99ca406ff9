"""What an open Today page costs: `python -m tests.benchmarks.open_page`."""

import os
import tempfile
import time
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil

from tests.running import App, without_desktop
from tests.window import sample
from tests.window.browsing import Window
from traynotify.window.server.access import COOKIE_NAME

REFRESHES = 36
SECONDS_APART = 5


def refresh(access, version):
    """As the page's script does. Returns the version that it then shows."""
    cookie = f"{COOKIE_NAME}={access.cookie}"
    connection = HTTPConnection(access.host)
    headers = {"Cookie": cookie, "X-Refresh": "token", "If-None-Match": version}
    connection.request("GET", f"{access.path}/today", headers=headers)
    with connection.getresponse() as reply:
        reply.read()
        assert reply.status in (200, 304)
        return reply.getheader("ETag", "")


def milliseconds(pid):
    return 1000 * sum(psutil.Process(pid).cpu_times()[:2])


def measure(app, window):
    access = window.access

    def used():
        return milliseconds(access.pid) + milliseconds(app.process.pid)

    refresh(access, "")
    time.sleep(SECONDS_APART)  # until the launch has settled
    version, start = refresh(access, ""), used()
    for _ in range(REFRESHES):
        time.sleep(SECONDS_APART)
        version = refresh(access, version)
    with_a_page, start = used() - start, milliseconds(app.process.pid)
    window.stop()
    time.sleep(REFRESHES * SECONDS_APART)
    without = milliseconds(app.process.pid) - start
    print(f"{(with_a_page - without) / REFRESHES:.1f} ms of CPU for each refresh")


def main():
    afternoon = f"Etc/GMT{(datetime.now(UTC).hour - 14 + 12) % 24 - 12:+}"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRAYNOTIFY_HOME"] = str(home := Path(folder) / "home")
        sample.fill(home, datetime.now(ZoneInfo(afternoon)), zone=afternoon)
        app = App()
        try:
            app.ready()
            with Window(without_desktop()) as window:
                window.link()
                measure(app, window)
        finally:
            app.end()


if __name__ == "__main__":
    main()
