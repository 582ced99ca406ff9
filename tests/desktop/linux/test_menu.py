"""The moment at which the menu opens, as a panel sees it on the bus."""

import pytest
from msgspec.structs import replace

from tests.desktop.test_tray_contract import VIEW, serving
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from traynotify.desktop.linux.bus.connection import DAEMON, Remote
from traynotify.desktop.linux.bus.objects import BusObject, Method
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.tray import dbusmenu
from traynotify.desktop.linux.tray.keeper import LinuxTray
from traynotify.desktop.linux.tray.status_item import WATCHER
from traynotify.desktop.protocols import SEPARATOR, MenuItem

HELD = MenuItem("Waiting: Firefox is using the microphone")


class Panel:
    def __init__(self, daemon):
        self.bus = daemon.connect(WATCHER.name)
        self.items = []
        methods = {"RegisterStatusNotifierItem": Method(("s",), (), self.items.append)}
        self.properties = {"IsStatusNotifierHostRegistered": ("b", True)}
        signals = {"StatusNotifierHostRegistered": (), "StatusNotifierHostUnregistered": ()}
        watcher = BusObject(WATCHER.interface, methods, self.properties.copy, signals)
        self.bus.export(WATCHER.path, watcher)

    @property
    def menu(self):
        return Remote(self.items[0], dbusmenu.PATH, "com.canonical.dbusmenu")

    def ids(self):
        _, (_, _, rows) = self.bus.call(self.menu, "GetLayout", "iias", (0, -1, []), timeout=30)
        return [number for _, (number, _, _) in rows]

    def first_line(self):
        return self.bus.call(self.menu, "GetProperty", "is", (1, "label"), timeout=30)[0][1]


@pytest.fixture
def panel(daemon):
    return Panel(daemon)


@pytest.fixture
def display():
    return Display(on_end=list)


@pytest.fixture
def tray(daemon, panel, listener, display, monkeypatch):
    monkeypatch.setattr(dbusmenu, "REDRAW_TIMEOUT", 600)
    tray = LinuxTray(listener, daemon.connect(), display)
    tray.show(VIEW)
    with serving(tray):
        until(lambda: panel.items)
        yield tray


@pytest.mark.parametrize(
    ("question", "menu", "answer"),
    [
        (("AboutToShow", "i", (0,)), VIEW.menu, (False,)),
        (("AboutToShow", "i", (0,)), (HELD, *VIEW.menu[1:]), (False,)),
        (("AboutToShow", "i", (0,)), (HELD, *VIEW.menu), (True,)),
        (("AboutToShowGroup", "ai", ([0, 999],)), (HELD, *VIEW.menu), ([0], [999])),
    ],
    ids=["no change", "new label", "new line", "group"],
)
def test_the_menu_opens_once_the_app_has_redrawn(tray, panel, listener, question, menu, answer):
    reply = panel.bus.request(panel.menu, *question)
    until(lambda: "menu_opening" in listener.events)
    assert panel.first_line() == VIEW.menu[0].label, "the bus is served meanwhile"
    assert not reply.done
    tray.show(replace(VIEW, menu=menu))
    assert reply.wait(30) == answer
    assert panel.first_line() == menu[0].label


def test_gnome_hears_of_a_new_line_by_the_signal_alone(request, panel, listener, monkeypatch):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    tray, told = request.getfixturevalue("tray"), []
    panel.bus.subscribe(panel.menu, "LayoutUpdated", told.append)
    reply = panel.bus.request(panel.menu, "AboutToShow", "i", (0,))
    until(lambda: "menu_opening" in listener.events)
    tray.show(replace(VIEW, menu=(HELD, *VIEW.menu)))
    assert reply.wait(30) == (False,)
    until(lambda: told, "the signal")


def test_rows_that_keep_their_ids_keep_their_order(tray, panel):
    first, *_, last = VIEW.menu
    tray.show(replace(VIEW, menu=(first, SEPARATOR, last)))
    before = until(lambda: len(ids := panel.ids()) == 3 and ids)
    tray.show(replace(VIEW, menu=(first, last, SEPARATOR)))
    after = until(lambda: (ids := panel.ids()) != before and ids)
    assert [number for number in after if number in before] == [before[0], before[2]]


def test_the_menu_opens_even_if_the_app_never_redraws(tray, panel, monkeypatch):
    monkeypatch.setattr(dbusmenu, "REDRAW_TIMEOUT", 0.01)
    for _opening in range(2):
        assert panel.bus.call(panel.menu, "AboutToShow", "i", (0,), timeout=30) == (False,)


def test_a_submenu_opens_at_once(tray, panel, listener):
    assert panel.bus.call(panel.menu, "AboutToShow", "i", (1,), timeout=30) == (False,)
    assert "menu_opening" not in listener.events


@pytest.mark.parametrize(
    ("desktop", "wayland", "roomy"),
    [
        ("X-Cinnamon", "", True),
        ("sway", "absent", True),
        ("KDE", "absent", False),
        ("XFCE", "", False),
    ],
)
def test_a_menu_that_cannot_grow_has_room_for_a_reason(
    request, panel, monkeypatch, tmp_path, desktop, wayland, roomy
):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", desktop)
    monkeypatch.setenv("WAYLAND_DISPLAY", wayland and str(tmp_path / wayland))
    request.getfixturevalue("tray")
    assert panel.first_line().rstrip() == VIEW.menu[0].label
    assert (len(panel.first_line()) >= len(HELD.label)) is roomy


@pytest.mark.parametrize(("desktop", "start"), [("ubuntu:GNOME", ":"), ("KDE", "org.kde.")])
def test_gnome_alone_is_offered_the_connections_own_name(
    request, panel, monkeypatch, desktop, start
):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", desktop)
    request.getfixturevalue("tray")
    assert panel.items[0].startswith(start)


def test_the_icon_is_there_before_the_first_view_and_the_menu_waits_for_it(
    daemon, panel, listener, display
):
    bus = daemon.connect()
    tray = LinuxTray(listener, bus, display)
    until(lambda: bus.owner(WATCHER.name))
    tray.appear()
    item = Remote(
        until(lambda: panel.items)[0], "/StatusNotifierItem", "org.kde.StatusNotifierItem"
    )
    layout = panel.bus.request(panel.menu, "GetLayout", "iias", (0, -1, []))
    assert panel.bus.get(item, "IconPixmap", timeout=30)
    assert not layout.done
    tray.show(VIEW)
    with serving(tray):
        _revision, (_root, _properties, entries) = layout.wait(30)
    assert len(entries) == len(VIEW.menu)
    assert len(panel.items) == 1


def test_a_panel_that_reads_one_level_is_told_of_each_submenu_once(tray, panel):
    told = []
    panel.bus.subscribe(panel.menu, "LayoutUpdated", told.append)
    panel.bus.call(panel.menu, "GetLayout", "iias", (0, -1, []), timeout=30)
    _, (_, _, rows) = panel.bus.call(panel.menu, "GetLayout", "iias", (0, 1, []), timeout=30)
    (snooze,) = (number for _, (number, properties, _) in rows if "children-display" in properties)
    assert until(lambda: [number for _revision, number in told if number]) == [snooze]
    panel.bus.call(panel.menu, "GetLayout", "iias", (0, 1, []), timeout=30)
    assert stays(lambda: [number for _revision, number in told if number] == [snooze])


def test_a_watcher_with_no_host_is_no_tray(tray, panel):
    for has_host, signal in (False, "Unregistered"), (True, "Registered"):
        panel.properties["IsStatusNotifierHostRegistered"] = ("b", has_host)
        panel.bus.emit(WATCHER.path, f"StatusNotifierHost{signal}")
        until(lambda wanted=has_host: tray.health().works == wanted)


def test_cinnamons_tray_is_given_the_path_at_which_a_left_click_opens_the_menu(panel, request):
    panel.bus.call(DAEMON, "RequestName", "su", ("org.x.StatusNotifierWatcher", 0), timeout=30)
    request.getfixturevalue("tray")
    assert panel.items == ["/org/ayatana/NotificationItem/traynotify"]
