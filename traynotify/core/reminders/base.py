"""What the engine asks of every kind of reminder."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, NEVER
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Answered, Hold, Outcome, Record, Subject
from traynotify.core.holds.keeping import IMPORTANT_PASSES, Holds
from traynotify.i18n import _


class Appearance(Struct, frozen=True):
    """How a pop-up came."""

    unseen: bool
    """Under Do Not Disturb, so the desktop may have hidden it."""
    requested: bool
    repeat: bool
    """Only because of an interval's `again`."""


def not_due(name: str) -> UserError:
    return UserError(_("{name} is not due.").format(name=name), "status")


class Reminder(ABC):
    rank: ClassVar[int]
    """Rule 17: of two pop-ups that are both ready, the lower rank comes first."""
    is_question: ClassVar[bool] = False
    subject: Subject | None = None
    """Only a notice has one."""

    def __init__(self, name: str, context: Context, *, important: bool = False) -> None:
        self.name = name
        self.important = important
        self._passes = IMPORTANT_PASSES if important else frozenset()
        self._context = context

    def record(self, outcome: Outcome, reason: str = "", at: datetime | None = None) -> None:
        context = self._context
        context.effects.append(
            Record(at or context.now, outcome, self.name, reason, subject=self.subject)
        )
        if outcome in (Outcome.DONE, Outcome.SNOOZED) and not self.subject:
            is_snoozed = outcome is Outcome.SNOOZED
            until = min(self.snooze_ends_at(), context.now + 8 * DAY) if is_snoozed else None
            context.answered[self.name] = Answered(context.now, until)

    def waits_until(self) -> datetime:
        """What a snooze is added to, if that lies ahead."""
        return self._context.now

    def snooze_ends_at(self) -> datetime:
        return self.due_at()

    def follow_answer(self, answer: Answered) -> None:
        """It was given on another computer, perhaps long ago."""
        now = self._context.now
        if self.is_open() or self.is_due():
            if not answer.until:
                self.done()
            elif answer.until > now:
                self.snooze(answer.until - now)

    def passes(self) -> frozenset[Hold]:
        """The holds that do not keep it back."""
        return self._passes

    def advance(self, since: datetime) -> None:  # noqa: B027 - to some it does nothing
        """Apply what time alone did between `since` and now."""

    @abstractmethod
    def due_at(self) -> datetime:
        """When it is due, holds aside. NEVER while it cannot come."""

    def changes_at(self) -> datetime:
        """The next time at which `advance` has something to do."""
        return NEVER

    def lapses_at(self) -> datetime:
        """When it will be too late for what is due now, if it comes at a time of day."""
        return NEVER

    def expected_at(self, holds: Holds) -> datetime:
        """When it will next appear, as far as anyone can tell. NEVER if nobody can."""
        if (due := self.due_at()) == NEVER:
            return NEVER
        return max(holds.expected_at(due, self.passes(), self.important), self._context.now)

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
    def mark_shown(self, how: Appearance) -> None: ...

    def take_away(self, at: datetime) -> None:  # noqa: B027 - most do not return
        """A hold began at `at`, and any pop-up that it has leaves the screen."""

    def is_unseen(self) -> bool:
        """Whether it is to come again, since its pop-up may not have been seen."""
        return False

    def lose(self) -> None:  # noqa: B027
        """The desktop has lost its pop-up, which is unseen from now on."""

    def come_again(self, at: datetime) -> None:  # noqa: B027
        """For one that is unseen, now that pop-ups can be seen. An earlier time stands."""

    @abstractmethod
    def done(self) -> None:
        """Raises UserError if there is nothing to answer."""

    @abstractmethod
    def snooze(self, duration: timedelta) -> None:
        """Raises UserError if there is nothing to put off."""
