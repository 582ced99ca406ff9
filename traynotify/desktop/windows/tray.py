"""The icon in the notification area. pystray gives it a window, a message loop and a menu."""

import contextlib
import ctypes
import io
import threading
import time
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any

from traynotify.core.language.text import plain
from traynotify.desktop.protocols import Health, Icon, Listener, MenuItem
from traynotify.desktop.pystray_tray import PystrayTray
from traynotify.desktop.windows import win32
from traynotify.desktop.windows.events import WM_NULL, SessionEvents
from traynotify.i18n import _

WM_SETTINGCHANGE = 0x001A
WM_DISPLAYCHANGE = 0x007E
WM_TIMER = 0x0113
WM_MOUSEMOVE = 0x0200
WM_LBUTTONUP = 0x0202
WM_RBUTTONUP = 0x0205
WM_DPICHANGED = 0x02E0
WM_APP = 0x8000
WM_ICON_EVENT = WM_APP + 1
NIN_BALLOONUSERCLICK = 0x0405
NIM_ADD, NIM_MODIFY = 0, 1
NIF_INFO = 0x10
NIIF_USER, NIIF_NOSOUND, NIIF_LARGE_ICON = 0x04, 0x10, 0x20
IMAGE_ICON, LR_LOADFROMFILE, LR_DEFAULTSIZE = 1, 0x10, 0x40
SM_CXSMICON = 49
PER_MONITOR_AWARE_V2 = -4
ICON_FORMAT_VERSION = 0x30000

TOOLTIP_UNITS, BALLOON_TITLE_UNITS, BALLOON_BODY_UNITS = 127, 63, 255
RETRY_TIMER, RETRY_MILLISECONDS = 1, 10_000
SECONDS_BETWEEN_HOVERS = 2
SECONDS_TO_APPEAR = 2


class WindowsTray(PystrayTray):
    source = "Shell_NotifyIcon"

    def __init__(self, listener: Listener, events: SessionEvents) -> None:
        super().__init__(listener)
        self._events = events
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._subscriptions = contextlib.ExitStack()
        self._on_taskbar = threading.Event()
        self._refused = False
        self._last_hover = float("-inf")

    def stop(self) -> None:
        super().stop()
        self._events.saved.set()

    def health(self) -> Health:
        if self._refused:
            problem = _("The taskbar did not take the icon. It will appear when Explorer is back.")
            return Health("", problem, works=False)
        return super().health()

    def show_balloon(self, title: str, body: str, *, sound: bool, icon: str = "") -> bool:
        """Return whether the taskbar took it. Any thread: it touches nothing of pystray's."""
        picture = _load_icon(icon) if icon else None
        flags = NIIF_USER | (NIIF_LARGE_ICON if picture else 0) | (0 if sound else NIIF_NOSOUND)
        # The first notification may be ready a moment before the icon is.
        return self._on_taskbar.wait(SECONDS_TO_APPEAR) and self._notify_icon(
            NIM_MODIFY,
            NIF_INFO,
            szInfoTitle=win32.clip(title, BALLOON_TITLE_UNITS),
            szInfo=win32.clip(body, BALLOON_BODY_UNITS) or " ",  # an empty one means "hide"
            dwInfoFlags=flags,
            hBalloonIcon=picture,
        )

    def hide_balloon(self) -> None:
        if self._on_taskbar.is_set():
            self._notify_icon(NIM_MODIFY, NIF_INFO, szInfo="")

    def _create_icon(self) -> Any:
        # Otherwise Windows stretches the icon and the menu. It fails harmlessly if already set.
        with contextlib.suppress(OSError):
            win32.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2)
        icon = super()._create_icon()
        icon._message = self._tell_taskbar  # pystray's own ignores a refusal
        icon._assert_icon_handle = self._load_image  # its own scales a temporary file to 32 px
        return icon

    def _serve(self) -> None:
        try:
            with self._subscriptions:
                super()._serve()
        finally:
            self._on_taskbar.clear()

    def _ready(self) -> None:
        self._pystray._message_handlers |= self._events.handlers | {
            WM_APP: self._on_call,
            WM_ICON_EVENT: self._on_mouse,
            win32.RegisterWindowMessage("TaskbarCreated"): self._on_new_taskbar,
            WM_TIMER: self._on_new_taskbar,
            WM_DISPLAYCHANGE: self._on_new_scale,
            WM_DPICHANGED: self._on_new_scale,
            WM_SETTINGCHANGE: self._on_new_scale,
        }
        self._subscriptions.enter_context(self._events.sent_to(self._pystray._hwnd))
        super()._ready()

    def _on_ui_thread(self, function: Callable[[], None]) -> None:
        self._calls.put(function)
        win32.PostMessage(self._pystray._hwnd, WM_APP, 0, 0)

    def _on_call(self, _wparam: int, _lparam: int) -> None:
        if self._stopping:
            win32.EndMenu()
        while not self._calls.empty():
            self._calls.get()()

    def _set_image(self, icon: Icon) -> None:
        from traynotify.desktop.icon import draw

        self._pystray.icon = draw(icon, _icon_size())

    def _load_image(self) -> None:
        if not self._pystray._icon_handle:
            image, file = self._pystray.icon, io.BytesIO()
            image.save(file, "PNG")
            png = file.getvalue()
            self._pystray._icon_handle = win32.CreateIconFromResourceEx(
                png, len(png), True, ICON_FORMAT_VERSION, *image.size, 0
            )

    def _set_tooltip(self, text: str) -> None:
        # Some taskbars swallow "&" and others show its escapes, so a look-alike stands in.
        super()._set_tooltip(win32.clip(text.replace("&", "＆"), TOOLTIP_UNITS))

    def _label(self, item: MenuItem) -> str:
        text = plain(item.label).replace("&", "&&")
        has_access_key = (item.action or item.children) and text[:1].isalpha()
        return f"&{text}" if has_access_key else text

    def _on_mouse(self, _icon_id: int, event: int) -> None:
        if event == WM_MOUSEMOVE:
            # An open menu cannot change, so the sensors are read as the pointer arrives.
            if time.monotonic() - self._last_hover > SECONDS_BETWEEN_HOVERS:
                self._last_hover = time.monotonic()
                self._listener.menu_opening()
        elif event in (WM_LBUTTONUP, WM_RBUTTONUP, NIN_BALLOONUSERCLICK) and not self._menu_is_open:
            self._menu_opened()
            try:
                self._pystray._on_notify(0, WM_RBUTTONUP)  # returns when the menu has closed
            finally:
                # TrackPopupMenuEx's documentation asks for this, or the next menu closes at once.
                win32.PostMessage(self._pystray._hwnd, WM_NULL, 0, 0)
                self._menu_closed()

    def _on_new_scale(self, _wparam: int, _lparam: int) -> None:
        if self._shown_icon and self._pystray.icon.width != _icon_size():
            self._set_image(self._shown_icon)

    def _on_new_taskbar(self, wparam: int, lparam: int) -> None:
        if self._pystray.visible:
            self._on_new_scale(wparam, lparam)
            self._pystray._show()
            if not self._refused:
                self._listener.desktop_changed()

    def _tell_taskbar(self, command: int, flags: int, **fields: object) -> None:
        taken = self._notify_icon(command, flags, **fields)
        if command != NIM_ADD:
            return
        # Explorer also announces itself when the scale changes, and then still has the icon.
        taken = taken or self._notify_icon(NIM_MODIFY, flags, **fields)
        if taken:
            self._on_taskbar.set()
            win32.KillTimer(self._pystray._hwnd, RETRY_TIMER)
        else:
            # At login it can be too busy to answer, and will not announce itself again.
            self._on_taskbar.clear()
            win32.SetTimer(self._pystray._hwnd, RETRY_TIMER, RETRY_MILLISECONDS, None)
        newly_refused = not taken and not self._refused
        self._refused = not taken
        if newly_refused:
            self._listener.desktop_changed()

    def _notify_icon(self, command: int, flags: int, **fields: object) -> bool:
        data = win32.NotifyIconData(hWnd=self._pystray._hwnd, uFlags=flags, **fields)
        data.cbSize, data.uCallbackMessage = ctypes.sizeof(data), WM_ICON_EVENT
        return bool(win32.Shell_NotifyIcon(command, data))


@cache
def _load_icon(file: str) -> int | None:
    """The handle of an .ico file. It is kept, since Explorer may read it later."""
    return win32.LoadImage(None, file, IMAGE_ICON, 0, 0, LR_LOADFROMFILE | LR_DEFAULTSIZE) or None


def _icon_size() -> int:
    """The pixels that the taskbar gives an icon, at the scale of the screen that it is on."""
    taskbar = win32.FindWindow("Shell_TrayWnd", None)
    dpi = win32.GetDpiForWindow(taskbar) or win32.GetDpiForSystem()
    return int(win32.GetSystemMetricsForDpi(SM_CXSMICON, dpi))
