"""Linux notifications, shown by real daemons."""

import contextlib
import html
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice, RecordingListener
from tests.desktop.test_notifier_contract import WATER, NotifierContract
from tests.real_desktop.waiting import until
from traynotify.desktop import open_desktop

pytestmark = pytest.mark.desktop


class Screen:
    def __init__(self, desktop):
        self._desktop = desktop
        self.press = desktop.press

    def popups(self):
        desktop = self._desktop
        desktop.notifications.catch_up()
        until(lambda: len(desktop.notifications.open) == len(desktop.popups_on_screen()))
        popups = desktop.notifications.open
        assert not any("<" in popup.body for popup in popups)
        return [(popup.title, html.unescape(popup.body), popup.buttons) for popup in popups]

    def click(self):
        left, top, width, _ = self._desktop.popups_on_screen()[0]
        self._desktop.mouse(left + width // 2, top + 20)
        self._desktop.run("xdotool", "mousemove", "0", "300")

    def close(self):
        left, top, width, _ = self._desktop.popups_on_screen()[0]
        place = str(left + width // 2), str(top + 20)
        self._desktop.run("xdotool", "mousemove", *place, "click", "3", "mousemove", "0", "300")

    def icon(self):
        _, path = self._desktop.notifications.open[-1].hints.get("image-path", ("s", None))
        return path and Path(path).read_bytes()

    def break_down(self):
        self._desktop.stop("notifier")


class TestOnXfce(NotifierContract):
    @pytest.fixture
    def screen(self, shared_desktop):
        shared_desktop.restart("notifier")
        shared_desktop.notifications.shown.clear()
        return Screen(shared_desktop)

    @pytest.fixture
    def notifier(self, screen, shared_desktop, listener, monkeypatch, tmp_path):
        shared_desktop.adopt(monkeypatch)
        with contextlib.closing(open_desktop(listener, tmp_path)) as desktop:
            yield desktop.notifier

    def test_the_user_dismisses_one(self, notifier, screen, listener):
        notifier.show(replace(WATER, on_dismiss=Choice("dismissed")))
        until(screen.popups)
        screen.close()
        assert until(lambda: listener.actions) == [Choice("dismissed")]

    def test_a_click_on_the_text_has_an_action_of_its_own(self, notifier, screen, listener):
        """xfce4-notifyd 0.7 only closes the pop-up. Either way, no button is pressed."""
        notifier.show(replace(WATER, on_click=Choice("open")))
        until(screen.popups)
        screen.click()
        until(lambda: not screen.popups())
        assert listener.actions in ([], [Choice("open")])


def test_dunst_gets_actions_but_shows_no_buttons(start_desktop, monkeypatch, tmp_path):
    desktop = start_desktop(panel="none", notifier="dunst")
    desktop.adopt(monkeypatch)
    with contextlib.closing(open_desktop(RecordingListener(), tmp_path)) as linux:
        linux.notifier.show(WATER)
        assert desktop.notifications.wait("Water").buttons == ["Done", "Snooze"]
        assert not linux.notifier.has_buttons()
        assert "dunst shows no buttons" in linux.notifier.health().problem
        linux.notifier.withdraw("water")
        until(lambda: not desktop.notifications.open)
