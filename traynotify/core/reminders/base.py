"""What the engine asks of every kind of reminder."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import ClassVar

from traynotify.core.context import Context
from traynotify.core.events import Hold, Outcome, Record, Subject
from traynotify.core.holds import Holds


class Reminder(ABC):
    rank: ClassVar[int]
    """Rule 17: of two pop-ups that are both ready, the lower rank comes first."""
    is_question: ClassVar[bool] = False
    subject: Subject | None = None
    """Only a notice has one."""

    def __init__(self, name: str, context: Context) -> None:
        self.name = name
        self._context = context

    def record(self, outcome: Outcome, reason: str = "", at: datetime | None = None) -> None:
        context = self._context
        context.effects.append(
            Record(at or context.now, outcome, self.name, reason, subject=self.subject)
        )

    def passes(self) -> frozenset[Hold]:
        """The holds that do not keep it back."""
        return frozenset()

    @abstractmethod
    def advance(self, since: datetime) -> None:
        """Apply what time alone did between `since` and now."""

    @abstractmethod
    def due_at(self) -> datetime:
        """When it is due, holds aside. NEVER while it cannot come."""

    @abstractmethod
    def changes_at(self) -> datetime:
        """The next time at which `advance` has something to do."""

    @abstractmethod
    def expected_at(self, holds: Holds) -> datetime:
        """When it will next appear, as far as anyone can tell. NEVER if nobody can."""

    @abstractmethod
    def is_open(self) -> bool:
        """Rule 16: shown, and neither answered nor out of date."""

    def is_listed(self) -> bool:
        """Whether the menu and `status` name it among the reminders."""
        return True

    def wants_answer(self) -> bool:
        """Whether the icon and the menu should say that it is due."""
        return self.is_open() or self.is_due()

    def is_due(self) -> bool:
        return self.due_at() <= self._context.now

    @abstractmethod
    def mark_shown(self, unseen: bool) -> None: ...

    @abstractmethod
    def done(self) -> None:
        """Raises UserError if there is nothing to answer."""

    @abstractmethod
    def snooze(self, duration: timedelta) -> None:
        """Raises UserError if there is nothing to put off."""
