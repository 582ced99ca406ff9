"""The Wayland sources, against a compositor that speaks just enough of the protocol."""

import contextlib
import socket
import struct
import threading
import time
from types import SimpleNamespace

import pytest

from tests.desktop.test_presence_contract import eventually
from traynotify.desktop.linux.sensors import wayland
from traynotify.desktop.linux.sensors.source import UnreadableError

EXT, KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
WINDOWS = "zwlr_foreign_toplevel_manager_v1"
MAXIMISED, ACTIVE, FULLSCREEN = 0, 2, 3


def words(*numbers):
    return struct.pack(f"={len(numbers)}I", *numbers)


def array(data):
    return words(len(data)) + data + bytes(-len(data) % 4)


def string(text):
    return array(text.encode() + b"\0")


class Compositor:
    """Serves one client. `windows` holds app ids and their states."""

    def __init__(self, path, offers, windows):
        self.timers = {}
        self.requests = set()
        self._offers = list({"wl_seat": 7, **offers}.items())
        self._windows = windows
        self._objects = {1: "wl_display"}
        self._server = socket.create_server(path, family=socket.AF_UNIX)
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, sender, opcode, body=b""):
        self.client.sendall(words(sender, (8 + len(body)) << 16 | opcode) + body)

    def idle_for(self, seconds):
        for timer, milliseconds in self.timers.items():
            if milliseconds <= seconds * 1000:
                self.send(timer, 0)

    def resume(self):
        self.send(min(self.timers), 1)

    def _serve(self):
        with self._server:
            self.client, _ = self._server.accept()
        with self.client, self.client.makefile("rb") as stream, contextlib.suppress(OSError):
            while head := stream.read(8):
                target, size_and_opcode = struct.unpack("=II", head)
                size, opcode = divmod(size_and_opcode, 1 << 16)
                arguments = memoryview(stream.read(size - 8)).cast("I")
                self.requests.add((self._objects[target], opcode))
                self._answer(self._objects[target], opcode, arguments)

    def _answer(self, interface, opcode, arguments):
        if (interface, opcode) == ("wl_display", 0):
            self.send(arguments[0], 0, words(0))
        elif interface == "wl_display":
            self._objects[arguments[0]] = "wl_registry"
            for number, (name, version) in enumerate(self._offers):
                self.send(arguments[0], 0, words(number) + string(name) + words(version))
        elif interface == "wl_registry":
            self._objects[arguments[-1]] = self._offers[arguments[0]][0]
            if self._objects[arguments[-1]] == WINDOWS:
                self._list_windows(arguments[-1])
        else:
            self.timers[arguments[0]] = arguments[1 if interface == EXT else 2]

    def _list_windows(self, manager):
        for window, (app_id, states) in enumerate(self._windows.items(), 0xFF000000):
            self.send(manager, 0, words(window))
            self.send(window, 0, string("Private title"))
            self.send(window, 1, string(app_id))
            self.send(window, 4, array(words(*states)))


@pytest.fixture
def start(tmp_path_factory, monkeypatch):
    path = str(tmp_path_factory.mktemp("wl") / "socket")
    monkeypatch.setenv("WAYLAND_DISPLAY", path)
    return lambda offers, windows=None: Compositor(path, offers, windows)


@pytest.fixture
def idle():
    with contextlib.closing(wayland.Idle()) as source:
        yield source


@pytest.mark.parametrize(
    ("interface", "version", "opcode"), [(KDE, 1, 0), (EXT, 1, 1), (EXT, 2, 2), (EXT, 9, 2)]
)
def test_idle_time_is_pieced_together_from_timers(
    start, idle, monkeypatch, interface, version, opcode
):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(wayland, "time", clock)
    now = time.monotonic() // 1
    compositor = start({interface: version})
    assert idle.read(30) == 0
    eventually(lambda: 30_000 in compositor.timers.values())
    assert (interface, opcode) in compositor.requests

    compositor.idle_for(22)
    assert idle.read(30) == 20
    now += 600
    assert idle.read(30) == 620
    compositor.resume()
    compositor.idle_for(4)
    assert idle.read(30) == 3
    compositor.resume()
    assert idle.read(30) == 0


def test_a_compositor_without_idle_timers_says_what_it_lacks(start, idle):
    start({})
    with pytest.raises(UnreadableError, match="ext-idle-notify"):
        idle.read(30)


def test_a_compositor_that_goes_is_noticed(start, idle):
    compositor = start({EXT: 1})
    idle.read(30)
    compositor.client.shutdown(socket.SHUT_RDWR)
    with pytest.raises(ConnectionError):
        idle.read(30)


def test_a_message_of_impossible_length_is_refused(start, idle):
    compositor = start({EXT: 1})
    idle.read(30)
    compositor.client.sendall(words(7, 0))
    with pytest.raises(ValueError, match="length"):
        idle.read(30)


@pytest.mark.parametrize(
    ("windows", "apps"),
    [
        ({"editor": [], "cinema": [FULLSCREEN, ACTIVE]}, ["cinema"]),
        ({"editor": [ACTIVE, MAXIMISED], "cinema": [FULLSCREEN]}, []),
    ],
)
def test_only_the_active_window_counts(start, windows, apps):
    start({WINDOWS: 3}, windows)
    assert [finding.app for finding in wayland.Fullscreen().read(30)] == apps


def test_a_compositor_that_lists_no_windows_has_nothing_to_say(start):
    start({})
    assert wayland.Fullscreen().read(30) is None
