"""The Linux tray in a real XFCE panel."""

import contextlib
import html

import pytest
from msgspec.structs import replace

from tests import needs
from tests.desktop.listening import Choice, RecordingListener
from tests.desktop.test_tray_contract import DONE, LABELS, VIEW, TrayContract, serving
from tests.real_desktop.bench import WATCHER, stays
from tests.real_desktop.waiting import until
from traynotify.desktop import open_desktop
from traynotify.desktop.protocols import Icon, MenuItem, Shape

pytestmark = pytest.mark.desktop


class Panel:
    def __init__(self, desktop):
        self._desktop = desktop
        self.click = desktop.click

    def visible(self):
        return bool(self._desktop.tray_items())

    def picture(self):
        return self._desktop.tray_property("IconPixmap")

    def tooltip(self):
        markup = self._desktop.tray_property("ToolTip")[3]
        assert "<" not in markup
        return html.unescape(markup)

    def labels(self):
        return [entry.label for entry in self._desktop.menu().children if entry.label]

    def ticked(self, label):
        return self._desktop.menu().find(label).properties["toggle-state"] == 1

    def updates(self):
        self._desktop.notifications.catch_up()
        return len(self._desktop.notifications.signals)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def listener():
    return RecordingListener()


@pytest.fixture
def tray_on(listener, cache, monkeypatch):
    with contextlib.ExitStack() as stack:

        def connect(desktop):
            desktop.adopt(monkeypatch)
            tray = stack.enter_context(contextlib.closing(open_desktop(listener, cache))).tray
            tray.show(VIEW)
            return tray

        yield connect


class TestInAPanel(TrayContract):
    @pytest.fixture
    def desktop(self, shared_desktop):
        until(lambda: not shared_desktop.tray_items(), "the last test's icon to go")
        return shared_desktop

    @pytest.fixture
    def tray(self, desktop, tray_on):
        return tray_on(desktop)

    @pytest.fixture
    def panel(self, desktop):
        return Panel(desktop)

    def test_an_entry_keeps_its_id_while_its_label_changes(self, shown, desktop):
        ids = [entry.id for entry in desktop.menu().children]
        menu = (MenuItem("Water at 15:30"), VIEW.menu[1], MenuItem("Drunk", DONE), *VIEW.menu[3:])
        shown.show(replace(VIEW, menu=menu))
        until(lambda: desktop.menu().find("Drunk"))
        assert [entry.id for entry in desktop.menu().children] == ids

    def test_a_click_on_a_stale_menu_never_does_something_else(self, shown, desktop, listener):
        stale = desktop.menu().find("Done").id
        menu = (*VIEW.menu[:2], MenuItem("Done", Choice("quit")), MenuItem("New"))
        shown.show(replace(VIEW, menu=menu))
        until(lambda: desktop.menu().find("New"))
        desktop.click_id(stale)
        desktop.click_id(desktop.menu().find("New").id)
        assert listener.actions == []

    def test_an_open_menu_stays_open_and_takes_the_mouse(self, shown, desktop, listener):
        left, top, _, height = desktop.open_menu()
        until(lambda: "menu_opening" in listener.events)
        shown.show(replace(VIEW, icon=Icon(Shape.DUE), menu=(MenuItem("Due"), *VIEW.menu[1:])))
        until(lambda: desktop.menu().find("Due"))
        assert stays(desktop.menus_on_screen, 0.6)
        desktop.mouse(left + 40, top + height * 3 // 8)
        until(lambda: listener.actions == [DONE])


def test_a_panel_that_cannot_take_the_icon_yet_is_asked_again(start_desktop, tray_on):
    tray = tray_on(start_desktop(panel="none", notifier="none"))  # skips where there is no jeepney
    from traynotify.desktop.linux.bus.connection import DAEMON, Bus
    from traynotify.desktop.linux.bus.objects import BusObject, Method

    offered = []
    with serving(tray), contextlib.closing(Bus("session")) as panel:
        panel.call(DAEMON, "RequestName", "su", (WATCHER, 0), timeout=30)
        until(lambda: "refused" in tray.health().problem)
        methods = {"RegisterStatusNotifierItem": Method(("s",), (), offered.append)}
        panel.export("/StatusNotifierWatcher", BusObject(WATCHER, methods, dict))
        until(lambda: offered and tray.health().works)


def test_an_old_tray_gets_the_icon_until_a_panel_comes(start_desktop, tray_on):
    needs.programs("trayer")
    desktop = start_desktop(panel="none", notifier="none")
    tray = tray_on(desktop)

    def xembed_icons():
        return len(desktop.windows("traynotify"))

    with serving(tray):
        assert not tray.health().works
        desktop.spawn("trayer", "--edge", "bottom")
        until(lambda: xembed_icons() == 1 and tray.health().source == "XEmbed")
        desktop.start("panel")
        until(desktop.tray_items)
        until(lambda: xembed_icons() == 0)
        assert Panel(desktop).labels() == LABELS
