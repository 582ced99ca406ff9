"""A guided break: its warning, its countdown, and what its end does. docs/breaks.md has the rules.

It is kept in memory only, and in lengths of time, so a clock that is set does nothing to it.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from traynotify.core import events
from traynotify.core.breaks.firmness import SKIP_APPEARS_AFTER, Firmness
from traynotify.core.clock.localtime import MINUTE, NEVER, SECOND, ZERO
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Hold, Outcome, Record, Show
from traynotify.core.holds.keeping import WATCHED, Holds
from traynotify.core.holds.sitting import Sitting
from traynotify.core.popups import Popups
from traynotify.core.reminders import targets
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.own_clock import OwnClockReminder
from traynotify.core.settings.editing import no_such_reminder
from traynotify.i18n import _

USUAL_LENGTH = 5 * MINUTE
WARNING = 10 * SECOND
TO_LET_GO = 3 * SECOND
"""The click that starts a break is input too."""
MIN_WAIT_FOR_HANDS = 30 * SECOND


class GuidedBreak(Struct):
    name: str
    """Of its reminder. Empty for a break that belongs to none."""
    length: timedelta
    left: timedelta
    """Of the warning, or else of the break."""
    phase: Literal["warning", "running", "waiting"]
    called_by: tuple[str, ...]
    """The reminders that were waiting for it. Skip and Later answer these."""
    waited: timedelta = ZERO
    age: timedelta = ZERO
    """Since its card appeared."""

    @property
    def longest_wait(self) -> timedelta:
        """How long it waits, in all, for the hands to rest."""
        return max(MIN_WAIT_FOR_HANDS, self.length / 5)


class Breaks:
    def __init__(
        self,
        context: Context,
        holds: Holds,
        popups: Popups,
        sitting: Sitting,
        reminders: Mapping[str, Reminder],
    ) -> None:
        self._context = context
        self._holds = holds
        self._popups = popups
        self._sitting = sitting
        self._reminders = reminders
        self._obstacles: list[str] = []
        self.firmness = Firmness(context, reminders)
        self.current: GuidedBreak | None = None

    @property
    def offers_later(self) -> bool:
        return not self.current or self.firmness.allows_later(self.current.called_by)

    @property
    def skip_appears_in(self) -> timedelta:
        """On the card. Skipping itself always works."""
        if self.current and self.firmness.is_on:
            return max(ZERO, SKIP_APPEARS_AFTER - self.current.age)
        return ZERO

    def length_of(self, name: str) -> timedelta:
        """ZERO for a reminder that has no break."""
        own = self._context.settings.reminders.get(name)
        return (own and own.break_) or ZERO

    def longest(self, names: Iterable[str]) -> str:
        """Whose break stands for all of these. Empty if none has one."""
        return max(filter(self.length_of, names), key=self.length_of, default="")

    def start(self, event: events.StartBreak) -> None:
        current, reminders = self.current, self._reminders
        name = event.name and targets.named(event.name, reminders, self._context).name
        if name and name not in self._context.settings.reminders:
            raise UserError(no_such_reminder(name))
        if name and not (self.length_of(name) or isinstance(reminders[name], Interval)):
            # Its end would tick off a time, such as a dose, that has nothing to do with a break.
            message = _("{name} has no guided break. Leave the name out, or give it one.")
            raise UserError(message.format(name=name))
        if current and current.phase != "warning":
            return  # a second click
        if not (name or event.length):
            name = current.name if current else self._most_wanted()
        length = event.length or self.length_of(name) or USUAL_LENGTH
        called_by = tuple(
            each.name
            for each in self._served(name, length)
            if each.is_open() or each.is_due()  # not one that is merely next
        )
        self._begin(self._open(GuidedBreak(name, length, length, "running", called_by)))

    def rename(self, old: str, new: str) -> None:
        self.firmness.rename(old, new)
        if guided := self.current:
            guided.name = new if guided.name == old else guided.name
            guided.called_by = tuple(new if name == old else name for name in guided.called_by)

    def _most_wanted(self) -> str:
        waiting = (name for name, each in self._reminders.items() if each.wants_answer())
        coming = sorted(self._intervals_with_breaks(), key=Interval.runs_out_at)
        return self.longest(waiting) or next((each.name for each in coming), "")

    def start_by_itself(self) -> None:
        """With `break.start: auto`, the warning takes the place of the pop-up just chosen."""
        context, holds = self._context, self._holds
        show = next((each for each in context.effects if isinstance(each, Show)), None)
        if not show or self.current or context.settings.break_.start != "auto":
            return
        name = self.longest(show.names)
        if not name or show.discreet or holds.active or WATCHED & holds.raised.keys():
            return
        called_by = tuple(filter(self.length_of, show.names))
        if called_by == show.names:  # else the pop-up still has the others to tell of
            context.effects.remove(show)
            self._popups.delivered(show.key, self._reminders)
        self._open(GuidedBreak(name, self.length_of(name), WARNING, "warning", called_by))

    def _open(self, guided: GuidedBreak) -> GuidedBreak:
        self.current, self._popups.on_a_break = guided, True
        self._obstacles = self._in_the_way()
        return guided

    def _begin(self, guided: GuidedBreak) -> None:
        guided.phase, guided.left = "running", guided.length
        self._popups.clear(guided.called_by)
        self._record(Outcome.BREAK_STARTED, guided)

    def advance(self, passed: timedelta) -> None:
        if not (guided := self.current):
            return
        guided.age += passed
        if guided.phase == "waiting":
            guided.waited += passed
        else:
            guided.left -= passed
        if guided.waited >= guided.longest_wait:
            self._end(guided, "kept_working")
            for reminder in self._unanswered(guided):
                self.firmness.bring_back(reminder)
        elif guided.left <= ZERO:
            (self._begin if guided.phase == "warning" else self._finish)(guided)

    def follow(self) -> None:
        """Leave for whatever has just begun, and wait while input goes on."""
        self.firmness.forget_settled()
        if not (guided := self.current):
            return
        before, self._obstacles = self._obstacles, self._in_the_way()
        if begun := [each for each in self._obstacles if each not in before]:
            self._end(guided, begun[0])
        elif guided.phase != "warning" and guided.length - guided.left >= TO_LET_GO:
            is_typing = self._holds.signals.typing and not self.is_out_of_sight
            guided.phase = "waiting" if is_typing else "running"

    @property
    def is_out_of_sight(self) -> bool:
        """It runs on behind a locked screen, and while the computer sleeps."""
        return self._holds.signals.locked or self._holds.signals.asleep

    def _in_the_way(self) -> list[str]:
        holds = self._holds
        found = [*WATCHED & holds.raised.keys(), *holds.active - {Hold.AWAY, Hold.DND}]
        if self.current and self.current.phase != "warning":
            # By now, what fills the screen may be the break itself.
            found = [each for each in found if each is not Hold.FULLSCREEN]
        return sorted(map(str, found))

    def changes_at(self) -> datetime:
        if not (guided := self.current):
            return NEVER
        if guided.phase == "waiting":
            wait = guided.longest_wait - guided.waited
        else:
            to_let_go = TO_LET_GO - (guided.length - guided.left)
            is_letting_go = guided.phase == "running" and to_let_go > ZERO
            wait = to_let_go if is_letting_go else guided.left
        return self._context.now + min(wait, self.skip_appears_in or wait)

    def leave(self, event: events.LeaveBreak) -> None:
        if not (guided := self.current):
            return  # it has just ended by itself
        if event.later and not self.offers_later:
            raise UserError(_("This break has been put off once. Take it now, or skip it."))
        self._end(guided, "later" if event.later else "skipped")
        self._popups.clear(guided.called_by)
        for reminder in self._unanswered(guided):
            if event.later:
                self.firmness.note_later(reminder.name)
                reminder.snooze(self._context.settings.snooze)
                reminder.record(Outcome.SNOOZED)
            elif isinstance(reminder, OwnClockReminder):
                reminder.skip()
            else:
                reminder.done()  # unrecorded: it only starts afresh
            self._popups.forget([reminder.name])

    def _unanswered(self, guided: GuidedBreak) -> list[Reminder]:
        """Of those that called for it, the ones that got no answer meanwhile."""
        callers = filter(None, map(self._reminders.get, guided.called_by))
        return [each for each in callers if each.is_open() or each.is_due()]

    def _finish(self, guided: GuidedBreak) -> None:
        self._end(guided, "finished")
        self._sitting.rest()
        for reminder in self._served(guided.name, guided.length):
            with suppress(UserError):  # a clock reminder may have no time left to answer
                reminder.done()
                reminder.record(Outcome.DONE)
            self._popups.forget([reminder.name])

    def _served(self, name: str, length: timedelta) -> list[Reminder]:
        """The reminders for which such a break is Done."""
        own = [self._reminders[name]] if name in self._reminders else []
        others = (each for each in self._intervals_with_breaks() if each.name != name)
        return [*own, *(each for each in others if self.length_of(each.name) <= length)]

    def _intervals_with_breaks(self) -> list[Interval]:
        intervals = (each for each in self._reminders.values() if isinstance(each, Interval))
        return [each for each in intervals if self.length_of(each.name)]

    def _end(self, guided: GuidedBreak, reason: str) -> None:
        self.current, self._popups.on_a_break = None, False
        if guided.phase != "warning":  # so that each end has had its start
            self._record(Outcome.BREAK_ENDED, guided, reason)

    def _record(self, outcome: Outcome, guided: GuidedBreak, reason: str = "") -> None:
        self._context.effects.append(Record(self._context.now, outcome, guided.name, reason))
