"""A socket with a deadline, for the protocols of display servers."""

import socket
import time

from traynotify.desktop.linux import kernel

_MAX_MESSAGE_BYTES = 1 << 20


class TimedSocket:
    def __init__(self, address: str | tuple[str, int], timeout: float | None) -> None:
        """Connect to a path, or to a host and port, as X11 over SSH needs."""
        self._received = b""
        self.allow(timeout)
        if isinstance(address, tuple):
            self.raw = socket.create_connection(address, timeout)
            return
        self.raw = socket.socket(kernel.AF_UNIX)
        try:
            self.raw.settimeout(timeout)
            self.raw.connect(address)
        except OSError:
            self.close()
            raise

    def allow(self, timeout: float | None) -> None:
        """From now, sending and receiving may take this long in all. None is for ever."""
        self._deadline = None if timeout is None else time.monotonic() + timeout

    def remote_address(self) -> bytes:
        """The server's IP address; empty if it is on this computer."""
        if self.raw.family == kernel.AF_UNIX:
            return b""
        host = self.raw.getpeername()[0]
        return b"" if host in ("127.0.0.1", "::1") else socket.inet_pton(self.raw.family, host)

    def send(self, data: bytes) -> None:
        self._arm()
        self.raw.sendall(data, kernel.MSG_NOSIGNAL)

    def take(self, size: int) -> bytes:
        if not 0 <= size <= _MAX_MESSAGE_BYTES:
            raise ValueError("impossible length")
        while len(self._received) < size:
            self._arm()
            self._receive()
        data, self._received = self._received[:size], self._received[size:]
        return data

    def has_more(self) -> bool:
        """Whether anything has arrived that is not yet taken. Never waits."""
        if not self._received:
            self.raw.setblocking(False)
            try:
                self._receive()
            except BlockingIOError:
                return False
        return True

    def close(self) -> None:
        self.raw.close()

    def _arm(self) -> None:
        left = None if self._deadline is None else self._deadline - time.monotonic()
        if left is not None and left <= 0:
            raise TimeoutError
        self.raw.settimeout(left)

    def _receive(self) -> None:
        if not (data := self.raw.recv(4096)):
            raise ConnectionError("the connection was closed")
        self._received += data


def padded(data: bytes) -> bytes:
    """X11 and Wayland both keep to whole 32-bit words."""
    return data + bytes(-len(data) % 4)
