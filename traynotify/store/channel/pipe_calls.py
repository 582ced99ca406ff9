"""The calls of kernel32 for a named pipe. Each raises OSError if it fails."""

import ctypes
import errno
import math
import sys
import time
from ctypes import byref, c_void_p
from ctypes.wintypes import DWORD, HANDLE
from typing import Any

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
for _opener in (_kernel32.CreateFileW, _kernel32.CreateNamedPipeW, _kernel32.CreateEventW):
    _opener.restype = HANDLE

CHUNK = 65536
READ_AND_WRITE = 0xC0000000
OPEN_EXISTING = 3
FILE_FLAG_OVERLAPPED = 0x40000000
# SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION: whoever listens cannot act as the caller.
NO_IMPERSONATION = 0x100000 | 0x10000
PIPE_ACCESS_DUPLEX = 3
PIPE_REJECT_REMOTE_CLIENTS = 8
PIPE_UNLIMITED_INSTANCES = 255
INVALID_HANDLE = HANDLE(-1).value
WAIT_TIMEOUT = 258
ERROR_OPERATION_ABORTED = 995
ERROR_IO_PENDING = 997
MILLISECONDS_DEAF = 250
"""Ctrl+C cannot break a wait, so one with a deadline is made of short ones."""


class _Overlapped(ctypes.Structure):
    _fields_ = (("internal", c_void_p * 2), ("offset", DWORD * 2), ("event", HANDLE))


def create(name: str, security: int) -> int:
    mode = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED
    return _handle(
        _kernel32.CreateNamedPipeW(
            *(name, mode, PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES),
            *(CHUNK, CHUNK, 0, c_void_p(security)),
        )
    )


def connect(name: str) -> int:
    access, flags = DWORD(READ_AND_WRITE), FILE_FLAG_OVERLAPPED | NO_IMPERSONATION
    return _handle(_kernel32.CreateFileW(name, access, 0, None, OPEN_EXISTING, flags, None))


def wait_for_a_free_instance(name: str) -> None:
    """For a moment. The next `connect` tells what has become of the pipe."""
    _kernel32.WaitNamedPipeW(name, 100)


def accept(pipe: int) -> None:
    _carry_out(_kernel32.ConnectNamedPipe, pipe, (), math.inf)


def read(pipe: int, deadline: float) -> bytes:
    room = ctypes.create_string_buffer(CHUNK)
    count = _carry_out(_kernel32.ReadFile, pipe, (room, CHUNK, None), deadline)
    return room.raw[:count]


def write(pipe: int, data: bytes, deadline: float) -> None:
    _carry_out(_kernel32.WriteFile, pipe, (data, len(data), None), deadline)


def is_connected(pipe: int) -> bool:
    return bool(_kernel32.PeekNamedPipe(HANDLE(pipe), None, 0, None, byref(DWORD()), None))


def close(handle: int) -> None:
    _kernel32.CloseHandle(HANDLE(handle))


def _handle(result: int | None) -> int:
    if not result or result == INVALID_HANDLE:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _carry_out(start: Any, pipe: int, arguments: tuple[object, ...], deadline: float) -> int:
    """Returns the number of bytes. By then the system has let go of `arguments`, come what may."""
    event = _handle(_kernel32.CreateEventW(None, True, False, None))
    operation, count, handle = byref(_Overlapped(event=event)), DWORD(), HANDLE(pipe)
    try:
        if not start(handle, *arguments, operation) and ctypes.get_last_error() != ERROR_IO_PENDING:
            raise ctypes.WinError(ctypes.get_last_error())
        try:
            _wait(event, deadline)
        finally:
            _kernel32.CancelIoEx(handle, operation)  # does nothing to one that is complete
            succeeded = _kernel32.GetOverlappedResult(handle, operation, byref(count), True)
        if succeeded:
            return count.value
        if (code := ctypes.get_last_error()) == ERROR_OPERATION_ABORTED:
            raise OSError(errno.ETIMEDOUT, "timed out")
        raise ctypes.WinError(code)
    finally:
        close(event)


def _wait(event: int, deadline: float) -> None:
    milliseconds = -1 if deadline == math.inf else MILLISECONDS_DEAF  # -1 is INFINITE
    while time.monotonic() < deadline:
        if _kernel32.WaitForSingleObject(HANDLE(event), milliseconds) != WAIT_TIMEOUT:
            return
