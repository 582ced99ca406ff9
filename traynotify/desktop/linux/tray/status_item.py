"""The icon and tooltip, as a StatusNotifierItem."""

import logging
import os
import threading
import zlib
from collections.abc import Callable

from traynotify.desktop.linux import ICON_FILE, markup
from traynotify.desktop.linux.bus.connection import DAEMON, Bus, Remote, Reply
from traynotify.desktop.linux.bus.objects import BusObject, Method, Variant
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.pixmaps import Pixmap, pixmaps
from traynotify.desktop.linux.tray import dbusmenu
from traynotify.desktop.protocols import Icon, Listener, Shape, TrayView

log = logging.getLogger(__name__)

WATCHER = Remote(
    "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher"
)
_PATH = "/StatusNotifierItem"
_APP = "traynotify"
# The tray of Cinnamon and Linux Mint opens the menu on a left click only for an item at this path.
_XAPP_WATCHER, _XAPP_PATH = "org.x.StatusNotifierWatcher", f"/org/ayatana/NotificationItem/{_APP}"
_DO_NOT_QUEUE = 4
_NAME_IS_OURS = ((1,), (4,))


def _pixmaps_or_none(icon: Icon) -> list[Pixmap]:
    try:
        return pixmaps(icon)
    except (OSError, zlib.error) as error:
        log.warning("The icon cannot be read, so a plain one stands in: %s", error)
        return []


class StatusItem:
    """For one thread only."""

    def __init__(self, bus: Bus, listener: Listener, display: Display) -> None:
        self._bus = bus
        self._name = f"org.kde.StatusNotifierItem-{os.getpid()}-1"
        self._menu = dbusmenu.DBusMenu(
            bus, listener, roomy=not display.menus_can_grow, on_gnome=display.is_gnome
        )
        self._icon = Icon(Shape.WAITING)
        self._pixmaps = _pixmaps_or_none(self._icon)
        self._tooltip = ""
        self._answered = threading.Event()
        # There is no Activate: a panel that fails to call it opens the menu instead.
        methods = {
            "ContextMenu": Method(("i", "i"), (), lambda *_: None),
            "SecondaryActivate": Method(("i", "i"), (), lambda *_: None),
            "Scroll": Method(("i", "s"), (), lambda *_: None),
        }
        signals = {"NewIcon": (), "NewToolTip": ()}
        item = BusObject("org.kde.StatusNotifierItem", methods, self._describe, signals)
        bus.export(_PATH, item)
        bus.export(_XAPP_PATH, item)
        self._path = _PATH

    @property
    def is_awaited(self) -> bool:
        """Safe on any thread."""
        return self._menu.is_awaited

    def show(self, view: TrayView) -> None:
        self._menu.show(view.menu)
        if view.icon != self._icon:
            self._icon, self._pixmaps = view.icon, _pixmaps_or_none(view.icon)
            self._bus.emit(self._path, "NewIcon")
        if (tooltip := markup.escape(markup.lines(view.tooltip, 400))) != self._tooltip:
            self._tooltip = tooltip
            self._bus.emit(self._path, "NewToolTip")

    def register(self, then: Callable[[Reply], object], *, named: bool) -> None:
        """Ask the panel to show the item. One that is not named stays until the bus is closed."""

        def note(reply: Reply) -> None:
            self._answered.set()
            then(reply)

        def offer(service: str) -> None:
            self._bus.request(WATCHER, "RegisterStatusNotifierItem", "s", (service,), then=note)

        def offer_by_name(reply: Reply) -> None:
            # Sandboxed processes share their ids, so the usual name may be taken.
            offer(self._name if named and reply.body in _NAME_IS_OURS else self._bus.unique_name)

        def choose(xapp: Reply) -> None:
            if xapp.body == (self._bus.owner(WATCHER.name),):
                self._path = _XAPP_PATH
                offer(_XAPP_PATH)
            else:
                self._path, wanted = _PATH, (self._name, _DO_NOT_QUEUE)
                self._bus.request(DAEMON, "RequestName", "su", wanted, then=offer_by_name)

        self._answered.clear()
        self._bus.request(DAEMON, "GetNameOwner", "s", (_XAPP_WATCHER,), then=choose)

    def remove(self) -> None:
        self._answered.wait(0.3)  # XFCE keeps for good an item that left before it was registered
        self._bus.request(DAEMON, "ReleaseName", "s", (self._name,))

    def _describe(self) -> dict[str, Variant]:
        return {
            "Category": ("s", "ApplicationStatus"),
            "Id": ("s", _APP),
            "Title": ("s", _APP),
            "Status": ("s", "Active"),
            "WindowId": ("i", 0),
            "IconName": ("s", "" if self._pixmaps else ICON_FILE),
            "IconThemePath": ("s", ""),
            "IconPixmap": ("a(iiay)", self._pixmaps),
            "OverlayIconName": ("s", ""),
            "OverlayIconPixmap": ("a(iiay)", []),
            "AttentionIconName": ("s", ""),
            "AttentionIconPixmap": ("a(iiay)", []),
            "AttentionMovieName": ("s", ""),
            # Panels agree that the description is markup, and disagree about the title.
            "ToolTip": ("(sa(iiay)ss)", ("", [], _APP, self._tooltip)),
            "ItemIsMenu": ("b", True),
            "Menu": ("o", dbusmenu.PATH),
        }
