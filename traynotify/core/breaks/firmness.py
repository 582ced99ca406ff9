"""`break.firm`: how often each reminder's break has been put off. It is kept in memory only."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from traynotify.core.clock.localtime import MINUTE, SECOND
from traynotify.core.context import Context
from traynotify.core.events import Outcome, Record
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval

SKIP_APPEARS_AFTER = 10 * SECOND
RETURNS_AFTER = 5 * MINUTE
MOST_RETURNS = 2


class Owed(Struct):
    """A break that was called for and is yet to be taken."""

    had_later: bool = False
    returns: int = 0
    is_coming_back: bool = True


class Firmness:
    def __init__(self, context: Context, reminders: Mapping[str, Reminder]) -> None:
        self._context = context
        self._reminders = reminders
        self._owed: dict[str, Owed] = {}

    @property
    def is_on(self) -> bool:
        return self._context.settings.break_.firm

    def allows_later(self, names: Collection[str]) -> bool:
        return not (self.is_on and any(self._owed.get(name, Owed()).had_later for name in names))

    def note_later(self, name: str) -> None:
        self._owed.setdefault(name, Owed()).had_later = True

    def bring_back(self, reminder: Reminder) -> None:
        """Its break gave up."""
        owed = self._owed.setdefault(reminder.name, Owed(is_coming_back=False))
        if self.is_on and owed.returns < MOST_RETURNS:
            owed.returns, owed.is_coming_back = owed.returns + 1, True
            reminder.snooze(RETURNS_AFTER)

    def observe(self, record: Record) -> None:
        if not (owed := self._owed.get(name := record.reminder)):
            return
        if record.event is Outcome.SNOOZED:
            owed.is_coming_back = True
        elif record.event is Outcome.SHOWN and owed.is_coming_back:
            owed.is_coming_back = False
        elif record.event in (Outcome.DONE, Outcome.MISSED) or (
            record.event is Outcome.SHOWN and self._has_just_started(name)
        ):
            del self._owed[name]

    def forget_settled(self) -> None:
        self._owed = {name: owed for name, owed in self._owed.items() if self._stands(name, owed)}

    def rename(self, old: str, new: str) -> None:
        if old in self._owed:
            self._owed[new] = self._owed.pop(old)

    def _has_just_started(self, name: str) -> bool:
        """So this is its next turn, and no repeat under `again`."""
        reminder = self._reminders.get(name)
        return isinstance(reminder, Interval) and reminder.state.started_at == self._context.now

    def _stands(self, name: str, owed: Owed) -> bool:
        if not (reminder := self._reminders.get(name)):
            return False
        if isinstance(reminder, Interval):
            return reminder.is_open() or reminder.state.snoozed_until is not None
        return reminder.is_open() or owed.is_coming_back
