"""Rule 17, and the life of a pop-up: chosen, handed over, shown, withdrawn."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from traynotify.core.context import Context
from traynotify.core.events import Hold, Outcome, Show, Withdraw
from traynotify.core.holds import Holds
from traynotify.core.localtime import LONG_AGO, MINUTE, NEVER, SECOND
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval

FIRST_RETRY = 2 * SECOND
SLOWEST_RETRY = 30 * SECOND


class Popups:
    def __init__(self, context: Context, holds: Holds) -> None:
        self._context = context
        self._holds = holds
        self._on_screen: dict[str, tuple[str, ...]] = {}
        self._handed_over: tuple[str, ...] | None = None
        """Who is in the pop-up for which no backend has answered yet."""
        self._held_by: dict[str, str] = {}
        self._retry_at = LONG_AGO
        self._retry_after = FIRST_RETRY
        self.requested: list[str] = []
        """Asked for with `remind`, so neither holds nor spacing apply."""

    @property
    def undeliverable(self) -> bool:
        return self._retry_at != LONG_AGO

    def wake_at(self, reminder: Reminder) -> datetime:
        """When it falls due, or, if it has, when it may appear."""
        due = reminder.due_at()
        if due <= self._context.now:
            return self.ready_at(reminder)
        return min(due, self.ready_at(reminder)) if reminder.name in self.requested else due

    def ready_at(self, reminder: Reminder) -> datetime:
        if self._handed_over is not None:
            return NEVER
        if reminder.name in self.requested:
            return max(self._retry_at, self._context.now)
        if (due := reminder.due_at()) == NEVER:
            return NEVER
        ready = self._holds.ready_at(due, reminder.passes())
        return max(ready, self._retry_at, self.spaced_at(reminder, due))

    def spaced_at(self, reminder: Reminder, due: datetime) -> datetime:
        """The earliest time that makes no burst."""
        state = self._context.state
        if state.last_popup_at is None:
            return LONG_AGO
        if state.last_popup_was_a_notice and not reminder.subject:
            return LONG_AGO  # a notice never delays a reminder
        # Someone who tries the app with an interval or a snooze of seconds means just that.
        if reminder.name in state.last_popup and due - state.last_popup_at < MINUTE:
            return LONG_AGO
        return state.last_popup_at + self._context.settings.hold.delay

    def show_next(self, reminders: Mapping[str, Reminder]) -> None:
        context = self._context
        waiting = (
            each for each in reminders.values() if each.is_due() or each.name in self.requested
        )
        is_ready = {each: self.ready_at(each) <= context.now for each in waiting}
        self._note_held(is_ready)
        ready = [each for each in is_ready if is_ready[each]]
        if not ready:
            return
        first = min(
            ready,
            key=lambda each: (each.name not in self.requested, each.rank, each.due_at(), each.name),
        )
        names: tuple[str, ...] = (first.name,)
        if isinstance(first, Interval) and first.name not in self.requested:
            intervals = (each for each in reminders.values() if isinstance(each, Interval))
            joined = [each for each in intervals if each.joins_popup()]
            names = tuple(each.name for each in sorted(joined, key=lambda i: (-i.every, i.name)))
        self._handed_over = names
        own = (key for key, shown in self._on_screen.items() if set(shown) & set(names))
        context.effects.append(Show(next(own, names[0]), names, silent=bool(self._holds.active)))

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
            reason = "hold_limit" if self._holds.on(reminder.passes()) else ""
            reason = "requested" if name in self.requested else reason
            reminder.mark_shown(unseen=Hold.DND in self._holds.active)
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

    def undelivered(self) -> None:
        self._handed_over = None
        self._retry_at = self._context.now + self._retry_after
        self._retry_after = min(2 * self._retry_after, SLOWEST_RETRY)

    def retry_now(self) -> None:
        self._retry_at = min(self._retry_at, self._context.now)

    def forget(self, names: Iterable[str]) -> None:
        """These were answered or shown, so a pop-up that is still on its way is out of date."""
        gone = set(names)
        self.requested = [name for name in self.requested if name not in gone]
        self._held_by = {name: hold for name, hold in self._held_by.items() if name not in gone}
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
