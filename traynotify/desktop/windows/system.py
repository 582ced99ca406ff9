"""The raw facts that the sensors are worked out from. Each call raises OSError if it cannot say."""

import contextlib
import ctypes
import sys
from collections.abc import Iterator
from ctypes.wintypes import BOOL, DWORD, HWND, LPARAM, RECT, UINT
from typing import Any

from msgspec import Struct

from traynotify.desktop.protocols import Listener
from traynotify.desktop.windows import audio, win32

WTS_CURRENT_SESSION = 0xFFFFFFFF
WTS_SESSION_INFO_EX = 25
WTS_DISCONNECTED = 4
WTS_SESSIONSTATE_LOCK, WTS_SESSIONSTATE_UNLOCK = 0, 1
WNF_SHEL_QUIETHOURS_ACTIVE_PROFILE_CHANGED = 0x0D83063EA3BF1C75
MONITOR_DEFAULTTONEAREST = 2
GWL_STYLE, GWL_EXSTYLE = -16, -20
WS_VISIBLE, WS_MINIMIZE, WS_CAPTION = 0x10000000, 0x20000000, 0x00C00000
WS_EX_OF_AN_OVERLAY = 0x20 | 0x80 | 0x08000000  # TRANSPARENT, TOOLWINDOW, NOACTIVATE
DWMWA_CLOAKED = 14
SYSTEM_EXECUTION_STATE, ES_DISPLAY_REQUIRED = 16, 2
PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
DESKTOP_WINDOW_CLASSES = ("Progman", "WorkerW")
CONSENT_STORE = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore"
FILETIME_AT_UNIX_EPOCH = 116_444_736_000_000_000


class Foreground(Struct, frozen=True):
    process_id: int
    fills_screen: bool


class DeviceUse(Struct, frozen=True):
    """An app's use of a device that Windows has seen begin, and not end."""

    app: str
    """A Store app's family name, or a program's path with "#" for each backslash."""
    since: float
    """In Unix time."""


class System:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._mode_watch: tuple[Any, Any] | None = None

    def uptime_ms(self) -> int:
        return int(win32.GetTickCount64())

    def last_input_ms(self) -> int:
        """The uptime at the last input, modulo 2**32."""
        info = win32.LastInputInfo(size=ctypes.sizeof(win32.LastInputInfo))
        win32.GetLastInputInfo(info)
        return int(info.time)

    def session_is_locked(self) -> bool:
        answer, size = ctypes.POINTER(win32.SessionInfo)(), DWORD()
        win32.WTSQuerySessionInformation(
            None, WTS_CURRENT_SESSION, WTS_SESSION_INFO_EX, ctypes.byref(answer), size
        )
        try:
            state, flags = answer.contents.state, answer.contents.flags
        finally:
            win32.WTSFreeMemory(answer)
        if state == WTS_DISCONNECTED:
            return True
        if flags not in (WTS_SESSIONSTATE_LOCK, WTS_SESSIONSTATE_UNLOCK):
            raise OSError("the session's state is unknown")
        return bool(flags == WTS_SESSIONSTATE_LOCK)

    def shell_state(self) -> int:
        """One of the QUNS_ values."""
        state = ctypes.c_int()
        if (result := win32.SHQueryUserNotificationState(state)) < 0:
            raise OSError(f"SHQueryUserNotificationState: {result & 0xFFFFFFFF:#x}")
        return state.value

    def notification_mode(self) -> int:
        """0 unless Do Not Disturb is on. Only recent versions of Windows have this."""
        try:
            from winrt.windows.ui.notifications import ToastNotificationManager

            manager = ToastNotificationManager.get_default()
            mode = int(manager.notification_mode)
            if self._mode_watch is None:
                token = manager.add_notification_mode_changed(
                    lambda _sender, _args: self._listener.presence_changed()
                )
                self._mode_watch = manager, token
        except (ImportError, AttributeError) as error:  # winrt's word for "not in this Windows"
            raise OSError(str(error)) from error
        return mode

    def focus_assist_profile(self) -> int:
        """0 unless Focus Assist is on. Undocumented, but all that Windows 10 offers."""
        name = ctypes.c_uint64(WNF_SHEL_QUIETHOURS_ACTIVE_PROFILE_CHANGED)
        stamp, profile, size = DWORD(), DWORD(), DWORD(ctypes.sizeof(DWORD))
        if (status := win32.NtQueryWnfStateData(name, None, None, stamp, profile, size)) < 0:
            raise OSError(f"NtQueryWnfStateData: {status & 0xFFFFFFFF:#x}")
        return profile.value

    def foreground(self) -> Foreground:
        window = win32.GetForegroundWindow()
        return Foreground(_process_of(window), bool(window) and _fills_screen(window))

    def filling_a_monitor(self) -> list[int]:
        """The processes whose window is the uppermost on a monitor, and covers it with no frame."""
        uppermost: dict[int, int] = {}
        for window in filter(_is_in_view, _windows()):
            uppermost.setdefault(win32.MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), window)
        return [
            _process_of(window)
            for window in uppermost.values()
            if _fills_screen(window)
            and win32.GetWindowLong(window, GWL_STYLE) & WS_CAPTION != WS_CAPTION
        ]

    def display_is_required(self) -> bool:
        """Whether any program keeps the display on. Only an administrator may ask which."""
        state = DWORD()
        size = ctypes.sizeof(state)
        if status := win32.CallNtPowerInformation(SYSTEM_EXECUTION_STATE, None, 0, state, size):
            raise OSError(f"CallNtPowerInformation: {status & 0xFFFFFFFF:#x}")
        return bool(state.value & ES_DISPLAY_REQUIRED)

    def recording(self) -> list[int]:
        return audio.processes(audio.RECORDING)

    def sounding(self) -> list[int]:
        return audio.processes(audio.PLAYING)

    def package_of(self, process_id: int) -> str:
        """A Store app's family name; empty for any other program."""
        name = ctypes.create_unicode_buffer(256)
        if process := win32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, process_id):
            try:
                win32.GetPackageFamilyName(process, UINT(len(name)), name)
            finally:
                win32.CloseHandle(process)
        return name.value

    def programs(self) -> dict[int, str]:
        """The file name of each running program, by process id."""
        import psutil  # only now: an idle desktop has no call and no fullscreen window to name

        found = {}
        for pid in psutil.pids():  # process_iter would remember a former owner of an id
            with contextlib.suppress(psutil.Error, OSError):
                found[pid] = psutil.Process(pid).name()
        return found

    def device_uses(self, device: str) -> list[DeviceUse]:
        """Who has a device such as "webcam" open, by the privacy indicator's own records."""
        found = []
        for hive in ("HKEY_CURRENT_USER", "HKEY_LOCAL_MACHINE"):
            with contextlib.suppress(FileNotFoundError, PermissionError):
                found.append(list(_open_uses(hive, rf"{CONSENT_STORE}\{device}")))
        if not found:
            raise FileNotFoundError(device)
        return [use for uses in found for use in uses]

    def close(self) -> None:
        if self._mode_watch:
            manager, token = self._mode_watch
            manager.remove_notification_mode_changed(token)


def _windows() -> list[int]:
    """From the uppermost down."""
    found: list[int] = []

    def note(window: int, _data: int) -> bool:
        found.append(window)
        return True

    if sys.platform == "win32":
        win32.EnumWindows(ctypes.WINFUNCTYPE(BOOL, HWND, LPARAM)(note), None)
    return found


def _is_in_view(window: int) -> bool:
    """A cloaked window is on another virtual desktop, or is a Store app's that is put away."""
    if win32.GetWindowLong(window, GWL_STYLE) & (WS_VISIBLE | WS_MINIMIZE) != WS_VISIBLE:
        return False
    cloaked = DWORD()
    win32.DwmGetWindowAttribute(window, DWMWA_CLOAKED, cloaked, ctypes.sizeof(cloaked))
    return not (cloaked.value or win32.GetWindowLong(window, GWL_EXSTYLE) & WS_EX_OF_AN_OVERLAY)


def _process_of(window: int) -> int:
    process_id = DWORD()
    win32.GetWindowThreadProcessId(window, process_id)
    return process_id.value


def _fills_screen(window: int) -> bool:
    kind, frame = ctypes.create_unicode_buffer(64), RECT()
    info = win32.MonitorInfo(size=ctypes.sizeof(win32.MonitorInfo))
    win32.GetClassName(window, kind, len(kind))
    screen = info.monitor
    return bool(
        kind.value not in DESKTOP_WINDOW_CLASSES
        and win32.GetWindowRect(window, frame)
        and win32.GetMonitorInfo(win32.MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), info)
        and frame.left <= screen.left
        and frame.top <= screen.top
        and frame.right >= screen.right
        and frame.bottom >= screen.bottom
    )


def _open_uses(hive: str, path: str) -> Iterator[DeviceUse]:
    """Store apps have a key each under the device's; other programs are one level further down."""
    values, children = _registry_key(hive, path)
    start, stop = values.get("LastUsedTimeStart"), values.get("LastUsedTimeStop")
    if isinstance(start, int) and start and stop == 0:
        yield DeviceUse(path.rpartition("\\")[2], (start - FILETIME_AT_UNIX_EPOCH) / 1e7)
    for child in children:
        try:
            yield from _open_uses(hive, rf"{path}\{child}")
        except FileNotFoundError:
            continue  # uninstalled just now


def _registry_key(hive: str, path: str) -> tuple[dict[str, object], list[str]]:
    if sys.platform == "win32":
        import winreg

        with winreg.OpenKey(getattr(winreg, hive), path) as key:
            children, values, _modified = winreg.QueryInfoKey(key)
            return (
                dict(winreg.EnumValue(key, index)[:2] for index in range(values)),
                [winreg.EnumKey(key, index) for index in range(children)],
            )
    raise OSError("there is no registry")
