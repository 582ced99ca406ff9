"""Idle time, fullscreen windows and films, from the X server."""

import contextlib
import os
import struct
from collections.abc import Iterator

from traynotify.desktop.linux.display.watching import Display, Line
from traynotify.desktop.linux.display.x_server import (
    NotAdmittedError,
    RequestError,
    XServer,
    display_parts,
)
from traynotify.desktop.linux.sensors.apps import app_finding, as_film, binary_of
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    Evidence,
    IdleAlarm,
    Nudge,
    Source,
    UnreadableError,
    on_wayland,
)
from traynotify.i18n import _

_SCREEN_SAVER_QUERY_INFO = 1
_SYNC_INITIALIZE, _SYNC_LIST_COUNTERS, _SYNC_CREATE_ALARM, _SYNC_QUERY_ALARM = 0, 1, 8, 10
_RISING, _FALLING = 0, 1
_ALL_OF_AN_ALARM = 0x3F  # counter, kind of value, value, test, step, whether to send events
_KEYBOARD_CHANGED = 34  # the one event that every client gets
_LIST_CLIENTS, _COUNT_RESOURCES, _IDENTIFY_CLIENT = 1, 2, 4
_PROCESS_ID = 2
_EVERY_DESKTOP = 0xFFFFFFFF


def _connect(timeout: float) -> XServer:
    host, number, _screen = display_parts()
    if host or not number.isdecimal():
        raise UnreadableError(_("DISPLAY does not name an X server on this computer."))
    try:
        return XServer(timeout)
    except NotAdmittedError:
        raise UnreadableError(_("The X server refused the connection. Check XAUTHORITY.")) from None


class _X11Source(Source):
    name = "X11"

    def present(self) -> bool:
        # Xwayland sees only the input and the windows of X11 apps.
        return bool(os.environ.get("DISPLAY")) and not on_wayland()


class Idle(_X11Source):
    def __init__(self, display: Display, alarm: IdleAlarm) -> None:
        self._display, self._alarm = display, alarm
        self._server: XServer | None = None
        self._opcode = 0
        self._line: Line | None = None
        self._alarm_set_to = 0.0

    def read(self, timeout: float) -> Answer:
        if self._server:
            self._server.socket.allow(timeout)
        else:
            self._server = _connect(timeout)
            self._opcode = self._server.extension(b"MIT-SCREEN-SAVER")
        if not self._opcode:
            raise UnreadableError(_("The X server lacks the MIT-SCREEN-SAVER extension."))
        if self._alarm_set_to != self._alarm.seconds:
            self._set_alarm(timeout)
        root = struct.pack("<I", self._server.root)
        reply = self._server.ask(self._opcode, _SCREEN_SAVER_QUERY_INFO, root)
        self.connected = True
        will_ring = self._line and self._line.is_open and self._display.is_listening
        self.good_for = UNTIL_TOLD if will_ring else 0.0
        return int.from_bytes(reply[16:20], "little") / 1000

    def close(self) -> None:
        self._drop_alarm()
        if self._server:
            self._server.close()
        self._server, self.connected = None, False

    def _drop_alarm(self) -> None:
        if self._line:
            self._line.close()
        self._line, self._alarm_set_to = None, 0.0

    def _set_alarm(self, timeout: float) -> None:
        """On a connection of its own, where no answer to a question wakes the listening thread."""

        def take() -> None:
            if server.event() != _KEYBOARD_CHANGED:
                self._alarm.ring()

        self._drop_alarm()
        server = _connect(timeout)
        self._line = line = Line(server.socket, take, self._alarm.ring)
        if _create_alarms(server, self._alarm.milliseconds):
            self._display.listen(line)
        else:
            line.close()
        self._alarm_set_to = self._alarm.seconds


def _create_alarms(server: XServer, milliseconds: int) -> bool:
    """Whether the server has taken them."""
    if not (milliseconds and (sync := server.extension(b"SYNC"))):
        return False
    server.ask(sync, _SYNC_INITIALIZE, bytes([3, 1, 0, 0]))
    counter = dict(_counters(server.ask(sync, _SYNC_LIST_COUNTERS, b""))).get(b"IDLETIME", 0)
    for test in (_RISING, _FALLING):
        alarm = struct.pack("<I", server.first_id + test)
        values = (counter, 0, *divmod(milliseconds, 1 << 32), test, 0, 0, True)
        server.send(sync, _SYNC_CREATE_ALARM, alarm + struct.pack("<9I", _ALL_OF_AN_ALARM, *values))
        try:
            server.ask(sync, _SYNC_QUERY_ALARM, alarm)
        except RequestError:
            return False
    return bool(counter)


def _counters(reply: bytes) -> Iterator[tuple[bytes, int]]:
    offset = 32
    for _counter in range(int.from_bytes(reply[8:12], "little")):
        number, length = struct.unpack_from("<I8xH", reply, offset)
        yield reply[offset + 14 : offset + 14 + length], number
        offset += (14 + length + 3) // 4 * 4


class Fullscreen(_X11Source):
    """Watched only on request: the server then wakes the app at each change of focus."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._line: Line | None = None
        self._nudge: Nudge = lambda: None
        self.is_watched = False

    def watch(self, nudge: Nudge) -> None:
        self._nudge = nudge

    def close(self) -> None:
        if self._line:
            self._line.close()
        self._line = None

    def _listen(self, timeout: float) -> None:
        def take() -> None:
            if server.event() != _KEYBOARD_CHANGED:
                self._nudge()

        server = _connect(timeout)
        server.watch_all_windows()
        self._line = self._display.listen(Line(server.socket, take, self._nudge))

    def read(self, timeout: float) -> Answer:
        if not self.is_watched:
            self.close()
        elif not self._line:
            self._listen(timeout)
        with contextlib.closing(_connect(timeout)) as server:
            if not server.property(server.root, b"_NET_SUPPORTING_WM_CHECK"):
                return None
            active = server.numbers(server.root, b"_NET_ACTIVE_WINDOW")[:1]
            windows = dict.fromkeys(active + server.numbers(server.root, b"_NET_CLIENT_LIST"))
            findings = []
            for window in filter(None, windows):
                with contextlib.suppress(RequestError):  # it has just closed
                    if _fills_a_screen(server, window):
                        findings.append(app_finding(*_names(server, window)))
            return findings


def _fills_a_screen(server: XServer, window: int) -> bool:
    states = server.numbers(window, b"_NET_WM_STATE")
    if server.atom(b"_NET_WM_STATE_FULLSCREEN") not in states:
        return False
    # A compositing window manager may keep what is minimised, or on another desktop, viewable.
    current = server.numbers(server.root, b"_NET_CURRENT_DESKTOP")
    return (
        server.atom(b"_NET_WM_STATE_HIDDEN") not in states
        and server.numbers(window, b"_NET_WM_DESKTOP") in ([], [_EVERY_DESKTOP], current)
        and server.is_viewable(window)
    )


def _names(server: XServer, window: int) -> list[str]:
    instance_and_class = server.property(window, b"WM_CLASS").decode(errors="replace").split("\0")
    binaries = map(binary_of, server.numbers(window, b"_NET_WM_PID")[:1])
    return [*reversed(instance_and_class[:2]), *binaries]


class Films(_X11Source):
    """Apps that suspend the screen saver. No request tells, but each leaves a resource behind."""

    def read(self, timeout: float) -> Answer:
        with contextlib.closing(_connect(timeout)) as server:
            if not (opcode := server.extension(b"X-Resource")):
                return None
            findings: list[Evidence] = []
            clients = server.ask(opcode, _LIST_CLIENTS, b"")[32:]
            for client, _mask in struct.iter_unpack("<II", clients):
                with contextlib.suppress(RequestError):  # it has just gone
                    counts = server.ask(opcode, _COUNT_RESOURCES, struct.pack("<I", client))[32:]
                    if server.atom(b"SaverSuspend") in dict(struct.iter_unpack("<II", counts)):
                        question = struct.pack("<3I", 1, client, _PROCESS_ID)
                        pid = server.ask(opcode, _IDENTIFY_CLIENT, question)[44:48]
                        findings += as_film(binary_of(int.from_bytes(pid, "little")))
            return findings
