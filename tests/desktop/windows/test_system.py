"""The real Win32 calls behind the sensors, and the desktop as a whole."""

import contextlib
import ctypes
import os
import sys
import time
from pathlib import Path

import pytest

from tests.desktop.listening import RecordingListener
from tests.desktop.test_presence_contract import CountingListener, PresenceContract, World
from tests.desktop.windows.marks import windows_only
from traynotify.core.errors import UserError
from traynotify.desktop.protocols import Sensor
from traynotify.desktop.windows import system, toasts, win32
from traynotify.desktop.windows.events import SessionEvents
from traynotify.desktop.windows.presence import WindowsPresence
from traynotify.desktop.windows.session import WindowsDesktop

pytestmark = windows_only

STORE = r"Software\traynotify-test-consent"


@pytest.fixture
def consent_store(monkeypatch):
    """Returns a function that records an app's use of a device, in a registry key of our own."""
    import winreg

    monkeypatch.setattr(system, "CONSENT_STORE", STORE)
    created = set()

    def record(path, *, ended):
        now = int(time.time() * 1e7) + system.FILETIME_AT_UNIX_EPOCH
        parts = [STORE, *path.split("\\")]
        created.update("\\".join(parts[:end]) for end in range(1, len(parts) + 1))
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "\\".join(parts)) as key:
            winreg.SetValueEx(key, "LastUsedTimeStart", 0, winreg.REG_QWORD, now)
            winreg.SetValueEx(key, "LastUsedTimeStop", 0, winreg.REG_QWORD, now if ended else 0)

    record(r"microphone\Earlier_8wekyb3d8bbwe", ended=True)
    yield record
    for path in sorted(created, reverse=True):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)


class RealWorld(World):
    switches = (Sensor.CALL,)
    apps = {Sensor.CALL: Path(sys.executable).stem}  # noqa: RUF012

    def __init__(self, record):
        self.record = record
        self.listener = CountingListener()
        self.presence = WindowsPresence(
            system.System(self.listener), SessionEvents(self.listener), self.listener
        )

    def turn(self, sensor, on):
        self.record("microphone\\NonPackaged\\" + sys.executable.replace("\\", "#"), ended=not on)

    def touch(self):
        if not os.environ.get("CI") and "WINEPREFIX" not in os.environ:
            pytest.skip("needs a desktop that nobody is using")
        for step in (1, -1):
            ctypes.windll.user32.mouse_event(1, step, 0, 0, 0)  # MOUSEEVENTF_MOVE


class TestRealSensors(PresenceContract):
    @pytest.fixture
    def world(self, consent_store):
        return RealWorld(consent_store)


def test_structures_have_the_sizes_of_the_windows_headers():
    sizes = {win32.LastInputInfo: 8, win32.MonitorInfo: 40}
    assert {kind: ctypes.sizeof(kind) for kind in sizes} == sizes
    assert win32.SessionInfo.flags.offset == 16


def test_a_running_program_is_named_by_its_file():
    assert system.System(None).programs()[os.getpid()].lower() == "python.exe"


def test_every_function_exists():
    missing = set()
    for name, function in vars(win32).items():
        if isinstance(function, win32.Function):
            try:
                assert function._native
            except OSError:
                missing.add(name)
    assert missing <= {"NtQueryWnfStateData"}  # Wine has none


@contextlib.contextmanager
def window(width, height, style=0, extended=0):
    from ctypes.wintypes import HWND

    user32 = ctypes.WinDLL("user32")
    user32.CreateWindowExW.restype = HWND
    popup = ctypes.c_uint(0x80000000 | style)
    handle = user32.CreateWindowExW(extended, "STATIC", "", popup, 0, 0, width, height, *[None] * 4)
    try:
        yield handle
    finally:
        user32.DestroyWindow(HWND(handle))


@pytest.mark.parametrize(("margin", "expected"), [(0, True), (40, False)])
def test_a_window_fills_the_screen_only_with_no_room_to_spare(monkeypatch, margin, expected):
    metric = ctypes.windll.user32.GetSystemMetrics
    with window(metric(0), metric(1) - margin) as handle:
        monkeypatch.setattr(win32, "GetForegroundWindow", lambda: handle)
        assert system.System(None).foreground() == system.Foreground(os.getpid(), expected)


@pytest.mark.parametrize(
    ("style", "extended", "expected"),
    [
        (system.WS_VISIBLE, 0, True),
        (0, 0, False),
        (system.WS_VISIBLE | system.WS_CAPTION, 0, False),
        (system.WS_VISIBLE, 0x80, False),  # an overlay
    ],
)
def test_a_window_covers_a_monitor_whatever_has_the_focus(style, extended, expected):
    metric, topmost = ctypes.windll.user32.GetSystemMetrics, 8
    with window(metric(0), metric(1), style, extended | topmost):
        assert (os.getpid() in system.System(None).filling_a_monitor()) is expected


def test_core_audio_answers_and_this_process_is_silent_and_no_store_app():
    facts = system.System(None)
    assert os.getpid() not in facts.recording() + facts.sounding()
    assert facts.package_of(os.getpid()) == ""


def test_a_file_that_cannot_be_opened_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(toasts, "register_app_id", lambda: None)
    desktop = WindowsDesktop(RecordingListener(), tmp_path)
    with pytest.raises(UserError, match=r"gone\.json"):
        desktop.open_path(str(tmp_path / "gone.json"))
    desktop.close()
