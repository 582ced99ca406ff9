"""Films and slides under KDE Plasma, whose compositor shows its windows to no ordinary app."""

from traynotify.desktop.linux.bus.connection import Bus, BusError, Remote
from traynotify.desktop.linux.sensors.apps import as_film
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    BusSource,
    Evidence,
    Nudge,
    not_offered,
    only,
    yes_if,
)

_NAME = "org.kde.Solid.PowerManagement.PolicyAgent"
_KEEP_SCREEN_ON = 4


class Inhibitors(BusSource):
    name = "PowerDevil"
    good_for = UNTIL_TOLD

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, Remote(_NAME, "/org/kde/Solid/PowerManagement/PolicyAgent", _NAME))

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        self.bus.subscribe(self.remote, "InhibitionsChanged", lambda _body: nudge())
        self.bus.subscribe(self.remote.properties, "PropertiesChanged", lambda _body: nudge())

    def read(self, timeout: float) -> Answer:
        try:
            active = self.bus.get(self.remote, "ActiveInhibitions", timeout=timeout)
        except BusError as error:
            if not not_offered(error):
                raise
            return self._read_older(timeout)
        return [
            finding
            for what, app, reason, *_rest in active
            if "idle" in what.split(":")  # a download inhibits only "sleep"
            for finding in as_film(app, reason=reason)
        ]

    def _read_older(self, timeout: float) -> Answer:
        """An older Plasma says whether anyone keeps the screen on, but not which of its list."""
        kept_on = self.bus.call(
            self.remote, "HasInhibition", "u", (_KEEP_SCREEN_ON,), timeout=timeout
        )
        if not yes_if(only(kept_on)):
            return []
        listed = only(self.bus.call(self.remote, "ListInhibitions", timeout=timeout))
        pairs = listed.items() if isinstance(listed, dict) else listed
        films = [finding for app, reason in pairs for finding in as_film(app, reason=reason)]
        return films if listed else [Evidence()]
