"""The base of the trays that are built on pystray: those of Windows, macOS and old X11 panels.

pystray's public `run` starts a thread that outlives an early failure and hangs the process, and
its setters are not thread-safe. So this drives its backends directly, which is why pystray is
pinned to one minor version.
"""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Any

from traynotify.desktop.protocols import (
    SEPARATOR,
    Action,
    Health,
    Icon,
    Listener,
    MenuItem,
    TrayView,
)
from traynotify.i18n import _

log = logging.getLogger(__name__)


class PystrayTray:
    """A subclass must replace `_on_ui_thread` and `_set_image`; the other hooks are optional.

    No lock is taken anywhere, so a signal handler may call `stop`.
    """

    source = ""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._pystray: Any = None
        """The pystray.Icon, from the start of `run`."""
        self._serving = False
        self._stopping = False
        self._stopped: SimpleQueue[None] = SimpleQueue()
        self._failure = ""
        self._wanted: TrayView | None = None
        self._shown_icon: Icon | None = None
        self._shown_tooltip: str | None = None
        self._shown_menu: tuple[MenuItem, ...] | None = None
        self._menu_is_open = False

    def run(self) -> None:
        if self._stopping:
            return
        try:
            self._pystray = self._create_icon()
            self._pystray._mark_ready = self._ready
            self._serve()
            reason = _("its connection to the desktop was lost")
        except Exception as error:
            log.exception("The tray icon failed")
            reason = str(error) or type(error).__name__
        self._serving = False
        if not self._stopping:
            # Reminders and commands work without an icon, so the app goes on.
            self._failure = _("The tray icon cannot be shown: {reason}").format(reason=reason)
            self._listener.desktop_changed()
        while not self._stopping:
            with contextlib.suppress(Empty):  # on Windows, a signal does not end the wait
                self._stopped.get(timeout=1 if sys.platform == "win32" else None)

    def show(self, view: TrayView) -> None:
        if view != self._wanted:
            self._wanted = view
            self._request_sync()

    def stop(self) -> None:
        self._stopping = True
        self._stopped.put(None)
        self._request_sync()

    def health(self) -> Health:
        return Health("", self._failure, works=False) if self._failure else Health(self.source)

    # Hooks.

    def _on_ui_thread(self, function: Callable[[], None]) -> None:
        """Have `function` called soon where pystray may be touched. Never blocks."""
        raise NotImplementedError

    def _set_image(self, icon: Icon) -> None:
        """Show this icon. It must leave `self._pystray.icon` set, or pystray stays hidden."""
        raise NotImplementedError

    def _create_icon(self) -> Any:
        from pystray import Icon

        return Icon("traynotify")

    def _serve(self) -> None:
        """Run the event loop, having called `_ready`, until `self._pystray._stop` ends it."""
        self._pystray._run()

    def _set_tooltip(self, text: str) -> None:
        self._pystray.title = text

    def _label(self, item: MenuItem) -> str:
        """Escape whatever this system's menus would not show as text."""
        return item.label

    def _menu_opened(self) -> None:
        """Call as the menu opens. It is then left alone, so a click means what the user read."""
        self._menu_is_open = True
        self._listener.menu_opening()

    def _menu_closed(self) -> None:
        """Call once the menu has closed and its click, if any, has been delivered."""
        self._menu_is_open = False
        self._request_sync()

    def _ready(self) -> None:
        """Called on the UI thread, just before its loop starts."""
        self._pystray.update_menu()
        self._serving = True
        self._request_sync()

    # The rest is common to all systems.

    def _request_sync(self) -> None:
        if self._serving:
            self._on_ui_thread(self._sync)

    def _sync(self) -> None:
        if not self._serving:
            return
        try:
            if self._stopping:
                self._serving = False
                self._pystray._stop()
            elif self._wanted is not None:
                self._send_changes(self._wanted)
        except Exception:
            log.exception("The tray icon could not be updated")

    def _send_changes(self, view: TrayView) -> None:
        if view.menu != self._shown_menu and not self._menu_is_open:
            self._set_menu(view.menu)
            self._shown_menu = view.menu
        if view.tooltip != self._shown_tooltip:
            self._set_tooltip(view.tooltip)
            self._shown_tooltip = view.tooltip
        if view.icon != self._shown_icon:
            self._set_image(view.icon)
            self._shown_icon = view.icon
        self._pystray.visible = True

    def _set_menu(self, items: tuple[MenuItem, ...]) -> None:
        import pystray

        self._pystray.menu = pystray.Menu(*self._entries(items))

    def _entries(self, items: tuple[MenuItem, ...]) -> Iterator[Any]:
        import pystray

        for item in items:
            if item == SEPARATOR:
                yield pystray.Menu.SEPARATOR
                continue
            target = None
            if item.children:
                target = pystray.Menu(*self._entries(item.children))
            elif item.action:
                target = self._clicker(item.action)
            yield pystray.MenuItem(
                self._label(item),
                target,
                checked=lambda _entry, checked=item.checked: checked,
                radio=item.radio,
                enabled=target is not None,
            )

    def _clicker(self, action: Action) -> Callable[[], None]:
        # No default arguments here: pystray counts a callback's parameters, and fills them.
        return lambda: self._listener.clicked(action)
