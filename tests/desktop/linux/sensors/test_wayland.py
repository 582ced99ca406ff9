"""The Wayland sources, against a compositor that speaks just enough of the protocol."""

import contextlib
import socket
import struct
import threading
import time
from types import SimpleNamespace

import pytest

from tests.desktop.test_presence_contract import eventually
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.sensors import wayland
from traynotify.desktop.linux.sensors.source import IdleAlarm, UnreadableError

EXT, KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
WINDOWS = "zwlr_foreign_toplevel_manager_v1"
LOCKS = "hyprland_lock_notifier_v1"
MAXIMISED, MINIMISED, ACTIVE, FULLSCREEN = range(4)


def words(*numbers):
    return struct.pack(f"={len(numbers)}I", *numbers)


def array(data):
    return words(len(data)) + data + bytes(-len(data) % 4)


def string(text):
    return array(text.encode() + b"\0")


class Connection:
    """The compositor's end of one. `windows` holds app ids, with their monitor and states."""

    def __init__(self, client, offers, windows):
        self.client = client
        self.timers = {}
        self.inhibitable = self.lock_notification = None
        self.requests = set()
        self._offers = [("wl_seat", 7), ("wl_output", 4), ("wl_output", 4), *offers.items()]
        self._windows = windows
        self._objects = {1: "wl_display"}
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, sender, opcode, body=b""):
        self.client.sendall(words(sender, (8 + len(body)) << 16 | opcode) + body)

    def idle_for(self, seconds):
        for timer, milliseconds in self.timers.items():
            if milliseconds <= seconds * 1000:
                self.send(timer, 0)

    def resume(self):
        for timer in self.timers:
            self.send(timer, 1)

    def _serve(self):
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
        elif interface == LOCKS:
            self.lock_notification = arguments[0]
        elif (interface, opcode) == (EXT, 1) and dict(self._offers)[EXT] > 1:
            self.inhibitable = arguments[0]
        else:
            self.timers[arguments[0]] = arguments[1 if interface == EXT else 2]

    def _list_windows(self, manager):
        outputs = [number for number, kind in self._objects.items() if kind == "wl_output"]
        for window, (app_id, (monitor, *states)) in enumerate(self._windows.items(), 0xFF000000):
            self.send(manager, 0, words(window))
            self.send(window, 0, string("Private title"))
            self.send(window, 1, string(app_id))
            self.send(window, 2, words(outputs[monitor]))
            self.send(window, 4, array(words(*states)))


@pytest.fixture
def start(tmp_path_factory, monkeypatch):
    """Starts a compositor, and gives the list of the connections made to it from then on."""
    path = str(tmp_path_factory.mktemp("wl") / "socket")
    monkeypatch.setenv("WAYLAND_DISPLAY", path)

    def serve(offers, windows=None):
        def accept():
            with contextlib.suppress(OSError):
                while True:
                    connections.append(Connection(server.accept()[0], offers, windows))

        connections = []
        threading.Thread(target=accept, daemon=True).start()
        return connections

    with socket.create_server(path, family=socket.AF_UNIX) as server:
        with contextlib.closing(Display(on_end=lambda: None)) as serve.display, server.accept()[0]:
            yield serve
        server.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def rings():
    return threading.Semaphore(0)


@pytest.fixture
def alarm(rings):
    return IdleAlarm(rings.release)


@pytest.fixture
def idle(start, alarm):
    with contextlib.closing(wayland.Idle(start.display, alarm)) as source:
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
    connections = start({interface: version})
    assert idle.read(30) == 0
    (compositor,) = eventually(lambda: connections)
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
    connections = start({EXT: 1})
    idle.read(30)
    eventually(lambda: connections)[0].client.shutdown(socket.SHUT_RDWR)
    with pytest.raises(ConnectionError):
        idle.read(30)


def test_a_message_of_impossible_length_is_refused(start, idle):
    connections = start({EXT: 1})
    idle.read(30)
    eventually(lambda: connections)[0].client.sendall(words(7, 0))
    with pytest.raises(ValueError, match="length"):
        idle.read(30)


@pytest.mark.parametrize(
    ("windows", "apps"),
    [
        ({"editor": [0], "cinema": [0, FULLSCREEN, ACTIVE]}, ["cinema"]),
        ({"editor": [0, ACTIVE, MAXIMISED], "cinema": [0, FULLSCREEN]}, []),
        ({"editor": [0, ACTIVE], "cinema": [1, FULLSCREEN]}, ["cinema"]),
        ({"editor": [0, ACTIVE], "cinema": [1, FULLSCREEN, MINIMISED]}, []),
    ],
)
def test_a_fullscreen_window_counts_if_it_is_active_or_on_another_monitor(start, windows, apps):
    start({WINDOWS: 3}, windows)
    assert [finding.app for finding in wayland.Fullscreen().read(30)] == apps


def test_a_compositor_that_lists_no_windows_has_nothing_to_say(start):
    start({})
    assert wayland.Fullscreen().read(30) is None


def test_only_the_alarms_timer_is_listened_to_and_it_is_exact(start, idle, alarm, rings):
    connections, alarm.seconds = start({EXT: 1}), 300
    idle.read(30)
    eventually(lambda: len(connections) == 2 and connections[1].timers)
    for each in connections:
        each.idle_for(300)
    assert rings.acquire(timeout=20)
    assert idle.read(30) >= 300
    for each in connections:
        each.resume()
    assert rings.acquire(timeout=20)
    assert (idle.read(30), rings.acquire(blocking=False)) == (0, False)
    assert idle.good_for > 0
    connections[1].client.shutdown(socket.SHUT_RDWR)
    assert rings.acquire(timeout=20)
    assert (idle.read(30), idle.good_for) == (0, 0)


@pytest.mark.parametrize(("offers", "is_fullscreen"), [({}, True), ({WINDOWS: 3}, False)])
def test_a_film_shows_in_a_timer_that_does_not_run_out(start, idle, offers, is_fullscreen):
    def plays():
        idle.read(30)
        return bool(wayland.Inhibitors(idle).read(30))

    connections = start({EXT: 2} | offers)
    assert not plays()
    eventually(lambda: connections and connections[0].inhibitable)
    (compositor,) = connections
    compositor.idle_for(3)
    assert plays()
    assert wayland.Inhibitors(idle, as_fullscreen=True).present() is is_fullscreen
    compositor.resume()
    assert plays()
    compositor.send(compositor.inhibitable, 0)
    assert not plays()


def test_hyprland_tells_of_its_lock(start, rings):
    connections = start({LOCKS: 1})
    with contextlib.closing(wayland.Locked(start.display)) as source:
        source.watch(rings.release)
        assert source.read(30) == []
        (compositor,) = eventually(lambda: connections)
        for event, is_locked in [(0, True), (1, False)]:
            compositor.send(compositor.lock_notification, event)
            assert rings.acquire(timeout=20)
            assert bool(source.read(30)) is is_locked


def test_another_compositor_is_asked_once_about_its_lock(start):
    start({})
    source = wayland.Locked(start.display)
    source.watch(pytest.fail)
    assert (source.present(), source.read(30), source.present()) == (True, None, False)
