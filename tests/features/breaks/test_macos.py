"""The Mac's arithmetic, against mocks. Whether Cocoa takes these calls, only a Mac can tell."""

import importlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from PIL import Image

from traynotify.desktop.card import displays
from traynotify.desktop.card.displays import Box, Event, Monitor


def rectangle(x, y, width, height):
    return SimpleNamespace(
        origin=SimpleNamespace(x=x, y=y), size=SimpleNamespace(width=width, height=height)
    )


@pytest.fixture
def mac(monkeypatch):
    """A Retina screen to the left of the main one and 100 points up, with a menu bar and a Dock."""
    cocoa = MagicMock(NSStatusWindowLevel=25)
    cocoa.NSPanel = type("NSPanel", (), {"alloc": cocoa.alloc})
    screen = MagicMock()
    screen.frame.return_value = rectangle(-1000, 100, 1000, 600)
    screen.visibleFrame.return_value = rectangle(-1000, 150, 1000, 525)
    screen.backingScaleFactor.return_value = 2
    cocoa.NSScreen.screens.return_value = [screen]
    for name in ("AppKit", "Foundation", "objc", "traynotify.desktop.macos.application"):
        monkeypatch.setitem(sys.modules, name, cocoa)
    name = f"{displays.__name__}.macos"
    yield cocoa, importlib.import_module(name).MacDisplay()
    del sys.modules[name]


def test_points_become_pixels_and_back(mac):
    cocoa, display = mac
    assert display.monitor() == Monitor(Box(-2000, -1400, 0, -200), Box(-2000, -1350, 0, -300), 2)
    display.show(Image.new("RGBA", (800, 300)), Box(-800, -600, 0, -300))
    frame = cocoa.alloc().initWithContentRect_styleMask_backing_defer_.call_args.args[0]
    assert frame == ((-400, 150), (400, 150))
    cocoa.NSEvent.mouseLocation.return_value = SimpleNamespace(x=-390, y=280)
    assert display.events(0) == [Event("move", 20, 40)]


@pytest.mark.parametrize("dimmed", [False, True])
def test_only_the_screen_asks_for_the_keyboard(mac, dimmed):
    cocoa, display = mac
    display.dim(dimmed)
    display.show(Image.new("RGBA", (8, 8)), Box(0, 0, 8, 8))
    assert (
        cocoa.alloc().initWithContentRect_styleMask_backing_defer_().makeKeyWindow.called == dimmed
    )


def test_a_screen_that_only_moves_is_a_change(mac):
    cocoa, display = mac
    before = display.monitors()
    cocoa.NSScreen.screens()[0].frame.return_value = rectangle(0, 0, 1000, 600)
    assert display.monitors() != before
