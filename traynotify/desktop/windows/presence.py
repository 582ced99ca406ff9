"""Whether the user is there, and free."""

import contextlib
import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from traynotify.desktop.protocols import Listener, Reading, Sensor
from traynotify.desktop.sensor_reader import READINGS_TIMEOUT, SIGNALS_TRUSTED_FOR, SensorReader
from traynotify.desktop.windows.events import SessionEvents
from traynotify.desktop.windows.system import DeviceUse, System
from traynotify.i18n import _

log = logging.getLogger(__name__)

QUNS_NOT_PRESENT = 1
QUNS_BUSY = 2
QUNS_RUNNING_D3D_FULL_SCREEN = 3
QUNS_PRESENTATION_MODE = 4
QUNS_APP = 7

SECONDS_TO_FALL_ASLEEP = 5
DEVICES = {"microphone": "microphone", "webcam": "camera"}
SCREEN_CAPTURES = ("graphicsCaptureProgrammatic", "graphicsCaptureWithoutBorder")
RECORDS = "CapabilityAccessManager"
SOUND_SERVICES = ("svchost", "audiodg")  # as for "Listen to this device"


class WindowsPresence:
    def __init__(self, system: System, events: SessionEvents, listener: Listener) -> None:
        self._system = system
        self._events = events
        self._last_input_ms = 0
        self._reader = SensorReader(_guarded, listener.presence_changed)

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
            Sensor.SHARING: partial(self._sharing, ignored),
            Sensor.PLAYING: partial(self._playing, ignored),
        }
        late = _("Windows did not answer in time.")
        return self._reader.read(sensors, instant, slow, READINGS_TIMEOUT, late)

    def set_idle_alarm(self, seconds: float) -> None:
        """Windows has none."""

    def watch_windows(self, on: bool) -> None:
        """They are polled here."""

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
            locked = self._system.session_is_locked()
            good_for = SIGNALS_TRUSTED_FOR if self._events.tells_of_locks else 0
            return Reading(locked, "WTSQuerySessionInformation", good_for=good_for)
        except OSError:
            away = self._system.shell_state() == QUNS_NOT_PRESENT
            return Reading(away, "SHQueryUserNotificationState")

    def _dnd(self) -> Reading:
        try:
            return Reading(
                self._system.notification_mode() != 0,
                "NotificationMode",
                good_for=SIGNALS_TRUSTED_FOR,
            )
        except OSError:
            return Reading(self._system.focus_assist_profile() != 0, "Focus Assist")

    def _fullscreen(self, ignored: Collection[str]) -> Reading:
        source = "SHQueryUserNotificationState"
        state = self._system.shell_state()
        if state in (QUNS_BUSY, QUNS_RUNNING_D3D_FULL_SCREEN, QUNS_APP):
            window = self._system.foreground()
            # An invisible overlay also makes the shell "busy", so the window in front must agree.
            if window.fills_screen or state == QUNS_RUNNING_D3D_FULL_SCREEN:
                for app in self._programs([window.process_id], ignored):
                    return Reading(True, source, app)
        # The shell knows only of the window in front, on the main monitor.
        for app in self._programs(self._system.filling_a_monitor(), ignored):
            return Reading(True, "EnumWindows", app)
        return Reading(False, source)

    def _call(self, ignored: Collection[str]) -> Reading:
        """Core Audio first, as the privacy records miss some calls. Only they know of cameras."""
        sources = []
        with contextlib.suppress(OSError):
            for app in self._apps(self._system.recording(), ignored):
                return Reading(True, "Core Audio", app, "microphone")
            sources.append("Core Audio")
        for key, device in DEVICES.items():
            with contextlib.suppress(FileNotFoundError):
                for app in self._users_of(key, ignored):
                    return Reading(True, RECORDS, app, device)
                sources.append(RECORDS)
        if not sources:
            problem = _("This Windows keeps no record of who uses the microphone or the camera.")
            return Reading(None, problem=problem)
        return Reading(False, ", ".join(dict.fromkeys(sources)))

    def _sharing(self, ignored: Collection[str]) -> Reading:
        for key in SCREEN_CAPTURES:
            with contextlib.suppress(FileNotFoundError):  # until some app has captured the screen
                for app in self._users_of(key, ignored):
                    return Reading(True, RECORDS, app)
        is_presenting = self._system.shell_state() == QUNS_PRESENTATION_MODE
        return Reading(is_presenting, "SHQueryUserNotificationState" if is_presenting else RECORDS)

    def _playing(self, ignored: Collection[str]) -> Reading:
        """Music lets the display go off, and a keep-awake tool has no sound. A film does neither."""
        source = "SystemExecutionState"
        if self._system.display_is_required():
            for app in self._apps(self._system.sounding(), ignored):
                return Reading(True, source, app)
        return Reading(False, source)

    def _programs(self, process_ids: list[int], ignored: Collection[str]) -> list[str]:
        running = self._system.programs() if process_ids else {}
        names = (_short_name(running.get(each, "")) for each in process_ids)
        return [name for name in names if name.casefold() not in ignored]

    def _apps(self, process_ids: list[int], ignored: Collection[str]) -> Iterator[str]:
        """Named as in the privacy records, so that one name in `ignored` covers both."""
        for process_id in process_ids:
            for program in self._programs([process_id], {*ignored, *SOUND_SERVICES}):
                app = _package_name(self._system.package_of(process_id)) or program
                if app.casefold() not in ignored:
                    yield app

    def _users_of(self, device: str, ignored: Collection[str]) -> list[str]:
        apps = map(self._app_behind, self._system.device_uses(device))
        return [app for app in apps if app and app.casefold() not in ignored]

    def _app_behind(self, use: DeviceUse) -> str:
        """Empty for a record that a crash or a power cut has left open."""
        if use.since < time.time() - self._system.uptime_ms() / 1000:
            return ""
        programs = self._system.programs()
        if "#" not in use.app:
            families = (self._system.package_of(each).casefold() for each in programs)
            return _package_name(use.app) if use.app.casefold() in families else ""
        program = use.app.rpartition("#")[2]
        running = {name.casefold() for name in programs.values()}
        return _short_name(program) if program.casefold() in running else ""


def _package_name(family: str) -> str:
    return family.partition("_")[0]  # the rest is a hash of the publisher


def _short_name(program: str) -> str:
    return program[:-4] if program.lower().endswith(".exe") else program


def _guarded(source: Callable[[], Reading]) -> Reading:
    try:
        return source()
    except Exception as error:
        if not isinstance(error, OSError):
            log.exception("A sensor failed")
        return Reading(None, problem=_("Windows would not say: {reason}").format(reason=error))
