"""Installed the ways that people install it, it runs from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests import needs
from tests.real_desktop.bench import Desktop
from tests.real_desktop.break_card import Seat
from tests.real_desktop.waiting import until
from tests.running import QUICK
from tests.window.browsing import Window

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("CI"), reason="downloads packages, so it runs in CI only"
    ),
    pytest.mark.timeout(600),
    pytest.mark.desktop,
]


def run(*command, **env):
    subprocess.run([*map(str, command)], env=os.environ | env, check=True)


def from_a_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    pip = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python", "--quiet"]
    run(*pip, "install", "--no-compile", *folder.glob("*.whl"))
    return [folder / "env/bin/traynotify"]


def from_a_git_url(folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    install = ["uv", "tool", "install", "--quiet", "--python", sys.executable]
    run(*install, f"git+{ROOT.as_uri()}", **places)
    return [folder / "bin/traynotify"]


def in_a_clone_whose_path_files_are_ignored(folder):
    run("git", "clone", "--quiet", ROOT, clone := folder / "José" / "my apps")
    run(sys.executable, clone / "run.py", "--version")
    path_files = list(clone.glob(".venv/lib/*/site-packages/*.pth"))
    assert path_files
    for file in path_files:
        file.unlink()
    return [sys.executable, clone / "run.py"]


@pytest.mark.parametrize(
    "install", [from_a_wheel, from_a_git_url, in_a_clone_whose_path_files_are_ignored]
)
def test_it_shows_a_reminder_a_break_card_and_its_window(install, tmp_path, monkeypatch):
    needs.programs("git", "uv", "gio")
    program = [*map(str, install(tmp_path))]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tests.real_desktop.bench.APP", program)
    with Desktop() as desktop:
        seat = Seat(desktop)
        app = desktop.launch(QUICK | {"language": "de", "reminders": {"tea": {"every": "5s"}}})
        desktop.notifications.wait("Tea")
        assert "Heute" in desktop.command("status").stdout  # so the catalogues came along
        desktop.command("break", "5m")
        until(lambda: seat.windows("traynotify-break"), "the card")
        assert_the_window_opens(desktop, program)

        desktop.command("autostart", "on")
        entry = json.loads(desktop.command("autostart", "status", "--json").stdout)
        assert entry["state"] == "on"
        desktop.command("quit")
        app.wait(30)
        desktop.spawn(shutil.which("gio"), "launch", entry["location"])
        until(lambda: not desktop.command("status", check=False).returncode, "a start at login")
        desktop.command("quit")


def assert_the_window_opens(desktop, program):
    browser = urllib.request.build_opener(
        urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    )
    with Window(desktop.env, program) as window:
        with browser.open(window.link(), timeout=30) as page:
            assert 'lang="de"' in page.read().decode()
        for file in (ROOT / "traynotify/window/static").iterdir():
            with browser.open(f"{window.access.root}/static/{file.name}", timeout=30) as served:
                assert served.read() == file.read_bytes()
