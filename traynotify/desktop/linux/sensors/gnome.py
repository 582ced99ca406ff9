"""Idle time, Do Not Disturb, and films or slides, under GNOME."""

import os
import time

from jeepney import DBusAddress, HeaderFields, Message, MessageFlag, new_method_call

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.bus import DAEMON, Bus, BusError, Remote
from traynotify.desktop.linux.bus_socket import BusSocket, find_socket
from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import (
    Answer,
    BusSource,
    Finding,
    Nudge,
    not_offered,
    only,
    yes_if,
)


class Idle(BusSource):
    """Has a connection to itself: an answer over the shared one would wake a second thread."""

    name = "Mutter"

    def __init__(self, bus: Bus) -> None:
        name = "org.gnome.Mutter.IdleMonitor"
        super().__init__(bus, Remote(name, "/org/gnome/Mutter/IdleMonitor/Core", name))
        self._wire: BusSocket | None = None
        self._serial = 0

    def read(self, timeout: float) -> Answer:
        deadline = time.monotonic() + timeout
        if not self._wire:
            self._wire = BusSocket(find_socket("session"))
            self._call(self._wire, DAEMON, "Hello", deadline)
        reply = self._call(self._wire, self.remote, "GetIdletime", deadline)
        if error := reply.header.fields.get(HeaderFields.error_name):
            raise BusError(error)
        seconds = float(only(reply.body) / 1000)
        if not 0 <= seconds <= kernel.clock_gettime(kernel.CLOCK_BOOTTIME):
            raise ValueError("idle since before the computer started")
        self.connected = True
        return seconds

    def close(self) -> None:
        if self._wire:
            self._wire.socket.close()
        self._wire, self.connected = None, False

    def _call(self, wire: BusSocket, remote: Remote, method: str, deadline: float) -> Message:
        call = new_method_call(DBusAddress(remote.path, remote.name, remote.interface), method)
        call.header.flags |= MessageFlag.no_auto_start
        self._serial += 1
        wire.write(call.serialise(serial=self._serial))
        poller = kernel.poll()
        poller.register(wire.socket, kernel.POLLIN)
        while (left := deadline - time.monotonic()) > 0 and poller.poll(left * 1000):
            for message in wire.read():
                if message.header.fields.get(HeaderFields.reply_serial) == self._serial:
                    return message
        raise TimeoutError


class DoNotDisturb(BusSource):
    """Only gsettings can read the setting, so it runs only when dconf's file has changed."""

    name = "GNOME settings"
    _SCHEMA, _KEY = "org.gnome.desktop.notifications", "show-banners"
    _DCONF = Remote("ca.desrt.dconf", "/ca/desrt/dconf/Writer/user", "ca.desrt.dconf.Writer")

    def __init__(self, bus: Bus, helpers: HelperPrograms) -> None:
        super().__init__(bus, Remote("org.gnome.Shell", "", ""))
        self._helpers = helpers
        self._known: tuple[object, list[Finding]] | None = None

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        path = f"/{self._SCHEMA.replace('.', '/')}/{self._KEY}"
        self.bus.subscribe(self._DCONF, "Notify", lambda _body: nudge(), arg0=path)

    def read(self, timeout: float) -> Answer:
        version = _dconf_version()
        if not (version and self._known and self._known[0] == version):
            command = ("gsettings", "get", self._SCHEMA, self._KEY)
            banners = self._helpers.output(*command, package="libglib2.0-bin", timeout=timeout)
            self._known = version, yes_if({b"false": True, b"true": False}[banners.strip()])
        return self._known[1]


def _dconf_version() -> object:
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    try:
        file = os.stat(f"{config}/dconf/user")
    except OSError:
        return None
    return file.st_ino, file.st_mtime_ns, file.st_size


class Inhibitors(BusSource):
    """Apps that keep the screen awake, which is all that GNOME tells of films and slides."""

    name = "gnome-session"
    _IDLE = 8

    def __init__(self, bus: Bus) -> None:
        name = "org.gnome.SessionManager"
        super().__init__(bus, Remote(name, "/org/gnome/SessionManager", name))

    def read(self, timeout: float) -> Answer:
        if not self.bus.get(self.remote, "InhibitedActions", timeout=timeout) & self._IDLE:
            return []
        try:
            paths = only(self.bus.call(self.remote, "GetInhibitors", timeout=timeout))
            return [finding for path in paths for finding in self._findings(path, timeout)]
        except BusError as error:
            if not_offered(error):  # one of them has just gone
                return [Finding()]
            raise

    def _findings(self, path: str, timeout: float) -> list[Finding]:
        inhibitor = Remote(self.remote.name, path, f"{self.remote.name}.Inhibitor")
        if not only(self.bus.call(inhibitor, "GetFlags", timeout=timeout)) & self._IDLE:
            return []
        app_id = only(self.bus.call(inhibitor, "GetAppId", timeout=timeout))
        # Mutter asks in its own name for the apps that use Wayland's way of asking.
        return [Finding(aliases=frozenset({app_id})) if app_id == "mutter" else app_finding(app_id)]
