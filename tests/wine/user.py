"""A user's hands and eyes on Wine's desktop, from a Windows Python."""

import ctypes
import json
import subprocess
from ctypes.wintypes import BOOL, HWND, LPARAM, LPWSTR, POINT, UINT, WPARAM

from tests.real_desktop.waiting import until
from tests.running import QUICK
from traynotify.desktop.windows.system import _windows
from traynotify.desktop.windows.win32 import Function, GetClassName

WM_GETTEXT = 0x0D
ENTER = 0x0D
MOVE, LEFT_DOWN, LEFT_UP, ABSOLUTE, KEY_UP = 1, 2, 4, 0x8000, 2
SCREEN_WIDTH, SCREEN_HEIGHT = 0, 1  # SM_...

ClientToScreen = Function("user32.ClientToScreen", BOOL, HWND, ctypes.POINTER(POINT))
IsWindowVisible = Function("user32.IsWindowVisible", BOOL, HWND)
SendMessage = Function("user32.SendMessageW", LPARAM, HWND, UINT, WPARAM, LPWSTR)


def visible(window_class):
    """From one snapshot: a walk from window to window misses one that is raised meanwhile."""
    return [each for each in _windows() if class_of(each) == window_class and IsWindowVisible(each)]


def class_of(window):
    name = ctypes.create_unicode_buffer(256)
    GetClassName(window, name, len(name))
    return name.value


def tray():
    """Wine shows its tray only while there is an icon in it."""
    return next(iter(visible("__winex11_standalone_tray")), None)


def balloons():
    texts = []
    for window in visible("tooltips_class32"):
        text = ctypes.create_unicode_buffer(300)
        SendMessage(window, WM_GETTEXT, len(text), text)
        texts.append(text.value)
    return texts


def click(window, x, y):
    """Move and click in one event: between two, a late X event can put Wine's pointer back."""
    user32 = ctypes.windll.user32
    ClientToScreen(window, point := POINT(x, y))
    across = round((point.x + 0.5) * 2**16 / user32.GetSystemMetrics(SCREEN_WIDTH))
    down = round((point.y + 0.5) * 2**16 / user32.GetSystemMetrics(SCREEN_HEIGHT))
    user32.mouse_event(MOVE | ABSOLUTE | LEFT_DOWN | LEFT_UP, across, down, 0, 0)


def open_menu():
    click(until(tray, "the icon"), 8, 8)
    until(lambda: visible("#32768"), "the menu")


def press(key):
    for flags in (0, KEY_UP):
        ctypes.windll.user32.keybd_event(key, 0, flags, 0)


def pause_from_the_menu():
    open_menu()
    press(ord("P"))
    until(lambda: len(visible("#32768")) == 2, "the choices of pause")
    press(ENTER)


def sit_down(folder):
    """Choose quick reminders, and touch the mouse: until then Wine has been idle since boot."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.json").write_text(json.dumps(QUICK))
    ctypes.windll.user32.mouse_event(MOVE, 1, 1, 0, 0)


class Commands:
    def __init__(self, *program):
        self.program = program

    def __call__(self, *arguments, check=True, typed=""):
        result = subprocess.run(
            [*self.program, *arguments],
            input=typed,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
        assert not (check and result.returncode), f"{arguments}: {result.stdout}{result.stderr}"
        return result

    def answers(self):
        return self("status", check=False).returncode == 0

    def holds(self):
        return json.loads(self("status", "--json").stdout)["holds"]
