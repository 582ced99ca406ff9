"""The break card on whole desktops: `pytest tests/real_desktop/sessions/break_card.py -k Xfce`.

Debian packages: those of gnome.py, kde.py and sway.py, and xfwm4 xfce4-settings xwayland
fonts-inter fonts-noto-cjk. Run sway as a user other than root. Pictures go to $SCREENSHOTS.
"""

import time

import pytest

from tests import needs
from tests.features.breaks.scenes import scene
from tests.real_desktop.bench import Desktop
from tests.real_desktop.break_card import CardContract, Seat
from tests.real_desktop.sessions import gnome, kde, sway
from tests.real_desktop.sessions.tour import PICTURES
from tests.real_desktop.waiting import until


class OnDesktop(CardContract):
    panel = "none"
    size = "1024x640"

    @pytest.fixture(scope="class")
    @classmethod
    def seat(cls):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DESKTOP_SIZE", cls.size)
            with Desktop(panel=cls.panel, notifier="none") as desktop:
                yield cls.sit_down(desktop)

    def photograph(self, seat, subject, shown):
        PICTURES.mkdir(parents=True, exist_ok=True)
        with seat.card(shown) as card:
            time.sleep(1)  # nothing tells when an animation has ended
            seat.desktop.screenshot(PICTURES / f"break-{type(self).__name__[4:]}-{subject}.png")
            left, top, right, bottom = card.box
            return right - left, seat.brightness((left + 45, top + 45, right - 45, bottom - 45))

    @pytest.mark.parametrize("style", ["card", "screen"])
    def test_how_it_looks(self, seat, style):
        _, brightness = self.photograph(seat, style, scene(style=style))
        assert brightness > 200
        seat.await_keyboard()


class TestXfce(OnDesktop):
    panel = "xfce"
    size = "1280x800"

    @staticmethod
    def sit_down(desktop):
        needs.programs("xfwm4", "xfsettingsd")
        desktop.stop("openbox")
        desktop.spawn("xfsettingsd", "--sm-client-disable")
        desktop.spawn("xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off")
        until(lambda: "Xfwm4" in desktop.run("wmctrl", "-m", check=False).stdout, "xfwm4")
        return Seat(desktop)

    def test_dark_at_twice_the_size(self, seat):
        usual, _ = self.photograph(seat, "de", scene("de"))
        for key, kind, value in [
            ("/Net/ThemeName", "string", "Adwaita-dark"),
            ("/Gdk/WindowScalingFactor", "int", "2"),
        ]:
            seat.desktop.run("xfconf-query", "-c", "xsettings", "-np", key, "-t", kind, "-s", value)
        time.sleep(1)
        width, brightness = self.photograph(seat, "dark-200", scene("ja"))
        assert (width, brightness < 70) == (2 * usual, True)
        self.photograph(seat, "dark-200-screen", scene("zh_CN", style="screen"))


class InSession(OnDesktop):
    @classmethod
    def sit_down(cls, desktop):
        return cls.session_class(desktop).seat()


class TestPlasmaX11(InSession):
    session_class = kde.OnX11


class TestPlasmaWayland(InSession):
    session_class = kde.OnWayland


class TestGnomeX11(InSession):
    session_class = gnome.OnX11


class TestGnomeWayland(InSession):
    session_class = gnome.OnWayland


class TestSway(InSession):
    session_class = sway.Sway
