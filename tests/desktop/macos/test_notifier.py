"""Notification Center and the panel, and the choice between them."""

import itertools
import threading
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from tests.desktop.macos.fake_appkit import SCREEN, NSButton, NSImageView, NSTextField
from tests.desktop.macos.fake_runtime import send
from tests.desktop.macos.fake_services import (
    ALLOWED,
    DENIED,
    UNDECIDED,
    UNUserNotificationCenter,
)
from tests.desktop.test_notifier_contract import DONE, EYES, WATER, NotifierContract, titles
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import Button, UndeliveredError

OUR_APP = "local.traynotify.app", "/Applications/traynotify.app"
PYTHON_APP = "Python.framework/Versions/3.13/Resources/Python.app"


class Banners:
    def __init__(self, mac):
        self.mac = mac
        self.center = mac.the(UNUserNotificationCenter)

    def popups(self):
        shown = list(self.center._delivered.values())
        return [(c._title, c._body, list(self.center._buttons(c))) for c in shown]

    def press(self, label):
        identifier, content = list(self.center._delivered.items())[-1]
        self.center._respond(identifier, self.center._buttons(content)[label])

    def click(self):
        identifier = list(self.center._delivered)[-1]
        self.center._respond(identifier, "com.apple.UNNotificationDefaultActionIdentifier")

    def icon(self):
        return list(self.center._delivered.values())[-1]._picture

    def break_down(self):
        self.center._permission = DENIED
        self.mac.broken.add("WindowServer")  # or the panel would stand in


class Panels:
    def __init__(self, mac):
        self.mac = mac

    def popups(self):
        return [
            (
                *(label._text for label in window._views(NSTextField)),
                [button._title for button in window._views(NSButton) if not button._transparent],
            )
            for window in list(self.mac.windows)
        ]

    def press(self, label, times=1):
        (button,) = (b for b in self.mac.windows[-1]._views(NSButton) if b._title == label)
        self.mac.on_main(
            lambda: [send(button._target, button._action, button) for _ in range(times)]
        )

    def click(self):
        self.press(next(b._title for b in self.mac.windows[-1]._views(NSButton) if b._transparent))

    def icon(self):
        return next((view._image._bytes for view in self.mac.windows[-1]._views(NSImageView)), None)

    def break_down(self):
        self.mac.broken.add("WindowServer")


@pytest.fixture
def event_loop(mac):
    running = True

    def loop():
        while running:
            mac.turn_loop()

    mac.main_thread = threading.Thread(target=loop, daemon=True)
    mac.main_thread.start()
    yield
    mac.on_main(lambda: None)
    running = False
    mac.main_queue.put(lambda: None)
    mac.main_thread.join()


@pytest.fixture
def at_quit():
    return ExitStack()


@pytest.fixture
def start(mac, listener, at_quit):
    from traynotify.desktop.macos.notifier import best_notifier

    def start(bundle=OUR_APP, permission=ALLOWED):
        mac.bundle = bundle
        mac.the(UNUserNotificationCenter)._permission = permission
        return best_notifier(listener, at_quit)

    return start


class MacContract(NotifierContract):
    def test_sound_is_off_the_systems_own_or_a_file(self, notifier, mac, listener, tmp_path):
        (tmp_path / "ding").write_bytes(b"FORM")
        (tmp_path / "empty").touch()
        ding, empty, gone = (str(tmp_path / name) for name in ("ding", "empty", "gone"))
        for sound in (False, True, ding, empty, gone):
            notifier.show(replace(WATER, sound=sound))
        mac.on_main(lambda: None)
        assert mac.sounds == [self.own_sound, ding, "alert", "alert"]
        assert listener.sounds == {
            ding: "",
            empty: "the system cannot read it, or has no speaker",
            gone: "there is no such file",
        }


class TestNotificationCenter(MacContract):
    own_sound = "default"

    @pytest.fixture
    def notifier(self, start, event_loop):
        return start()

    @pytest.fixture
    def screen(self, mac):
        return Banners(mac)

    @pytest.mark.parametrize(("urgent", "level"), [(False, None), (True, 2)])
    def test_an_urgent_one_is_time_sensitive(self, notifier, screen, urgent, level):
        notifier.show(replace(WATER, urgent=urgent))
        assert [each._level for each in screen.center._delivered.values()] == [level]

    def test_where_that_is_not_allowed_the_panel_shows_it(self, notifier, screen, mac):
        screen.center._time_sensitive = 0
        notifier.show(EYES)
        notifier.show(replace(WATER, urgent=True))
        assert (titles(screen), titles(Panels(mac))) == (["Eyes"], ["Water"])
        assert not notifier.health().problem

    def test_an_earlier_notification_keeps_its_buttons(self, notifier, screen):
        notifier.show(WATER)
        notifier.show(replace(EYES, buttons=(Button("Good night", DONE),)))
        assert [buttons for *_, buttons in screen.popups()] == [["Done", "Snooze"], ["Good night"]]

    def test_a_click_on_the_text_or_on_an_earlier_runs_button_answers_nothing(
        self, notifier, screen, listener
    ):
        notifier.show(WATER)
        screen.center._respond(
            "traynotify.water", "com.apple.UNNotificationDefaultActionIdentifier"
        )
        screen.center._respond("traynotify.eyes", "0")
        assert listener.actions == []

    def test_the_user_dismisses_one(self, notifier, screen, listener):
        notifier.show(replace(WATER, on_dismiss=DONE))
        screen.center._respond(
            "traynotify.water", "com.apple.UNNotificationDismissActionIdentifier"
        )
        assert listener.actions == [DONE]

    def test_quitting_leaves_no_dead_buttons(self, notifier, screen, at_quit):
        notifier.show(WATER)
        notifier.show(EYES)
        at_quit.close()
        assert titles(screen) == ["Eyes"]

    def test_after_a_prompt_that_expired_the_panel_serves_and_offers_the_settings(
        self, start, screen, mac, listener, event_loop
    ):
        notifier = start(permission=UNDECIDED)
        screen.center._decide(DENIED)
        notifier.show(WATER)
        assert "does not allow" in notifier.health().problem
        assert notifier.health().works
        content = mac.windows[0]._content
        assert_tidy([view._frame for view in content._subviews], content._frame)
        Panels(mac).press("Allow notifications in System Settings…")
        assert mac.opened == ["x-apple.systempreferences:com.apple.preference.notifications"]
        Panels(mac).press("Done")
        assert listener.actions == [DONE]
        listener.events.clear()
        screen.center._permission = ALLOWED
        until(lambda: not notifier.health().problem and "desktop_changed" in listener.events)

    def test_the_panel_stands_in_while_macos_is_asking(self, start, screen, mac, event_loop):
        notifier = start(permission=UNDECIDED)
        notifier.show(WATER)
        assert (titles(Panels(mac)), notifier.health().source) == (["Water"], "NSPanel")
        screen.center._decide(ALLOWED)
        notifier.show(WATER)
        until(lambda: titles(screen) == ["Water"] and not mac.windows)

    @pytest.mark.parametrize("fault", ["refused the reminder", "does not answer"])
    def test_the_panel_stands_in_for_a_failing_centre(self, notifier, mac, fault, monkeypatch):
        if fault == "does not answer":
            monkeypatch.setattr("traynotify.desktop.macos.notification_center.REPLY_TIMEOUT", 0.01)
            mac.responsive.clear()
        mac.broken.add("usernoted")
        notifier.show(WATER)
        assert titles(Panels(mac)) == ["Water"]
        assert fault in notifier.health().problem

    def test_an_alert_style_of_none_is_named(self, notifier, screen):
        until(lambda: not notifier.health().problem)
        screen.center._style = 0
        notifier.show(WATER)
        until(lambda: "alert style" in notifier.health().problem)


class TestPanel(MacContract):
    own_sound = "alert"

    @pytest.fixture
    def notifier(self, start, event_loop):
        return start(bundle=(None, "/opt/conda/bin"))

    @pytest.fixture
    def screen(self, mac):
        return Panels(mac)

    def test_it_cannot_take_the_focus(self, notifier, mac):
        notifier.show(WATER)
        (window,) = mac.windows
        assert window._style & 128
        assert window._key_only_if_needed
        assert not any(label._selectable for label in window._views(NSTextField))

    def test_the_user_dismisses_one(self, notifier, mac, listener):
        notifier.show(replace(WATER, on_dismiss=DONE))
        close = mac.windows[0]._close_button
        mac.on_main(lambda: send(close._target, close._action, close))
        assert (listener.actions, mac.windows) == ([DONE], [])

    def test_a_double_click_answers_once(self, notifier, screen, listener):
        notifier.show(WATER)
        screen.press("Done", times=2)
        assert listener.actions == [DONE]

    def test_nothing_overlaps_or_sticks_out(self, notifier, mac):
        long_buttons = (Button("A button with a good deal to say", DONE),) * 3
        notifier.show(replace(WATER, body="word " * 80, buttons=long_buttons))
        notifier.show(replace(EYES, icon="eye"))
        assert_tidy([window._frame for window in mac.windows], SCREEN)
        for window in mac.windows:
            views = [view._frame for view in window._content._subviews]
            assert_tidy(views, window._content._frame)

    def test_one_that_came_too_late_is_never_shown(self, notifier, mac, monkeypatch):
        monkeypatch.setattr("traynotify.desktop.macos.panel.SHOW_TIMEOUT", 0.01)
        busy = threading.Event()
        mac.main_queue.put(busy.wait)
        with pytest.raises(UndeliveredError, match="did not answer"):
            notifier.show(WATER)
        busy.set()
        assert mac.on_main(lambda: mac.windows) == []


def assert_tidy(frames, bounds):
    def spans(frame):
        return [(start, start + length) for start, length in zip(*frame, strict=True)]

    for frame in frames:
        assert all(
            c <= a < b <= d for (a, b), (c, d) in zip(spans(frame), spans(bounds), strict=True)
        )
    for pair in itertools.combinations(frames, 2):
        assert any(b <= c or d <= a for (a, b), (c, d) in zip(*map(spans, pair), strict=True))


@pytest.mark.parametrize(
    ("bundle", "source"),
    [
        (OUR_APP, "UserNotifications"),
        (("org.python.python", f"/Library/Frameworks/{PYTHON_APP}"), "UserNotifications"),
        (("org.python.python", f"/opt/homebrew/Frameworks/{PYTHON_APP}"), "NSPanel"),
        ((None, "/Users/zoe/.local/share/uv/python/bin"), "NSPanel"),
    ],
)
def test_a_command_with_no_event_loop_notifies_in_the_way_its_python_can(
    start, mac, bundle, source
):
    notifier = start(bundle)
    notifier.show(WATER)
    assert notifier.health().source == source
    assert titles(Banners(mac)) + titles(Panels(mac)) == ["Water"]


def test_without_a_screen_reminders_go_to_the_terminal(start, mac, capfd):
    mac.session = None
    start().show(WATER)
    assert "Time for a glass." in capfd.readouterr().out
