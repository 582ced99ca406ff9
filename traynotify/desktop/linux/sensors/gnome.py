"""Idle time, Do Not Disturb, and films or slides, under GNOME."""

from jeepney import HeaderFields
from jeepney.io.blocking import DBusConnection, prep_socket

from traynotify.desktop.linux import desktop_entry, kernel
from traynotify.desktop.linux.bus import Bus, BusError, Remote
from traynotify.desktop.linux.bus_socket import find_socket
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
        self._connection: DBusConnection | None = None

    def read(self, timeout: float) -> Answer:
        self._connection = self._connection or DBusConnection(prep_socket(find_socket("session")))
        reply = self._connection.send_and_get_reply(
            self.remote.message("GetIdletime"), timeout=timeout
        )
        if error := reply.header.fields.get(HeaderFields.error_name):
            raise BusError(error)
        seconds = float(only(reply.body) / 1000)
        if not 0 <= seconds <= kernel.clock_gettime(kernel.CLOCK_BOOTTIME):
            raise ValueError("idle since before the computer started")
        self.connected = True
        return seconds

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self.connected = None, False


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
    try:
        file = (desktop_entry.xdg_home("XDG_CONFIG_HOME", ".config") / "dconf/user").stat()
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
