"""A local socket with a deadline, for the protocols of display servers."""

import socket
import time

from traynotify.desktop.linux import kernel

_MAX_MESSAGE_BYTES = 1 << 20


class TimedSocket:
    def __init__(self, path: str, timeout: float) -> None:
        self._socket = socket.socket(kernel.AF_UNIX)
        self._received = b""
        self.allow(timeout)
        try:
            self._socket.settimeout(timeout)
            self._socket.connect(path)
        except OSError:
            self.close()
            raise

    def allow(self, timeout: float) -> None:
        """From now, sending and receiving may take this long in all."""
        self._deadline = time.monotonic() + timeout

    def send(self, data: bytes) -> None:
        self._arm()
        self._socket.sendall(data, kernel.MSG_NOSIGNAL)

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
            self._socket.setblocking(False)
            try:
                self._receive()
            except BlockingIOError:
                return False
        return True

    def close(self) -> None:
        self._socket.close()

    def _arm(self) -> None:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self._socket.settimeout(left)

    def _receive(self) -> None:
        if not (data := self._socket.recv(4096)):
            raise ConnectionError("the connection was closed")
        self._received += data


def padded(data: bytes) -> bytes:
    """X11 and Wayland both keep to whole 32-bit words."""
    return data + bytes(-len(data) % 4)
