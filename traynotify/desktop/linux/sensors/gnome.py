"""Idle time, Do Not Disturb, and films or slides, under GNOME and its kin."""

from jeepney import HeaderFields
from jeepney.io.blocking import DBusConnection, prep_socket

from traynotify.desktop.linux import desktop_entry, kernel
from traynotify.desktop.linux.bus.connection import Body, Bus, BusError, Remote
from traynotify.desktop.linux.bus.sockets import find_socket
from traynotify.desktop.linux.sensors.apps import as_film
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    BusSource,
    Evidence,
    IdleAlarm,
    Nudge,
    not_offered,
    only,
    yes_if,
)

_SESSION = Remote(
    "org.gnome.SessionManager", "/org/gnome/SessionManager", "org.gnome.SessionManager"
)
_IDLE = 8  # among the things that an app can inhibit


class Idle(BusSource):
    """Has a connection to itself: an answer over the shared one would wake a second thread."""

    name = "Mutter"

    def __init__(self, bus: Bus, alarm: IdleAlarm) -> None:
        name = "org.gnome.Mutter.IdleMonitor"
        super().__init__(bus, Remote(name, "/org/gnome/Mutter/IdleMonitor/Core", name))
        self._connection: DBusConnection | None = None
        self._alarm = alarm
        self._alarm_set_to = 0.0
        self._idle_watch = 0
        self._awaits_input = False
        self._is_inhibited: bool | None = None

    def watch(self, nudge: Nudge) -> None:
        def fired(body: Body) -> None:
            self._awaits_input &= body == (self._idle_watch,)
            self._alarm.ring()

        def restarted(_owner: str) -> None:
            had_watch, self._idle_watch = self._idle_watch, 0
            self._alarm_set_to, self._awaits_input = 0.0, False
            if had_watch:
                self._alarm.ring()

        def session_changed(body: Body) -> None:
            if actions := body[1].get("InhibitedActions"):
                before, self._is_inhibited = self._is_inhibited, bool(actions[1] & _IDLE)
                if self._idle_watch and before != self._is_inhibited:
                    self._alarm.ring()

        self.bus.watch_name(self.remote.name, restarted)
        self.bus.subscribe(self.remote, "WatchFired", fired)
        self.bus.subscribe(_SESSION.properties, "PropertiesChanged", session_changed)

    def read(self, timeout: float) -> Answer:
        if self._alarm_set_to != self._alarm.seconds:
            self._set_alarm(timeout)
        seconds = self._idle_seconds(timeout)
        if self._idle_watch and seconds >= self._alarm.seconds and not self._awaits_input:
            self._awaits_input = True
            self.bus.call(self.remote, "AddUserActiveWatch", timeout=timeout)
            seconds = self._idle_seconds(timeout)
        # Mutter holds its idle watches back while any app, even an ignored one, inhibits idleness.
        will_ring = self._idle_watch and (self._awaits_input or not self._is_inhibited)
        self.good_for = UNTIL_TOLD if will_ring else 0.0
        return seconds

    def _set_alarm(self, timeout: float) -> None:
        if self._idle_watch:
            self.bus.request(self.remote, "RemoveWatch", "u", (self._idle_watch,))
        self._idle_watch = 0
        try:
            if self.bus.owner(_SESSION.name):
                actions = self.bus.get(_SESSION, "InhibitedActions", timeout=timeout)
                self._is_inhibited = bool(actions & _IDLE)
            if wanted := self._alarm.milliseconds:
                added = self.bus.call(self.remote, "AddIdleWatch", "t", (wanted,), timeout=timeout)
                self._idle_watch = only(added)
        except BusError as error:
            if not not_offered(error):
                raise
        self._alarm_set_to = self._alarm.seconds

    def _idle_seconds(self, timeout: float) -> float:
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
        self._connection, self.connected, self._awaits_input = None, False, False


class DoNotDisturb(BusSource):
    """Only gsettings can read the setting, so it runs only when dconf's file has changed."""

    name = "GNOME settings"
    good_for = UNTIL_TOLD
    _SHELL, _SCHEMA, _KEY = "org.gnome.Shell", "org.gnome.desktop.notifications", "show-banners"
    _DCONF = Remote("ca.desrt.dconf", "/ca/desrt/dconf/Writer/user", "ca.desrt.dconf.Writer")

    def __init__(self, bus: Bus, helpers: HelperPrograms) -> None:
        super().__init__(bus, Remote(self._SHELL, "", ""))
        self._helpers = helpers
        self._known: tuple[object, list[Evidence]] | None = None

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


class CinnamonDoNotDisturb(DoNotDisturb):
    """With this switch off, Cinnamon takes a notification and shows no pop-up."""

    name = "Cinnamon settings"
    _SHELL, _SCHEMA = "org.Cinnamon", "org.cinnamon.desktop.notifications"
    _KEY = "display-notifications"


def _dconf_version() -> object:
    try:
        file = (desktop_entry.xdg_home("XDG_CONFIG_HOME", ".config") / "dconf/user").stat()
    except OSError:
        return None
    return file.st_ino, file.st_mtime_ns, file.st_size


class Inhibitors(BusSource):
    """Apps that keep the screen awake, which is all that GNOME tells of films and slides."""

    name = "gnome-session"
    good_for = UNTIL_TOLD

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, _SESSION)

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        for signal in ("InhibitorAdded", "InhibitorRemoved"):
            self.bus.subscribe(_SESSION, signal, lambda _body: nudge())
        self.bus.subscribe(_SESSION.properties, "PropertiesChanged", lambda _body: nudge())

    def read(self, timeout: float) -> Answer:
        if not self.bus.get(self.remote, "InhibitedActions", timeout=timeout) & _IDLE:
            return []
        try:
            paths = only(self.bus.call(self.remote, "GetInhibitors", timeout=timeout))
            return [finding for path in paths for finding in self._findings(path, timeout)]
        except BusError as error:
            if not_offered(error):  # one of them has just gone
                return [Evidence()]
            raise

    def _findings(self, path: str, timeout: float) -> list[Evidence]:
        inhibitor = Remote(self.remote.name, path, f"{self.remote.name}.Inhibitor")
        if not only(self.bus.call(inhibitor, "GetFlags", timeout=timeout)) & _IDLE:
            return []
        app_id = only(self.bus.call(inhibitor, "GetAppId", timeout=timeout))
        # Mutter asks in its own name for the apps that use Wayland's way of asking.
        if app_id == "mutter":
            return [Evidence(aliases=frozenset({app_id}))]
        return as_film(app_id, reason=only(self.bus.call(inhibitor, "GetReason", timeout=timeout)))
