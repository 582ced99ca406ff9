"""The whole app under Wine, where toasts fail. run.sh runs this; plain `pytest` does not."""

import ctypes
import hashlib
import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.real_desktop.waiting import until
from tests.wine import user
from traynotify.desktop.launch import ROOT

traynotify = user.Commands(sys.executable, "-m", "traynotify")


@pytest.fixture
def app(home):
    """Started as at login, with no console and no standard streams."""
    user.sit_down(home)
    process = subprocess.Popen([Path(sys.executable).with_name("pythonw.exe"), "-m", "traynotify"])
    try:
        until(user.tray, "the icon")
        yield process
    finally:
        process.kill()
        process.wait()
        until(lambda: not user.tray(), "the icon to go")


def test_a_reminder_comes_by_balloon_and_the_menu_pauses(app):
    until(lambda: any("glass" in text for text in user.balloons()), "the reminder")
    assert traynotify.holds() == []
    user.pause_from_the_menu()
    until(lambda: traynotify.holds() == ["paused"], "the pause")


def test_commands_reach_the_app_and_a_second_launch_leaves_it_alone(app):
    assert "already running" in traynotify().stdout
    traynotify("quiet", "on")
    assert traynotify.holds() == ["quiet"]
    traynotify("quit")
    assert app.wait(30) == 0
    assert traynotify("status", check=False).returncode == 3


def test_doctor_finds_the_tray_and_the_app_and_falls_back_to_the_balloon(app):
    until(traynotify.answers, "the app")
    findings = json.loads(traynotify("doctor", "--json").stdout)["findings"]
    parts = {each["part"]: each for each in findings}
    assert [parts[name]["works"] for name in ("tray", "idle", "app")] == [True] * 3
    assert parts["notifications"]["source"] == "tray balloon"


PRESS_CTRL_C = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


@pytest.fixture
def console(home):
    """A clone's app, started by hand in a console of its own."""
    user.sit_down(home)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # or Ctrl+C may be ignored there too
    process = subprocess.Popen([sys.executable, ROOT], creationflags=subprocess.CREATE_NEW_CONSOLE)
    try:
        until(traynotify.answers, "the app")
        until(user.tray, "the icon")
        yield process
    finally:
        process.kill()
        traynotify("quit", check=False)
        until(lambda: not user.tray(), "the icon to go")


def test_the_app_outlives_its_console(console):
    console.kill()
    console.wait()
    assert traynotify.answers()


def test_ctrl_c_in_the_console_ends_the_app(console):
    subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(console.pid)], check=True)
    assert console.wait(30) == 0
    assert not traynotify.answers()


def test_run_py_in_a_folder_whose_name_python_cannot_read_back(tmp_path):
    """The .pth file and the stamp are what pip and run.py leave."""
    shutil.copytree(ROOT / "traynotify", (clone := tmp_path / "José Ángel") / "traynotify")
    for name in ("run.py", "__main__.py", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    venv.create(environment := clone / ".venv", system_site_packages=True)
    (environment / "Lib/site-packages/_traynotify.pth").write_bytes(bytes(clone.resolve()))
    stamp = hashlib.sha256((clone / "pyproject.toml").read_bytes() + bytes(clone.resolve()))
    (environment / "installed-app").write_text(stamp.hexdigest())

    assert "UnicodeDecodeError" in (
        user.Commands(environment / "Scripts/python.exe")("-c", "", check=False).stderr
    )
    assert "traynotify" in user.Commands(sys.executable, clone / "run.py")("--version").stdout
