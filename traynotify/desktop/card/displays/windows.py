"""Windows: layered windows, which have translucent pixels and are never activated by a click."""

import ctypes
import sys
from ctypes import POINTER, byref, c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPCWSTR, MSG, POINT, RECT, SIZE, UINT

from PIL import Image

from traynotify.desktop.card.displays import VEIL, VEIL_OPACITY, Box, Event, Monitor
from traynotify.desktop.card.messages import ESCAPE
from traynotify.desktop.windows import win32
from traynotify.desktop.windows.win32 import Function

assert sys.platform == "win32"

import winreg  # noqa: E402

_PER_MONITOR_AWARE_V2 = -4
_LAYERED_TOPMOST_TOOL_NO_ACTIVATE = 0x80000 | 0x8 | 0x80 | 0x8000000  # WS_EX_...
_POPUP = 0x80000000
_SHOW_NO_ACTIVATE = 4
_NEAREST_MONITOR = 2
_ARROW = 32512
_ALPHA = 2  # ULW_ALPHA and LWA_ALPHA
_BLEND_EACH_PIXEL = bytes((0, 0, 255, 1))  # a BLENDFUNCTION
_ANY_INPUT = 0x4FF
_KEYS = {0x1B: ESCAPE} | {zero + n: str(n) for zero in (0x30, 0x60) for n in range(10)}  # VK_...
_CLOSE, _MOUSE_ACTIVATE, _KEY_DOWN, _HOTKEY = 0x10, 0x21, 0x100, 0x312  # WM_...
_BUTTON_DOWN, _BUTTON_UP = 0x201, 0x202
_DO_NOT_ACTIVATE = 3
_CLASS = "traynotify-break"

_Procedure = ctypes.WINFUNCTYPE(c_ssize_t, HWND, UINT, c_size_t, c_ssize_t)
_EachMonitor = ctypes.WINFUNCTYPE(BOOL, HANDLE, HANDLE, POINTER(RECT), c_ssize_t)


class _WindowClass(ctypes.Structure):
    _fields_ = (
        ("style", UINT),
        ("procedure", _Procedure),
        ("extra_bytes", c_int * 2),
        ("instance", HANDLE),
        ("icon", HANDLE),
        ("cursor", HANDLE),
        ("background", HANDLE),
        ("menu", LPCWSTR),
        ("name", LPCWSTR),
    )


# fmt: off
CreateBitmap = Function("gdi32.CreateBitmap", HANDLE, c_int, c_int, UINT, UINT, c_void_p, checked=True)
CreateCompatibleDC = Function("gdi32.CreateCompatibleDC", HANDLE, HANDLE, checked=True)
CreateSolidBrush = Function("gdi32.CreateSolidBrush", HANDLE, DWORD)
DeleteObject = Function("gdi32.DeleteObject", BOOL, HANDLE)
SelectObject = Function("gdi32.SelectObject", HANDLE, HANDLE, HANDLE)
GetDpiForMonitor = Function("shcore.GetDpiForMonitor", c_int, HANDLE, c_int, POINTER(UINT), POINTER(UINT))
CreateWindowEx = Function(
    "user32.CreateWindowExW", HWND, DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, *[HANDLE] * 4, checked=True
)
DefWindowProc = Function("user32.DefWindowProcW", c_ssize_t, HWND, UINT, c_size_t, c_ssize_t)
DestroyWindow = Function("user32.DestroyWindow", BOOL, HWND)
DispatchMessage = Function("user32.DispatchMessageW", c_ssize_t, POINTER(MSG))
EnumDisplayMonitors = Function("user32.EnumDisplayMonitors", BOOL, HANDLE, c_void_p, _EachMonitor, c_ssize_t)
GetCursorPos = Function("user32.GetCursorPos", BOOL, POINTER(POINT))
LoadCursor = Function("user32.LoadCursorW", HANDLE, HANDLE, c_void_p)
MonitorFromPoint = Function("user32.MonitorFromPoint", HANDLE, POINT, DWORD)
MsgWaitForMultipleObjects = Function("user32.MsgWaitForMultipleObjects", DWORD, DWORD, c_void_p, BOOL, DWORD, DWORD)
PeekMessage = Function("user32.PeekMessageW", BOOL, POINTER(MSG), HWND, UINT, UINT, UINT)
RegisterClass = Function("user32.RegisterClassW", ctypes.c_ushort, POINTER(_WindowClass), checked=True)
RegisterHotKey = Function("user32.RegisterHotKey", BOOL, HWND, c_int, UINT, UINT)
SetForegroundWindow = Function("user32.SetForegroundWindow", BOOL, HWND)
SetLayeredWindowAttributes = Function("user32.SetLayeredWindowAttributes", BOOL, HWND, DWORD, ctypes.c_ubyte, DWORD)
ShowWindow = Function("user32.ShowWindow", BOOL, HWND, c_int)
UnregisterHotKey = Function("user32.UnregisterHotKey", BOOL, HWND, c_int)
UpdateLayeredWindow = Function(
    "user32.UpdateLayeredWindow", BOOL, HWND, HANDLE, POINTER(POINT), POINTER(SIZE), HANDLE, POINTER(POINT),
    DWORD, c_void_p, DWORD, checked=True,
)
# fmt: on


class WindowsDisplay:
    def __init__(self) -> None:
        win32.SetProcessDpiAwarenessContext(_PER_MONITOR_AWARE_V2)
        self._class = _WindowClass(
            procedure=_Procedure(self._handle),
            cursor=LoadCursor(None, _ARROW),
            background=CreateSolidBrush(int.from_bytes(bytes(VEIL), "little")),
            name=_CLASS,
        )
        RegisterClass(byref(self._class))
        self._canvas = CreateCompatibleDC(None)
        self._card: int | None = None
        self._box = Box(0, 0, 0, 0)
        self._veils: dict[int, Box] = {}
        self._had_keyboard: int | None = None
        self._events: list[Event] = []

    def monitors(self) -> list[Monitor]:
        handles: list[int] = []

        def note(monitor: int, *_others: object) -> bool:
            handles.append(monitor)
            return True

        EnumDisplayMonitors(None, None, _EachMonitor(note), 0)
        return [*map(_monitor, handles)]

    def monitor(self) -> Monitor:
        return _monitor(MonitorFromPoint(_pointer(), _NEAREST_MONITOR))

    def is_dark(self) -> bool:
        path = r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize"
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
                return not winreg.QueryValueEx(key, "AppsUseLightTheme")[0]
        except FileNotFoundError:  # never chosen
            return False

    def show(self, picture: Image.Image, box: Box) -> None:
        # A window stays above its owner, whichever of them is clicked.
        middle = box.left + box.width / 2, box.top + box.height / 2
        owner = next((veil for veil, area in self._veils.items() if area.holds(*middle)), None)
        earlier, self._card, self._box = self._card, _window(box, owner), box
        self.repaint(picture, box)
        ShowWindow(self._card, _SHOW_NO_ACTIVATE)
        if self._veils:
            # Keeps typing from the app under the veil. Windows may refuse, hence the hotkeys.
            SetForegroundWindow(self._card)
        if earlier:
            DestroyWindow(earlier)

    def repaint(self, picture: Image.Image, changed: Box) -> None:
        bitmap = CreateBitmap(*picture.size, 1, 32, picture.tobytes("raw", "BGRa"))
        stock = SelectObject(self._canvas, bitmap)
        place, size = POINT(self._box.left, self._box.top), SIZE(*picture.size)
        UpdateLayeredWindow(
            self._card, None, place, size, self._canvas, POINT(), 0, _BLEND_EACH_PIXEL, _ALPHA
        )
        DeleteObject(SelectObject(self._canvas, stock))

    def dim(self, on: bool) -> None:
        if self._veils:
            for key in _KEYS:
                UnregisterHotKey(None, key)
            if win32.GetForegroundWindow() == self._card:
                SetForegroundWindow(self._had_keyboard)
        while self._veils:
            DestroyWindow(self._veils.popitem()[0])
        if on:
            self._had_keyboard = win32.GetForegroundWindow()
            for key in _KEYS:
                RegisterHotKey(None, key, 0, key)
            self._veils = {_window(each.bounds): each.bounds for each in self.monitors()}
            for veil in self._veils:
                SetLayeredWindowAttributes(veil, 0, round(255 * VEIL_OPACITY), _ALPHA)
                ShowWindow(veil, _SHOW_NO_ACTIVATE)

    def events(self, timeout: float) -> list[Event]:
        MsgWaitForMultipleObjects(0, None, False, round(timeout * 1000), _ANY_INPUT)
        message = MSG()
        while PeekMessage(message, None, 0, 0, True):
            if message.message in (_HOTKEY, _KEY_DOWN):
                self._events.append(Event("key", key=_KEYS.get(message.wParam, "")))
            elif message.message == _BUTTON_DOWN:  # by its place, whether on the card or a veil
                self._events.append(Event("press", *self._on_card(message.pt)))
            elif message.message == _BUTTON_UP:
                self._events.append(Event("release", *self._on_card(message.pt)))
            DispatchMessage(message)
        self._events.append(Event("move", *self._on_card(_pointer())))
        events, self._events = self._events, []
        return events

    def close(self) -> None:
        self.dim(False)
        DestroyWindow(self._card)

    def _on_card(self, point: POINT) -> tuple[int, int]:
        return point.x - self._box.left, point.y - self._box.top

    def _handle(self, window: int, message: int, detail: int, place: int) -> int:
        if message == _MOUSE_ACTIVATE:
            return _DO_NOT_ACTIVATE
        if message == _CLOSE:  # Alt+F4
            self._events.append(Event("key", key=ESCAPE))
            return 0
        return int(DefWindowProc(window, message, detail, place))


def _window(box: Box, owner: int | None = None) -> int:
    place = box.left, box.top, box.width, box.height
    style = _LAYERED_TOPMOST_TOOL_NO_ACTIVATE
    return int(CreateWindowEx(style, _CLASS, "traynotify", _POPUP, *place, owner, None, None, None))


def _monitor(handle: int) -> Monitor:
    info = win32.MonitorInfo(size=ctypes.sizeof(win32.MonitorInfo))
    win32.GetMonitorInfo(handle, byref(info))
    dpi = UINT(96)
    GetDpiForMonitor(handle, 0, byref(dpi), byref(dpi))
    return Monitor(_box(info.monitor), _box(info.work_area), dpi.value / 96)


def _pointer() -> POINT:
    GetCursorPos(point := POINT())
    return point


def _box(rectangle: RECT) -> Box:
    return Box(rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)
