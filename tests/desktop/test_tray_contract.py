"""What every Tray must do. A backend's tests subclass TrayContract, and give it two fixtures.

`tray` is a Tray that is not running yet, built with the `listener` fixture. `panel` is the user's
side of it:

    visible()       whether the icon is there
    picture()       any value that differs between icons
    tooltip()       the text as the user reads it
    labels()        likewise for the menu's top level, without separators
    ticked(label)
    click(*labels)  choose an entry, going down through submenus
    updates()       how many changes the tray has sent so far
"""

import contextlib
import threading

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice, RecordingListener
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import SEPARATOR, Icon, MenuItem, Shape, TrayView

DONE = Choice("done")
SNOOZE = Choice("snooze", {"duration": "5m"})
VIEW = TrayView(
    Icon(Shape.WAITING, 3),
    "Water at 14:45",
    (
        MenuItem("Water at 14:45"),
        SEPARATOR,
        MenuItem("Done", DONE, is_default=True),
        MenuItem("Snooze", children=(MenuItem("5 minutes", SNOOZE),)),
        MenuItem("Quiet mode", Choice("quiet"), checked=False),
    ),
)
LABELS = ["Water at 14:45", "Done", "Snooze", "Quiet mode"]
AWKWARD = "a_b & <b>c</b> &amp; 水 💧"


@contextlib.contextmanager
def serving(tray):
    thread = threading.Thread(target=tray.run, daemon=True)
    thread.start()
    try:
        yield tray
    finally:
        tray.stop()
        thread.join(30)
        assert not thread.is_alive(), "run() did not return"


class TrayContract:
    @pytest.fixture
    def listener(self):
        return RecordingListener()

    @pytest.fixture
    def shown(self, tray, panel):
        tray.show(VIEW)
        with serving(tray):
            until(lambda: panel.visible() and panel.labels() == LABELS, "the icon and its menu")
            yield tray

    def test_a_view_given_before_run_is_shown(self, shown, panel):
        assert panel.tooltip() == "Water at 14:45"
        until(lambda: shown.health().works and shown.health().source)

    def test_clicks_hand_back_their_actions(self, shown, panel, listener):
        panel.click("Done")
        panel.click("Snooze", "5 minutes")
        until(lambda: listener.actions == [DONE, SNOOZE])

    def test_icon_tooltip_and_menu_follow_the_view(self, shown, panel):
        before = panel.picture()
        assert not panel.ticked("Quiet mode")
        shown.show(
            TrayView(Icon(Shape.QUIET), "Quiet", (MenuItem("Quiet mode", DONE, checked=True),))
        )
        until(lambda: panel.picture() != before and panel.tooltip() == "Quiet")
        until(lambda: panel.labels() == ["Quiet mode"] and panel.ticked("Quiet mode"))

    def test_only_what_changed_is_sent(self, shown, panel):
        shown.show(replace(VIEW, tooltip="first"))
        until(lambda: panel.tooltip() == "first")
        before = panel.updates()
        for _ in range(5):
            shown.show(replace(VIEW, tooltip="first"))
        shown.show(replace(VIEW, tooltip="second"))
        until(lambda: panel.tooltip() == "second")
        assert panel.updates() == before + 1

    def test_text_stays_text(self, shown, panel):
        shown.show(TrayView(VIEW.icon, AWKWARD, (MenuItem(AWKWARD, DONE),)))
        until(lambda: panel.labels() == [AWKWARD] and panel.tooltip() == AWKWARD)

    def test_stop_removes_the_icon(self, shown, panel):
        shown.stop()
        until(lambda: not panel.visible())

    def test_stop_before_run_makes_run_return(self, tray, panel):
        tray.show(VIEW)
        tray.stop()
        tray.run()
        until(lambda: not panel.visible())
