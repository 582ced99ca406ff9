"""Idle time and the fullscreen window, from the X server."""

import contextlib
import os
import struct

from traynotify.desktop.linux.sensors.apps import app_finding, binary_of
from traynotify.desktop.linux.sensors.source import Answer, Source, UnreadableError
from traynotify.desktop.linux.x_server import NotAdmittedError, RequestError, XServer, display_parts
from traynotify.i18n import _

_SCREEN_SAVER_QUERY_INFO = 1


def _connect(timeout: float) -> XServer:
    host, number, _screen = display_parts()
    if host or not number.isdecimal():
        raise UnreadableError(_("DISPLAY does not name an X server on this computer."))
    try:
        return XServer(timeout)
    except NotAdmittedError:
        raise UnreadableError(_("The X server refused the connection. Check XAUTHORITY.")) from None


class _X11Source(Source):
    def present(self) -> bool:
        # Xwayland sees only the input and the windows of X11 apps.
        on_wayland = os.environ.get("WAYLAND_DISPLAY") or (
            os.environ.get("XDG_SESSION_TYPE") == "wayland"
        )
        return bool(os.environ.get("DISPLAY")) and not on_wayland


class Idle(_X11Source):
    name = "X11"

    def __init__(self) -> None:
        self._display: XServer | None = None
        self._opcode = 0

    def read(self, timeout: float) -> Answer:
        if self._display:
            self._display.socket.allow(timeout)
        else:
            self._display = _connect(timeout)
            self._opcode = self._display.extension(b"MIT-SCREEN-SAVER")
        if not self._opcode:
            raise UnreadableError(_("The X server lacks the MIT-SCREEN-SAVER extension."))
        root = struct.pack("<I", self._display.root)
        reply = self._display.ask(self._opcode, _SCREEN_SAVER_QUERY_INFO, root)
        self.connected = True
        return int.from_bytes(reply[16:20], "little") / 1000

    def close(self) -> None:
        if self._display:
            self._display.close()
        self._display, self.connected = None, False


class Fullscreen(_X11Source):
    name = "X11"

    def read(self, timeout: float) -> Answer:
        with contextlib.closing(_connect(timeout)) as display:
            if not display.property(display.root, b"_NET_SUPPORTING_WM_CHECK"):
                return None
            with contextlib.suppress(RequestError):
                active = display.numbers(display.root, b"_NET_ACTIVE_WINDOW")
                for window in filter(None, active[:1]):
                    states = display.numbers(window, b"_NET_WM_STATE")
                    if display.atom(b"_NET_WM_STATE_FULLSCREEN") in states:
                        return [app_finding(*_names(display, window))]
            return []


def _names(display: XServer, window: int) -> list[str]:
    instance_and_class = display.property(window, b"WM_CLASS").decode(errors="replace").split("\0")
    binaries = map(binary_of, display.numbers(window, b"_NET_WM_PID")[:1])
    return [*reversed(instance_and_class[:2]), *binaries]
