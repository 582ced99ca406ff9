"""Films and slides under KDE Plasma, whose compositor shows its windows to no ordinary app."""

from traynotify.desktop.linux.bus import Bus, Remote
from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.source import Answer, BusSource, Finding, only, yes_if

_NAME = "org.kde.Solid.PowerManagement.PolicyAgent"
_KEEP_SCREEN_ON = 4


class Inhibitors(BusSource):
    name = "PowerDevil"

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, Remote(_NAME, "/org/kde/Solid/PowerManagement/PolicyAgent", _NAME))

    def read(self, timeout: float) -> Answer:
        kept_on = self.bus.call(
            self.remote, "HasInhibition", "u", (_KEEP_SCREEN_ON,), timeout=timeout
        )
        if not yes_if(only(kept_on)):
            return []
        listed = only(self.bus.call(self.remote, "ListInhibitions", timeout=timeout))
        return [app_finding(app) for app, _reason in listed] or [Finding()]
