"""With default settings the app opens no network connection."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop

# Python loads this into each of its processes on the desktop, before any of the app.
WATCHER = """
import os, sys

def note(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"):
        what = f"family {int(arguments[0].family)}"
    elif event.startswith(("socket.getaddr", "socket.gethostby", "socket.getnameinfo")):
        what = "look-up"
    else:
        return
    with open(os.environ["SOCKET_LOG"], "a") as log:
        log.write(what + "\\n")

sys.addaudithook(note)
"""
UNIX = "family 1"
CONTROL = """
import socket, time
held = socket.socket()
held.bind(("127.0.0.1", 0))
socket.getaddrinfo("127.0.0.1", 0)
time.sleep(60)
"""


def socket_kinds(pid):
    """As the kernel names them, for a process and its children. This sees C libraries' too."""
    kinds = set()
    for descriptor in Path(f"/proc/{pid}/fd").glob("*"):
        with suppress(OSError):  # it is no socket, or has just been closed
            name = os.getxattr(descriptor, "system.sockprotoname")
            kinds.add(name.decode().rstrip("\0").split("-")[0])
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            kinds.update(*map(socket_kinds, children.read_text().split()))
    return kinds


def test_with_default_settings_every_socket_is_a_local_one(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    log = tmp_path / "sockets"
    with Desktop() as desktop:
        desktop.env |= {"PYTHONPATH": str(tmp_path), "SOCKET_LOG": str(log)}
        app = desktop.launch()
        desktop.notifications.wait("Welcome")
        shown = len(desktop.notifications.shown)
        desktop.command("remind", "water")
        desktop.notifications.wait("water", after=shown)
        desktop.command("done")
        desktop.click("Pause", "1 hour")
        assert socket_kinds(app.pid) == {"UNIX"}
        desktop.click("Quit")
        assert app.wait(30) == 0
        assert set(log.read_text().splitlines()) == {UNIX}

        control = desktop.spawn(sys.executable, "-c", CONTROL)
        until(lambda: "look-up" in log.read_text(), "the watcher to notice a look-up")
        assert set(log.read_text().splitlines()) > {UNIX, "look-up"}
        assert "TCP" in socket_kinds(control.pid)
