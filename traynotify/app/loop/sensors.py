"""Decides when each sensor is read: as seldom as the rules allow.

What announces its changes is left alone. The rest is read when a reminder falls due or the user
seems to have left, and then again and again only for as long as the answer matters.
"""

import math
from collections.abc import Collection
from datetime import datetime

from msgspec.structs import replace

from traynotify.app.service import Service
from traynotify.app.view.welcome import GREETINGS
from traynotify.core import events
from traynotify.core.clock.localtime import LONG_AGO, SECOND
from traynotify.core.events import TYPING_GAP, Hold, Signals
from traynotify.core.holds.keeping import LIMITED
from traynotify.desktop.protocols import Desktop, Reading, Sensor

# Seconds between readings.
SHORTEST_FOR_GAP = 0.1
DURING_A_BREAK = 0.5
"""Of the idle counter. What would end the break is read every fourth time."""
WHILE_KEPT_BACK = 3.0
WHILE_ON_SCREEN = 8.0
"""A pop-up has to leave within ten seconds of the start of a call."""
ROUTINELY = 29.5
IN_CASE_A_SIGNAL_IS_LOST = 300.0
NOT_AT_ALL = math.inf

FRESH_FOR = SECOND / 2

_CLEARING_THE_SCREEN = {
    Sensor.CALL: Hold.CALL,
    Sensor.FULLSCREEN: Hold.FULLSCREEN,
    Sensor.SHARING: Hold.SHARING,
}
_AS_GOOD_AS_INPUT = (*_CLEARING_THE_SCREEN, Sensor.PLAYING)
_UNREAD = Reading(None)


class SensorReader:
    def __init__(self, service: Service, desktop: Desktop) -> None:
        self._service = service
        self._desktop = desktop
        self._due: set[str] = set()
        self._read_at = dict.fromkeys(Sensor, LONG_AGO)
        self._alarm = 0.0
        self._was_in_meeting = False
        self._own_popups: set[str] = set()
        self._watches_windows = False
        self._awaits_a_watcher = False
        self.readings: dict[Sensor, Reading] = {}

    def read_all(self) -> None:
        self._read(list(Sensor))
        self._tell_engine()

    def read_all_unless_fresh(self) -> None:
        """For `status`, which a status bar may call without rest."""
        if max(map(self._age, Sensor)) > FRESH_FOR / SECOND:
            self.read_all()

    def read_all_unless_just_read(self) -> bool:
        """Before anything is shown. True if it had to read."""
        if is_needed := any(map(self._age, Sensor)):
            self.read_all()
        return is_needed

    def mind(self, own_popups: Collection[str]) -> None:
        """The app's own pop-ups that are on the screen, which a signal has to clear as well."""
        self._own_popups = set(own_popups)

    def read_routinely(self) -> None:
        """Read what has had its time. A little early will do, so that one wake serves several."""
        due = [sensor for sensor, pace in self._paces().items() if self._age(sensor) >= 0.9 * pace]
        if not (due or self._wants_idle_time()):
            return
        self._read({Sensor.IDLE, *due})
        seems_gone = self._signals().idle >= self._service.settings.away_after
        is_there = self._is_in_meeting() or any(map(self._says_yes, _AS_GOOD_AS_INPUT))
        if seems_gone and not (is_there or self._is_away()):
            self.read_all()  # a call or a film would count as input
        else:
            self._tell_engine()

    def read_idle_time(self) -> None:
        if self._reading(Sensor.IDLE).good_for and not self._is_away():
            self._read([Sensor.IDLE])
            self._tell_engine()

    def read_before_showing(self) -> None:
        """Read everything when a reminder has just fallen due, or is about to appear."""
        self._service.send(events.TimePassed())
        engine, now = self._service.engine, self._service.now
        due = {name for name, each in engine.reminders.items() if each.is_due()}
        is_news, self._due = bool(due - self._due), due
        is_ready = any(engine.popups.ready_at(engine.reminders[name]) <= now for name in due)
        if is_news or is_ready:
            self.read_all_unless_just_read()
        if any(each.is_undecided() for each in self._service.watchers) != self._awaits_a_watcher:
            self._awaits_a_watcher = not self._awaits_a_watcher
            self.read_all()

    def longest_wait(self) -> float:
        """Seconds until some sensor has to be read. Infinite if each will speak up by itself."""
        return min(pace - self._age(sensor) for sensor, pace in self._paces().items())

    def as_of(self, then: datetime) -> Signals:
        """For a moment since the last reading at which nothing was read."""
        holds = self._service.engine.holds
        if holds.signals.has_idle_alarm and not self._is_away():
            return holds.signals  # the reading may be old, but the user had not left
        return replace(holds.signals, idle=then - holds.last_input)

    def _wants_idle_time(self) -> bool:
        """Whether to look at the counter now that the app is awake anyway."""
        engine = self._service.engine
        return (
            not self._reading(Sensor.IDLE).good_for
            or self._age(Sensor.IDLE) >= 0.9 * min(self._alarm, IN_CASE_A_SIGNAL_IS_LOST)
            or min(engine.holds.changes_at(), engine.coach.wake_at()) <= self._service.now
        )

    def _paces(self) -> dict[Sensor, float]:
        """The longest that each sensor may now go unread."""
        engine, kept_back = self._service.engine, self._kept_back()
        paces = {Sensor.IDLE: self._pace_of_idle_time(kept_back)}
        if engine.breaks.current:
            paces |= dict.fromkeys(_CLEARING_THE_SCREEN, 4 * DURING_A_BREAK)
        elif not self._is_away():
            paces |= dict.fromkeys(_CLEARING_THE_SCREEN, self._pace_for_popups())
        if self._watches_windows != self._greets():
            paces[Sensor.FULLSCREEN] = 0.0
        for sensor in filter(self._says_yes, Sensor):
            if good_for := self._reading(sensor).good_for:
                pace = min(good_for, IN_CASE_A_SIGNAL_IS_LOST)
            elif sensor is Sensor.DND and any(e.is_unseen() for e in engine.reminders.values()):
                pace = ROUTINELY if self._is_away() else WHILE_KEPT_BACK
            elif sensor is Sensor.DND and not kept_back:  # it changes nothing but a line of text
                pace = IN_CASE_A_SIGNAL_IS_LOST
            else:
                pace = WHILE_KEPT_BACK if kept_back and sensor is not Sensor.PLAYING else ROUTINELY
            paces[sensor] = min(pace, paces.get(sensor, NOT_AT_ALL))
        for sensor, reading in self.readings.items():
            if reading.awaited_for:  # in case the answer never comes
                paces[sensor] = min(reading.awaited_for, paces.get(sensor, NOT_AT_ALL))
        return paces

    def _greets(self) -> bool:
        return not GREETINGS.isdisjoint(self._own_popups)

    def _pace_for_popups(self) -> float:
        """A greeting has no private word and may stay long, so it gets no wake of its own."""
        if self._service.engine.popups.are_on_screen or self._own_popups - GREETINGS:
            return WHILE_ON_SCREEN
        wakes_anyway = not self._reading(Sensor.IDLE).good_for
        return ROUTINELY if self._own_popups and wakes_anyway else NOT_AT_ALL

    def _pace_of_idle_time(self, kept_back: bool) -> float:
        service, engine = self._service, self._service.engine
        away_after = service.settings.away_after / SECOND
        if self._alarm != away_after or self._was_in_meeting != self._is_in_meeting():
            return 0.0
        if engine.breaks.current:
            return DURING_A_BREAK
        if engine.popups.waits_for_gap:  # no gap can be complete sooner
            return max((TYPING_GAP - engine.holds.signals.idle) / SECOND, SHORTEST_FOR_GAP)
        if engine.coach.verdict_at() <= service.now:  # the next input decides it
            return min(away_after, ROUTINELY)
        if good_for := self._reading(Sensor.IDLE).good_for:
            return good_for
        # With no alarm, the engine asks for a look when the user would be away. A return is polled.
        if not self._is_away() or self._says_yes(Sensor.LOCK):
            return away_after
        return min(away_after / 5, WHILE_KEPT_BACK if kept_back else ROUTINELY)

    def _kept_back(self) -> bool:
        """Whether a reminder would appear if only a sensor said otherwise."""
        engine = self._service.engine
        outlived = {each.name for each in engine.intervals if each.is_rested()}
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
        presence, settings = self._desktop.presence, self._service.settings
        self._alarm = settings.away_after / SECOND
        self._read_at |= dict.fromkeys(sensors, self._service.now)
        presence.set_idle_alarm(self._alarm)
        if Sensor.FULLSCREEN in sensors:
            self._watches_windows = self._greets()
            presence.watch_windows(self._watches_windows)
        for sensor, new in presence.read(sensors, settings.hold.ignore).items():
            # An answer that has not come yet is not a no: until it does, the last one stands.
            last = self.readings.get(sensor, new) if new.awaited_for else new
            self.readings[sensor] = replace(last, awaited_for=new.awaited_for)

    def _age(self, sensor: Sensor) -> float:
        return abs(self._service.now - self._read_at[sensor]) / SECOND

    def _reading(self, sensor: Sensor) -> Reading:
        return self.readings.get(sensor, _UNREAD)

    def _says_yes(self, sensor: Sensor) -> bool:
        return self._reading(sensor).value is True

    def _is_away(self) -> bool:
        return Hold.AWAY in self._service.engine.holds.active

    def _is_in_meeting(self) -> bool:
        return self._service.engine.holds.meetings.at(self._service.now) is not None

    def _signals(self) -> Signals:
        idle = self._reading(Sensor.IDLE).value
        apps = {hold: self._reading(sensor).app for sensor, hold in _CLEARING_THE_SCREEN.items()}
        return Signals(
            idle=(idle or 0) * SECOND,
            has_idle_alarm=bool(self._reading(Sensor.IDLE).good_for),
            typing=idle is not None and idle * SECOND < TYPING_GAP,
            locked=self._says_yes(Sensor.LOCK),
            asleep=self._says_yes(Sensor.SLEEP),
            dnd=self._says_yes(Sensor.DND),
            call=self._says_yes(Sensor.CALL),
            fullscreen=self._says_yes(Sensor.FULLSCREEN),
            sharing=self._says_yes(Sensor.SHARING),
            playing=self._says_yes(Sensor.PLAYING),
            undecided=self._awaits_a_watcher
            or any(reading.awaited_for for reading in self.readings.values()),
            apps={hold: app for hold, app in apps.items() if app},
        )

    def _tell_engine(self) -> None:
        self._was_in_meeting = self._is_in_meeting()
        self._service.send(events.Sense(self._signals()))
