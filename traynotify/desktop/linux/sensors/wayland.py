"""Idle time and the fullscreen window, from a Wayland compositor's socket."""

import contextlib
import itertools
import os
import struct
import time
from collections.abc import Iterator

from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.source import Answer, Source, UnreadableError
from traynotify.desktop.linux.timed_socket import TimedSocket, padded
from traynotify.i18n import _

_DISPLAY = 1
_SYNC, _GET_REGISTRY = 0, 1
_ERROR = _GLOBAL = _BIND = 0

Event = tuple[int, int, bytes]
"""The object that sent it, its opcode and its arguments."""


class _Compositor:
    def __init__(self, timeout: float) -> None:
        name = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
        self.socket = TimedSocket(
            os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), name), timeout
        )
        self._ids = itertools.count(_DISPLAY + 1)
        self._globals: dict[str, tuple[int, int]] = {}
        try:
            self._registry = self.create(_DISPLAY, _GET_REGISTRY)
            for sender, opcode, body in self.roundtrip():
                if (sender, opcode) == (self._registry, _GLOBAL):
                    number, version = _words(body[:4] + body[-4:])
                    self._globals.setdefault(_string(body[4:]), (number, version))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def version(self, interface: str) -> int:
        """The newest version on offer, or 0."""
        return self._globals.get(interface, (0, 0))[1]

    def bind(self, interface: str, version: int) -> int:
        name = interface.encode() + b"\0"
        new = next(self._ids)
        body = struct.pack("=II", self._globals[interface][0], len(name)) + padded(name)
        self._send(self._registry, _BIND, body + struct.pack("=II", version, new))
        return new

    def create(self, target: int, opcode: int, *arguments: int) -> int:
        """Send a request whose first argument is a new object, and return that."""
        new = next(self._ids)
        self._send(target, opcode, struct.pack(f"={1 + len(arguments)}I", new, *arguments))
        return new

    def roundtrip(self) -> Iterator[Event]:
        """The events that answer all that was sent so far."""
        done = self.create(_DISPLAY, _SYNC)
        while (event := self.event())[0] != done:
            yield event

    def event(self) -> Event:
        sender, size_and_opcode = _words(self.socket.take(8))
        size, opcode = divmod(size_and_opcode, 1 << 16)
        if (sender, opcode) == (_DISPLAY, _ERROR):
            raise ConnectionError("the compositor refused a request")
        return sender, opcode, self.socket.take(size - 8)

    def _send(self, target: int, opcode: int, body: bytes) -> None:
        self.socket.send(struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body)


def _words(data: bytes) -> list[int]:
    return [word for (word,) in struct.iter_unpack("=I", data)]


def _array(body: bytes) -> bytes:
    return body[4 : 4 + _words(body[:4])[0]]


def _string(body: bytes) -> str:
    return _array(body)[:-1].decode(errors="replace")


class _WaylandSource(Source):
    name = "Wayland"

    def present(self) -> bool:
        return bool(os.environ.get("WAYLAND_DISPLAY")) or (
            os.environ.get("XDG_SESSION_TYPE") == "wayland"
        )


class Idle(_WaylandSource):
    """Wayland has no idle counter, only timers that say "idle" and "resumed", and not when.

    Listening would wake the app whenever the user stopped typing. So the events wait in the socket
    until the next read, and the longest timer to have run out tells how long ago the input was.
    Reads are at most 30 s apart, so the result is never too long and at most 5 s too short.
    """

    _TIMERS = (1, 3, 5, 10, 15, 20, 25, 30)
    _IDLED = 0

    def __init__(self) -> None:
        self._compositor: _Compositor | None = None
        self._seconds: dict[int, int] = {}
        self._last_input: float | None = None

    def read(self, timeout: float) -> Answer:
        if self._compositor:
            self._compositor.socket.allow(timeout)
        else:
            self._compositor = _Compositor(timeout)
            self._seconds = self._start_timers(self._compositor)
        now = time.monotonic()
        while self._compositor.socket.has_more():
            timer, opcode, _body = self._compositor.event()
            if timer in self._seconds and opcode == self._IDLED:
                self._last_input = min(self._last_input or now, now - self._seconds[timer])
            elif timer in self._seconds:
                self._last_input = None
        self.connected = True
        return now - (self._last_input or now)

    def close(self) -> None:
        if self._compositor:
            self._compositor.close()
        self._compositor, self._last_input, self.connected = None, None, False

    def _start_timers(self, compositor: _Compositor) -> dict[int, int]:
        seat = compositor.version("wl_seat") and compositor.bind("wl_seat", 1)
        if seat and (version := min(compositor.version("ext_idle_notifier_v1"), 2)):
            notifier = compositor.bind("ext_idle_notifier_v1", version)
            # Version 2 adds get_input_idle_notification, which no playing video keeps from firing.
            request = 2 if version == 2 else 1
            return {compositor.create(notifier, request, s * 1000, seat): s for s in self._TIMERS}
        if seat and compositor.version("org_kde_kwin_idle"):
            notifier = compositor.bind("org_kde_kwin_idle", 1)
            return {compositor.create(notifier, 0, seat, s * 1000): s for s in self._TIMERS}
        raise UnreadableError(
            _("This compositor does not tell idle time. It needs a version with ext-idle-notify.")
        )


class Fullscreen(_WaylandSource):
    """Connects for each read, or every change of a window's title would be sent here."""

    _MANAGER = "zwlr_foreign_toplevel_manager_v1"
    _TOPLEVEL, _APP_ID, _STATE = 0, 1, 4
    _ACTIVE_AND_FULLSCREEN = frozenset({2, 3})

    def read(self, timeout: float) -> Answer:
        with contextlib.closing(_Compositor(timeout)) as compositor:
            if compositor.version(self._MANAGER) < 2:  # the first to know of fullscreen
                return None
            manager = compositor.bind(self._MANAGER, 2)
            app_ids: dict[int, str] = {}
            states: dict[int, list[int]] = {}
            for sender, opcode, body in compositor.roundtrip():
                if (sender, opcode) == (manager, self._TOPLEVEL):
                    app_ids[_words(body)[0]] = ""
                elif sender in app_ids and opcode == self._APP_ID:
                    app_ids[sender] = _string(body)
                elif sender in app_ids and opcode == self._STATE:
                    states[sender] = _words(_array(body))
        return [
            app_finding(app_ids[window])
            for window, state in states.items()
            if self._ACTIVE_AND_FULLSCREEN.issubset(state)
        ]
