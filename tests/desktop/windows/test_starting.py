"""How other programs are started: a child of ours, and the browser."""

import subprocess
import sys
from unittest.mock import Mock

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


def test_the_page_goes_to_the_program_that_takes_links(tmp_path, monkeypatch):
    from traynotify.desktop.windows.browser import open_page

    monkeypatch.setattr("os.startfile", start := Mock())
    open_page(page := tmp_path.resolve() / "José Ángel.html")
    assert start.call_args.args[0].lower().endswith(".exe")
    assert start.call_args.kwargs == {"arguments": f'"{page.as_uri()}"'}
