import os
import sys

import pytest

from tests.desktop.linux.private_bus import private_bus
from tests.desktop.listening import RecordingListener

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # jeepney is not installed


@pytest.fixture(autouse=True)
def no_real_desktop(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def daemon(monkeypatch):
    with private_bus() as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.address)
        yield bus


@pytest.fixture
def listener():
    return RecordingListener()


@pytest.fixture
def only_program(tmp_path, monkeypatch):
    """Makes a script the one program on PATH. Returns a function that reads its arguments."""
    folder = tmp_path / "bin"
    folder.mkdir()

    def install(name, then=""):
        log = tmp_path / f"{name}.log"
        (folder / name).write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >'{log}'\n{then}\n")
        os.chmod(folder / name, 0o700)
        monkeypatch.setenv("PATH", str(folder))
        return lambda: log.read_text().splitlines() if log.exists() else []

    return install
