"""The control channel on Linux and macOS: a socket in a folder that only this user can enter.

This is the command's end, which imports little.
"""

import errno
import os
import socket
import sys
import time

from traynotify.store.channel.limits import LARGEST_REPLY, NotListeningError

assert sys.platform != "win32"

from traynotify.store.channel.address import socket_paths  # noqa: E402 - it exists only where the assertion holds


def connect(state_folder: str | os.PathLike[str], timeout: float) -> socket.socket:
    for path in socket_paths(str(state_folder)):
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(timeout)
        if line.connect_ex(path) == 0:
            return line
        line.close()
    raise NotListeningError


def read_line(line: socket.socket, limit: int, timeout: float) -> bytes:
    deadline, received = time.monotonic() + timeout, bytearray()
    while not received.endswith(b"\n"):
        line.settimeout(max(deadline - time.monotonic(), 0.001))
        if not (chunk := line.recv(65536)):
            raise ConnectionResetError(errno.ECONNRESET, os.strerror(errno.ECONNRESET))
        received += chunk
        if len(received) > limit:
            raise OSError(errno.EMSGSIZE, os.strerror(errno.EMSGSIZE))
    return bytes(received[:-1])


def ask(state_folder: str | os.PathLike[str], request: bytes, timeout: float) -> bytes:
    """Raises NotListeningError, or OSError if the app may have got the request."""
    with connect(state_folder, timeout) as line:
        line.sendall(request + b"\n")
        return read_line(line, LARGEST_REPLY, timeout)


def is_listening(state_folder: str | os.PathLike[str]) -> bool:
    try:
        connect(state_folder, 1).close()
    except NotListeningError:
        return False
    return True
