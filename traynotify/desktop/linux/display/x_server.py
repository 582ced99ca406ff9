"""A connection to the X server that $DISPLAY names, with the few requests that the app makes.

Xlib ends the process when the server goes, and python-xlib, or ctypes with libxcb, costs memory.
"""

import os
import struct

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.display.timed_socket import TimedSocket, padded

_CHANGE_WINDOW_ATTRIBUTES, _GET_WINDOW_ATTRIBUTES, _INTERN_ATOM, _GET_PROPERTY = 2, 3, 16, 20
_GET_SELECTION_OWNER, _QUERY_EXTENSION = 23, 98
_EVENT_MASK, _STRUCTURE_NOTIFY = 1 << 11, 1 << 17
_ERROR, _REPLY = 0, 1
_SUBSTRUCTURE_NOTIFY, _PROPERTY_CHANGE = 1 << 19, 1 << 22
_VIEWABLE = 2
_COOKIE = b"MIT-MAGIC-COOKIE-1"
_THIS_HOST, _ANY_HOST = 256, 65535
_FIRST_PORT = 6000


class NotAdmittedError(ConnectionError):
    """The server wants a cookie that we do not have."""


class RequestError(Exception):
    """The server answered a request with an error, as it does when a window has just closed."""


def display_parts() -> tuple[str, str, str]:
    """The host, which is empty for a local socket, the display's number, and the screen."""
    host, _colon, place = os.environ["DISPLAY"].rpartition(":")
    number, _dot, screen = place.partition(".")
    return "" if host == "unix" else host.rpartition("/")[2].strip("[]"), number, screen or "0"


class XServer:
    def __init__(self, timeout: float | None) -> None:
        host, number, screen = display_parts()
        path = f"/tmp/.X11-unix/X{number}"
        local = path if os.path.exists(path) else f"\0{path}"
        self.screen, self._requests = int(screen), 0
        self._atoms: dict[bytes, int] = {}
        self.socket = TimedSocket((host, _FIRST_PORT + int(number)) if host else local, timeout)
        try:
            cookie = _cookie(number, self.socket.remote_address())
            setup = self._greet(cookie)
            self.root = _root_window(setup, self.screen)
            self.first_id = int.from_bytes(setup[4:8], "little")
            """Of those that this connection may give to what it creates."""
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def ask(self, opcode: int, detail: int, body: bytes) -> bytes:
        self.send(opcode, detail, body)
        while (head := self.socket.take(32))[0] != _REPLY:  # events, and earlier requests' errors
            if struct.unpack_from("<BxH", head) == (_ERROR, self._requests % 65536):
                raise RequestError
        return head + self.socket.take(4 * struct.unpack_from("<I", head, 4)[0])

    def extension(self, name: bytes) -> int:
        """The extension's opcode, or 0."""
        reply = self.ask(_QUERY_EXTENSION, 0, struct.pack("<H2x", len(name)) + padded(name))
        return reply[9] if reply[8] else 0

    def atom(self, name: bytes, create: bool = False) -> int:
        """The atom of this name. Without `create`, it is 0 if nobody has used the name yet."""
        if not self._atoms.get(name):
            request = struct.pack("<H2x", len(name)) + padded(name)
            reply = self.ask(_INTERN_ATOM, not create, request)
            self._atoms[name] = int.from_bytes(reply[8:12], "little")
        return self._atoms[name]

    def property(self, window: int, name: bytes) -> bytes:
        if not (atom := self.atom(name)):
            return b""
        reply = self.ask(_GET_PROPERTY, False, struct.pack("<5I", window, atom, 0, 0, 4096))
        return reply[32 : 32 + reply[1] // 8 * int.from_bytes(reply[16:20], "little")]

    def numbers(self, window: int, name: bytes) -> list[int]:
        return [number for (number,) in struct.iter_unpack("<I", self.property(window, name))]

    def is_viewable(self, window: int) -> bool:
        return self.ask(_GET_WINDOW_ATTRIBUTES, 0, struct.pack("<I", window))[26] == _VIEWABLE

    def owner(self, selection: int) -> int:
        """The window that owns a selection, or 0."""
        reply = self.ask(_GET_SELECTION_OWNER, 0, struct.pack("<I", selection))
        return int.from_bytes(reply[8:12], "little")

    def watch(self, window: int) -> None:
        """Get an event when this window ends, and the announcements that are sent to it."""
        wish = struct.pack("<3I", window, _EVENT_MASK, _STRUCTURE_NOTIFY)
        self.send(_CHANGE_WINDOW_ATTRIBUTES, 0, wish)

    def watch_all_windows(self) -> None:
        """Get an event when any comes, goes, changes its size or takes the focus."""
        wish = struct.pack("<3I", self.root, _EVENT_MASK, _SUBSTRUCTURE_NOTIFY | _PROPERTY_CHANGE)
        self.send(_CHANGE_WINDOW_ATTRIBUTES, 0, wish)

    def event(self) -> int:
        """Wait for the next, and return its kind. That of an error is 0."""
        return self.socket.take(32)[0] & 0x7F

    def send(self, opcode: int, detail: int, body: bytes) -> None:
        self._requests += 1
        self.socket.send(struct.pack("<BBH", opcode, detail, 1 + len(body) // 4) + body)

    def _greet(self, cookie: bytes) -> bytes:
        scheme = _COOKIE if cookie else b""
        greeting = struct.pack("<cxHHHH2x", b"l", 11, 0, len(scheme), len(cookie))
        self.socket.send(greeting + padded(scheme) + padded(cookie))
        accepted, words = struct.unpack("<B5xH", self.socket.take(8))
        if accepted != 1:
            raise NotAdmittedError("the X server refused the connection")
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


def _cookie(display: str, remote_address: bytes) -> bytes:
    """What every X client presents to this display; empty where the server asks for none."""
    path = os.environ.get("XAUTHORITY") or os.path.expanduser("~/.Xauthority")
    try:
        with open(path, "rb") as file:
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
        here = family == _THIS_HOST and os.fsdecode(host) in hosts
        fits = family == _ANY_HOST or (host == remote_address if remote_address else here)
        if fits and number in (b"", display.encode()) and scheme == _COOKIE:
            return cookie
    return b""
