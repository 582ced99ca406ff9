"""The control channel on Windows: a named pipe that only this user can open.

Both ends check that the pipe is this user's own, so neither its name nor a key need be kept secret
in a file, and commands still work on a full disk.
"""

import errno
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from traynotify.store.channel import pipe_access, pipe_calls
from traynotify.store.channel.address import channel_name
from traynotify.store.channel.limits import (
    CLIENT_DEADLINE,
    LARGEST_REPLY,
    LARGEST_REQUEST,
    MAX_CLIENTS,
    Answer,
    NotListeningError,
)

assert sys.platform == "win32"

log = logging.getLogger(__name__)

ERROR_BROKEN_PIPE = 109
ERROR_PIPE_BUSY = 231
ERROR_NO_DATA = 232
ERROR_PIPE_NOT_CONNECTED = 233


def pipe_name(state_folder: str | os.PathLike[str]) -> str:
    return rf"\\.\pipe\traynotify-{pipe_access.this_user()}-{channel_name(str(state_folder))}"


def _own(pipe: int, name: str) -> int:
    """Return the pipe if it is this user's. Otherwise close it, and raise PermissionError."""
    try:
        if pipe_access.owner_of(pipe) != pipe_access.this_user():
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), name)
    except OSError:
        pipe_calls.close(pipe)
        raise
    return pipe


def _connect(name: str, timeout: float) -> int:
    deadline = time.monotonic() + timeout
    while True:
        try:
            return _own(pipe_calls.connect(name), name)
        except OSError as error:
            if error.winerror != ERROR_PIPE_BUSY:
                raise NotListeningError from error
        if time.monotonic() >= deadline:
            raise OSError(errno.ETIMEDOUT, "timed out")
        pipe_calls.wait_for_a_free_instance(name)


def _read_line(pipe: int, limit: int, timeout: float) -> bytes:
    deadline, received = time.monotonic() + timeout, bytearray()
    while not received.endswith(b"\n"):
        received += pipe_calls.read(pipe, deadline)
        if len(received) > limit:
            raise OSError(errno.EMSGSIZE, "Message too long")
    return bytes(received[:-1])


def _write(pipe: int, data: bytes, timeout: float) -> None:
    pipe_calls.write(pipe, data, time.monotonic() + timeout)


def ask(state_folder: str | os.PathLike[str], request: bytes, timeout: float) -> bytes:
    """Raises NotListeningError, or OSError if the app may have got the request."""
    pipe = _connect(pipe_name(state_folder), timeout)
    try:
        _write(pipe, request + b"\n", timeout)
        return _read_line(pipe, LARGEST_REPLY, timeout)
    finally:
        pipe_calls.close(pipe)


def is_listening(state_folder: str | os.PathLike[str]) -> bool:
    try:
        with suppress(TimeoutError):  # there, but busy
            pipe_calls.close(_connect(pipe_name(state_folder), 0))
    except NotListeningError:
        return False
    return True


class Server:
    """Listens from its creation, which may raise OSError. Its creator holds the lock."""

    def __init__(self, state_folder: Path, answer: Answer) -> None:
        """`answer` runs on a thread of its own for each client, and may block."""
        self._name = pipe_name(state_folder)
        self._answer = answer
        self._places = threading.BoundedSemaphore(MAX_CLIENTS)
        self._closed = False
        self._listen()

    def _listen(self) -> None:
        self._acceptor = threading.Thread(
            target=self._accept, args=[self._new_instance()], name="channel", daemon=True
        )
        self._acceptor.start()

    def files(self) -> list[Path]:
        return []

    def keep_alive(self) -> None:
        """Listen again if the system had no handle to spare for the next client."""
        if not self._closed and not self._acceptor.is_alive():
            self._listen()

    def _new_instance(self) -> int:
        with pipe_access.for_this_user_alone() as security:
            pipe = pipe_calls.create(self._name, security)
        return _own(pipe, self._name)

    def _accept(self, pipe: int) -> None:
        while not self._closed:
            with suppress(OSError):  # a client that came and went is found out by reading
                pipe_calls.accept(pipe)
            self._places.acquire()
            if self._closed:
                break
            client = threading.Thread(target=self._serve, args=[pipe], name="client", daemon=True)
            try:
                # Before the client's instance can close, or the name would be gone for a moment.
                pipe = self._new_instance()
            except OSError as error:
                log.error("Commands cannot reach the app for now: %s", error)
                return
            finally:
                client.start()
        pipe_calls.close(pipe)

    def _serve(self, pipe: int) -> None:
        is_served = False  # after which the handle's number may be another client's
        try:
            request = _read_line(pipe, LARGEST_REQUEST, CLIENT_DEADLINE)
            reply = self._answer(request, lambda: not is_served and pipe_calls.is_connected(pipe))
            _write(pipe, reply + b"\n", CLIENT_DEADLINE)
            _read_line(pipe, 0, CLIENT_DEADLINE)  # until the client has read it, and hangs up
        except OSError as error:
            hung_up = (ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED)
            if error.winerror not in hung_up:
                log.warning("A command was turned away: %s", error)
        finally:
            is_served = True
            pipe_calls.close(pipe)
            self._places.release()

    def close(self) -> None:
        """Stop listening, and give the replies that are on their way a moment to arrive."""
        self._closed = True
        with suppress(NotListeningError, OSError):
            pipe_calls.close(_connect(self._name, 0))  # wakes `_accept`
        deadline = time.monotonic() + 0.3
        for thread in threading.enumerate():
            if thread.name in ("channel", "client") and thread.is_alive():
                thread.join(max(deadline - time.monotonic(), 0))
