"""The sensors of a Linux desktop. A new source is a file in `sensors` and a line in `_sources`.

No desktop is recognised by name: each source says whether it is present, and all that are present
are read side by side. One yes is enough.
"""

import contextlib
import time
from collections.abc import Collection, Mapping

from traynotify.desktop.linux.bus.connection import DAEMON, Bus, BusError
from traynotify.desktop.linux.display.watching import Display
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
from traynotify.desktop.linux.sensors.probe import NoAnswerYetError, Outcome, Probe
from traynotify.desktop.linux.sensors.source import IdleAlarm, Source, UnreadableError, on_wayland
from traynotify.desktop.protocols import Listener, Reading, Sensor
from traynotify.desktop.sensor_reader import READINGS_TIMEOUT, LateAnswers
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
    Sensor.SHARING: N_(
        "Only sharing through PipeWire is seen, as on Wayland, and it takes pw-dump "
        "(pipewire-bin). On X11, most apps share the screen without a trace."
    ),
    Sensor.PLAYING: N_(
        "Nothing reports which apps keep the screen awake. It takes X11, gnome-session, "
        "KDE's powerdevil, or a compositor with version 2 of ext-idle-notify."
    ),
}


class LinuxPresence:
    def __init__(self, listener: Listener, session_bus: Bus, display: Display) -> None:
        self._system_bus = Bus("system")
        self._unsettled = [session_bus, self._system_bus]
        self._helpers = HelperPrograms()
        self._last_input: float | None = None
        self._alarm = IdleAlarm(listener.presence_changed)
        self._windows = x11.Fullscreen(display)
        late = LateAnswers()
        self._probes = {
            sensor: [Probe(source, listener.presence_changed, late) for source in sources]
            for sensor, sources in self._sources(session_bus, self._system_bus, display).items()
        }

    def _sources(self, session: Bus, system: Bus, display: Display) -> dict[Sensor, list[Source]]:
        helpers, alarm = self._helpers, self._alarm
        login, graph = logind.Login(system), pipewire.Server(helpers)
        timers = wayland.Idle(display, alarm)
        return {
            # For idle time, the first that is present is the only one read.
            Sensor.IDLE: [x11.Idle(display, alarm), gnome.Idle(session, alarm), timers],
            Sensor.LOCK: [
                logind.Locked(login),
                logind.LockRequest(login, lambda: self._last_input),
                *screensavers.locks(session),
                wayland.Locked(display),
            ],
            Sensor.SLEEP: [logind.Sleep(system)],
            Sensor.DND: [
                gnome.DoNotDisturb(session, helpers),
                gnome.CinnamonDoNotDisturb(session, helpers),
                xfce.DoNotDisturb(session),
                *notifiers.all_of(session),
            ],
            Sensor.FULLSCREEN: [
                self._windows,
                wayland.Fullscreen(),
                # Where no app is shown the windows, keeping the screen awake is the only sign.
                *([gnome.Inhibitors(session), kde.Inhibitors(session)] if on_wayland() else []),
                wayland.Inhibitors(timers, as_fullscreen=True),
                xfce.PresentationMode(session),
            ],
            Sensor.CALL: [pipewire.Streams(graph), pulse.Streams(helpers), camera.Devices()],
            Sensor.SHARING: [pipewire.Casts(graph)],
            Sensor.PLAYING: [
                gnome.Inhibitors(session),
                kde.Inhibitors(session),
                *screensavers.inhibitors(session),
                x11.Films(),
                wayland.Inhibitors(timers),
            ],
        }

    def set_idle_alarm(self, seconds: float) -> None:
        self._alarm.seconds = seconds

    def watch_windows(self, on: bool) -> None:
        self._windows.is_watched = on

    def read(
        self, sensors: Collection[Sensor], ignore: Collection[str] = ()
    ) -> Mapping[Sensor, Reading]:
        deadline = time.monotonic() + READINGS_TIMEOUT
        self._settle()
        readings = {}
        if Sensor.IDLE in sensors:  # first, as some sources go by what it has seen
            readings[Sensor.IDLE] = self._read_idle(deadline - READINGS_TIMEOUT / 2)
        asked = {sensor: self._present(sensor) for sensor in sensors if sensor is not Sensor.IDLE}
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
            return Reading(outcome, source.name, good_for=source.good_for)
        if isinstance(outcome, UnreadableError):
            problems.append(str(outcome))
        elif outcome is not None:
            for finding in outcome:
                if finding.aliases.isdisjoint(ignored):
                    return Reading(
                        True, source.name, finding.app, finding.device, good_for=source.good_for
                    )
            denying.append(source)
    if problems:
        awaited = [
            each.awaited_for for _source, each in outcomes if isinstance(each, NoAnswerYetError)
        ]
        return Reading(
            None, problem=" ".join(dict.fromkeys(problems)), awaited_for=max(awaited, default=0.0)
        )
    if all(source.partial for source in denying):
        return Reading(None, problem=_(_ADVICE[sensor]))
    return Reading(False, ", ".join(dict.fromkeys(source.name for source in denying)))
