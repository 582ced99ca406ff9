"""Watches the display server: its end is the session's end, and on X11 it knows of old trays.

The session bus cannot tell either. It may restart within a session, and under systemd it outlives
one. One thread holds a connection, and sleeps until the server speaks or goes. It listens on the
sensors' connections too, so that their alarms need no thread.
"""

import contextlib
import logging
import os
import socket
import threading
import time
from collections.abc import Callable

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.display.timed_socket import TimedSocket
from traynotify.desktop.linux.display.x_server import XServer
from traynotify.desktop.linux.runtime import required_runtime_path

log = logging.getLogger(__name__)


class Line:
    """A connection on which a display server speaks unasked. `take` consumes one message."""

    def __init__(
        self, connection: TimedSocket, take: Callable[[], object], on_end: Callable[[], object]
    ) -> None:
        self.connection = connection
        self.is_open = True
        self._take = take
        self._on_end = on_end

    def drain(self) -> None:
        try:
            while self.connection.has_more():
                self.connection.allow(1)
                self._take()
        except (OSError, ValueError):
            if self.is_open:
                self.close()
                self._on_end()

    def close(self) -> None:
        self.is_open = False
        self.connection.close()


class Display:
    def __init__(self, on_end: Callable[[], object]) -> None:
        self.has_xembed_tray = False
        desktops = set(os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":"))
        self.is_gnome = "GNOME" in desktops
        self._wayland = os.environ.get("WAYLAND_DISPLAY", "")
        self.menus_can_grow = (
            bool(desktops & {"GNOME", "KDE"}) if self._wayland else "X-CINNAMON" not in desktops
        )
        """Cinnamon, and GTK's panels on Wayland, open a menu at once and cannot widen it."""
        self.exists = bool(self._wayland or os.environ.get("DISPLAY"))
        self._on_end = on_end
        self._xembed_watchers: list[Callable[[], object]] = []
        self._socket: socket.socket | None = None
        self._closed = False
        self._poller = kernel.epoll()
        self._lines: dict[int, Line] = {}
        self.is_listening = self.exists
        if self.exists:
            threading.Thread(target=self._watch, name="display", daemon=True).start()

    def watch_xembed(self, callback: Callable[[], object]) -> None:
        self._xembed_watchers.append(callback)

    def listen(self, line: Line) -> Line:
        """Drain it whenever it speaks, for as long as it is open and `is_listening` holds."""
        line.drain()
        if line.is_open:
            self._lines[line.connection.raw.fileno()] = line
            self._poller.register(line.connection.raw, kernel.POLLIN)
        return line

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
        finally:
            self.is_listening = False
        if not self._closed:
            log.info("The display server has ended")
            self._on_end()

    def _wait_for(self, own: socket.socket) -> None:
        """Serve the lines until the thread's own connection speaks."""
        self._poller.register(own, kernel.POLLIN)
        while own.fileno() not in (ready := dict(self._poller.poll())):
            for descriptor in ready:
                self._lines[descriptor].drain()
        self._poller.unregister(own)

    def _outlast_wayland(self) -> None:
        """KWin keeps its socket across a crash, so only a refused connection means the end."""
        path = required_runtime_path(self._wayland)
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
                    while not self._closed:
                        self._wait_for(connection)
                        if not connection.recv(4096):
                            break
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
                if not server.socket.has_more():
                    self._wait_for(server.socket.raw)
                server.event()
