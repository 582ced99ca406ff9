import os
import threading

import pytest

from tests import needs
from tests.desktop.test_presence_contract import eventually
from tests.real_desktop import situations
from traynotify.desktop.protocols import Sensor

pytestmark = pytest.mark.desktop


def idle_is_known(world):
    return world.read(Sensor.IDLE).value is not None


def test_only_the_active_window_counts(desktop, sense):
    world = sense()
    film = situations.Window(desktop)
    film.fullscreen(True)
    world.wait_for(Sensor.FULLSCREEN, True)
    world.wait_for(Sensor.FULLSCREEN, False, ignore=["XTERM"])  # its binary
    situations.Window(desktop, "Editor").focus()
    world.wait_for(Sensor.FULLSCREEN, False)


def test_idle_time_needs_no_other_thread_once_connected(desktop, sense, monkeypatch):
    world = sense()
    eventually(lambda: idle_is_known(world))
    monkeypatch.setattr(threading.Thread, "start", lambda _thread: pytest.fail("a thread began"))
    assert world.read(Sensor.IDLE).source == "X11"


def test_idle_time_is_unknown_while_the_server_hangs(desktop, sense):
    world = sense()
    eventually(lambda: idle_is_known(world))
    with desktop.hung("xvfb"):
        assert world.read(Sensor.IDLE).problem == "X11 does not answer."
        world.wait_for(Sensor.DND, False)
    eventually(lambda: idle_is_known(world))


def test_xwayland_is_not_believed(desktop, sense, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-gone")
    world = sense()
    assert "Wayland" in world.read(Sensor.IDLE).problem
    assert "Wayland" in world.read(Sensor.FULLSCREEN).problem


@pytest.mark.parametrize("display", ["nonsense", ":", ":x"])
def test_a_senseless_display_is_unknown(desktop, sense, monkeypatch, display):
    monkeypatch.setenv("DISPLAY", display)
    world = sense()
    eventually(lambda: "DISPLAY" in world.read(Sensor.IDLE).problem)


def test_a_server_with_a_cookie_and_two_screens_that_dies(desktop, sense, monkeypatch, tmp_path):
    needs.programs("xauth")
    theirs, ours = tmp_path / "server", tmp_path / "client"
    cookie = os.urandom(16).hex()
    desktop.run("xauth", "-f", theirs, "add", ":0", ".", cookie)
    screens = ("-screen", "0", "64x64x24", "-screen", "1", "64x64x24")
    options = ("-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth", theirs)
    server = desktop.spawn("Xvfb", *options, *screens, name="guarded")
    number = eventually(lambda: [n for n in desktop.log("guarded").split("\n") if n.isdigit()])[0]
    monkeypatch.setenv("DISPLAY", f":{number}.1")
    monkeypatch.setenv("XAUTHORITY", str(ours))
    world = sense()

    desktop.run("xauth", "-f", ours, "add", f":{int(number) + 1}", ".", "00" * 16)
    eventually(lambda: "XAUTHORITY" in world.read(Sensor.IDLE).problem)
    desktop.run("xauth", "-f", ours, "add", f":{number}", ".", cookie)
    eventually(lambda: idle_is_known(world))
    eventually(lambda: "window manager" in world.read(Sensor.FULLSCREEN).problem)

    server.terminate()
    server.wait()
    assert world.read(Sensor.IDLE).value is None
