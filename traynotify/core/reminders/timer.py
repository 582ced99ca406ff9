"""Timers: they come once, after so much real time, whatever holds other reminders back."""

from datetime import datetime, timedelta
from itertools import count

from traynotify.core.clock import time_off
from traynotify.core.clock.localtime import DAY, HOUR, NEVER, SECOND
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Hold, Missed, Outcome, Record
from traynotify.core.holds.keeping import Holds
from traynotify.core.language.text import matching_name, plain
from traynotify.core.reminders import missed
from traynotify.core.reminders.base import Appearance, Reminder
from traynotify.core.settings.reading import LONGEST_NAME
from traynotify.core.settings.schema import APP_REMINDERS
from traynotify.core.state import Timer
from traynotify.i18n import _

LATE = 4 * HOUR
LONGEST = 7 * DAY
MAX_TIMERS = 20
UNNAMED = "timer"
_PASSES = frozenset(Hold) - {Hold.NOT_RUNNING}


def name_for(wish: str, context: Context) -> str:
    """What a new timer will be called: `tea`, or `tea 2` while a reminder or timer has that name.

    A timer that has already rung gives its name up.
    """
    timers = context.state.timers
    running = (name for name, each in timers.items() if not each.shown_at)
    taken = [*context.settings.reminders, *APP_REMINDERS, *running]
    wish = plain(wish.replace(":", " "), LONGEST_NAME) or UNNAMED  # a colon is for notices
    names = (f"{wish} {number}" if number > 1 else wish for number in count(1))
    return next(name for name in names if not matching_name(name, taken))


def start(wish: str, length: timedelta, context: Context) -> None:
    timers, name = context.state.timers, name_for(wish, context)
    if not SECOND <= length <= LONGEST:
        raise UserError(_("A timer runs for 1 second to 7 days. For longer, add a reminder."))
    if len(timers.keys() - {name}) >= MAX_TIMERS:
        raise UserError(_("There are {limit} timers already. Cancel one.").format(limit=MAX_TIMERS))
    timers[name] = Timer(context.now + length, length)
    time_off.forget_timer(name, context.state)


def cancel(name: str, context: Context) -> None:
    timers = context.state.timers
    if not (found := matching_name(name, timers)):
        message = _("There is no timer named {name}.")
        raise UserError(message.format(name=plain(name, LONGEST_NAME)), "timer list")
    del timers[found]
    time_off.forget_timer(found, context.state)


def make_way(context: Context) -> None:
    """A new reminder may have taken a timer's name."""
    timers = context.state.timers
    for name in [each for each in timers if matching_name(each, context.settings.reminders)]:
        timers[name_for(name, context)] = timers.pop(name)
        time_off.forget_timer(name, context.state)


class TimerReminder(Reminder):
    rank = -1

    def __init__(self, name: str, context: Context, holds: Holds) -> None:
        super().__init__(name, context, important=True)
        self._holds = holds
        self._timer = context.state.timers[name]

    def is_gone(self) -> bool:
        return self.name not in self._context.state.timers

    @property
    def is_punctual(self) -> bool:
        """One that is late already waits as any important reminder does."""
        return not self._timer.overslept

    def passes(self) -> frozenset[Hold]:
        return _PASSES if self.is_punctual else super().passes()

    def changes_at(self) -> datetime:
        timer = self._timer
        is_in_sight = timer.on_screen and self._holds.running and not timer.unseen
        return NEVER if is_in_sight else timer.ends_at + LATE

    def advance(self, since: datetime) -> None:
        context, timer = self._context, self._timer
        if self.is_due() and (self._holds.signals.asleep or not self._holds.running):
            timer.overslept = True
        if self.changes_at() <= context.now and not self.is_gone():
            del context.state.timers[self.name]
            if timer.unseen or not timer.shown_at:
                due = timer.ends_at
                context.effects.append(Record(context.now, Outcome.MISSED, self.name, due=due))
                missed.tell(context, Missed(self.name, due, is_timer=True))

    def due_at(self) -> datetime:
        return NEVER if self.is_gone() else self._timer.next_at(self._timer.due, None)

    def is_open(self) -> bool:
        return not self.is_gone() and self._timer.shown_at is not None

    def mark_shown(self, how: Appearance) -> None:
        timer = self._timer
        if self.is_due() or self.is_open():  # `remind` does not stop one that is running
            unseen = how.unseen and (self.is_due() or not timer.was_seen)
            timer.show(self._context.now, unseen=unseen)
            timer.overslept = False

    def take_away(self, at: datetime) -> None:
        self._timer.take_away(at, None)

    def is_unseen(self) -> bool:
        return self._timer.unseen

    def lose(self) -> None:
        self._timer.unseen |= self._timer.on_screen

    def come_again(self, at: datetime) -> None:
        self._timer.come_again(at, None)

    def done(self) -> None:
        self._context.state.timers.pop(self.name, None)
        time_off.forget_timer(self.name, self._context.state)

    def waits_until(self) -> datetime:
        return max(self._timer.due, self._timer.snoozed_until or self._timer.due)

    def snooze(self, duration: timedelta) -> None:
        self._timer.snooze(max(self._context.now, self._timer.due), duration)
        self._timer.overslept = False
        time_off.forget_timer(self.name, self._context.state)
