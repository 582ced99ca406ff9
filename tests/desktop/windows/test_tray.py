"""The tray on a real taskbar: its menu is read from Windows, and worked with the keyboard."""

import ctypes
import subprocess
import sys
import threading
from ctypes.wintypes import BOOL, HMENU, HWND, LPARAM, LPWSTR, UINT, WPARAM

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice, RecordingListener
from tests.desktop.test_notifier_contract import WATER
from tests.desktop.test_tray_contract import DONE, LABELS, VIEW, TrayContract, serving
from tests.desktop.windows.marks import windows_only
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import MenuItem
from traynotify.desktop.windows import events, win32
from traynotify.desktop.windows import tray as module
from traynotify.desktop.windows.notifier import BalloonNotifier
from traynotify.desktop.windows.win32 import Function

NIM_DELETE, NIF_ICON, NIF_TIP = 2, 2, 4
WM_KEYDOWN, VK_RETURN, VK_DOWN = 0x100, 0x0D, 0x28
MF_CHECKED, MF_BYPOSITION = 0x8, 0x400

GetMenuItemCount = Function("user32.GetMenuItemCount", ctypes.c_int, HMENU)
GetMenuState = Function("user32.GetMenuState", UINT, HMENU, UINT, UINT)
GetMenuString = Function("user32.GetMenuStringW", UINT, HMENU, UINT, LPWSTR, UINT, UINT)
GetSubMenu = Function("user32.GetSubMenu", HMENU, HMENU, UINT)
IsWindowVisible = Function("user32.IsWindowVisible", BOOL, HWND)
SendMessage = Function("user32.SendMessageW", LPARAM, HWND, UINT, WPARAM, LPARAM)


def entries(menu):
    texts = []
    for position in range(GetMenuItemCount(menu)):
        text = ctypes.create_unicode_buffer(1000)
        GetMenuString(menu, position, text, len(text), MF_BYPOSITION)
        texts.append(text.value.replace("&&", "\0").replace("&", "").replace("\0", "&"))
    return texts


class Taskbar:
    """Windows will not say what an icon shows, so this notes what the taskbar accepted."""

    def __init__(self, tray, monkeypatch):
        self.tray, self.deliver = tray, win32.Shell_NotifyIcon
        self.accepted, self.present, self.busy = [], False, False
        monkeypatch.setattr(win32, "Shell_NotifyIcon", self.note)

    def note(self, command, data):
        if self.busy or not self.deliver(command, data):
            return False
        self.present = command != NIM_DELETE
        self.accepted.append(data)
        return True

    def latest(self, flag):
        return next(data for data in reversed(self.accepted) if data.uFlags & flag)

    @property
    def window(self):
        return self.tray._pystray._hwnd

    @property
    def menu(self):
        return self.tray._pystray._menu_handle[0]

    def visible(self):
        return self.present

    def picture(self):
        return self.latest(NIF_ICON).hIcon, self.tray._pystray.icon.tobytes()

    def tooltip(self):
        return self.latest(NIF_TIP).szTip.replace("＆", "&")

    def labels(self):
        return [text for text in entries(self.menu) if text]

    def ticked(self, label):
        position = entries(self.menu).index(label)
        return bool(GetMenuState(self.menu, position, MF_BYPOSITION) & MF_CHECKED)

    def updates(self):
        return len(self.accepted)

    def menu_is_open(self):
        return bool(IsWindowVisible(win32.FindWindow("#32768", None)))

    def open_menu(self, event=module.WM_LBUTTONUP):
        win32.PostMessage(self.window, module.WM_ICON_EVENT, 0, event)
        until(self.menu_is_open, "the menu")

    def key(self, code):
        win32.PostMessage(self.window, WM_KEYDOWN, code, 0)

    def choose(self, *labels):
        menu = self.menu
        for depth, label in enumerate(labels):
            texts = entries(menu)
            # A submenu opens with its first entry selected.
            for _ in range([text for text in texts if text].index(label) + (depth == 0)):
                self.key(VK_DOWN)
            menu = GetSubMenu(menu, texts.index(label))
            self.key(VK_RETURN)
        until(lambda: not self.tray._menu_is_open)

    def click(self, *labels):
        self.open_menu()
        self.choose(*labels)

    def restart(self):
        self.note(NIM_DELETE, self.accepted[-1])
        self.announce()

    def announce(self):
        SendMessage(self.window, win32.RegisterWindowMessage("TaskbarCreated"), 0, 0)


class Listener(RecordingListener):
    def __init__(self):
        super().__init__()
        self.ending = threading.Event()

    def session_ending(self):
        self.ending.set()


@windows_only
class TestWindowsTray(TrayContract):
    @pytest.fixture
    def listener(self):
        return Listener()

    @pytest.fixture
    def tray(self, listener):
        return module.WindowsTray(listener, events.SessionEvents(listener))

    @pytest.fixture
    def panel(self, tray, monkeypatch):
        return Taskbar(tray, monkeypatch)

    @pytest.mark.parametrize("event", [module.WM_RBUTTONUP, module.NIN_BALLOONUSERCLICK])
    def test_a_right_click_and_a_click_on_the_balloon_open_the_menu(
        self, shown, panel, listener, event
    ):
        panel.open_menu(event)
        panel.choose("Done")
        assert listener.actions == [DONE]

    def test_an_open_menu_stays_open_and_does_what_it_says(self, shown, panel, listener):
        panel.open_menu()
        others = tuple(MenuItem("Quit", Choice("quit")) for _ in range(4))
        shown.show(replace(VIEW, tooltip="changed", menu=others))
        until(lambda: panel.tooltip() == "changed")
        assert (panel.menu_is_open(), panel.labels()) == (True, LABELS)
        panel.choose("Done")
        assert listener.actions == [DONE]
        until(lambda: panel.labels() == ["Quit"] * 4)

    def test_stop_closes_an_open_menu(self, shown, panel):
        panel.open_menu()
        shown.stop()
        until(lambda: not panel.visible() and not panel.menu_is_open())

    def test_the_icon_returns_after_explorer_restarts(self, shown, panel):
        panel.restart()
        assert (panel.visible(), panel.tooltip()) == (True, VIEW.tooltip)

    def test_an_announcement_from_a_taskbar_that_has_the_icon_is_no_problem(self, shown, panel):
        panel.announce()
        assert shown.health().works

    def test_a_taskbar_too_busy_at_login_is_tried_again(self, tray, panel, monkeypatch):
        monkeypatch.setattr(module, "RETRY_MILLISECONDS", 50)
        panel.busy = True
        tray.show(VIEW)
        with serving(tray):
            until(lambda: "taskbar" in tray.health().problem)
            panel.busy = False
            until(lambda: panel.visible() and tray.health().works)

    def test_the_icon_is_drawn_anew_for_another_scale(self, shown, panel, monkeypatch):
        monkeypatch.setattr(win32, "GetDpiForWindow", lambda _window: 240)
        before = panel.updates()
        SendMessage(panel.window, module.WM_DISPLAYCHANGE, 0, 0)
        assert (shown._pystray.icon.size, panel.updates()) == ((40, 40), before + 1)

    def test_long_text_is_trimmed_to_what_the_taskbar_takes(self, shown, panel):
        shown.show(replace(VIEW, tooltip="💧" * 200))
        until(lambda: panel.tooltip() == "💧" * 63 + "…")
        assert shown.show_balloon("💧" * 200, "💧" * 200, sound=False)
        balloon = panel.latest(module.NIF_INFO)
        assert (balloon.szInfoTitle, balloon.szInfo) == ("💧" * 31 + "…", "💧" * 127 + "…")

    def test_a_balloon_has_its_reminders_icon(self, shown, panel):
        BalloonNotifier(shown, RecordingListener()).show(replace(WATER, icon="pill"))
        balloon = panel.latest(module.NIF_INFO)
        assert balloon.hBalloonIcon
        assert balloon.dwInfoFlags & module.NIIF_LARGE_ICON

    def test_logout_is_allowed_and_waits_for_the_app(self, shown, panel, listener, monkeypatch):
        monkeypatch.setattr(events, "SECONDS_TO_SAVE", 60)
        assert SendMessage(panel.window, events.WM_QUERYENDSESSION, 0, 0)
        SendMessage(panel.window, events.WM_ENDSESSION, False, 0)  # another app objected
        assert not listener.ending.is_set()
        logout = threading.Thread(
            target=SendMessage, args=(panel.window, events.WM_ENDSESSION, True, 0)
        )
        logout.start()
        assert listener.ending.wait(30)
        assert logout.is_alive()
        shown.stop()
        until(lambda: not logout.is_alive())


CTRL_C = """
import signal, threading, time
from tests.desktop.listening import RecordingListener
from tests.desktop.test_tray_contract import VIEW
from traynotify.desktop.windows.events import SessionEvents
from traynotify.desktop.windows.tray import WindowsTray

def interrupt():
    tray._on_taskbar.wait()
    time.sleep(0.5)  # so that only the signal can wake the loop
    signal.raise_signal(signal.SIGINT)

listener = RecordingListener()
tray = WindowsTray(listener, SessionEvents(listener))
signal.signal(signal.SIGINT, lambda *_: tray.stop())
tray.show(VIEW)
threading.Thread(target=interrupt).start()
tray.run()
print("stopped")
"""


@windows_only
def test_ctrl_c_reaches_a_main_thread_that_waits_for_messages(pytestconfig):
    """Windows raises the signal on a thread of its own, as this does."""
    result = subprocess.run(
        [sys.executable, "-c", CTRL_C],
        cwd=pytestconfig.rootpath,
        input="",
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.stdout, result.stderr) == ("stopped\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("abcd", "abcd"), ("abcde", "abc…"), ("💧💧", "💧💧"), ("💧💧a", "💧…"), ("a\0\ud800", "a ?")],
)
def test_clipping_counts_utf_16_units_and_splits_no_character(text, expected):
    assert win32.clip(text, 4) == expected
