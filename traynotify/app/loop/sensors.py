"""Decides when each sensor is read: as seldom as the rules allow."""

from collections.abc import Collection

from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.events import TYPING_GAP, Hold, Signals
from traynotify.core.holds import LIMITED
from traynotify.core.localtime import SECOND
from traynotify.desktop.protocols import Desktop, Reading, Sensor

WHILE_KEPT_BACK = 3.0
"""Seconds between readings while a sensor keeps a reminder back."""
SHORTEST_FOR_GAP = 0.1
FRESH_FOR = SECOND / 2
DURING_A_BREAK = 0.5
"""Seconds between readings of the idle counter. Every fourth reads the rest, too."""


class SensorReader:
    def __init__(self, service: Service, desktop: Desktop) -> None:
        self._service = service
        self._desktop = desktop
        self._due: set[str] = set()
        self._all_read_at = service.now - 2 * FRESH_FOR
        self.readings: dict[Sensor, Reading] = {}

    def read_all(self) -> None:
        self._read(list(Sensor))
        self._all_read_at = self._service.now
        self._tell_engine()

    def read_all_unless_fresh(self) -> None:
        """For `status`, which a status bar may call without rest."""
        if abs(self._service.now - self._all_read_at) > FRESH_FOR:
            self.read_all()

    def read_routinely(self) -> None:
        """Read the idle counter, and whatever could make the user seem away or busy for good."""
        engine, settings = self._service.engine, self._service.settings
        saying_yes = [sensor for sensor in Sensor if self._says_yes(sensor)]
        if not self._kept_back() and Sensor.DND in saying_yes:
            saying_yes.remove(Sensor.DND)  # it may cost a child process, and changes nothing now
        self._read([Sensor.IDLE, *saying_yes])
        before = engine.holds.signals
        seems_idle = self._signals().idle >= settings.away_after
        if seems_idle and not (
            Hold.AWAY in engine.holds.active or before.call or before.fullscreen
        ):
            self.read_all()  # a call or a film would count as input
        elif engine.breaks.current and self._service.now - self._all_read_at >= 2 * SECOND:
            self.read_all()  # a call would end the break, and not each gives a signal
        else:
            self._tell_engine()

    def read_before_showing(self) -> None:
        """Read everything when a reminder has just fallen due, or is about to appear."""
        engine, now = self._service.engine, self._service.now
        due = {name for name, each in engine.reminders.items() if each.is_due()}
        is_news, self._due = bool(due - self._due), due
        is_ready = any(engine.popups.ready_at(engine.reminders[name]) <= now for name in due)
        if (is_news or is_ready) and self._all_read_at != now:
            self.read_all()

    def longest_wait(self) -> float:
        if self._service.engine.breaks.current:
            return DURING_A_BREAK
        engine = self._service.engine
        if engine.popups.waits_for_gap:  # no gap can be complete sooner
            return max((TYPING_GAP - engine.holds.signals.idle) / SECOND, SHORTEST_FOR_GAP)
        if self._kept_back():
            return WHILE_KEPT_BACK
        # Idleness is noticed by looking, so a short `away_after` needs a look that often.
        share = 5 if Hold.AWAY in engine.holds.active else 1
        return self._service.settings.away_after / SECOND / share

    def _kept_back(self) -> bool:
        """Whether a reminder would appear if only a sensor said otherwise."""
        engine = self._service.engine
        absence = self._service.state.absence
        outlived = {each.name for each in engine.intervals} if absence and absence.is_break else ()
        for name, reminder in engine.reminders.items():
            holds = set(engine.holds.on(reminder.passes()))
            if (
                holds
                and holds <= {*LIMITED, Hold.AWAY}
                and name not in outlived
                and reminder.is_due()
            ):
                return True
        return False

    def _read(self, sensors: Collection[Sensor]) -> None:
        self.readings |= self._desktop.presence.read(sensors, self._service.settings.hold.ignore)

    def _says_yes(self, sensor: Sensor) -> bool:
        return sensor in self.readings and self.readings[sensor].value is True

    def _signals(self) -> Signals:
        idle = self.readings.get(Sensor.IDLE, Reading(None)).value
        return Signals(
            idle=(idle or 0) * SECOND,
            typing=idle is not None and idle * SECOND < TYPING_GAP,
            locked=self._says_yes(Sensor.LOCK),
            asleep=self._says_yes(Sensor.SLEEP),
            dnd=self._says_yes(Sensor.DND),
            call=self._says_yes(Sensor.CALL),
            fullscreen=self._says_yes(Sensor.FULLSCREEN),
        )

    def _tell_engine(self) -> None:
        self._service.send(events.Sense(self._signals()))
