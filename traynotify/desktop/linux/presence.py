"""The sensors of a Linux desktop. A new source is a file in `sensors` and a line in `_sources`.

No desktop is recognised by name: each source says whether it is present, and all that are present
are read side by side. One yes is enough.
"""

import contextlib
import time
from collections.abc import Collection, Mapping

from traynotify.desktop.linux.bus import DAEMON, Bus, BusError
from traynotify.desktop.linux.sensors import (
    camera,
    gnome,
    kde,
    logind,
    notifiers,
    pipewire,
    pulse,
    screensavers,
    wayland,
    x11,
    xfce,
)
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.probe import READINGS_TIMEOUT, Outcome, Probe
from traynotify.desktop.linux.sensors.source import Source, UnreadableError
from traynotify.desktop.protocols import Listener, Reading, Sensor
from traynotify.i18n import N_, _

_ADVICE = {
    Sensor.IDLE: N_("No X server or Wayland compositor is running in this session."),
    Sensor.LOCK: N_(
        "Nothing reports a locked screen. Install systemd-logind or elogind, or a screen saver "
        "such as xfce4-screensaver."
    ),
    Sensor.SLEEP: N_(
        "Nothing announces a suspend, so it is noticed on waking. "
        "Install systemd-logind or elogind."
    ),
    Sensor.DND: N_(
        "No notification service reports Do Not Disturb. Use that of GNOME, KDE or XFCE, "
        "or install dunst, mako or SwayNotificationCenter."
    ),
    Sensor.FULLSCREEN: N_(
        "Nothing reports fullscreen windows. It takes an X11 window manager, gnome-session, "
        "KDE's powerdevil, or a compositor with wlr-foreign-toplevel-management."
    ),
    Sensor.CALL: N_(
        "No sound server was found. Install PipeWire with pw-dump (pipewire-bin), "
        "or PulseAudio with pactl (pulseaudio-utils)."
    ),
}


class LinuxPresence:
    def __init__(self, listener: Listener, session_bus: Bus) -> None:
        self._system_bus = Bus("system")
        self._unsettled = [session_bus, self._system_bus]
        self._helpers = HelperPrograms()
        self._last_input: float | None = None
        self._probes = {
            sensor: [Probe(source, listener.presence_changed) for source in sources]
            for sensor, sources in self._sources(session_bus, self._system_bus).items()
        }

    def _sources(self, session: Bus, system: Bus) -> dict[Sensor, list[Source]]:
        helpers = self._helpers
        login = logind.Login(system)
        return {
            # For idle time, the first that is present is the only one read.
            Sensor.IDLE: [x11.Idle(), gnome.Idle(session), wayland.Idle()],
            Sensor.LOCK: [
                logind.Locked(login),
                logind.LockRequest(login, lambda: self._last_input),
                *screensavers.all_of(session),
            ],
            Sensor.SLEEP: [logind.Sleep(system)],
            Sensor.DND: [
                gnome.DoNotDisturb(session, helpers),
                xfce.DoNotDisturb(session),
                *notifiers.all_of(session),
            ],
            Sensor.FULLSCREEN: [
                x11.Fullscreen(),
                wayland.Fullscreen(),
                gnome.Inhibitors(session),
                kde.Inhibitors(session),
                xfce.PresentationMode(session),
            ],
            Sensor.CALL: [pipewire.Streams(helpers), pulse.Streams(helpers), camera.Devices()],
        }

    def read(
        self, sensors: Collection[Sensor], ignore: Collection[str] = ()
    ) -> Mapping[Sensor, Reading]:
        deadline = time.monotonic() + READINGS_TIMEOUT
        self._settle()
        readings = {}
        asked = {sensor: self._present(sensor) for sensor in sensors if sensor is not Sensor.IDLE}
        if Sensor.IDLE in sensors:
            readings[Sensor.IDLE] = self._read_idle(deadline - READINGS_TIMEOUT / 2)
        for probes in asked.values():
            for probe in probes:
                probe.start()
        ignored = {name.strip().casefold() for name in ignore}
        for sensor, probes in asked.items():
            outcomes = [(probe.source, probe.finish(deadline)) for probe in probes]
            readings[sensor] = _combine(sensor, outcomes, ignored)
        return readings

    def close(self) -> None:
        for probes in self._probes.values():
            for probe in probes:
                probe.close()
        self._helpers.close()
        self._system_bus.close()

    def _settle(self) -> None:
        """Before the first read, give the buses a moment to say which services are running."""
        while self._unsettled:
            bus = self._unsettled.pop()
            with contextlib.suppress(BusError):  # its services are found when it answers
                bus.call(DAEMON, "GetId", timeout=READINGS_TIMEOUT / 8)

    def _present(self, sensor: Sensor) -> list[Probe]:
        return [probe for probe in self._probes[sensor] if probe.present()]

    def _read_idle(self, deadline: float) -> Reading:
        probes = self._present(Sensor.IDLE)[:1]
        outcomes = [(probe.source, probe.read_here(deadline)) for probe in probes]
        reading = _combine(Sensor.IDLE, outcomes, ())
        self._last_input = None if reading.value is None else time.monotonic() - reading.value
        return reading


def _combine(
    sensor: Sensor, outcomes: list[tuple[Source, Outcome]], ignored: Collection[str]
) -> Reading:
    """A yes beats a failure, which beats a no: the source that failed might have said yes."""
    denying, problems = [], []
    for source, outcome in outcomes:
        if isinstance(outcome, float):
            return Reading(outcome, source.name)
        if isinstance(outcome, UnreadableError):
            problems.append(str(outcome))
        elif outcome is not None:
            for finding in outcome:
                if finding.aliases.isdisjoint(ignored):
                    return Reading(True, source.name, finding.app, finding.device)
            denying.append(source)
    if problems:
        return Reading(None, problem=" ".join(dict.fromkeys(problems)))
    if all(source.partial for source in denying):
        return Reading(None, problem=_(_ADVICE[sensor]))
    return Reading(False, ", ".join(dict.fromkeys(source.name for source in denying)))
