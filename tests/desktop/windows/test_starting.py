"""How other programs are started: a child of ours, and the browser."""

import subprocess
import sys
import uuid

from tests.desktop.windows.marks import windows_only
from traynotify.desktop import launch

pytestmark = windows_only

FLAGS = """
import ctypes
info = (ctypes.c_uint32 * 26)()
ctypes.windll.kernel32.GetStartupInfoW(info)
print(info[15])
"""


def test_a_child_does_not_spin_the_pointer():
    flags = subprocess.check_output([sys.executable, "-c", FLAGS], **launch.unnoticed())
    assert int(flags) & 0x80


def test_a_clone_is_one_word_in_the_registry(monkeypatch):
    monkeypatch.setattr(launch, "_BY_FOLDER", folder := [r"C:\Users\José\my apps"])
    monkeypatch.setattr(sys, "argv", folder)
    assert launch.windows_line("--at-login").endswith(rf'.exe" "{folder[0]}" --at-login')


def test_the_browser_is_the_program_that_takes_links():
    import winreg

    from traynotify.desktop.windows.browser import default_browser

    scheme = f"test{uuid.uuid4().hex}"
    assert default_browser(scheme) is None
    parts = [rf"Software\Classes\{scheme}", "shell", "open", "command"]
    command = f'"{sys.executable}" -url "%1"'
    winreg.SetValue(winreg.HKEY_CURRENT_USER, "\\".join(parts), winreg.REG_SZ, command)
    try:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, parts[0]) as key:
            winreg.SetValueEx(key, "URL Protocol", 0, winreg.REG_SZ, "")
        assert default_browser(scheme) == sys.executable
    finally:
        for depth in range(len(parts), 0, -1):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, "\\".join(parts[:depth]))
