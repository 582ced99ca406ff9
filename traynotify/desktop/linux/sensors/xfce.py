"""Do Not Disturb and presentation mode, from XFCE's settings service."""

import os

from traynotify.desktop.linux.bus.connection import Body, Bus, BusError, Remote
from traynotify.desktop.linux.notifier import SERVICE
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    BusSource,
    Evidence,
    Nudge,
    only,
    yes_if,
)

_XFCONF = Remote("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf")


def _switch(bus: Bus, setting: tuple[str, str], timeout: float) -> list[Evidence]:
    try:
        _signature, value = only(bus.call(_XFCONF, "GetProperty", "ss", setting, timeout=timeout))
    except BusError as error:
        if error.name.endswith(("PropertyNotFound", "ChannelNotFound")):  # it was never set
            return []
        raise
    return yes_if(value)


def _watch(bus: Bus, setting: tuple[str, str], nudge: Nudge) -> None:
    def hear(body: Body) -> None:
        if body[:2] == setting:
            nudge()

    for signal in ("PropertyChanged", "PropertyRemoved"):
        bus.subscribe(_XFCONF, signal, hear, arg0=setting[0])


class DoNotDisturb(BusSource):
    name = "xfce4-notifyd"
    good_for = UNTIL_TOLD
    _SETTING = ("xfce4-notifyd", "/do-not-disturb")

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, _XFCONF)

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        self.bus.watch_name(SERVICE.name, lambda _owner: nudge())
        _watch(self.bus, self._SETTING, nudge)

    def read(self, timeout: float) -> Answer:
        return _switch(self.bus, self._SETTING, timeout) if self._applies(timeout) else None

    def _applies(self, timeout: float) -> bool:
        """The setting may be left over from before the user changed to another service."""
        if not self.bus.owner(SERVICE.name):  # xfce4-notifyd leaves when it has nothing to do
            return "XFCE" in os.environ.get("XDG_CURRENT_DESKTOP", "").upper()
        name, *_rest = self.bus.call(SERVICE, "GetServerInformation", timeout=timeout)
        return "xfce" in name.casefold()


class PresentationMode(BusSource):
    name = "xfce4-power-manager"
    partial = True
    good_for = UNTIL_TOLD
    _SETTING = (name, f"/{name}/presentation-mode")

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, Remote("org.xfce.PowerManager", "", ""))

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        _watch(self.bus, self._SETTING, nudge)

    def read(self, timeout: float) -> Answer:
        on = _switch(self.bus, self._SETTING, timeout)
        return [Evidence(aliases=frozenset({self.name}))] if on else []
