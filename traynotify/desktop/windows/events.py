"""What Windows tells a running program: lock, sleep, logout, Ctrl+C and a closing console."""

import contextlib
import ctypes
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from ctypes.wintypes import BOOL, DWORD

from traynotify.desktop.protocols import Listener
from traynotify.desktop.signal_relay import on_each_signal
from traynotify.desktop.windows import win32

log = logging.getLogger(__name__)

WM_NULL = 0x0000
WM_CLOSE = 0x0010
WM_QUERYENDSESSION = 0x0011
WM_ENDSESSION = 0x0016
WM_POWERBROADCAST = 0x0218
WM_WTSSESSION_CHANGE = 0x02B1
PBT_APMSUSPEND = 0x04
PBT_APMRESUMESUSPEND = 0x07
PBT_APMRESUMEAUTOMATIC = 0x12
CTRL_CLOSE_EVENT = 2
DEVICE_NOTIFY_WINDOW_HANDLE = 0
NOTIFY_FOR_THIS_SESSION = 0

SECONDS_TO_SAVE = 2

Handler = Callable[[int, int], int | None]
"""Takes a window message's two parameters, and returns its result."""


class SessionEvents:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.suspended_at: float | None = None
        """When the machine began to sleep, by `time.monotonic`; None while it is awake."""
        self.tells_of_locks = False
        self.saved = threading.Event()
        """Set this once the app has saved, to let a logout go on."""
        self.handlers: dict[int, Handler] = {
            WM_CLOSE: lambda _w, _l: listener.session_ending(),
            WM_QUERYENDSESSION: lambda _w, _l: True,  # pystray's answer would object to the logout
            WM_ENDSESSION: self._on_end_session,
            WM_POWERBROADCAST: self._on_power,
            WM_WTSSESSION_CHANGE: lambda _w, _l: listener.presence_changed(),
        }

    @contextlib.contextmanager
    def sent_to(self, window: int) -> Iterator[None]:
        """Have the events sent to a window that passes its messages to `handlers`."""
        with contextlib.ExitStack() as stack:
            try:
                win32.WTSRegisterSessionNotification(window, NOTIFY_FOR_THIS_SESSION)
                stack.callback(win32.WTSUnRegisterSessionNotification, window)
                self.tells_of_locks = True
            except OSError as error:
                log.warning("A locked screen will be noticed late: %s", error)
            try:
                # A machine with Modern Standby tells only those who ask.
                ticket = win32.RegisterSuspendResumeNotification(
                    window, DEVICE_NOTIFY_WINDOW_HANDLE
                )
                stack.callback(win32.UnregisterSuspendResumeNotification, ticket)
            except OSError as error:
                log.warning("Sleep may be noticed only on waking: %s", error)
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(
                    on_each_signal(lambda: win32.PostMessage(window, WM_NULL, 0, 0))
                )
            stack.enter_context(_console_closing(self._end_session))
            yield

    def _on_power(self, event: int, _data: int) -> bool:
        if event == PBT_APMSUSPEND:
            self.suspended_at = time.monotonic()
            self._listener.presence_changed()
        elif event in (PBT_APMRESUMEAUTOMATIC, PBT_APMRESUMESUSPEND):
            self.suspended_at = None
            self._listener.presence_changed()
        return True

    def _on_end_session(self, ending: int, _reason: int) -> None:
        if ending:
            self._end_session()

    def _end_session(self) -> None:
        # Windows may end the process as soon as this returns.
        self._listener.session_ending()
        self.saved.wait(SECONDS_TO_SAVE)


_console_handlers: list[object] = []  # never freed: a system thread may be in one as the app ends


@contextlib.contextmanager
def _console_closing(react: Callable[[], None]) -> Iterator[None]:
    def on_event(event: int) -> bool:
        if event == CTRL_CLOSE_EVENT:
            react()
        return False

    if sys.platform == "win32":
        _console_handlers.append(ctypes.WINFUNCTYPE(BOOL, DWORD)(on_event))
    handler = _console_handlers[-1]
    win32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        win32.SetConsoleCtrlHandler(handler, False)
