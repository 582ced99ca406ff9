"""A connection to the Wayland compositor, with the little of its wire format that the app needs."""

import itertools
import os
import struct
from collections.abc import Iterator

from traynotify.desktop.linux.display.timed_socket import TimedSocket, padded
from traynotify.desktop.linux.runtime import required_runtime_path

_DISPLAY = 1
_SYNC, _GET_REGISTRY = 0, 1
_ERROR = _GLOBAL = _BIND = 0

Event = tuple[int, int, bytes]
"""The object that sent it, its opcode and its arguments."""


class Compositor:
    def __init__(self, timeout: float) -> None:
        name = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
        self.socket = TimedSocket(required_runtime_path(name), timeout)
        self._ids = itertools.count(_DISPLAY + 1)
        self._globals: dict[str, list[tuple[int, int]]] = {}
        try:
            self._registry = self.create(_DISPLAY, _GET_REGISTRY)
            for sender, opcode, body in self.roundtrip():
                if (sender, opcode) == (self._registry, _GLOBAL):
                    number, version = words(body[:4] + body[-4:])
                    self._globals.setdefault(string(body[4:]), []).append((number, version))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def version(self, interface: str) -> int:
        """The newest version on offer, or 0."""
        return self._globals.get(interface, [(0, 0)])[0][1]

    def count(self, interface: str) -> int:
        return len(self._globals.get(interface, ()))

    def bind(self, interface: str, version: int, which: int = 0) -> int:
        name = interface.encode() + b"\0"
        new = next(self._ids)
        body = struct.pack("=II", self._globals[interface][which][0], len(name)) + padded(name)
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
        sender, size_and_opcode = words(self.socket.take(8))
        size, opcode = divmod(size_and_opcode, 1 << 16)
        if (sender, opcode) == (_DISPLAY, _ERROR):
            raise ConnectionError("the compositor refused a request")
        return sender, opcode, self.socket.take(size - 8)

    def _send(self, target: int, opcode: int, body: bytes) -> None:
        self.socket.send(struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body)


def words(data: bytes) -> list[int]:
    return [word for (word,) in struct.iter_unpack("=I", data)]


def array(body: bytes) -> bytes:
    return body[4 : 4 + words(body[:4])[0]]


def string(body: bytes) -> str:
    return array(body)[:-1].decode(errors="replace")
