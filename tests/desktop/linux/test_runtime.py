"""Without XDG_RUNTIME_DIR, nothing in the working folder is taken for a server."""

import socket
from pathlib import Path

import pytest

from traynotify.desktop.linux.bus.sockets import find_socket
from traynotify.desktop.linux.display.compositor import Compositor
from traynotify.desktop.linux.sensors import pipewire, pulse


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pipewire, "installed", lambda _program: True)
    for name in ("PIPEWIRE_RUNTIME_DIR", "PULSE_RUNTIME_PATH", "PULSE_SERVER"):
        monkeypatch.delenv(name, raising=False)
    for folder in (tmp_path, tmp_path / "None"):
        (folder / "pulse").mkdir(parents=True)
        (folder / "pulse" / "native").touch()
        (folder / "pipewire-0").touch()


def found():
    streams = pulse.Streams(helpers=None)
    return [pipewire.readable(), streams.present(), bool(find_socket("session"))]


@pytest.mark.parametrize("value", [None, "", "."])
def test_no_server_is_found_without_the_folder(monkeypatch, value):
    if value is not None:
        monkeypatch.setenv("XDG_RUNTIME_DIR", value)
    assert found() == [False] * 3
    with socket.socket(socket.AF_UNIX) as stranger:
        stranger.bind("wayland-0")
        stranger.listen()
        with pytest.raises(FileNotFoundError):
            Compositor(0.1)


def test_the_servers_are_found_in_the_folder(monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(Path.cwd()))
    assert found() == [True] * 3
