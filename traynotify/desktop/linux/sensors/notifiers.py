"""Do Not Disturb, from the notification services that tell it themselves."""

import os

from traynotify.desktop.linux import desktop_entry
from traynotify.desktop.linux.bus.connection import Body, Bus, Remote
from traynotify.desktop.linux.notifier import SERVICE
from traynotify.desktop.linux.sensors.source import Answer, BusSource, Nudge, Source, only, yes_if

_NAME = SERVICE.name


class Switch(BusSource):
    """A property of the service."""

    def __init__(self, bus: Bus, name: str, interface: str, key: str) -> None:
        super().__init__(bus, Remote(_NAME, SERVICE.path, interface))
        self.name = name
        self._key = key

    def watch(self, nudge: Nudge) -> None:
        def hear(body: Body) -> None:
            if self._key in (*body[1], *body[2]):
                nudge()

        super().watch(nudge)
        interface = self.remote.interface
        self.bus.subscribe(self.remote.properties, "PropertiesChanged", hear, arg0=interface)

    def read(self, timeout: float) -> Answer:
        return yes_if(self.bus.get(self.remote, self._key, timeout=timeout))


class Mako(BusSource):
    """mako has modes that the user names. Its manual's name for this one is the custom."""

    name = "mako"
    _QUIET_MODES = frozenset({"do-not-disturb", "dnd"})

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, Remote(_NAME, "/fr/emersion/Mako", "fr.emersion.Mako"))

    def read(self, timeout: float) -> Answer:
        modes = only(self.bus.call(self.remote, "ListModes", timeout=timeout))
        return yes_if(any(mode.casefold() in self._QUIET_MODES for mode in modes))


class SwayNotificationCenter(BusSource):
    name = "SwayNotificationCenter"

    def __init__(self, bus: Bus) -> None:
        name = "org.erikreider.swaync.cc"
        super().__init__(bus, Remote(name, "/org/erikreider/swaync/cc", name))

    def read(self, timeout: float) -> Answer:
        return yes_if(only(self.bus.call(self.remote, "GetDnd", timeout=timeout)))


class Cosmic(Source):
    """COSMIC keeps each setting in a file, which is missing until the user changes it."""

    name = "COSMIC settings"
    _FILE = "cosmic/com.system76.CosmicNotifications/v1/do_not_disturb"

    def present(self) -> bool:
        return "COSMIC" in os.environ.get("XDG_CURRENT_DESKTOP", "").upper()

    def read(self, timeout: float) -> Answer:
        try:
            value = (desktop_entry.xdg_home("XDG_CONFIG_HOME", ".config") / self._FILE).read_bytes()
        except FileNotFoundError:
            return []
        return yes_if({b"true": True, b"false": False}[value.strip()])


def all_of(bus: Bus) -> list[Source]:
    return [
        Switch(bus, _NAME, _NAME, "Inhibited"),  # KDE's, and others have taken it up
        Switch(bus, "dunst", "org.dunstproject.cmd0", "paused"),
        Mako(bus),
        SwayNotificationCenter(bus),
        Cosmic(),
    ]
