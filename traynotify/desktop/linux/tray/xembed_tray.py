"""The icon in an old X11 tray, where pystray can show no menu."""

import os
import threading
import unicodedata
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from traynotify.desktop.icon import paint_on_white, shrink
from traynotify.desktop.linux import kernel
from traynotify.desktop.protocols import Health, Icon, Listener, MenuItem
from traynotify.desktop.pystray_tray import PystrayTray
from traynotify.i18n import _

_IMAGE_SIZE = 64  # pystray scales it to the room that the tray gives
_LATIN_1_LOOK_ALIKES = str.maketrans(
    {"–": "-", "—": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u202f": " "}
)


class XEmbedTray(PystrayTray):
    source = "XEmbed"

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._bell = kernel.eventfd(0, kernel.EFD_CLOEXEC | kernel.EFD_NONBLOCK)
        weakref.finalize(self, os.close, self._bell).atexit = False

    def health(self) -> Health:
        if not self._serving:
            return super().health()
        if self._pystray.visible and not self._pystray._systray_manager:
            problem = _("This desktop has no tray. The commands do all that the menu does.")
            return Health("", problem, works=False)
        problem = _("This tray has no menus. The commands do all that the menu does.")
        return Health(self.source, problem)

    def _create_icon(self) -> Any:
        from Xlib.error import ConnectionClosedError

        os.environ["PYSTRAY_BACKEND"] = "xorg"  # it would prefer GTK, where that is installed
        try:
            from pystray import Icon
        finally:
            del os.environ["PYSTRAY_BACKEND"]  # or the programs that we start would inherit it

        class TrayIcon(Icon):  # type: ignore[misc]  # pystray has no types
            def _dock_window(self) -> None:
                """pystray asks at every change of icon, and a tray asked twice may drop it."""
                if not self._systray_manager:
                    super()._dock_window()

            def __del__(self) -> None:
                with suppress(ConnectionClosedError):  # the X server has ended first
                    super().__del__()

        return TrayIcon("traynotify")

    def _on_ui_thread(self, function: Callable[[], None]) -> None:
        self._calls.put(function)
        kernel.eventfd_write(self._bell, 1)

    def _events(self) -> Iterator[Any]:
        """Feeds pystray's loop, and makes our calls between its events.

        pystray would have the caller's thread write to the X server too. python-xlib then now and
        again leaves a request unsent, so that the icon stays as it was, or the app cannot quit.
        """
        server = self._pystray._display
        poller = kernel.poll()
        for source in (self._bell, server):
            poller.register(source, kernel.POLLIN)
        while True:
            while not self._calls.empty():
                self._calls.get()()
            server.sync()  # flush may send only a part
            if server.pending_events():
                yield server.next_event()
            elif self._bell in dict(poller.poll()):
                kernel.eventfd_read(self._bell)

    def _set_image(self, icon: Icon) -> None:
        # pystray drops transparency after scaling, which would leave black specks round the drop.
        self._pystray.icon = shrink(paint_on_white(icon, 256).convert("RGB"), _IMAGE_SIZE)

    def _set_tooltip(self, text: str) -> None:
        super()._set_tooltip(_latin_1(text))

    def _set_menu(self, items: tuple[MenuItem, ...]) -> None:
        """A click is all there is, and it stands for the first default entry."""
        import pystray

        clicks = [self._clicker(item.action) for item in items if item.action and item.is_default]
        self._pystray.menu = pystray.Menu(
            *(pystray.MenuItem("", c, default=True) for c in clicks[:1])
        )

    def _ready(self) -> None:
        from Xlib import X

        icon = self._pystray
        icon._thread = threading.current_thread()
        icon._events = self._events
        # pystray handles clicks, but never asks for them.
        mask = X.ButtonPressMask | X.ExposureMask | X.StructureNotifyMask
        icon._window.change_attributes(event_mask=mask)

        # A tray that starts late or restarts says so on the root window, where pystray never looks.
        announcement = icon._display.intern_atom("MANAGER")
        icon._display.screen().root.change_attributes(event_mask=X.StructureNotifyMask)
        handle_others = icon._message_handlers[X.ClientMessage]

        def handle(event: Any) -> None:
            if event.client_type != announcement:
                handle_others(event)
            elif icon.visible and event.data[1][1] == icon._net_system_tray_sx:
                icon._update_icon()
                self._listener.desktop_changed()

        icon._message_handlers[X.ClientMessage] = handle
        super()._ready()


def _latin_1(text: str) -> str:
    """The nearest text that an X11 window's name can hold."""
    return "".join(
        char if char <= "\xff" else _without_accent(char)
        for char in text.translate(_LATIN_1_LOOK_ALIKES)
    )


def _without_accent(char: str) -> str:
    return unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode() or "?"
