"""Which processes record or play sound, from Core Audio's sessions.

pycaw would bring comtypes, which generates modules at run time, for these eight calls.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from ctypes import byref, c_void_p
from ctypes.wintypes import DWORD, LONG
from typing import Any

from traynotify.desktop.windows import win32

PLAYING, RECORDING = 0, 1  # EDataFlow

_DEVICE_ENUMERATOR = "{BCDE0395-E52F-467C-8E3D-C4579291692E}"
_I_DEVICE_ENUMERATOR = "{A95664D2-9614-4F35-A746-DE8DB63617E6}"
_I_SESSION_MANAGER_2 = "{77AA99A0-1BD6-484F-8BC7-2C654C9A9B6F}"
_I_SESSION_CONTROL_2 = "{BFB7FF88-7239-4FC9-8FA2-07C950BE9C6D}"
# Each method's place in its interface's table.
_QUERY_INTERFACE, _RELEASE = 0, 2
_ENUM_AUDIO_ENDPOINTS = _ACTIVATE = _GET_COUNT = _GET_STATE = 3
_GET_ITEM, _GET_SESSION_ENUMERATOR, _GET_PROCESS_ID = 4, 5, 14
_COINIT_MULTITHREADED, _CLSCTX_INPROC_SERVER = 0, 1
_DEVICE_STATE_ACTIVE = _SESSION_STATE_ACTIVE = 1


class _Object:
    """A COM object, which is released as `scope` ends."""

    def __init__(self, pointer: c_void_p, scope: ExitStack) -> None:
        self._pointer, self._scope = pointer, scope
        scope.callback(self._call, _RELEASE)

    def get(self, method: int, *arguments: Any) -> "_Object":
        result = c_void_p()
        _check(self._call(method, *arguments, byref(result)))
        return _Object(result, self._scope)

    def number(self, method: int) -> int:
        result = DWORD()
        _check(self._call(method, byref(result)))
        return result.value

    def __iter__(self) -> Iterator["_Object"]:
        return (self.get(_GET_ITEM, index) for index in range(self.number(_GET_COUNT)))

    def _call(self, method: int, *arguments: Any) -> int:
        if sys.platform == "win32":
            table = ctypes.cast(self._pointer, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
            # Each argument here is a pointer or a small number, and they are passed alike.
            function = ctypes.WINFUNCTYPE(LONG, *[c_void_p] * (1 + len(arguments)))(table[method])
            return int(function(self._pointer, *arguments))
        raise OSError("there is no COM")


def processes(flow: int) -> list[int]:
    """The ids of those with a running stream on any device. Raises OSError if it cannot say."""
    with ExitStack() as scope:
        if win32.CoInitializeEx(None, _COINIT_MULTITHREADED) >= 0:
            scope.callback(win32.CoUninitialize)
        pointer = c_void_p()
        kind, interface = _guid(_DEVICE_ENUMERATOR), _guid(_I_DEVICE_ENUMERATOR)
        _check(win32.CoCreateInstance(kind, None, _CLSCTX_INPROC_SERVER, interface, byref(pointer)))
        devices = _Object(pointer, scope).get(_ENUM_AUDIO_ENDPOINTS, flow, _DEVICE_STATE_ACTIVE)
        found: list[int] = []
        for device in devices:
            with suppress(OSError):  # unplugged just now
                found += _active_on(device)
        return [pid for pid in dict.fromkeys(found) if pid]  # 0 is the system's own sounds


def _active_on(device: _Object) -> Iterator[int]:
    manager = device.get(_ACTIVATE, _guid(_I_SESSION_MANAGER_2), _CLSCTX_INPROC_SERVER, None)
    for session in manager.get(_GET_SESSION_ENUMERATOR):
        if session.number(_GET_STATE) == _SESSION_STATE_ACTIVE:
            yield session.get(_QUERY_INTERFACE, _guid(_I_SESSION_CONTROL_2)).number(_GET_PROCESS_ID)


def _guid(text: str) -> "ctypes.Array[DWORD]":
    guid = (DWORD * 4)()
    _check(win32.IIDFromString(text, guid))
    return guid


def _check(result: int) -> None:
    if result < 0:
        raise OSError(f"Core Audio: {result & 0xFFFFFFFF:#x}")
