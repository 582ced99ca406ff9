"""The window's real process, and a real Chromium to look at it with."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgspec
from waitress.server import create_server

from tests import needs
from tests.real_desktop.waiting import until
from traynotify.window.app import create_app
from traynotify.window.server.access import LOOPBACK, Access

FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# Chromium also reports a refused form, and a server that went before or during a reply.
EXPECTED_ERRORS = re.compile(
    r"status of 422|net::ERR_(CONNECTION|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|CONTENT_LENGTH)"
)


@contextlib.contextmanager
def chromium():
    needs.programs("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


@contextlib.contextmanager
def serving():
    """The pages, from a thread of this process, so that they follow a test's home and clock."""
    listener = socket.create_server((LOOPBACK, 0))
    access = Access(listener.getsockname()[1], "a key for tests")
    app = create_app(access)
    server = create_server(app, sockets=[listener], threads=1)
    threading.Thread(target=server.run, daemon=True).start()
    yield app, access
    server.task_dispatcher.shutdown()


@contextlib.contextmanager
def neighbour(access):
    """Another local server. On leaving, it must have been sent nothing of the window's."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Set-Cookie", "own=1")
            self.end_headers()
            # A browser may run the script before it has stored the cookie, so it keeps asking.
            ask = "setInterval(() => fetch('/?' + document.cookie), 50)"
            self.wfile.write(f"<p>Next door</p><script>{ask}</script>".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}"
        until(lambda: any("Cookie: " in each for each in heard), "a request with cookies")
        server.shutdown()
    assert [each for each in heard if access.cookie in each or access.path in each] == []


@contextlib.contextmanager
def watched(page):
    """Any error in its scripts or its console fails the test. "/today" is under `base_url`."""
    errors, goto = [], page.goto
    page.goto = lambda address, **options: goto(address.removeprefix("/"), **options)

    def note(line):
        if line.type == "error" and not EXPECTED_ERRORS.search(line.text):
            errors.append(line.text)

    page.on("console", note)
    page.on("pageerror", lambda failure: errors.append(str(failure)))
    with page:
        yield page
    assert not errors, errors


def held(page, name):
    """What a field's inputs hold, with spaces between."""
    script = "name => [...document.forms].flatMap(form => new FormData(form).getAll(name))"
    return " ".join(page.evaluate(script, name))


def enter(page, name, *parts):
    """Fill in a field's inputs as a user would, with a row for each that needs one."""
    rows = page.locator(f"[data-rows='{name}']")
    if rows.count():
        while rows.locator("input").count() > len(parts):
            rows.locator("[data-remove]").last.press("Enter")
        while rows.locator("input").count() < len(parts):
            rows.locator("[data-add]").press("Enter")
    inputs = page.locator(f"form:has([name='{name}'])").first.locator(f"[name='{name}']")
    visible, kinds = inputs.locator("visible=true"), inputs.evaluate_all("e => e.map(i => i.type)")
    if {"checkbox", "radio"} & {*kinds}:
        for box, value in zip(
            inputs.all(), inputs.evaluate_all("e => e.map(i => i.value)"), strict=True
        ):
            if value in parts or "checkbox" in kinds:
                box.set_checked(value in parts)
        return
    for index, part in enumerate(parts):
        each = visible.nth(index)
        (each.select_option if each.evaluate("e => e.matches('select')") else each.fill)(part)


def drag(page, day, first_hour, last_hour, last_day=None):
    """In the weekly grid. Returns what the day's inputs then hold."""
    start, end = (
        page.locator(f".day:has([data-rows='hours.{each}']) .track")
        for each in (day, last_day or day)
    )
    start.hover()
    for track, hour, act in ((start, first_hour, page.mouse.down), (end, last_hour, page.mouse.up)):
        box = track.bounding_box()
        page.mouse.move(box["x"] + 1 + (box["width"] - 2) * hour / 24, box["y"] + 10)
        act()
    return held(page, f"hours.{day}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def see(page, text):
    page.get_by_text(text).first.wait_for()


def refresh(page):
    """What a live page does every few seconds."""
    with page.expect_response(lambda reply: "x-refresh" in reply.request.headers) as reply:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    if reply.value.status == 200:
        reply.value.finished()
    page.evaluate("new Promise(done => setTimeout(done, 50))")


class Window:
    """Runs `traynotify open` in an environment, and ends the server that this leaves behind."""

    def __init__(self, env, program=(sys.executable, "-m", "traynotify")):
        self.env = dict(env)
        self.program = program
        self.home = Path(env["TRAYNOTIFY_HOME"])
        self._servers = set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def open(self, *arguments):
        command = [*self.program, "open", *arguments]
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
