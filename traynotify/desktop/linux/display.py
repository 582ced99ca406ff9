"""Watches the display server: its end is the session's end, and on X11 it knows of old trays.

The session bus cannot tell either. It may restart within a session, and under systemd it outlives
one. One thread holds a connection, and sleeps until the server speaks or goes.
"""

import contextlib
import logging
import os
import socket
import threading
import time
from collections.abc import Callable

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.x_server import XServer

log = logging.getLogger(__name__)


class Display:
    def __init__(self, on_end: Callable[[], object]) -> None:
        self.has_xembed_tray = False
        desktops = set(os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":"))
        self.is_gnome = "GNOME" in desktops
        self._wayland = os.environ.get("WAYLAND_DISPLAY", "")
        self.menus_can_grow = not self._wayland or bool(desktops & {"GNOME", "KDE"})
        """GTK's panels, such as waybar, open a menu at once, and on Wayland cannot widen it."""
        self.exists = bool(self._wayland or os.environ.get("DISPLAY"))
        self._on_end = on_end
        self._xembed_watchers: list[Callable[[], object]] = []
        self._socket: socket.socket | None = None
        self._closed = False
        if self.exists:
            threading.Thread(target=self._watch, name="display", daemon=True).start()

    def watch_xembed(self, callback: Callable[[], object]) -> None:
        self._xembed_watchers.append(callback)

    def close(self) -> None:
        self._closed = True
        if self._socket:
            with contextlib.suppress(OSError):  # the server has gone already
                self._socket.shutdown(socket.SHUT_RDWR)

    def _watch(self) -> None:
        try:
            if self._wayland:
                self._outlast_wayland()
            else:
                self._outlast_x11()
        except (OSError, ValueError) as error:
            log.info("A logout will go unnoticed, as the display cannot be reached: %s", error)
            return
        if not self._closed:
            log.info("The display server has ended")
            self._on_end()

    def _outlast_wayland(self) -> None:
        """KWin keeps its socket across a crash, so only a refused connection means the end."""
        path = os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), self._wayland)
        was_up = False
        while True:
            with socket.socket(kernel.AF_UNIX) as connection:
                try:
                    connection.connect(path)
                except OSError:
                    if was_up:
                        return
                    raise
                self._socket, was_up = connection, True
                with contextlib.suppress(OSError):
                    while not self._closed and connection.recv(4096):
                        pass
            if self._closed:
                return
            time.sleep(0.5)

    def _outlast_x11(self) -> None:
        with contextlib.closing(XServer(timeout=None)) as server, contextlib.suppress(OSError):
            self._socket = server.socket.raw
            server.watch(server.root)  # where a new tray announces itself
            selection = server.atom(b"_NET_SYSTEM_TRAY_S%d" % server.screen, create=True)
            while not self._closed:
                if tray := server.owner(selection):
                    server.watch(tray)  # to hear of its end
                if bool(tray) != self.has_xembed_tray:
                    self.has_xembed_tray = bool(tray)
                    for watcher in self._xembed_watchers:
                        watcher()
                server.wait_for_event()
