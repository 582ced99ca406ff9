"""The break card on Openbox, which has no compositor, across two monitors."""

import sys
from pathlib import Path

import pytest

from tests import needs
from tests.features.breaks.scenes import scene
from tests.real_desktop import situations
from tests.real_desktop.bench import Desktop, stays
from tests.real_desktop.break_card import CardContract, Seat
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop

MONITORS = [(0, 0, 1024, 640), (1024, 0, 900, 600)]
APP = """
import signal
from tests.features.breaks.scenes import COMMAND, scene
from traynotify.desktop.card.handle import Card
Card(COMMAND, scene(style="screen"), lambda answer: print(answer.kind, flush=True))
signal.pause()
"""


@pytest.fixture(scope="module")
def seat():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESKTOP_SIZE", "1924x640")
        with Desktop(panel="none", notifier="none") as desktop:
            needs.programs("xrandr", "xrdb", "xsetroot")
            for number, (left, top, width, height) in enumerate(MONITORS):
                shape = f"{width}/300x{height}/200+{left}+{top}"
                desktop.run(
                    "xrandr", "--setmonitor", f"m{number}", shape, "none" if number else "screen"
                )
            desktop.run("xsetroot", "-solid", "#c0c0c0")
            yield Seat(desktop)


class TestOpenbox(CardContract):
    pass


def test_the_screen_dims_both_monitors(seat):
    corners = [(left + 5, top + 5, left + 25, top + 25) for left, top, _, _ in MONITORS]
    assert min(map(seat.brightness, corners)) > 180
    with seat.card(scene(style="screen")):
        assert sorted(seat.windows("traynotify-veil")) == MONITORS
        assert all(30 < seat.brightness(corner) < 60 for corner in corners)
    seat.await_keyboard()


@pytest.mark.parametrize(("pointer", "corner"), [(500, (1024, 590)), (1500, (1924, 590))])
def test_the_card_is_in_the_work_area_of_the_pointers_monitor(seat, pointer, corner):
    seat.desktop.run("xdotool", "mousemove", str(pointer), "500")
    area = ("_NET_WORKAREA", "32c", "-set", "_NET_WORKAREA", "0,0,1924,590")
    seat.desktop.run("xprop", "-root", "-f", *area)
    with seat.card(scene()) as card:
        assert card.box[2:] == corner


def test_on_wayland_the_card_leaves_room_for_a_panel_that_it_cannot_see(seat, monkeypatch):
    monkeypatch.setitem(seat.env, "WAYLAND_DISPLAY", "wayland-0")
    area = ("_NET_WORKAREA", "32c", "-set", "_NET_WORKAREA", "0,0,1924,640")
    seat.desktop.run("xprop", "-root", "-f", *area)
    with seat.card(scene()) as card:
        assert card.box[2:] == (1024, 588)


def test_the_countdown_moves_by_itself_but_not_while_it_waits(seat):
    with seat.card(scene(total=60, remaining=60)) as card:
        box = card.box

        def picture():
            return seat.desktop.screenshot().crop(box)

        first = picture()
        until(lambda: picture() != first, "the ring to move")
        card.send(scene(phase="waiting"))
        amber = (0xC9, 0x79, 0x08)
        until(lambda: amber in [colour for _, colour in picture().getcolors(1 << 24)], "the wait")
        waiting = picture()
        assert stays(lambda: picture() == waiting)


def test_it_follows_the_desktops_scale_and_theme(seat, monkeypatch):
    with seat.card(scene()) as card:
        width = card.box[2] - card.box[0]
        assert seat.brightness(card.box) > 200
    monkeypatch.setitem(seat.env, "GTK_THEME", "Adwaita:dark")
    seat.desktop.run("sh", "-c", "echo Xft.dpi: 192 | xrdb -nocpp")
    try:
        with seat.card(scene()) as card:
            assert card.box[2] - card.box[0] == 2 * width
            assert seat.brightness(card.box) < 110
    finally:
        seat.desktop.run("xrdb", "-remove")


def test_the_card_ends_with_its_input(seat):
    with seat.card(scene()) as card:
        card.process.stdin.close()
        assert card.process.wait(30) == 0
        assert card.process.stdout.read() == b""


def test_the_card_ends_even_while_the_display_hangs(seat):
    with seat.card(scene()) as card, seat.desktop.hung("xvfb"):
        card.send(scene(style="screen"))  # for which it must wait for the server
        card.process.stdin.close()
        assert card.process.wait(30) == 1


def test_no_process_remains_when_the_app_is_killed(seat):
    root = {"PYTHONPATH": str(Path(__file__).parents[2])}
    app = seat.desktop.spawn(sys.executable, "-c", APP, name="parent", env=root)
    until(lambda: seat.desktop.log("parent") == "ready\n", "the card")
    (child,) = seat.desktop.run("pgrep", "-P", str(app.pid)).stdout.split()
    app.kill()

    def state():
        return seat.desktop.run("ps", "-o", "state=", child, check=False).stdout.strip()

    until(lambda: state() in ("", "Z"), "the card to end")
    assert seat.windows("traynotify") == []
    seat.await_keyboard()


def test_the_portals_choice_of_light_or_dark_comes_before_the_theme(seat, monkeypatch):
    name, path = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
    settings = "org.freedesktop.portal.Settings"
    situations.mock_service(seat.desktop, name, name, path, settings)
    for choice, theme, is_dark in [(1, "light", True), (2, "dark", False), (0, "light", False)]:
        read = (settings, "Read", "ss", "v", f"ret = dbus.UInt32({choice}, variant_level=2)")
        seat.desktop.call(name, path, f"{situations.MOCK}.AddMethod", "sssss", *read)
        monkeypatch.setitem(seat.env, "GTK_THEME", theme)
        with seat.card(scene()) as card:
            assert (seat.brightness(card.box) < 110) == is_dark


@pytest.mark.parametrize("style", ["card", "screen"])
def test_it_leaves_a_monitor_that_is_unplugged(seat, style):
    seat.desktop.run("xdotool", "mousemove", "1500", "500")
    with seat.card(scene(style=style)) as card:
        assert card.box[0] > 1024
        seat.desktop.run("xrandr", "--delmonitor", "m1")
        try:
            until(lambda: any(x < 1024 for x, *_ in seat.windows("traynotify-break")), "the move")
            assert seat.windows("traynotify-veil") == (MONITORS[:1] if style == "screen" else [])
            card.click("skip")
            assert card.answer() == {"kind": "skip"}
        finally:
            seat.desktop.run("xrandr", "--setmonitor", "m1", "900/300x600/200+1024+0", "none")
    seat.await_keyboard()


def test_a_screen_reader_is_known_by_the_accessibility_bus(seat):
    def is_on():
        script = "from traynotify.desktop.card import screen_reader as s; print(s.is_on())"
        return seat.desktop.run(sys.executable, "-c", script).stdout

    assert is_on() == "False\n"
    name, path, status = "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Status"
    situations.mock_service(seat.desktop, name, name, path, status)
    flag = status, "ScreenReaderEnabled", ("b", True)
    seat.desktop.call(name, path, f"{situations.MOCK}.AddProperty", "ssv", *flag)
    assert is_on() == "True\n"
