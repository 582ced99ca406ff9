"""The window's real process, and a real Chromium to look at it with."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import msgspec

from tests import needs
from tests.real_desktop.waiting import until
from traynotify.window.access import Access

FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@contextlib.contextmanager
def chromium():
    needs.programs("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


class Window:
    """Runs `traynotify open` in an environment, and ends the server that this leaves behind."""

    def __init__(self, env):
        self.env = dict(env)
        self.home = Path(env["TRAYNOTIFY_HOME"])
        self._servers = set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def open(self, *arguments):
        command = [sys.executable, "-m", "traynotify", "open", *arguments]
        result = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60)
        if (self.home / "window.json").exists():
            self._servers.add(self.access.pid)
        return result

    def link(self, page="today"):
        result = self.open("--print-url", "--page", page)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    @property
    def access(self):
        return msgspec.json.decode((self.home / "window.json").read_bytes(), type=Access)

    def stop(self):
        had_servers = bool(self._servers)
        while self._servers:
            os.kill(self._servers.pop(), signal.SIGTERM)
        if had_servers and sys.platform != "win32":  # there it is killed outright
            until(lambda: not (self.home / "window.json").exists(), "the server to end")
