"""The icon in an old X11 tray, which XFCE's panel also offers."""

import gc
import re
import sys
import threading
import weakref

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice
from tests.desktop.test_tray_contract import DONE, VIEW, serving
from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until
from traynotify.desktop.linux.tray.xembed_tray import XEmbedTray
from traynotify.desktop.protocols import Icon, MenuItem, Shape


@pytest.fixture
def tray(listener):
    tray = XEmbedTray(listener)
    tray.show(VIEW)
    return tray


@pytest.fixture
def desktop(home, monkeypatch):
    with Desktop(panel="none", notifier="none") as desktop:
        desktop.adopt(monkeypatch)
        yield desktop


def place(desktop):
    """The icon's left, top, width and height, once it is in the panel's right half."""
    return next((box for box in desktop.windows("traynotify") if box[0] > 500), None)


def picture(desktop):
    left, top, width, height = until(lambda: place(desktop), "the icon")
    return desktop.screenshot().crop((left, top, left + width, top + height)).tobytes()


def title(desktop):
    return desktop.run("xdotool", "search", "--class", "traynotify", "getwindowname").stdout.strip()


@pytest.mark.desktop
def test_the_icon_waits_for_a_tray_follows_the_view_and_outlives_the_panel(tray, listener, desktop):
    def a_click_gives(action):
        listener.actions.clear()
        left, top, width, height = until(lambda: place(desktop), "the icon")
        desktop.mouse(left + width // 2, top + height // 2)
        return action in listener.actions

    with serving(tray):
        until(lambda: "no tray" in tray.health().problem)
        desktop.start("panel")
        until(lambda: a_click_gives(DONE))
        assert tray.health().works
        assert "no menus" in tray.health().problem
        until(lambda: picture(desktop).startswith(b"\xff" * 12), "a clean white corner")

        before, resume = picture(desktop), Choice("resume")
        menu = (
            MenuItem("Reset timer", Choice("reset")),
            MenuItem("Resume", resume, is_default=True),
        )
        tray.show(replace(VIEW, icon=Icon(Shape.PAUSED), tooltip="9–10 Řeka 水…", menu=menu))
        until(lambda: picture(desktop) != before)
        assert title(desktop) == "9-10 Reka ?..."

        desktop.restart("panel")
        until(lambda: a_click_gives(resume))
    assert not desktop.windows("traynotify")


@pytest.mark.desktop
def test_one_thread_alone_talks_to_the_x_server(tray, desktop, monkeypatch):
    """With two, python-xlib now and then leaves a request unsent, such as the one to quit."""
    from Xlib.protocol.display import Display

    talkers, talk = set(), Display.send_and_recv

    def note(*arguments, **options):
        talkers.add(threading.get_ident())
        talk(*arguments, **options)

    monkeypatch.setattr(Display, "send_and_recv", note)
    with serving(tray):
        until(lambda: "no tray" in tray.health().problem)
        tray.show(replace(VIEW, tooltip="Paused"))
        until(lambda: title(desktop) == "Paused")
    assert len(talkers) == 1


@pytest.mark.desktop
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_an_icon_that_outlives_its_x_server_goes_quietly(listener, monkeypatch):
    with Desktop(panel="none", notifier="none") as desktop:
        desktop.adopt(monkeypatch)
        icon = XEmbedTray(listener)._create_icon()
        icon._window.unmap()  # a request that is still unsent
    left = weakref.ref(icon)
    del icon
    gc.collect()
    assert left() is None


def test_without_a_display_it_says_so_and_serves_until_stopped(tray, listener, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    for name in ("pystray", "pystray._xorg"):  # it connects on import
        monkeypatch.delitem(sys.modules, name, raising=False)
    with serving(tray):
        until(lambda: "desktop_changed" in listener.events)
        assert not tray.health().works
        assert re.search("cannot be shown: .*display", tray.health().problem)


def test_stop_before_run_makes_run_return(tray):
    tray.stop()
    tray.run()
    assert tray._pystray is None
