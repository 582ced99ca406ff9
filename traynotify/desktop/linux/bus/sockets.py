"""One D-Bus socket, on which writing never blocks, even when the bus hangs."""

import os
import socket
from typing import Literal

from jeepney import Message, Parser
from jeepney.bus import get_connectable_addresses
from jeepney.io.blocking import prep_socket

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.runtime import runtime_path

Kind = Literal["session", "system"]

_MAX_UNSENT_BYTES = 1 << 20
_USUAL = {"session": "", "system": "unix:path=/var/run/dbus/system_bus_socket"}


def find_socket(kind: Kind, address: str = "") -> str:
    """Return the socket of this bus, which need not exist yet, or "" if it can have none."""
    named = address or os.environ.get(f"DBUS_{kind.upper()}_BUS_ADDRESS") or _USUAL[kind]
    try:
        # jeepney reads each escaped byte as a character, so the others must be bytes too.
        found = get_connectable_addresses(os.fsencode(named).decode("latin-1").rstrip(";"))
        paths = [os.fsdecode(each.encode("latin-1")) for each in found]
    except (ValueError, RuntimeError):  # unset, malformed, or not a Unix socket
        return runtime_path("bus") if kind == "session" and not address else ""
    return next((each for each in paths if each[:1] == "\0" or os.path.exists(each)), paths[0])


class BusSocket:
    """Not thread-safe: the owner locks around `write` and `flush`."""

    def __init__(self, path: str) -> None:
        self.socket: socket.socket = prep_socket(path)
        self.socket.setblocking(False)
        self._parser = Parser()
        self._unsent = b""

    @property
    def events(self) -> int:
        """What to poll the socket for."""
        return int(kernel.POLLIN | (kernel.POLLOUT if self._unsent else 0))

    def write(self, data: bytes) -> bool:
        """Send `data` or keep it for `flush`. Return whether all of it has gone."""
        if len(self._unsent) > _MAX_UNSENT_BYTES:
            self.socket.shutdown(socket.SHUT_RDWR)  # the reader sees that, and connects again
            raise ConnectionError("the bus has stopped reading")
        self._unsent += data
        return self.flush()

    def flush(self) -> bool:
        try:
            if self._unsent:
                self._unsent = self._unsent[self.socket.send(self._unsent, kernel.MSG_NOSIGNAL) :]
        except BlockingIOError:
            return False
        return not self._unsent

    def read(self) -> list[Message]:
        try:
            data = self.socket.recv(16384)
        except BlockingIOError:
            return []
        if not data:
            raise ConnectionError("the bus closed the connection")
        return list(self._parser.feed(data))
