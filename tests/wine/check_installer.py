"""The installer's whole life under Wine. installer.sh builds it and runs this."""

import contextlib
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import pytest

from tests.features.breaks.scenes import scene
from tests.features.forwarding.conftest import no_proxy, web  # noqa: F401
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from tests.wine import user
from traynotify.desktop.card.handle import Card
from traynotify.desktop.windows.activator import CLASS_ID
from traynotify.desktop.windows.toasts import APP_ID

WINDOWS = r"Software\Microsoft\Windows\CurrentVersion"
UNINSTALL = rf"{WINDOWS}\Uninstall\traynotify"
APP = rf"Software\Classes\AppUserModelId\{APP_ID}"
ACTIVATOR = rf"Software\Classes\CLSID\{CLASS_ID}\LocalServer32"
LONG_PATH = ";".join(rf"%USERPROFILE%\tools\number {n}" for n in range(60))
ROOT = Path(__file__).parents[2]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
SETUP = f'"{ROOT / "dist" / f"traynotify-{VERSION}-setup.exe"}" /S'

pytestmark = pytest.mark.timeout(600)


def registry(path, name):
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, name)[0]
    except FileNotFoundError:
        return None


@pytest.fixture
def data(monkeypatch):
    """A user with a long PATH, no Python, and data in the usual place."""
    import winreg

    assert "WINEPREFIX" in os.environ, "this would replace a real user's data"
    monkeypatch.delenv("TRAYNOTIFY_HOME")
    monkeypatch.setenv("PATH", r"C:\windows\system32")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, LONG_PATH)
    with contextlib.suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, UNINSTALL)  # left by a run that failed
    folder = Path(os.environ["LOCALAPPDATA"], "traynotify")
    shutil.rmtree(folder, ignore_errors=True)
    user.sit_down(folder)
    yield folder
    # After a failure: an app left running would keep the script's output open for ever.
    user.Commands(sys.executable, "-m", "traynotify")("quit", check=False)


def usual_folder():
    return Path(os.environ["LOCALAPPDATA"], "Programs", "traynotify")


def uninstall():
    subprocess.run(registry(UNINSTALL, "QuietUninstallString"), check=True)
    until(lambda: not registry(UNINSTALL, "DisplayName"), "the uninstaller", timeout=60)


def load_the_window(traynotify):
    """The first page, once its stylesheet has loaded too. The window's process stays."""
    link = traynotify("open", "--print-url").stdout.strip()
    root = link.partition("/enter")[0]
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
    browser.open(link, timeout=60).close()
    with browser.open(f"{root}/today", timeout=60) as response:
        page = response.read().decode()
    stylesheet = re.search('rel="stylesheet" href="/.+?(/static/.+?)"', page)[1]
    with browser.open(root + stylesheet, timeout=60) as response:
        assert response.headers.get_content_type() == "text/css"
        assert response.read() == (ROOT / f"traynotify/window{stylesheet}").read_bytes()
    return page


@pytest.mark.parametrize("place", ["", r"C:\Zoë 测试\traynotify"], ids=["usual", "chosen"])
def test_install_run_upgrade_and_remove(monkeypatch, data, place):
    folder = Path(place or usual_folder())
    runtime = folder / "traynotify-runtime"
    start_menu = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs")
    traynotify = user.Commands(folder / "traynotify.exe")
    monkeypatch.chdir("C:\\")

    subprocess.run(f"{SETUP} /D={place}" if place else SETUP, check=True)
    assert VERSION in traynotify("--version").stdout
    assert registry(UNINSTALL, "DisplayVersion") == VERSION
    assert registry("Environment", "Path") == f"{LONG_PATH};{folder}"
    assert (runtime / "pystray" / "_win32.py").exists()
    assert any((runtime / "licences").glob("pystray-*/COPYING.LGPL"))

    # Wine cannot follow a shortcut to a path outside its code page.
    os.startfile(folder / "traynotify-tray.exe" if place else start_menu / "traynotify.lnk")
    until(lambda: any("glass" in text for text in user.balloons()), "a reminder", timeout=60)
    user.pause_from_the_menu()
    until(lambda: traynotify.holds() == ["paused"], "the pause")
    traynotify("autostart", "on")
    assert str(folder / "traynotify-tray.exe") in registry(rf"{WINDOWS}\Run", "traynotify")
    # The app id is written once winrt has loaded, so this shows that winrt was bundled whole.
    assert Path(registry(APP, "IconUri")).is_relative_to(runtime)
    assert registry(ACTIVATOR, "") == f'"{folder / "traynotify-tray.exe"}" --launcher'

    (runtime / "from-an-older-version.dll").touch()
    load_the_window(traynotify)
    subprocess.run(SETUP, check=True)
    assert not (runtime / "from-an-older-version.dll").exists()
    until(traynotify.answers, "the upgraded app to start")
    assert traynotify.holds() == ["paused"]
    assert registry("Environment", "Path") == f"{LONG_PATH};{folder}"

    settings = (data / "settings.json").read_bytes()
    load_the_window(traynotify)
    uninstall()
    assert not folder.exists()
    assert not user.tray()
    assert not (start_menu / "traynotify.lnk").exists()
    assert not registry(rf"{WINDOWS}\Run", "traynotify")
    assert not registry(APP, "DisplayName")
    assert not registry(ACTIVATOR, "")
    assert registry("Environment", "Path") == LONG_PATH
    assert (data / "settings.json").read_bytes() == settings
    assert (data / "state.json").exists()


@pytest.mark.skipif("OLDER_SETUP" not in os.environ, reason="needs an older installer")
def test_an_older_release_is_upgraded_while_it_runs(monkeypatch, data):
    traynotify = user.Commands(usual_folder() / "traynotify.exe")
    monkeypatch.chdir("C:\\")
    subprocess.run([os.environ["OLDER_SETUP"], "/S"], check=True)
    old_program = (usual_folder() / "traynotify.exe").read_bytes()
    os.startfile(usual_folder() / "traynotify-tray.exe")
    until(traynotify.answers, "the older app", timeout=60)
    for command in ("drink 330", "pause", "autostart on"):
        traynotify(*command.split())
    traynotify("open", "--print-url")

    subprocess.run(SETUP, check=True)
    assert (usual_folder() / "traynotify.exe").read_bytes() != old_program
    until(traynotify.answers, "the upgraded app to start", timeout=60)
    assert traynotify.holds() == ["paused"]
    assert re.search(r"\b330\b", traynotify("export").stdout)
    assert '"on"' in traynotify("autostart", "status", "--json").stdout
    uninstall()
    assert not usual_folder().exists()


def test_the_bundle_has_apprise_and_the_translations(monkeypatch, data, web):  # noqa: F811
    traynotify = user.Commands(usual_folder() / "traynotify.exe")
    monkeypatch.chdir("C:\\")
    subprocess.run(SETUP, check=True)

    # The app sends by starting its own program again.
    traynotify("forward", "add", "hook", "--send", "reminders", "--yes", typed=web.address)
    traynotify("reminder", "edit", "water", "--message", "Tea")
    os.startfile(usual_folder() / "traynotify-tray.exe")
    assert until(lambda: web.requests, "the forwarded reminder", 120)[0]["message"] == "Tea"
    traynotify("quit")

    traynotify("config", "set", "language", "de")
    assert "läuft nicht" in traynotify("quit").stdout
    assert "Heute" in load_the_window(traynotify)

    subprocess.run(SETUP, check=True)
    assert stays(lambda: not user.tray(), 5), "only the window was open, so the app stays off"
    uninstall()


def test_the_bundle_reads_peoples_files_and_draws_the_card(monkeypatch, data, tmp_path):
    traynotify = user.Commands(usual_folder() / "traynotify.exe")
    monkeypatch.chdir("C:\\")
    subprocess.run(SETUP, check=True)

    added = traynotify("calendar", "add", "work", ROOT / "tests/packaging/daily.ics")
    assert re.search(r"within a week: [678]", added.stdout)
    assert any((usual_folder() / "traynotify-runtime").glob("certifi/cacert.pem"))

    traynotify("config", "set", "tasks.folder", tmp_path)
    for encoding in ("cp1252", "utf-16"):
        (tmp_path / "todo.md").write_text("- [ ] Café für Müller\n", encoding)
        tasks = json.loads(traynotify("tasks", "--all", "--json").stdout)["tasks"]
        assert [task["title"] for task in tasks] == ["Café für Müller"]

    answers = queue.SimpleQueue()
    card = Card([str(usual_folder() / "traynotify-tray.exe"), "--card"], scene(), answers.put)
    answer = answers.get(timeout=60)
    assert answer.kind == "ready", answer
    card.close()
    assert stays(answers.empty, 5)
    uninstall()
