"""Which way of notifying is chosen where, and the rest of LinuxDesktop."""

import contextlib
import re
import socket
import sys
import tempfile

import pytest
from msgspec.structs import replace

from tests.desktop.linux.fake_daemon import FakeDaemon
from tests.desktop.test_notifier_contract import WATER
from tests.desktop.test_tray_contract import serving
from tests.real_desktop.waiting import until
from traynotify.core.errors import UserError
from traynotify.desktop.linux import programs
from traynotify.desktop.linux.session import LinuxDesktop
from traynotify.desktop.protocols import UndeliveredError


@pytest.fixture
def connect(listener):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(LinuxDesktop(listener)))


@pytest.fixture
def display(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "wayland"))


def test_with_no_desktop_it_says_so_once_and_prints(connect, capfd):
    desktop = connect()
    with serving(desktop.tray):
        assert "no desktop" in until(lambda: capfd.readouterr().out)
        desktop.notifier.show(WATER)
    assert re.fullmatch(r"\d\d:\d\d \[water] Water: Time for a glass.\n", capfd.readouterr().out)
    assert desktop.notifier.health().source == "terminal"
    assert not desktop.tray.health().works


def test_a_daemon_is_used_even_without_a_display(daemon, connect, capfd):
    fake = FakeDaemon(daemon)
    desktop = connect()
    with serving(desktop.tray):
        desktop.notifier.show(WATER)
    assert fake.open
    assert not capfd.readouterr().out


def test_a_desktop_without_a_daemon_keeps_the_reminder(daemon, display, connect, only_program):
    asked = only_program("notify-send")
    desktop = connect()
    with pytest.raises(UndeliveredError, match="No notification service"):
        desktop.notifier.show(WATER)
    assert not desktop.notifier.health().works
    assert not asked()


def test_plyer_serves_where_we_reach_no_bus(display, connect, only_program):
    asked = only_program("notify-send")
    desktop = connect()
    desktop.notifier.show(replace(WATER, title="--help", body="<b>\\n", icon="pill"))
    assert any(word.endswith("pill.png") for word in asked())
    assert asked()[-3:] == ["--", "--help", "&lt;b&gt;\\\\n"]
    assert desktop.notifier.health().source == "plyer"


@pytest.mark.parametrize("program", ["notify-send", "something-else"])
def test_plyer_claims_no_success_that_it_did_not_have(display, connect, only_program, program):
    only_program(program, then="exit 1")
    desktop = connect()
    with pytest.raises(UndeliveredError):
        desktop.notifier.show(WATER)
    assert not desktop.notifier.health().works


def test_the_end_of_the_compositor_ends_the_session(connect, listener, monkeypatch):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as compositor:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-1")
        compositor.bind(f"{folder}/wayland-1")
        compositor.listen()
        connect()
        compositor.accept()[0].close()  # a crash, which the socket survives
        client, _ = compositor.accept()
        assert not listener.events
    client.close()
    until(lambda: listener.events == ["session_ending"])


def test_open_path_hands_the_path_over_whole(connect, only_program):
    opened = only_program("xdg-open")
    connect().open_path("-my settings; $HOME.json")
    until(lambda: opened() == ["./-my settings; $HOME.json"])


def test_open_path_says_what_to_install(connect, only_program):
    only_program("something-else")
    with pytest.raises(UserError, match="Install xdg-utils"):
        connect().open_path("/settings.json")


def test_a_program_that_fails_at_once_is_an_error(only_program):
    only_program("xdg-open", then="exit 3")
    with pytest.raises(OSError, match="status 3"):
        programs.start(["xdg-open"], watch=30)


@pytest.mark.parametrize("original", [None, "/opt/lib"])
def test_a_frozen_builds_libraries_are_not_passed_on(monkeypatch, original):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle")
    if original:
        monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", original)
    assert programs.environment().get("LD_LIBRARY_PATH") == original
