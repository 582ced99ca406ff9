"""The frozen programs' entry script, started as PyInstaller's loader leaves it."""

import subprocess
import sys

from tests.desktop.windows.marks import windows_only

LOADER = """
import atexit, ctypes, runpy, sys
kernel, folder = ctypes.WinDLL("kernel32"), ctypes.create_unicode_buffer(300)
sys._MEIPASS = sys.prefix
assert kernel.SetDllDirectoryW(sys._MEIPASS)
atexit.register(lambda: (kernel.GetDllDirectoryW(300, folder), print(repr(folder.value))))
runpy.run_path("installers/windows/entry.py")
"""


@windows_only
def test_programs_that_the_app_starts_are_not_sent_to_its_libraries(pytestconfig):
    command = [sys.executable, "-c", LOADER, "--version"]
    output = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True, timeout=60)
    version, inherited_folder = output.splitlines()
    assert "traynotify" in version
    assert inherited_folder == "''"
