"""The Win32 calls in use, each with its prototype. A call is looked up when it is first made."""

import ctypes
import sys
from ctypes import POINTER, c_int, c_uint64, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LONG, LPCWSTR, LPWSTR, RECT, UINT, WCHAR
from functools import cached_property
from typing import Any


class Function:
    """Raises OSError if this Windows lacks the function or, when `checked`, if it returns 0."""

    def __init__(self, name: str, returns: Any, *takes: Any, checked: bool = False) -> None:
        self._name, self._returns, self._takes, self._checked = name, returns, takes, checked

    @cached_property
    def _native(self) -> Any:
        library, name = self._name.split(".")
        if sys.platform == "win32":
            # A library object of our own: pystray and plyer set other prototypes on theirs.
            native = getattr(ctypes.WinDLL(library, use_last_error=True), name, None)
            if native is not None:
                native.restype, native.argtypes = self._returns, self._takes
                return native
        raise OSError(f"{name} is missing")

    def __call__(self, *arguments: Any) -> Any:
        result = self._native(*arguments)
        if sys.platform == "win32" and self._checked and not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result


class LastInputInfo(ctypes.Structure):
    _fields_ = (("size", UINT), ("time", DWORD))


class MonitorInfo(ctypes.Structure):
    _fields_ = (("size", DWORD), ("monitor", RECT), ("work_area", RECT), ("flags", DWORD))


class NotifyIconData(ctypes.Structure):
    """NOTIFYICONDATAW, under Windows' own names, by which pystray fills it in."""

    _fields_ = (
        ("cbSize", DWORD),
        ("hWnd", HWND),
        ("uID", UINT),
        ("uFlags", UINT),
        ("uCallbackMessage", UINT),
        ("hIcon", HANDLE),
        ("szTip", WCHAR * 128),
        ("dwState", DWORD),
        ("dwStateMask", DWORD),
        ("szInfo", WCHAR * 256),
        ("uVersion", UINT),
        ("szInfoTitle", WCHAR * 64),
        ("dwInfoFlags", DWORD),
        ("guidItem", DWORD * 4),
        ("hBalloonIcon", HANDLE),
    )


class SessionInfo(ctypes.Structure):
    """The start of WTSINFOEXW. 64-bit fields further on push its data to offset 8."""

    _fields_ = (
        ("level", DWORD),
        ("padding", DWORD),
        ("session_id", DWORD),
        ("state", c_int),
        ("flags", LONG),
    )


DwmGetWindowAttribute = Function(
    "dwmapi.DwmGetWindowAttribute", LONG, HWND, DWORD, POINTER(DWORD), DWORD
)

CloseHandle = Function("kernel32.CloseHandle", BOOL, HANDLE)
GetPackageFamilyName = Function(
    "kernel32.GetPackageFamilyName", LONG, HANDLE, POINTER(UINT), LPWSTR
)
OpenProcess = Function("kernel32.OpenProcess", HANDLE, DWORD, BOOL, DWORD)
GetTickCount64 = Function("kernel32.GetTickCount64", c_uint64)
SetConsoleCtrlHandler = Function("kernel32.SetConsoleCtrlHandler", BOOL, c_void_p, BOOL)

NtQueryWnfStateData = Function(
    "ntdll.NtQueryWnfStateData",
    LONG,
    *(POINTER(c_uint64), c_void_p, c_void_p, POINTER(DWORD), POINTER(DWORD), POINTER(DWORD)),
)

CoCreateInstance = Function(
    "ole32.CoCreateInstance", LONG, c_void_p, c_void_p, DWORD, c_void_p, c_void_p
)
CoInitializeEx = Function("ole32.CoInitializeEx", LONG, c_void_p, DWORD)
CoUninitialize = Function("ole32.CoUninitialize", None)
IIDFromString = Function("ole32.IIDFromString", LONG, LPCWSTR, c_void_p)

CallNtPowerInformation = Function(
    "powrprof.CallNtPowerInformation", LONG, c_int, c_void_p, DWORD, POINTER(DWORD), DWORD
)

Shell_NotifyIcon = Function("shell32.Shell_NotifyIconW", BOOL, DWORD, POINTER(NotifyIconData))
SHQueryUserNotificationState = Function(
    "shell32.SHQueryUserNotificationState", LONG, POINTER(c_int)
)

CreateIconFromResourceEx = Function(
    "user32.CreateIconFromResourceEx",
    HANDLE,
    *(ctypes.c_char_p, DWORD, BOOL, DWORD, c_int, c_int, UINT),
    checked=True,
)
EndMenu = Function("user32.EndMenu", BOOL)
EnumWindows = Function("user32.EnumWindows", BOOL, c_void_p, c_void_p, checked=True)
FindWindow = Function("user32.FindWindowW", HWND, LPCWSTR, LPCWSTR)
GetClassName = Function("user32.GetClassNameW", c_int, HWND, LPWSTR, c_int)
GetDpiForSystem = Function("user32.GetDpiForSystem", UINT)
GetDpiForWindow = Function("user32.GetDpiForWindow", UINT, HWND)
GetForegroundWindow = Function("user32.GetForegroundWindow", HWND)
GetLastInputInfo = Function("user32.GetLastInputInfo", BOOL, POINTER(LastInputInfo), checked=True)
GetMonitorInfo = Function("user32.GetMonitorInfoW", BOOL, HANDLE, POINTER(MonitorInfo))
GetSystemMetricsForDpi = Function("user32.GetSystemMetricsForDpi", c_int, c_int, UINT, checked=True)
GetWindowLong = Function("user32.GetWindowLongW", DWORD, HWND, c_int)
GetWindowRect = Function("user32.GetWindowRect", BOOL, HWND, POINTER(RECT))
GetWindowThreadProcessId = Function("user32.GetWindowThreadProcessId", DWORD, HWND, POINTER(DWORD))
KillTimer = Function("user32.KillTimer", BOOL, HWND, c_void_p)
LoadImage = Function("user32.LoadImageW", HANDLE, HANDLE, LPCWSTR, UINT, c_int, c_int, UINT)
MonitorFromWindow = Function("user32.MonitorFromWindow", HANDLE, HWND, DWORD)
PostMessage = Function("user32.PostMessageW", BOOL, HWND, UINT, c_void_p, c_void_p)
RegisterSuspendResumeNotification = Function(
    "user32.RegisterSuspendResumeNotification", HANDLE, HANDLE, DWORD, checked=True
)
RegisterWindowMessage = Function("user32.RegisterWindowMessageW", UINT, LPCWSTR)
SetProcessDpiAwarenessContext = Function("user32.SetProcessDpiAwarenessContext", BOOL, HANDLE)
SetTimer = Function("user32.SetTimer", c_void_p, HWND, c_void_p, UINT, c_void_p)
UnregisterSuspendResumeNotification = Function(
    "user32.UnregisterSuspendResumeNotification", BOOL, HANDLE
)

WTSFreeMemory = Function("wtsapi32.WTSFreeMemory", None, c_void_p)
WTSQuerySessionInformation = Function(
    "wtsapi32.WTSQuerySessionInformationW",
    BOOL,
    *(HANDLE, DWORD, c_int, POINTER(POINTER(SessionInfo)), POINTER(DWORD)),
    checked=True,
)
WTSRegisterSessionNotification = Function(
    "wtsapi32.WTSRegisterSessionNotification", BOOL, HWND, DWORD, checked=True
)
WTSUnRegisterSessionNotification = Function("wtsapi32.WTSUnRegisterSessionNotification", BOOL, HWND)


def clip(text: str, units: int) -> str:
    """Trim `text` to fit a field of so many UTF-16 units, in which an emoji takes two."""
    encoded = text.replace("\0", " ").encode("utf-16-le", "replace")
    if len(encoded) <= units * 2:
        return encoded.decode("utf-16-le")
    return encoded[: units * 2 - 2].decode("utf-16-le", "ignore") + "…"
