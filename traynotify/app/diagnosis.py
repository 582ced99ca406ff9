"""Examines the desktop for `doctor`, on a connection of its own, with or without the app."""

import platform
import sys
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import redirect_stdout

from msgspec import Struct

from traynotify.desktop import open_desktop, system_autostart
from traynotify.desktop.advice import in_full
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import Action, Notification, Reading, Sensor, UndeliveredError
from traynotify.i18n import _
from traynotify.store.paths import Folders

SETTLING_TIME = 1.0
"""Seconds in which a backend that connects in the background gets to find its service."""


class Finding(Struct, frozen=True):
    part: str
    works: bool | None
    source: str = ""
    reading: str = ""
    advice: str = ""


class Diagnosis:
    """Also the desktop's Listener."""

    def __init__(self, folders: Folders, ignore: Sequence[str]) -> None:
        self._ignore = ignore
        self._changed = threading.Event()
        self._ending = False
        self.clicks: set[Action] = set()
        self.desktop = open_desktop(self, folders.cache)

    def clicked(self, action: Action) -> None:
        self.clicks.add(action)

    def menu_opening(self) -> None:
        pass

    desktop_changed = menu_opening

    def popups_lost(self, keys: Collection[str]) -> None:
        pass

    def sound_played(self, sound: bool | str, failure: str) -> None:
        """Its tests are silent."""

    def session_ending(self) -> None:
        self._ending = True
        self.desktop.tray.stop()

    def presence_changed(self) -> None:
        self._changed.set()

    def run(self, examination: Callable[[], list[Finding]]) -> list[Finding]:
        """The tray needs the main thread, so the examination gets another."""
        findings: Future[list[Finding]] = Future()

        def examine() -> None:
            try:
                findings.set_result(examination())
            except BaseException as error:  # noqa: BLE001 - raised again on the main thread
                findings.set_exception(error)
            finally:
                self.desktop.tray.stop()

        try:
            with redirect_stdout(sys.stderr):  # with no desktop, the test is printed
                threading.Thread(target=examine, daemon=True).start()
                self.desktop.tray.run()
                if self._ending:
                    raise KeyboardInterrupt
                return findings.result()
        finally:
            self.desktop.close()

    def examine(self) -> list[Finding]:
        test = Notification("doctor", _("A test from traynotify"), _("Notifications work."))
        return [self.send(test), self.buttons(), self.tray(), *self.sensors(), _autostart()]

    def send(self, notification: Notification) -> Finding:
        notifier = self.desktop.notifier
        try:
            notifier.show(notification)
        except UndeliveredError as error:
            return Finding("notifications", False, notifier.health().source, advice=str(error))
        health = notifier.health()
        return Finding("notifications", True, health.source, _("a test was sent"), health.problem)

    def buttons(self) -> Finding:
        if self.desktop.notifier.has_buttons():
            return Finding("buttons", True, reading=_("yes"))
        # Translators: done and snooze stay in English.
        advice = _("Pop-ups show no buttons here. Use the menu, or the commands done and snooze.")
        said_already = self.desktop.notifier.health().problem
        return Finding("buttons", False, reading=_("no"), advice="" if said_already else advice)

    def tray(self) -> Finding:
        deadline = time.monotonic() + SETTLING_TIME
        while not (health := self.desktop.tray.health()).works and time.monotonic() < deadline:
            time.sleep(0.05)
        if health.works and _may_hide_the_icon():
            advice = _(
                "macOS does not tell whether it shows the icon. If there is no drop, allow "
                "traynotify, or Python, in System Settings > Menu Bar."
            )
            return Finding("tray", None, health.source, _("unknown"), advice)
        return Finding("tray", health.works, health.source, advice=health.problem)

    def sensors(self) -> list[Finding]:
        readings = self.desktop.presence.read(list(Sensor), self._ignore)
        if any(each.value is None for each in readings.values()):
            time.sleep(SETTLING_TIME / 2)
            readings = self.desktop.presence.read(list(Sensor), self._ignore)
        return [
            Finding(
                str(sensor),
                True if each.value is not None else None,
                each.source,
                _reading(each),
                each.problem,
            )
            for sensor, each in readings.items()
        ]

    def has_sensed(self, sensor: Sensor) -> bool:
        """Waits a moment for a change, since the machine falls asleep right after saying so."""
        self._changed.wait(0.25)
        self._changed.clear()
        value = self.desktop.presence.read({Sensor.IDLE, sensor}, self._ignore)[sensor].value
        return (value or 0) >= 3 if sensor is Sensor.IDLE else bool(value)


def _may_hide_the_icon() -> bool:
    """macOS 26 has a switch for each app, which no call reads."""
    return int(platform.mac_ver()[0].partition(".")[0] or 0) >= 26


def _reading(reading: Reading) -> str:
    if reading.value is None:
        return _("unknown")
    if isinstance(reading.value, bool):
        return _("yes") if reading.value else _("no")
    return _("{seconds} s since the last input").format(seconds=round(reading.value))


def _autostart() -> Finding:
    status = system_autostart().status()
    works = None if status.state is AutostartState.OFF else status.state is AutostartState.ON
    return Finding("autostart", works, reading=status.state, advice=in_full(status.with_remedy))
