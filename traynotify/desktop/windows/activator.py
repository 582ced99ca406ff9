"""The COM server through which Windows reports a click in the notification centre.

A toast's own Activated event is sure to come only while it is on screen.
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import POINTER, c_void_p, c_wchar_p
from ctypes.wintypes import BOOL, DWORD, LONG, ULONG
from typing import Any
from uuid import UUID

from traynotify.desktop.windows.win32 import Function

CLASS_ID = "{6F1D0C52-8B7E-4A39-9C44-D2A7E35B10F8}"  # the uninstaller knows it too
IUNKNOWN = "00000000-0000-0000-C000-000000000046"
ICLASS_FACTORY = "00000001-0000-0000-C000-000000000046"
INOTIFICATION_ACTIVATION_CALLBACK = "53E31837-6600-4A81-9395-75CFFE746F94"
S_OK, E_NOINTERFACE, CLASS_E_NOAGGREGATION = 0, -0x7FFFBFFE, -0x7FFBFEF0
CLSCTX_LOCAL_SERVER, REGCLS_MULTIPLEUSE = 4, 1

CoIncrementMTAUsage = Function("ole32.CoIncrementMTAUsage", LONG, POINTER(c_void_p))
CoRegisterClassObject = Function(
    "ole32.CoRegisterClassObject", LONG, ctypes.c_char_p, c_void_p, DWORD, DWORD, POINTER(DWORD)
)
CoRevokeClassObject = Function("ole32.CoRevokeClassObject", LONG, DWORD)

if sys.platform == "win32":
    _prototype = ctypes.WINFUNCTYPE
else:
    _prototype = ctypes.CFUNCTYPE

_alive: list[object] = []
"""Windows may hold on to an object for as long as it likes, so none is ever freed."""


class _ComObject:
    """An object with one interface, whose own methods follow IUnknown's three."""

    def __init__(self, interface: str, *methods: Any) -> None:
        self._interfaces = UUID(IUNKNOWN).bytes_le, UUID(interface).bytes_le
        count = _prototype(ULONG, c_void_p)(lambda _this: 1)
        query = _prototype(LONG, c_void_p, c_void_p, POINTER(c_void_p))(self.query)
        self._methods = query, count, count, *methods
        addresses = [ctypes.cast(method, c_void_p) for method in self._methods]
        self._object = ctypes.pointer((c_void_p * len(addresses))(*addresses))
        self.address = ctypes.addressof(self._object)
        _alive.append(self)

    def query(self, _this: int, interface: int, result: Any) -> int:
        is_ours = ctypes.string_at(interface, 16) in self._interfaces
        result[0] = self.address if is_ours else None
        return S_OK if is_ours else E_NOINTERFACE


def serve(activated: Callable[[str], None]) -> Callable[[], object]:
    """Pass on each click's arguments, on a thread of the system's. Return what ends that.

    Call it on a thread that is in no COM apartment. It may raise OSError.
    """

    def activate(_this: int, _app: str, arguments: str | None, _input: int, _count: int) -> int:
        activated(arguments or "")
        return S_OK

    callback = _ComObject(
        INOTIFICATION_ACTIVATION_CALLBACK,
        _prototype(LONG, c_void_p, c_wchar_p, c_wchar_p, c_void_p, ULONG)(activate),
    )

    def create(this: int, outer: int | None, interface: int, result: Any) -> int:
        result[0] = None
        return CLASS_E_NOAGGREGATION if outer else callback.query(this, interface, result)

    factory = _ComObject(
        ICLASS_FACTORY,
        _prototype(LONG, c_void_p, c_void_p, c_void_p, POINTER(c_void_p))(create),
        _prototype(LONG, c_void_p, BOOL)(lambda _this, _lock: S_OK),
    )
    cookie = DWORD()
    _check(CoIncrementMTAUsage(c_void_p()))
    class_id, use = UUID(CLASS_ID).bytes_le, REGCLS_MULTIPLEUSE
    _check(CoRegisterClassObject(class_id, factory.address, CLSCTX_LOCAL_SERVER, use, cookie))
    return lambda: CoRevokeClassObject(cookie)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(f"COM error {result & 0xFFFFFFFF:#x}")
