"""The lock and films, from the screen savers that share one interface under several names."""

import re

from traynotify.desktop.linux.bus.connection import Bus, Remote
from traynotify.desktop.linux.sensors.apps import as_film
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    BusSource,
    Nudge,
    Source,
    only,
    yes_if,
)

_MAKERS = ("freedesktop", "gnome", "xfce", "mate", "cinnamon")  # KDE's is the first


class _ScreenSaver(BusSource):
    def __init__(self, bus: Bus, maker: str) -> None:
        self.name = f"org.{maker}.ScreenSaver"
        super().__init__(bus, Remote(self.name, f"/org/{maker}/ScreenSaver", self.name))


class Locked(_ScreenSaver):
    good_for = UNTIL_TOLD

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        self.bus.subscribe(self.remote, "ActiveChanged", lambda _body: nudge())

    def read(self, timeout: float) -> Answer:
        return yes_if(only(self.bus.call(self.remote, "GetActive", timeout=timeout)))


class Inhibitors(_ScreenSaver):
    def read(self, timeout: float) -> Answer:
        findings = []
        for line in only(self.bus.call(self.remote, "GetInhibitors", timeout=timeout)):
            fields = dict(re.findall(r'(\w+)="(.*?)";', line))
            findings += as_film(fields["Application"], reason=fields["Reason"])
        return findings


def locks(bus: Bus) -> list[Source]:
    return [Locked(bus, maker) for maker in _MAKERS]


def inhibitors(bus: Bus) -> list[Source]:
    """The other desktops' are known to their session or power manager."""
    return [Inhibitors(bus, maker) for maker in ("xfce", "mate")]
