"""The Run key, in the real registry, under a name that is the test's own."""

import sys
import uuid

import pytest

from tests.desktop.autostart_contract import AutostartContract, run_from
from traynotify.core.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
if sys.platform == "win32":
    import winreg

    from traynotify.desktop.windows.autostart import APPROVED, RUN, WindowsAutostart

NAME = f"traynotify-test-{uuid.uuid4().hex}"


def approve(first_byte):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, APPROVED) as key:
        winreg.SetValueEx(key, NAME, 0, winreg.REG_BINARY, bytes([first_byte]) + bytes(11))


class TestWindowsAutostart(AutostartContract):
    @pytest.fixture
    def autostart(self):
        autostart = WindowsAutostart(NAME)
        yield autostart
        autostart.disable()

    @pytest.fixture
    def switch_off(self):
        return lambda: approve(3)

    def test_switched_back_on_in_task_manager_is_on(self, autostart):
        autostart.enable()
        approve(2)
        assert autostart.status().state == "on"

    @pytest.mark.parametrize(
        ("console", "windowless", "arguments"),
        [
            ("python.exe", "pythonw.exe", "-P -m traynotify --at-login"),
            ("traynotify.exe", "traynotify-tray.exe", "--at-login"),
        ],
    )
    def test_the_entry_quotes_the_program_that_has_no_console(
        self, autostart, tmp_path, monkeypatch, console, windowless, arguments
    ):
        program = run_from(monkeypatch, tmp_path / "Zoë 测试", console).with_name(windowless)
        program.touch()
        monkeypatch.setattr(sys, "frozen", console == "traynotify.exe", raising=False)
        autostart.enable()
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN) as key:
            assert winreg.QueryValueEx(key, NAME)[0] == f'"{program}" {arguments}'

    def test_a_command_too_long_for_windows_is_refused(self, autostart, monkeypatch):
        monkeypatch.setattr(sys, "executable", "C:\\" + "a" * 230 + "\\python.exe")
        with pytest.raises(UserError, match="shorter path"):
            autostart.enable()

    def test_the_stores_python_is_refused(self, autostart, monkeypatch):
        monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\Python.3.11")
        with pytest.raises(UserError, match="Microsoft Store"):
            autostart.enable()
