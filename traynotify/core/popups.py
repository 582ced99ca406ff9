"""Rule 17, and the life of a pop-up: chosen, handed over, shown, withdrawn."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace

from traynotify.core.clock.localtime import LONG_AGO, MINUTE, NEVER, SECOND, ZERO
from traynotify.core.context import Context
from traynotify.core.events import Hold, Outcome, Reword, Show, Withdraw
from traynotify.core.holds.keeping import CLEAR_THE_SCREEN, WATCHED, Holds
from traynotify.core.reminders.base import Appearance, Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.missed import MissedNotice
from traynotify.core.reminders.timer import TimerReminder
from traynotify.core.state import move_times

FIRST_RETRY = 2 * SECOND
SLOWEST_RETRY = 30 * SECOND


class Popups:
    def __init__(self, context: Context, holds: Holds) -> None:
        self._context = context
        self._holds = holds
        self._on_screen: dict[str, tuple[str, ...]] = {}
        self._worded: dict[str, Show] = {}
        """What each of those was last made to say."""
        self._was_locked = False
        self._handed_over: tuple[str, ...] | None = None
        """Who is in the pop-up for which no backend has answered yet."""
        self._is_repeat = False
        self._begun_meanwhile: frozenset[Hold] = frozenset()
        """The holds that began while that pop-up was on its way."""
        self._held_by: dict[str, str] = {}
        self._waits_for_gap: dict[str, datetime] = {}
        """Those that only the user's typing keeps back, and until when at most."""
        self._retry_at = LONG_AGO
        self._retry_after = FIRST_RETRY
        self.requested: list[str] = []
        """Asked for with `remind`, so neither holds nor spacing apply."""
        self._asked_for: set[str] = set()
        """Those whose latest pop-up was."""
        self.on_a_break = False
        """Nothing but what is important draws the eyes back to the screen."""

    @property
    def undeliverable(self) -> bool:
        return self._retry_at != LONG_AGO

    @property
    def waits_for_gap(self) -> bool:
        return bool(self._waits_for_gap)

    @property
    def are_on_screen(self) -> bool:
        return bool(self._on_screen)

    @property
    def keys_on_screen(self) -> set[str]:
        return set(self._on_screen)

    def wake_at(self, reminder: Reminder) -> datetime:
        """When it falls due, or, if it has, when it may appear."""
        due = reminder.due_at()
        if due <= self._context.now:
            return self.ready_at(reminder)
        return min(due, self.ready_at(reminder)) if reminder.name in self.requested else due

    def ready_at(self, reminder: Reminder) -> datetime:
        ready = NEVER if self._waits_for_a_sensor(reminder) else self._free_at(reminder)
        if self._holds.signals.typing and reminder.name not in self.requested:
            return max(ready, self._waits_for_gap.get(reminder.name, ready))
        return ready

    def _waits_for_a_sensor(self, reminder: Reminder) -> bool:
        return self._holds.signals.undecided and reminder.name not in self.requested

    def _free_at(self, reminder: Reminder) -> datetime:
        """When it may appear, typing aside."""
        if self._handed_over is not None:
            return NEVER
        if reminder.name in self.requested:
            return max(self._retry_at, self._context.now)
        if (due := reminder.due_at()) == NEVER or (self.on_a_break and not reminder.important):
            return NEVER
        ready = self._holds.ready_at(due, reminder.passes(), reminder.important)
        return max(ready, self._retry_at, self.spaced_at(reminder, due))

    def spaced_at(self, reminder: Reminder, due: datetime) -> datetime:
        """The earliest time that makes no burst."""
        state = self._context.state
        is_on_time = isinstance(reminder, TimerReminder) and reminder.is_punctual
        if state.last_popup_at is None or is_on_time:
            return LONG_AGO
        if state.last_popup_was_a_notice and not reminder.subject:
            return LONG_AGO  # a notice never delays a reminder
        # Someone who tries the app with an interval or a snooze of seconds means just that.
        if reminder.name in state.last_popup and ZERO < due - state.last_popup_at < MINUTE:
            return LONG_AGO
        return state.last_popup_at + self._context.settings.hold.delay

    def show_next(self, reminders: Mapping[str, Reminder]) -> None:
        context = self._context
        waiting = (
            each for each in reminders.values() if each.is_due() or each.name in self.requested
        )
        is_free = {each: self._free_at(each) <= context.now for each in waiting}
        self._note_held(is_free)
        free = [each for each in is_free if is_free[each]]
        self._mind_typing(free)
        ready = [
            each
            for each in free
            if self._waits_for_gap.get(each.name, LONG_AGO) <= context.now
            if not self._waits_for_a_sensor(each)
        ]
        if not ready:
            return
        first = min(
            ready,
            key=lambda each: (each.name not in self.requested, each.rank, each.due_at(), each.name),
        )
        self._hand_over(first, free, reminders)

    def _mind_typing(self, free: Iterable[Reminder]) -> None:
        """Rule 25. No reminder is lost to the wait."""
        latest = self._context.now + self._context.settings.hold.typing
        self._waits_for_gap = {
            each.name: until
            for each in (free if self._holds.signals.typing else ())
            if not each.important and each.name not in self.requested
            if (until := self._waits_for_gap.get(each.name, latest)) < each.lapses_at()
        }

    def _hand_over(
        self, first: Reminder, ready: list[Reminder], reminders: Mapping[str, Reminder]
    ) -> None:
        holds, group = self._holds, [first]
        is_plain = first.name not in self.requested
        self._is_repeat = is_plain and isinstance(first, Interval) and first.is_repeat()
        if isinstance(first, Interval) and is_plain and not self._is_repeat:
            joined = (
                each
                for each in reminders.values()
                if isinstance(each, Interval) and each.joins_popup()
                # An important one takes no other through a hold with it.
                if each.important >= first.important or not holds.on(each.passes()) or each in ready
            )
            group = [*sorted(joined, key=lambda each: (-each.every, each.name))]
        names = self._handed_over = tuple(each.name for each in group)
        self._begun_meanwhile = frozenset()
        self._asked_for = (
            self._asked_for.difference(names) if is_plain else {*self._asked_for, *names}
        )
        own = (key for key, shown in self._on_screen.items() if set(shown) & set(names))
        silencing = holds.active.union(holds.raised)
        show = Show(
            next(own, names[0]),
            names,
            silent=bool(silencing & WATCHED if isinstance(first, TimerReminder) else silencing),
            discreet=any(map(self._must_be_discreet, group)),
            missed=first.hand_over() if isinstance(first, MissedNotice) else (),
            urgent=any(each.important for each in group),
        )
        self._worded[show.key] = show
        self._context.effects.append(show)

    def _must_be_discreet(self, reminder: Reminder) -> bool:
        holds, name = self._holds, reminder.name
        if not self._context.settings.is_personal(name):
            return False
        if holds.signals.locked:
            return True
        if isinstance(reminder, TimerReminder):
            return bool(holds.raised.keys() - {Hold.DND})
        if reminder.important or (
            isinstance(reminder, MissedNotice) and reminder.names_an_important_one()
        ):
            return bool(holds.raised)
        return bool(WATCHED & (holds.standing if name in self._asked_for else holds.raised).keys())

    def reword(self, reminders: Mapping[str, Reminder]) -> None:
        """A pop-up that stays loses the user's words when others may see it, until an unlock."""
        was_locked, self._was_locked = self._was_locked, self._holds.signals.locked
        if self._handed_over is None:
            self._worded = {key: self._worded[key] for key in self._on_screen}
        if not (was_locked or self._was_locked or self._holds.raised):
            return
        for key, names in self._on_screen.items():
            show, names = self._worded[key], tuple(name for name in names if name in reminders)
            discreet = any(self._must_be_discreet(reminders[name]) for name in names)
            if names and discreet != show.discreet and (discreet or was_locked):
                self._worded[key] = replace(show, names=names, silent=True, discreet=discreet)
                self._context.effects.append(Reword(self._worded[key]))

    def _note_held(self, is_ready: Mapping[Reminder, bool]) -> None:
        held_by = {}
        for each in is_ready:
            held_by[each.name] = earlier = self._held_by.get(each.name, "")
            if not is_ready[each] and each.is_due():
                fallback = "no_notifications" if self.undeliverable else earlier
                held_by[each.name] = reason = next(iter(self._holds.on(each.passes())), fallback)
                if reason != earlier:
                    each.record(Outcome.HELD, str(reason))
        self._held_by = held_by

    def delivered(self, key: str, reminders: Mapping[str, Reminder]) -> None:
        context = self._context
        names = tuple(name for name in self._handed_over or () if name in reminders)
        self._handed_over = None
        self._retry_at, self._retry_after = LONG_AGO, FIRST_RETRY
        for name in names:
            reminder = reminders[name]
            reason = self._why_shown(reminder)
            unseen = self._holds.signals.dnd
            reminder.mark_shown(Appearance(unseen, name in self.requested, self._is_repeat))
            if reminder.is_question:
                reminder.record(Outcome.ASKED, name)
            else:
                reminder.record(Outcome.SHOWN, reason)
        self.forget(names)
        for other, shown in self._on_screen.items():
            if set(shown) & set(names):
                self._on_screen[other] = ()
        self._on_screen[key] = names
        context.state.last_popup_at, context.state.last_popup = context.now, names
        context.state.last_popup_was_a_notice = any(reminders[name].subject for name in names)
        self.take_away(self._begun_meanwhile, [reminders[name] for name in names], context.now)

    def _why_shown(self, reminder: Reminder) -> str:
        """If that needs saying."""
        holds = self._holds
        if reminder.name in self.requested:
            return "requested"
        if reminder.important and holds.active:
            return "important"
        if holds.on(reminder.passes()) or holds.standing.keys() - reminder.passes():
            return "hold_limit"
        return ""

    def take_away(
        self, begun: frozenset[Hold], reminders: Iterable[Reminder], at: datetime
    ) -> None:
        """Clear the screen of whatever the holds that have just begun would have kept back."""
        if not (begun := begun & CLEAR_THE_SCREEN):
            return
        self._begun_meanwhile |= begun
        leaving = {each.name: each for each in reminders if begun - each.passes()}
        for reminder in leaving.values():
            reminder.take_away(at)
        self.clear(leaving)

    def lose(self, keys: Collection[str], reminders: Mapping[str, Reminder]) -> None:
        for key in self._on_screen.keys() & keys:
            for name in reminders.keys() & self._on_screen[key]:
                reminders[name].lose()

    def return_unseen(self, reminders: Iterable[Reminder]) -> None:
        """What may not have been seen is not used up."""
        if self._holds.running and not self._holds.signals.dnd:
            at = self._context.now + self._context.settings.hold.delay
            for reminder in (each for each in reminders if each.is_unseen()):
                reminder.come_again(at)

    def clear(self, leaving: Collection[str]) -> None:
        """Their pop-ups leave the screen, and they stay open."""
        for key, names in self._on_screen.items():
            self._on_screen[key] = tuple(name for name in names if name not in leaving)

    def hand_back(self) -> None:
        """The pop-up that was just chosen is not sent."""
        self._handed_over = None

    def undelivered(self) -> None:
        self.hand_back()
        self._retry_at = self._context.now + self._retry_after
        self._retry_after = min(2 * self._retry_after, SLOWEST_RETRY)

    def retry_now(self) -> None:
        self._retry_at = min(self._retry_at, self._context.now)

    def move_clock(self, by: timedelta) -> None:
        move_times(self._waits_for_gap, by)
        self.retry_now()

    def forget(self, names: Iterable[str]) -> None:
        """These were answered or shown, so a pop-up that is still on its way is out of date."""
        gone = set(names)
        self.requested = [name for name in self.requested if name not in gone]
        self._held_by = {name: hold for name, hold in self._held_by.items() if name not in gone}
        for name in gone:
            self._waits_for_gap.pop(name, None)
        if self._handed_over:
            self._handed_over = tuple(name for name in self._handed_over if name not in gone)

    def withdraw_stale(self, reminders: Mapping[str, Reminder]) -> None:
        """Withdraw each pop-up in which nothing is open any more."""
        being_replaced = self._handed_over or ()
        for key, names in list(self._on_screen.items()):
            if not self._holds.running or not any(
                name in being_replaced or (name in reminders and reminders[name].is_open())
                for name in names
            ):
                del self._on_screen[key]
                self._context.effects.append(Withdraw(key))
