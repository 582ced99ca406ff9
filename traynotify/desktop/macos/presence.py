"""Whether the user is there, and free."""

import logging
import time
from collections.abc import Callable, Collection, Mapping
from functools import partial

import AppKit
import Foundation
import objc
import Quartz

from traynotify.desktop.macos import processes, screens
from traynotify.desktop.macos.application import has_screen
from traynotify.desktop.macos.cocoa import FIRE, target_for
from traynotify.desktop.protocols import Listener, Reading, Sensor
from traynotify.desktop.sensor_reader import READINGS_TIMEOUT, SIGNALS_TRUSTED_FOR, SensorReader
from traynotify.i18n import _

log = logging.getLogger(__name__)

_SECONDS_TO_FALL_ASLEEP = 30  # as long as macOS lets an app delay it
# These keep the display awake for its own sake, with the user working or gone.
_NOT_A_FILM = {
    "amphetamine", "caffeinate", "caffeine", "keepingyouawake", "lungo", "theine",
    "loginwindow", "powerd", "useractivityd", "windowserver",
    "coreaudiod",  # for any sound, music included, and often long after it
}  # fmt: skip
_NOT_A_CALL = {"corespeechd"}  # listens for "Siri", also whenever sound is playing


class MacPresence:
    """Make and close it on the main thread."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._has_screen = has_screen()
        self._fell_asleep: float | None = None
        self._reader = SensorReader(_read_safely, listener.presence_changed)
        self._changed = target_for(listener.presence_changed)
        self._sleeping = target_for(partial(self._note_sleep, True))
        self._waking = target_for(partial(self._note_sleep, False))
        self._workspace = AppKit.NSWorkspace.sharedWorkspace().notificationCenter()
        for target, name in [
            (self._sleeping, AppKit.NSWorkspaceWillSleepNotification),
            (self._waking, AppKit.NSWorkspaceDidWakeNotification),
            (self._changed, AppKit.NSWorkspaceSessionDidResignActiveNotification),
            (self._changed, AppKit.NSWorkspaceSessionDidBecomeActiveNotification),
        ]:
            self._workspace.addObserver_selector_name_object_(target, FIRE, name, None)
        self._broadcasts = Foundation.NSDistributedNotificationCenter.defaultCenter()
        for name in ("com.apple.screenIsLocked", "com.apple.screenIsUnlocked"):
            # By default these wait until the app is the active one, which it never is.
            at_once = Foundation.NSNotificationSuspensionBehaviorDeliverImmediately
            self._broadcasts.addObserver_selector_name_object_suspensionBehavior_(
                self._changed, FIRE, name, None, at_once
            )

    def close(self) -> None:
        for target in (self._changed, self._sleeping, self._waking):
            self._workspace.removeObserver_(target)
        self._broadcasts.removeObserver_name_object_(self._changed, None, None)

    def read(
        self, sensors: Collection[Sensor], ignore: Collection[str] = ()
    ) -> Mapping[Sensor, Reading]:
        ignored = {name.casefold() for name in ignore if name}
        instant = {Sensor.IDLE: self._idle, Sensor.SLEEP: self._sleep, Sensor.DND: _focus}
        # These ask another process, which can hang.
        slow: dict[Sensor, Callable[[], Reading]] = {
            Sensor.LOCK: _lock,
            Sensor.FULLSCREEN: partial(_fullscreen, ignored | _NOT_A_FILM),
            Sensor.CALL: partial(_call, ignored | _NOT_A_CALL),
            Sensor.SHARING: partial(_sharing, ignored),
            Sensor.PLAYING: partial(_film, ignored | _NOT_A_FILM),
        }
        late = _("macOS did not answer in time.")
        return self._reader.read(sensors, instant, slow, READINGS_TIMEOUT, late)

    def set_idle_alarm(self, seconds: float) -> None:
        """macOS has none."""

    def watch_windows(self, on: bool) -> None:
        """They are polled here."""

    def _note_sleep(self, asleep: bool) -> None:
        self._fell_asleep = time.monotonic() if asleep else None
        self._listener.presence_changed()

    def _idle(self) -> Reading:
        return Reading(_idle_seconds(), "CGEventSource") if self._has_screen else _no_screen()

    def _sleep(self) -> Reading:
        since = self._fell_asleep
        # Later input proves that the Mac is awake, even if it never said so.
        if since and time.monotonic() - _idle_seconds() > since + _SECONDS_TO_FALL_ASLEEP:
            since = self._fell_asleep = None
        return Reading(since is not None, "NSWorkspace")


def _idle_seconds() -> float:
    # The session's state, unlike the hardware's, counts Screen Sharing and assistive input.
    seconds = Quartz.CGEventSourceSecondsSinceLastEventType(
        Quartz.kCGEventSourceStateCombinedSessionState, Quartz.kCGAnyInputEventType
    )
    return max(0.0, float(seconds))


def _lock() -> Reading:
    if (session := Quartz.CGSessionCopyCurrentDictionary()) is None:
        return _no_screen()
    locked = session.get("CGSSessionScreenIsLocked", False)  # absent while it is unlocked
    switched_user = not session.get(Quartz.kCGSessionOnConsoleKey, True)
    return Reading(bool(locked or switched_user), "CGSession", good_for=SIGNALS_TRUSTED_FOR)


def _no_screen() -> Reading:
    return Reading(None, problem=_("This login has no screen."))


def _focus() -> Reading:
    problem = _("macOS does not tell apps about Focus. Use Quiet mode or Pause instead.")
    return Reading(None, problem=problem)


def _fullscreen(ignored: Collection[str]) -> Reading:
    found = screens.filling_a_display(processes.keeping_display_awake())
    return _any_of(found, "CGWindowList", ignored)


def _film(ignored: Collection[str]) -> Reading:
    return _any_of(processes.keeping_display_awake(), "IOPMAssertions", ignored)


def _any_of(pids: list[int], source: str, ignored: Collection[str]) -> Reading:
    apps = [app for app in map(processes.app_name, pids) if app.casefold() not in ignored]
    return Reading(bool(apps), source, min(apps, default=""))


def _sharing(ignored: Collection[str]) -> Reading:
    source = "ScreenWatcher"  # with no app to name, this is the name to ignore
    return Reading(source.casefold() not in ignored and screens.is_watched(), source)


def _call(ignored: Collection[str]) -> Reading:
    apps = [app for app in processes.recording() if app.casefold() not in ignored]
    return Reading(bool(apps), "Core Audio", min(apps, default=""), "microphone" if apps else "")


def _read_safely(source: Callable[[], Reading]) -> Reading:
    try:
        with objc.autorelease_pool():
            return source()
    except Exception as error:
        if not isinstance(error, OSError):
            log.exception("A sensor failed")
        return Reading(None, problem=_("macOS would not say: {reason}").format(reason=error))
