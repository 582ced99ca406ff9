"""Whether the user is there, and free."""

import logging
import time
from collections.abc import Callable, Collection, Mapping
from functools import partial

from traynotify.desktop.protocols import Reading, Sensor
from traynotify.desktop.sensor_reader import SensorReader
from traynotify.desktop.windows.events import SessionEvents
from traynotify.desktop.windows.system import DeviceUse, System
from traynotify.i18n import _

log = logging.getLogger(__name__)

QUNS_NOT_PRESENT = 1
QUNS_BUSY = 2
QUNS_RUNNING_D3D_FULL_SCREEN = 3
QUNS_PRESENTATION_MODE = 4
QUNS_APP = 7

READINGS_TIMEOUT = 0.45
SECONDS_TO_FALL_ASLEEP = 5
DEVICES = {"microphone": "microphone", "webcam": "camera"}


class WindowsPresence:
    def __init__(self, system: System, events: SessionEvents) -> None:
        self._system = system
        self._events = events
        self._last_input_ms = 0
        self._reader = SensorReader(_guarded)

    def read(
        self, sensors: Collection[Sensor], ignore: Collection[str] = ()
    ) -> Mapping[Sensor, Reading]:
        ignored = {_short_name(name).casefold() for name in ignore if name}
        instant = {Sensor.IDLE: self._idle, Sensor.SLEEP: self._sleep}
        # These ask a service or Explorer, which can hang.
        slow: dict[Sensor, Callable[[], Reading]] = {
            Sensor.LOCK: self._lock,
            Sensor.DND: self._dnd,
            Sensor.FULLSCREEN: partial(self._fullscreen, ignored),
            Sensor.CALL: partial(self._call, ignored),
        }
        late = Reading(None, problem=_("Windows did not answer in time."))
        return self._reader.read(sensors, instant, slow, READINGS_TIMEOUT, late)

    def _idle_seconds(self) -> float:
        stamp, now = self._system.last_input_ms(), self._system.uptime_ms()
        age = (now - stamp) % 2**32
        # Programs that inject input stamp it themselves: in the future, or before earlier input.
        latest = now if age > 2**32 - 60_000 else now - age
        self._last_input_ms = max(self._last_input_ms, latest)
        return (now - self._last_input_ms) / 1000

    def _idle(self) -> Reading:
        return Reading(self._idle_seconds(), "GetLastInputInfo")

    def _sleep(self) -> Reading:
        since = self._events.suspended_at
        # Later input proves that the machine is awake, even if Windows never said so.
        asleep = (
            since is not None
            and time.monotonic() - self._idle_seconds() < since + SECONDS_TO_FALL_ASLEEP
        )
        return Reading(asleep, "WM_POWERBROADCAST")

    def _lock(self) -> Reading:
        try:
            return Reading(self._system.session_is_locked(), "WTSQuerySessionInformation")
        except OSError:
            away = self._system.shell_state() == QUNS_NOT_PRESENT
            return Reading(away, "SHQueryUserNotificationState")

    def _dnd(self) -> Reading:
        try:
            return Reading(self._system.notification_mode() != 0, "NotificationMode")
        except OSError:
            return Reading(self._system.focus_assist_profile() != 0, "Focus Assist")

    def _fullscreen(self, ignored: Collection[str]) -> Reading:
        source = "SHQueryUserNotificationState"
        state = self._system.shell_state()
        if state == QUNS_PRESENTATION_MODE:
            return Reading(True, source)
        if state in (QUNS_BUSY, QUNS_RUNNING_D3D_FULL_SCREEN, QUNS_APP):
            window = self._system.foreground()
            # An invisible overlay also makes the shell "busy", so the window in front must agree.
            if window.fills_screen or state == QUNS_RUNNING_D3D_FULL_SCREEN:
                app = _short_name(self._system.programs().get(window.process_id, ""))
                if app.casefold() not in ignored:
                    return Reading(True, source, app)
        return Reading(False, source)

    def _call(self, ignored: Collection[str]) -> Reading:
        source, on_record = "CapabilityAccessManager", False
        for key, device in DEVICES.items():
            try:
                uses = self._system.device_uses(key)
            except FileNotFoundError:
                continue
            on_record = True
            for use in uses:
                app = self._app_behind(use)
                if app and app.casefold() not in ignored:
                    return Reading(True, source, app, device)
        if not on_record:
            problem = _("This Windows keeps no record of who uses the microphone or the camera.")
            return Reading(None, problem=problem)
        return Reading(False, source)

    def _app_behind(self, use: DeviceUse) -> str:
        """Empty for a record that a crash or a power cut has left open."""
        if use.since < time.time() - self._system.uptime_ms() / 1000:
            return ""
        if "#" not in use.app:
            return use.app.partition("_")[0]  # the rest is a hash of the publisher
        program = use.app.rpartition("#")[2]
        running = {name.casefold() for name in self._system.programs().values()}
        return _short_name(program) if program.casefold() in running else ""


def _short_name(program: str) -> str:
    return program[:-4] if program.lower().endswith(".exe") else program


def _guarded(source: Callable[[], Reading]) -> Reading:
    try:
        return source()
    except Exception as error:
        if not isinstance(error, OSError):
            log.exception("A sensor failed")
        return Reading(None, problem=_("Windows would not say: {reason}").format(reason=error))
