"""A player that checks the rules' invariants from outside, at every step."""

import copy
from collections import Counter
from datetime import timedelta

import msgspec

from traynotify.core import events
from traynotify.core.engine import Engine
from traynotify.core.errors import UserError
from traynotify.core.events import (
    Hold,
    HoldChanged,
    OccurrenceChanged,
    Outcome,
    Record,
    Show,
    Status,
)
from traynotify.core.outlook import outlook
from traynotify.core.simulation.scenario import Player
from traynotify.core.state import State

IMPORTANT = {"drops", "tea"}


class Watched(Player):
    """Fails an assertion the moment that a pop-up or a silence breaks a rule."""

    def __init__(self, document, zone, now, *, reloads=False):
        self._reloads = reloads
        self._elapsed_offset = timedelta(0)
        self._last_popup = None
        self._pause_ends = None
        self._occurrences = set()
        self._unseen = set()
        self._may_return = set()
        self._is_taking_back = False
        self.endings = {}
        """Of the user's own clock reminders, kept as the history keeps them."""
        self.present_for = timedelta(0)
        super().__init__(document, zone, now)

    def send(self, event):
        if isinstance(event, events.ClockChanged):
            self._elapsed_offset -= event.by
        if isinstance(event, events.Start):
            self._may_return.add("pills")
        self.wakes, self._is_taking_back = 0, isinstance(event, events.Unmark | events.ClockChanged)
        if self.engine.holds.running and not self.engine.context.state.absence:
            jump = event.by if isinstance(event, events.ClockChanged) else timedelta(0)
            self.present_for += self.now - jump - self.engine.context.now
        super().send(event)
        self._follow_pause(event)
        if isinstance(event, events.Tick):
            self._check_silence()

    @property
    def _elapsed(self):
        return self.now + self._elapsed_offset

    def _follow_pause(self, event):
        """Keeps its own account of timed and open-ended pauses."""
        if isinstance(event, events.Pause):
            length = event.duration or timedelta(days=0 if event.until_morning else 9999)
            self._pause_ends = self._elapsed + length
        elif isinstance(event, events.Resume):
            self._pause_ends = None

    def _carry_out(self, effects):
        for effect in effects:
            if isinstance(effect, Show):
                self._check_popup(effect)
            elif isinstance(effect, Record) and effect.event is Outcome.SNOOZED:
                self._may_return.add(effect.reminder)
            elif isinstance(effect, HoldChanged) and effect.hold not in (Hold.DND, Hold.AWAY):
                self._may_return |= {"pills"} if effect.on else set()
            elif isinstance(effect, OccurrenceChanged):
                self._check_ending(effect.occurrence)
            elif isinstance(effect, Record) and effect.event is Outcome.SHOWN:
                self._check_once(effect.reminder)
        super()._carry_out(effects)

    def _check_popup(self, show):
        context = self.engine.context
        if not any(name.split()[0] in IMPORTANT for name in show.names):
            assert context.state.pause is None, "in a pause"
            assert not self._pause_ends or self._pause_ends <= self._elapsed, "in a pause"
        is_timer = show.names[0] in context.state.timers
        assert not self.signals.locked or (is_timer and show.discreet), "while locked"
        assert not self.signals.asleep, "while asleep"
        for name in {"water", "stretch"} & set(show.names):
            hours = context.settings.hours_of(context.settings.reminders[name])
            assert is_inside(hours, self.now, context.zone), "outside hours"
        if self._last_popup and not is_timer:
            assert self._elapsed - self._last_popup >= context.settings.hold.delay, "a burst"
        self._last_popup = None if show.missed else self._elapsed  # a notice delays no reminder

    def _check_once(self, name):
        state = self.engine.context.state
        if name == "pills":
            memory = state.own_clocks[name]
            if memory.asked_for and memory.asked_for.on_screen:  # snoozed after it was missed
                return
            entry = next(each for each in memory.entries if each.on_screen)
            key = (name, entry.day, memory.times.index(entry.at))
        elif name in state.clocks:
            key = (name, state.clocks[name].day)
        else:
            return
        is_new = key not in self._occurrences or key in self._unseen
        assert is_new or name in self._may_return, "twice"
        self._unseen.discard(key)
        if name != "pills" or len(self._open_pills()) < 2:  # else the other may return too
            self._may_return.discard(name)
        if name == "pills" and self.signals.dnd:
            self._unseen.add(key)
        self._occurrences.add(key)

    def _open_pills(self):
        entries = self.engine.context.state.own_clocks["pills"].entries
        return [each for each in entries if each.status is Status.OPEN]

    def _check_ending(self, occurrence):
        key = (occurrence.reminder, occurrence.day, occurrence.due)
        before = self.endings.pop(key, None)
        if before not in (None, Status.MISSED, occurrence.state):
            assert self._is_taking_back or occurrence.state is Status.SKIPPED, "an answer was lost"
        if occurrence.state.is_final:
            self.endings[key] = occurrence.state

    def check_endings(self, first, last):
        """Each time of those days has ended in exactly one way."""
        counts = Counter(key[:2] for key in self.endings)
        for name, reminder in self.engine.context.settings.reminders.items():
            for day in (first + timedelta(n) for n in range((last - first).days + 1)):
                assert counts[name, day] == len(reminder.at or ()), (
                    f"{name} on {day} did not end once"
                )

    def _check_silence(self):
        seen, hold = outlook(self.engine), self.engine.context.settings.hold
        delay = hold.delay + hold.typing
        for each in seen.reminders:
            assert each.next or each.held_by or (each.is_timer and each.appeared), (
                f"{each.name} is silent for no reason"
            )
            reminder = self.engine.reminders[each.name]
            if reminder.is_due() and not each.held_by:
                assert self.engine.popups.ready_at(reminder) <= self.now + delay, (
                    "late for no reason"
                )
        assert (Hold.PAUSED in seen.holds) == (self.engine.context.state.pause is not None)

    def take(self, step):
        try:
            super().take(step)
        except UserError as error:
            assert "switched off" in str(error), error  # noqa: PT017 - most steps raise nothing
        if self._reloads:
            self._save_and_reload()

    def _save_and_reload(self):
        old = self.engine
        context = old.context
        state = msgspec.json.decode(msgspec.json.encode(context.state), type=State)
        self.engine = Engine(context.settings, state, context.system_zone, context.now)
        self.engine.context.drunk = copy.copy(context.drunk)
        if old.holds.running:
            self.engine.holds.carry_on(old.holds.signals)
            self.sense()


def is_inside(hours, at, zone):
    """By what the clock reads. In an hour that passes twice, either pass's verdict will do."""
    local = at.astimezone(zone)
    shift = abs(local.replace(fold=0).utcoffset() - local.replace(fold=1).utcoffset())
    reading = timedelta(
        days=local.weekday(), hours=local.hour, minutes=local.minute, seconds=local.second
    )
    candidates = [reading + weeks * timedelta(days=7) for weeks in (0, 1)]
    return any(
        start <= each + extra and each < end
        for start, end in hours.ranges
        for each in candidates
        for extra in (timedelta(0), shift)
    )
