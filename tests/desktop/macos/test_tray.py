"""The menu bar icon, with pystray's real macOS code on a fake AppKit."""

import gc
import threading

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice
from tests.desktop.macos.fake_appkit import NSApplication
from tests.desktop.macos.fake_runtime import send
from tests.desktop.test_tray_contract import DONE, LABELS, VIEW, TrayContract, serving
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import MenuItem, Reopen


class MenuBar:
    def __init__(self, mac):
        self.mac = mac

    @property
    def item(self):
        return self.mac.status_items[0]

    def visible(self):
        return any(item._button._image for item in self.mac.status_items)

    def picture(self):
        return self.item._button._image._picture.tobytes()

    def tooltip(self):
        return self.item._button._tooltip

    def labels(self):
        return [entry._title for entry in self.item._menu._items if entry._title]

    def ticked(self, label):
        return self.item._menu._find(label)._state == 1

    def updates(self):
        return self.mac.on_main(lambda: self.mac.updates)

    def open(self):
        self.mac.main_queue.put(self.item._menu._track)
        until(lambda: self.item._menu._tracking, "the menu to open")

    def choose(self, *labels):
        """The menu closes, pending calls run, and only then does the click arrive."""
        entry = self.item._menu._find(*labels)
        self.mac.on_main(self.item._menu.cancelTrackingWithoutAnimation)
        self.mac.on_main(lambda: None)
        self.mac.on_main(lambda: send(entry._target, entry._action, entry))

    def click(self, *labels):
        self.open()
        self.choose(*labels)


class TestMacTray(TrayContract):
    @pytest.fixture
    def tray(self, mac, listener, monkeypatch):
        from traynotify.desktop.macos.tray import MacTray

        class OnItsOwnMainThread(MacTray):
            def run(self):
                mac.main_thread = threading.current_thread()
                super().run()

        # Python allows these on its real main thread alone; test_process.py covers them.
        monkeypatch.setattr("signal.set_wakeup_fd", lambda descriptor: -1)
        monkeypatch.setattr("signal.getsignal", lambda number: None)
        return OnItsOwnMainThread(listener)

    @pytest.fixture
    def panel(self, mac):
        return MenuBar(mac)

    def test_the_icon_is_a_retina_template_and_the_dock_has_none(self, shown, panel, mac):
        image = panel.item._button._image
        assert (image._template, image._size, image._picture.size) == (True, (18, 18), (36, 36))
        assert mac.the(NSApplication)._policy == 1

    def test_app_nap_is_off_while_it_runs_and_the_mac_may_still_sleep(self, shown, mac):
        (options,) = mac.activities
        assert options & 0xFF, "user-initiated"
        assert not options & (1 << 20 | 1 << 40), "keeps the system or the display awake"
        shown.stop()
        until(lambda: not mac.activities)

    def test_a_click_means_what_the_user_read(self, shown, panel, listener):
        panel.open()
        assert listener.events == ["menu_opening"]
        shown.show(replace(VIEW, tooltip="new", menu=(MenuItem("Quit", Choice("quit")),) * 5))
        until(lambda: panel.tooltip() == "new")
        assert panel.labels() == LABELS
        gc.collect()
        panel.choose("Done")
        assert listener.actions == [DONE]
        assert panel.labels() == ["Quit"] * 5

    def test_a_line_of_text_is_greyed_out(self, shown, panel):
        entries = [entry for entry in panel.item._menu._items if entry._title]
        assert [entry._enabled for entry in entries] == [False, True, True, True]

    def test_stop_does_not_wait_for_an_open_menu(self, shown, panel):
        panel.open()
        shown.stop()
        until(lambda: not panel.visible())

    def test_logging_out_is_left_to_the_app(self, shown, mac, listener):
        mac.on_main(mac.the(NSApplication)._log_out)
        assert listener.events == ["session_ending"]

    def test_opening_the_running_app_again_opens_the_window(self, shown, mac, listener):
        assert mac.on_main(lambda: mac.the(NSApplication)._reopen("Finder")) is False
        assert listener.actions == [Reopen()]

    @pytest.mark.parametrize("event", [("NotificationCenter", None), ("Dock", False)])
    def test_a_notification_or_waking_opens_no_window(self, shown, mac, listener, event):
        mac.on_main(lambda: mac.the(NSApplication)._reopen(*event))
        assert listener.actions == []

    def test_without_a_screen_it_says_so_and_waits(self, tray, mac):
        mac.session, mac.expected_errors = None, 1
        with serving(tray):
            until(lambda: not tray.health().works)
            assert "no screen" in tray.health().problem
