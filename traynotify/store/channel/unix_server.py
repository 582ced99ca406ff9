"""The app's end of the socket."""

import errno
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from traynotify.store.channel.address import channel_name
from traynotify.store.channel.limits import (
    CLIENT_DEADLINE,
    LARGEST_REQUEST,
    MAX_CLIENTS,
    Answer,
    NotListeningError,
)

assert sys.platform != "win32"

from traynotify.store.channel.address import is_private, socket_folders  # noqa: E402 - they exist only where the assertion holds
from traynotify.store.channel.unix_socket import connect, read_line  # noqa: E402

log = logging.getLogger(__name__)


def private_folder(state_folder: Path) -> str:
    """The first folder for sockets that is, or can be made, this user's own."""
    for folder in socket_folders(str(state_folder)):
        with suppress(OSError):
            os.mkdir(folder, 0o700)
        if is_private(folder) and os.access(folder, os.W_OK):
            return folder
    raise OSError(errno.EACCES, os.strerror(errno.EACCES), folder)


def _is_connected(line: socket.socket) -> bool:
    try:
        return bool(line.recv(1, socket.MSG_PEEK))
    except OSError as error:
        return isinstance(error, BlockingIOError)


def end_listener(state_folder: Path) -> bool:
    """Send the app SIGTERM, on which it saves and quits. False if its process is not known."""
    if sys.platform == "linux":
        with suppress(NotListeningError, OSError), connect(state_folder, 1) as line:
            # The credentials start with the id, which is 0 for a process in another container.
            if pid := line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED):
                os.kill(pid, signal.SIGTERM)
                return True
    return False


class Server:
    """Listens from its creation, which may raise OSError. Its creator holds the lock."""

    def __init__(self, state_folder: Path, answer: Answer) -> None:
        """`answer` runs on a thread of its own for each client, and may block."""
        self._state_folder = state_folder
        self._answer = answer
        self._places = threading.BoundedSemaphore(MAX_CLIENTS)
        self._listen()

    def _listen(self) -> None:
        self._path = f"{private_folder(self._state_folder)}/{channel_name(str(self._state_folder))}"
        with suppress(FileNotFoundError):
            os.unlink(self._path)  # left by a crash
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.bind(self._path)
        os.chmod(self._path, 0o600)
        self._socket.listen(2 * MAX_CLIENTS)
        threading.Thread(
            target=self._accept, args=[self._socket], name="channel", daemon=True
        ).start()

    def files(self) -> list[Path]:
        """Those whose loss calls for `keep_alive`."""
        return [Path(self._path)]

    def keep_alive(self) -> None:
        """Listen again if the system has cleared its temporary files."""
        if not os.path.exists(self._path):
            self._stop_listening()
            self._listen()

    def _accept(self, listener: socket.socket) -> None:
        while listener.fileno() != -1:
            try:
                line = listener.accept()[0]
            except OSError:
                time.sleep(0.1)  # closed, or out of descriptors for now
                continue
            self._places.acquire()
            threading.Thread(target=self._serve, args=[line], name="client", daemon=True).start()

    def _serve(self, line: socket.socket) -> None:
        try:
            request = read_line(line, LARGEST_REQUEST, CLIENT_DEADLINE)
            line.setblocking(False)
            reply = self._answer(request, lambda: _is_connected(line))
            line.settimeout(CLIENT_DEADLINE)
            line.sendall(reply + b"\n")
        except ConnectionError:
            pass  # `is_listening`, or a client that no longer wants its answer
        except OSError as error:
            log.warning("A command was turned away: %s", error)
        finally:
            line.close()
            self._places.release()

    def _stop_listening(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # wakes `accept` on Linux
        self._socket.close()

    def close(self) -> None:
        """Stop listening, and give the replies that are on their way a moment to arrive."""
        with suppress(OSError):
            os.unlink(self._path)
        self._stop_listening()
        deadline = time.monotonic() + 0.3
        for thread in threading.enumerate():
            if thread.name == "client" and thread.is_alive():
                thread.join(max(deadline - time.monotonic(), 0))
