"""The autostart and launcher entries, started by GLib as a desktop starts them."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import needs
from tests.desktop.autostart_contract import AutostartContract, run_from
from tests.real_desktop.waiting import until
from traynotify.core.errors import UserError
from traynotify.desktop.linux import desktop_entry
from traynotify.desktop.linux.autostart import LinuxAutostart

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(autouse=True)
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    return tmp_path / "config" / "autostart" / "traynotify.desktop"


class TestLinuxAutostart(AutostartContract):
    @pytest.fixture
    def autostart(self, entry):
        return LinuxAutostart()

    @pytest.fixture(
        params=[
            "Hidden = true",
            "X-GNOME-Autostart-enabled=false",
            "NotShowIn=GNOME;",
            "OnlyShowIn=KDE;",
        ]
    )
    def switch_off(self, request, entry):
        return lambda: entry.write_text(f"{entry.read_text()}{request.param}\n")

    def test_the_users_keys_and_link_are_kept(self, autostart, entry, tmp_path):
        kept = tmp_path / "dotfile"
        kept.write_bytes(b"\xef\xbb\xbf[Desktop Entry]\r\nX-GNOME-Autostart-Delay=20\r\n")
        entry.parent.mkdir(parents=True)
        entry.symlink_to(kept)
        autostart.enable()
        assert entry.is_symlink()
        assert "\nX-GNOME-Autostart-Delay=20\n" in kept.read_text()

    @pytest.mark.parametrize("content", [b"", b"\0" * 99, b'[Desktop Entry]\nExec="/\xff\0'])
    def test_a_broken_entry_is_stale(self, autostart, entry, content):
        entry.parent.mkdir(parents=True)
        entry.write_bytes(content)
        assert autostart.status().state == "stale"

    def test_a_folder_that_cannot_be_written_is_named(self, autostart, entry, tmp_path):
        (tmp_path / "config").touch()
        with pytest.raises(UserError, match=str(entry)):
            autostart.enable()

    def test_a_path_that_is_not_utf8_is_refused(self, autostart, tmp_path, monkeypatch):
        run_from(monkeypatch, tmp_path / os.fsdecode(b"Zo\xeb"))
        with pytest.raises(UserError, match="not UTF-8"):
            autostart.enable()


@given(st.lists(st.text(" \t\n\\\"'`$%=~#sné测", min_size=1), min_size=1, max_size=3))
def test_any_command_reads_back_as_it_was_written(command):
    assert desktop_entry.command_of(desktop_entry.app_entry(command, "icon")) == command


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("autostart", "Zoë 测试 100% $x a=b"),
        ("launcher", 'it\'s "a" `b` \\c'),
    ],
)
def test_an_entry_starts_the_app_from_an_awkward_folder(
    command, name, tmp_path, home, pytestconfig
):
    needs.programs("gio", "desktop-file-validate")
    venv.create(tmp_path / name, symlinks=True)
    (site,) = (tmp_path / name).glob("lib/python*/site-packages")
    (site / "traynotify-1.dist-info").mkdir()
    (site / "borrowed.pth").write_text(f"{pytestconfig.rootpath}\n{sysconfig.get_path('purelib')}")
    (tmp_path / "msgspec.py").write_text("raise SystemExit('the home folder shadowed a module')")
    bare = {"HOME": str(tmp_path), "TRAYNOTIFY_HOME": str(home), "PATH": "/nowhere"}

    def run(*words):
        return subprocess.run(words, env=bare, cwd=tmp_path, capture_output=True, text=True)

    def traynotify(*words):
        return run(tmp_path / name / "bin/python", "-P", "-m", "traynotify", *words)

    path = Path(traynotify(command, "on").stdout.partition("Entry: ")[2].strip())
    assert path.is_relative_to(tmp_path)
    validation = run(shutil.which("desktop-file-validate"), path)
    assert (validation.returncode, validation.stdout) == (0, "")
    with (tmp_path / "output").open("w") as output:
        launch = [shutil.which("gio"), "launch", path]
        subprocess.run(launch, env=bare, cwd=tmp_path, stdout=output, stderr=output, check=True)
    try:
        until(lambda: traynotify("status").returncode == 0, "the app to start")
    finally:
        traynotify("quit")
    state = json.loads(traynotify("autostart", "status", "--json").stdout)["state"]
    assert state == ("on" if command == "autostart" else "off")
    assert traynotify(command, "off").returncode == 0
    assert not path.exists()
