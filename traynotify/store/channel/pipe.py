"""The control channel on Windows: a named pipe that only this user can open.

Both ends check that the pipe is this user's own, so neither its name nor a key need be kept secret
in a file, and commands still work on a full disk.
"""

import _winapi
import errno
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from traynotify.store.channel import pipe_access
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

CHUNK = 65536
PIPE_REJECT_REMOTE_CLIENTS = 0x8
# SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION: whoever listens cannot act as the caller.
NO_IMPERSONATION = 0x100000 | 0x10000
ERROR_PIPE_NOT_CONNECTED = 233


def pipe_name(state_folder: Path) -> str:
    return rf"\\.\pipe\traynotify-{pipe_access.this_user()}-{channel_name(str(state_folder))}"


def _own(pipe: int, name: str) -> int:
    """Return the pipe if it is this user's. Otherwise close it, and raise PermissionError."""
    try:
        if pipe_access.owner_of(pipe) != pipe_access.this_user():
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), name)
    except OSError:
        _winapi.CloseHandle(pipe)
        raise
    return pipe


def _connect(name: str, timeout: float) -> int:
    deadline = time.monotonic() + timeout
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | NO_IMPERSONATION
    while True:
        try:
            return _own(
                _winapi.CreateFile(name, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0), name
            )
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY:
                raise NotListeningError from error
        if time.monotonic() >= deadline:
            raise OSError(errno.ETIMEDOUT, "timed out")
        with suppress(OSError):  # the next try tells what has become of it
            _winapi.WaitNamedPipe(name, 100)


def _finish(operation: "_winapi.Overlapped", deadline: float) -> None:
    try:
        milliseconds = max(0, int((deadline - time.monotonic()) * 1000))
        _winapi.WaitForMultipleObjects([operation.event], False, milliseconds)
    finally:
        operation.cancel()  # does nothing to one that is complete
        _count, code = operation.GetOverlappedResult(True)
    if code == _winapi.ERROR_OPERATION_ABORTED:
        raise OSError(errno.ETIMEDOUT, "timed out")


def _read_line(pipe: int, limit: int, timeout: float) -> bytes:
    deadline, received = time.monotonic() + timeout, bytearray()
    while not received.endswith(b"\n"):
        reading, _code = _winapi.ReadFile(pipe, CHUNK, overlapped=True)
        _finish(reading, deadline)
        received += reading.getbuffer() or b""
        if len(received) > limit:
            raise OSError(errno.EMSGSIZE, "Message too long")
    return bytes(received[:-1])


def _write(pipe: int, data: bytes, timeout: float) -> None:
    writing, _code = _winapi.WriteFile(pipe, data, overlapped=True)
    _finish(writing, time.monotonic() + timeout)


def _is_connected(pipe: int) -> bool:
    try:
        _winapi.PeekNamedPipe(pipe)
    except OSError:
        return False
    return True


def ask(state_folder: Path, request: bytes, timeout: float) -> bytes:
    """Raises NotListeningError, or OSError if the app may have got the request."""
    pipe = _connect(pipe_name(state_folder), timeout)
    try:
        _write(pipe, request + b"\n", timeout)
        return _read_line(pipe, LARGEST_REPLY, timeout)
    finally:
        _winapi.CloseHandle(pipe)


def is_listening(state_folder: Path) -> bool:
    try:
        with suppress(TimeoutError):  # there, but busy
            _winapi.CloseHandle(_connect(pipe_name(state_folder), 0))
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
            pipe = _winapi.CreateNamedPipe(
                self._name,
                _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED,
                PIPE_REJECT_REMOTE_CLIENTS,
                *(_winapi.PIPE_UNLIMITED_INSTANCES, CHUNK, CHUNK, 0, security),
            )
        return _own(pipe, self._name)

    def _accept(self, pipe: int) -> None:
        while not self._closed:
            with suppress(OSError):  # a client that came and went is found out by reading
                _winapi.ConnectNamedPipe(pipe, overlapped=True).GetOverlappedResult(True)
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
        _winapi.CloseHandle(pipe)

    def _serve(self, pipe: int) -> None:
        is_served = False  # after which the handle's number may be another client's
        try:
            request = _read_line(pipe, LARGEST_REQUEST, CLIENT_DEADLINE)
            reply = self._answer(request, lambda: not is_served and _is_connected(pipe))
            _write(pipe, reply + b"\n", CLIENT_DEADLINE)
            _read_line(pipe, 0, CLIENT_DEADLINE)  # until the client has read it, and hangs up
        except OSError as error:
            hung_up = (_winapi.ERROR_BROKEN_PIPE, _winapi.ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED)
            if error.winerror not in hung_up:
                log.warning("A command was turned away: %s", error)
        finally:
            is_served = True
            _winapi.CloseHandle(pipe)
            self._places.release()

    def close(self) -> None:
        """Stop listening, and give the replies that are on their way a moment to arrive."""
        self._closed = True
        with suppress(NotListeningError, OSError):
            _winapi.CloseHandle(_connect(self._name, 0))  # wakes `_accept`
        deadline = time.monotonic() + 0.3
        for thread in threading.enumerate():
            if thread.name in ("channel", "client") and thread.is_alive():
                thread.join(max(deadline - time.monotonic(), 0))
