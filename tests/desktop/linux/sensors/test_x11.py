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


def test_a_fullscreen_window_counts_without_the_focus_for_as_long_as_it_shows(desktop, sense):
    world = sense()
    film = situations.Window(desktop)
    film.fullscreen(True)
    world.wait_for(Sensor.FULLSCREEN, True)
    world.wait_for(Sensor.FULLSCREEN, False, ignore=["XTERM"])  # its binary
    situations.Window(desktop, "Editor").focus()
    assert world.read(Sensor.FULLSCREEN).app == "Cinema"
    desktop.run("xdotool", "set_desktop_for_window", film.id, "1")
    world.wait_for(Sensor.FULLSCREEN, False)
    desktop.run("xdotool", "set_desktop_for_window", film.id, "0")
    world.wait_for(Sensor.FULLSCREEN, True)
    desktop.run("xdotool", "windowminimize", film.id)
    world.wait_for(Sensor.FULLSCREEN, False)


def test_a_film_in_a_window_is_playing_and_music_or_a_pause_is_not(desktop, sense):
    world = sense()
    situations.mpv(desktop, what="sine")
    eventually(lambda: "AO: " in desktop.log("mpv"))
    assert world.read(Sensor.PLAYING).value is False
    situations.mpv(desktop)
    assert "mpv" in world.wait_for(Sensor.PLAYING, True).app
    assert world.read(Sensor.FULLSCREEN).value is False
    assert world.read(Sensor.PLAYING, ignore=["MPV"]).value is False
    desktop.run("xdotool", "search", "--sync", "--class", "mpv", "windowactivate", "--sync")
    desktop.run("xdotool", "key", "space")
    world.wait_for(Sensor.PLAYING, False)


def test_the_alarm_rings_as_the_user_leaves_and_returns_and_at_no_other_input(desktop, sense):
    world = sense()
    world.presence.set_idle_alarm(3600)
    eventually(lambda: world.read(Sensor.IDLE).good_for == float("inf"))
    situations.touch(desktop)
    world.presence.set_idle_alarm(0.6)
    eventually(lambda: (world.read(Sensor.IDLE).value or 0) > 0.6)
    for _twice in range(2):
        before = world.listener.changes
        desktop.run("xdotool", "key", "shift", "shift", "shift")
        eventually(lambda before=before: world.listener.changes == before + 2)
        assert world.read(Sensor.IDLE).value >= 0.6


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
