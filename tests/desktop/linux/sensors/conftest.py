"""The real LinuxPresence, in this process, on a throw-away desktop."""

import contextlib
import sys

import pytest

from tests.desktop.test_presence_contract import CountingListener, World
from tests.real_desktop.bench import Desktop

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="package")
def shared_desktop():
    with Desktop(panel="none", notifier="none") as desktop:
        yield desktop


@pytest.fixture
def desktop(shared_desktop, monkeypatch):
    """One desktop serves every test, and what a test spawns on it ends with that test."""
    from tests.real_desktop.situations import end

    spawned = []
    spawn = shared_desktop.spawn

    def remember(*command, **options):
        spawned.append(spawn(*command, **options))
        return spawned[-1]

    monkeypatch.setattr(shared_desktop, "spawn", remember)
    shared_desktop.adopt(monkeypatch)
    yield shared_desktop
    for child in spawned:
        if child.returncode is None:
            end(child)


@pytest.fixture
def sense():
    """`sense()` gives a World whose Presence looks at the desktop that this process has adopted."""
    from traynotify.desktop.linux.bus.connection import Bus
    from traynotify.desktop.linux.display.watching import Display
    from traynotify.desktop.linux.presence import LinuxPresence

    def start(world=None):
        world = world or World()
        world.listener = CountingListener()
        bus = stack.enter_context(contextlib.closing(Bus("session")))
        display = stack.enter_context(contextlib.closing(Display(on_end=lambda: None)))
        presence = LinuxPresence(world.listener, bus, display)
        world.presence = stack.enter_context(contextlib.closing(presence))
        return world

    with contextlib.ExitStack() as stack:
        yield start
