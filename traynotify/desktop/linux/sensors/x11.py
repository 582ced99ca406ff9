"""Idle time and the fullscreen window, from the X server's socket.

Xlib ends the process when the server goes, and python-xlib costs megabytes. Five requests will do.
"""

import contextlib
import os
import struct

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.sensors.apps import app_finding, binary_of
from traynotify.desktop.linux.sensors.source import Answer, Source, UnreadableError
from traynotify.desktop.linux.timed_socket import TimedSocket, padded
from traynotify.i18n import _

_INTERN_ATOM, _GET_PROPERTY, _QUERY_EXTENSION = 16, 20, 98
_SCREEN_SAVER_QUERY_INFO = 1
_ERROR, _REPLY = 0, 1
_COOKIE = b"MIT-MAGIC-COOKIE-1"
_THIS_HOST, _ANY_HOST = 256, 65535


class _RefusedError(Exception):
    """The server answered a request with an error, as it does when a window has just closed."""


class _Display:
    def __init__(self, timeout: float) -> None:
        host, _colon, place = os.environ["DISPLAY"].rpartition(":")
        number, _dot, screen = place.partition(".")
        if host not in ("", "unix") or not number.isdecimal():
            raise UnreadableError(_("DISPLAY does not name an X server on this computer."))
        path = f"/tmp/.X11-unix/X{number}"
        self.socket = TimedSocket(path if os.path.exists(path) else f"\0{path}", timeout)
        try:
            self.root = _root_window(self._greet(_cookie(number)), int(screen or 0))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def ask(self, opcode: int, detail: int, body: bytes) -> bytes:
        self.socket.send(struct.pack("<BBH", opcode, detail, 1 + len(body) // 4) + body)
        while (head := self.socket.take(32))[0] != _REPLY:  # some events come unasked
            if head[0] == _ERROR:
                raise _RefusedError
        return head + self.socket.take(4 * struct.unpack_from("<I", head, 4)[0])

    def extension(self, name: bytes) -> int:
        """The extension's opcode, or 0."""
        reply = self.ask(_QUERY_EXTENSION, 0, struct.pack("<H2x", len(name)) + padded(name))
        return reply[9] if reply[8] else 0

    def atom(self, name: bytes) -> int:
        """The atom of this name, or 0 if nobody has used it yet."""
        reply = self.ask(_INTERN_ATOM, True, struct.pack("<H2x", len(name)) + padded(name))
        return int.from_bytes(reply[8:12], "little")

    def property(self, window: int, name: bytes) -> bytes:
        if not (atom := self.atom(name)):
            return b""
        reply = self.ask(_GET_PROPERTY, False, struct.pack("<5I", window, atom, 0, 0, 256))
        return reply[32 : 32 + reply[1] // 8 * int.from_bytes(reply[16:20], "little")]

    def numbers(self, window: int, name: bytes) -> list[int]:
        return [number for (number,) in struct.iter_unpack("<I", self.property(window, name))]

    def _greet(self, cookie: bytes) -> bytes:
        scheme = _COOKIE if cookie else b""
        greeting = struct.pack("<cxHHHH2x", b"l", 11, 0, len(scheme), len(cookie))
        self.socket.send(greeting + padded(scheme) + padded(cookie))
        accepted, words = struct.unpack("<B5xH", self.socket.take(8))
        if accepted != 1:
            raise UnreadableError(_("The X server refused the connection. Check XAUTHORITY."))
        return self.socket.take(4 * words)


def _root_window(setup: bytes, screen: int) -> int:
    vendor_length, formats = struct.unpack_from("<H3xB", setup, 16)
    offset = 32 + vendor_length + -vendor_length % 4 + 8 * formats
    for _screen in range(screen):
        depths = setup[offset + 39]
        offset += 40
        for _depth in range(depths):
            offset += 8 + 24 * struct.unpack_from("<H", setup, offset + 2)[0]
    return int(struct.unpack_from("<I", setup, offset)[0])


def _cookie(display: str) -> bytes:
    """What every X client presents to this display; empty where the server asks for none."""
    try:
        with open(
            os.environ.get("XAUTHORITY") or os.path.expanduser("~/.Xauthority"), "rb"
        ) as file:
            data = file.read(1 << 20)
    except OSError:
        return b""
    hosts = (kernel.uname().nodename, os.environ.get("XAUTHLOCALHOSTNAME"))
    offset = 0
    while offset < len(data):
        family = int.from_bytes(data[offset : offset + 2])
        offset += 2
        fields = []
        for _field in range(4):
            end = offset + 2 + int.from_bytes(data[offset : offset + 2])
            fields.append(data[offset + 2 : end])
            offset = end
        host, number, scheme, cookie = fields
        here = family == _ANY_HOST or (family == _THIS_HOST and os.fsdecode(host) in hosts)
        if here and number in (b"", display.encode()) and scheme == _COOKIE:
            return cookie
    return b""


class _X11Source(Source):
    def present(self) -> bool:
        # Xwayland sees only the input and the windows of X11 apps.
        on_wayland = os.environ.get("WAYLAND_DISPLAY") or (
            os.environ.get("XDG_SESSION_TYPE") == "wayland"
        )
        return bool(os.environ.get("DISPLAY")) and not on_wayland


class Idle(_X11Source):
    name = "X11"

    def __init__(self) -> None:
        self._display: _Display | None = None
        self._opcode = 0

    def read(self, timeout: float) -> Answer:
        if self._display:
            self._display.socket.allow(timeout)
        else:
            self._display = _Display(timeout)
            self._opcode = self._display.extension(b"MIT-SCREEN-SAVER")
        if not self._opcode:
            raise UnreadableError(_("The X server lacks the MIT-SCREEN-SAVER extension."))
        root = struct.pack("<I", self._display.root)
        reply = self._display.ask(self._opcode, _SCREEN_SAVER_QUERY_INFO, root)
        self.connected = True
        return int.from_bytes(reply[16:20], "little") / 1000

    def close(self) -> None:
        if self._display:
            self._display.close()
        self._display, self.connected = None, False


class Fullscreen(_X11Source):
    name = "X11"

    def read(self, timeout: float) -> Answer:
        with contextlib.closing(_Display(timeout)) as display:
            if not display.property(display.root, b"_NET_SUPPORTING_WM_CHECK"):
                return None
            with contextlib.suppress(_RefusedError):
                for window in filter(
                    None, display.numbers(display.root, b"_NET_ACTIVE_WINDOW")[:1]
                ):
                    states = display.numbers(window, b"_NET_WM_STATE")
                    if display.atom(b"_NET_WM_STATE_FULLSCREEN") in states:
                        return [app_finding(*_names(display, window))]
            return []


def _names(display: _Display, window: int) -> list[str]:
    instance_and_class = display.property(window, b"WM_CLASS").decode(errors="replace").split("\0")
    binaries = map(binary_of, display.numbers(window, b"_NET_WM_PID")[:1])
    return [*reversed(instance_and_class[:2]), *binaries]
