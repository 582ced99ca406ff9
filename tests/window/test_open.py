"""`traynotify open`, with the real server in its own process."""

import http.client
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest

from tests.real_desktop.waiting import until
from tests.window.browsing import Window
from traynotify.store.files import MIB
from traynotify.store.paths import find_folders
from traynotify.window.server import browser
from traynotify.window.server.access import Access, publish
from traynotify.window.server.process import NAPS, wait_for_silence

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def window():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    with Window({name: value for name, value in os.environ.items() if name not in unset}) as window:
        yield window


def fetch(link, method="GET", headers=None):
    parts = urlsplit(link)
    with closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request(method, f"{parts.path}?{parts.query}", headers=headers or {})
        return connection.getresponse().status


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_one_server_gives_links_that_work_once(window):
    first, second = window.link(), window.link("settings")
    assert urlsplit(first).netloc == urlsplit(second).netloc == f"127.0.0.1:{window.access.port}"
    assert [fetch(first), fetch(first), fetch(second)] == [200, 403, 200]
    too_long = {"Content-Length": str(MIB + 1)}  # refused before any of it is read
    assert fetch(f"{window.access.root}/settings", "POST", too_long) == 413
    assert fetch(f"{window.access.origin}/history/import", "POST", too_long) == 413


def test_a_file_left_by_a_dead_server_does_not_matter(window):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        publish(find_folders(), Access(held.getsockname()[1], "old"))
        assert fetch(window.link()) == 200


def test_a_server_that_cannot_load_its_pages_is_told_of_and_leaves_no_link(window, tmp_path, home):
    (tmp_path / "flask.py").write_text("import time; time.sleep(0.2); raise ImportError('broken')")
    window.env["PYTHONPATH"] = str(tmp_path)
    result = window.open("--print-url")
    assert (result.returncode, "could not start" in result.stderr) == (1, True)
    assert "broken" in (home / "traynotify.log").read_text()
    assert not (home / "window.json").exists()


@on_linux
def test_the_browser_gets_a_private_file_and_no_token(window, tmp_path, home):
    window.env["BROWSER"] = script(tmp_path / "browser", f'echo "$@" > {tmp_path}/arguments')
    result = window.open("--page", "sleep")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    page = home / "window.html"
    assert (
        until(lambda: (tmp_path / "arguments").exists() and (tmp_path / "arguments").read_text())
        == f"{page.as_uri()}\n"
    )
    assert "/enter?page=sleep&amp;token=" in page.read_text()
    assert {path.stat().st_mode & 0o777 for path in (page, home / "window.json")} == {0o600}
    assert Path(f"/proc/{window.access.pid}/cmdline").read_text().endswith("open\0--serve\0")
    window.stop()
    until(lambda: not page.exists())


@on_linux
def test_a_browser_that_stays_in_the_foreground_is_left_running(window, tmp_path):
    window.env["BROWSER"] = script(tmp_path / "browser", f"echo $$ > {tmp_path}/pid; exec sleep 90")
    result = window.open()
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
    assert (result.returncode, result.stderr) == (0, "")


@on_linux
def test_without_a_browser_it_says_what_to_do(window, tmp_path, home):
    result = window.open()
    assert result.returncode == 1
    assert "there is no display. Use `traynotify open --print-url`" in result.stderr
    assert not home.exists()
    window.env["BROWSER"] = str(tmp_path / "missing")
    result = window.open()
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "token" not in result.stderr


@on_linux
@pytest.mark.parametrize(
    ("entry", "folder"),
    [
        ("firefox_firefox.desktop", "snap/firefox/common"),
        ("org.mozilla.firefox.desktop", ".var/app/org.mozilla.firefox/cache"),
        ("firefox-esr.desktop", "home"),
    ],
)
def test_a_sandboxed_browser_gets_the_file_in_its_own_folder(tmp_path, monkeypatch, entry, folder):
    script(tmp_path / "xdg-mime", f"echo {entry}")
    (tmp_path / "firefox_firefox.desktop").touch()
    (tmp_path / ".var/app/org.mozilla.firefox").mkdir(parents=True)
    monkeypatch.setattr(browser, "SNAP_ENTRIES", tmp_path)
    monkeypatch.delenv("BROWSER", raising=False)
    for name in ("HOME", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    assert browser.redirect_file(find_folders()).parent == tmp_path / folder


@on_linux
@pytest.mark.parametrize(
    ("for_files", "opener"),
    [("code.desktop", "gtk-launch web.desktop"), ("web.desktop", "xdg-open")],
)
def test_an_editor_that_claims_html_is_passed_over(window, tmp_path, home, for_files, opener):
    script(tmp_path / "xdg-mime", f'[ "$3" = text/html ] && echo {for_files} || echo web.desktop')
    for name in ("gtk-launch", "xdg-open"):
        script(tmp_path / name, f'echo {name} "$@" > {tmp_path}/opened')
    window.env |= {"PATH": str(tmp_path), "DISPLAY": "unused"}
    assert window.open().returncode == 0
    opened = until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
    assert opened == f"{opener} {(home / 'window.html').as_uri()}\n"


def test_the_server_ends_by_itself_and_leaves_nothing(home):
    code = (
        "from traynotify.store.paths import find_folders\n"
        "from traynotify.window.server.process import serve_until_idle\n"
        "serve_until_idle(find_folders(), 0.1)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
    assert list(home.iterdir()) == []


def test_each_visit_starts_the_wait_afresh():
    visited = Mock()
    visited.wait.side_effect = naps = [*[False] * (NAPS - 1), True, *[False] * NAPS]
    wait_for_silence(visited, 180)
    assert visited.wait.call_count == len(naps)
