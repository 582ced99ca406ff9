"""The screen lock, from the screen savers that share one interface under several names."""

from traynotify.desktop.linux.bus import Bus, Remote
from traynotify.desktop.linux.sensors.source import Answer, BusSource, Nudge, Source, only, yes_if

_MAKERS = ("freedesktop", "gnome", "xfce", "mate", "cinnamon")  # KDE's is the first


class ScreenSaver(BusSource):
    def __init__(self, bus: Bus, maker: str) -> None:
        self.name = f"org.{maker}.ScreenSaver"
        super().__init__(bus, Remote(self.name, f"/org/{maker}/ScreenSaver", self.name))

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        self.bus.subscribe(self.remote, "ActiveChanged", lambda _body: nudge())

    def read(self, timeout: float) -> Answer:
        return yes_if(only(self.bus.call(self.remote, "GetActive", timeout=timeout)))


def all_of(bus: Bus) -> list[Source]:
    return [ScreenSaver(bus, maker) for maker in _MAKERS]
