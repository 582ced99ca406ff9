"""The one notification that tells of whatever was missed without being seen."""

from datetime import datetime, timedelta

from traynotify.core.clock.localtime import NEVER
from traynotify.core.context import Context
from traynotify.core.events import MISSED, Missed, Outcome
from traynotify.core.reminders.base import Appearance, Reminder

MAX_TOLD = 200


def tell(context: Context, missed: Missed) -> None:
    news = context.state.missed
    unseen, news.told = (news.told, []) if news.unseen else ([], news.told)  # one pop-up has all
    news.untold = sorted([*unseen, *news.untold, missed], key=lambda each: each.due)[-MAX_TOLD:]
    news.due_at = news.due_at or context.now


def take_back(context: Context, missed: Missed) -> None:
    """It has been answered since, or will come after all."""
    news = context.state.missed
    news.untold = [each for each in news.untold if each != missed]
    news.told = [each for each in news.told if each != missed]
    news.due_at = news.due_at if news.untold else None


class MissedNotice(Reminder):
    """Queues like an alert, and leaves no record of its own."""

    rank = 2
    subject = MISSED

    def __init__(self, context: Context) -> None:
        super().__init__(MISSED.name, context)
        self._news = context.state.missed
        self._on_their_way: tuple[Missed, ...] = ()

    def hand_over(self) -> tuple[Missed, ...]:
        """What its pop-up is to say. More may be missed before that is on the screen."""
        self._on_their_way = tuple(self._news.untold)
        return self._on_their_way

    def names_an_important_one(self) -> bool:
        important = {name for name, e in self._context.settings.reminders.items() if e.important}
        return any(each.is_timer or each.reminder in important for each in self._news.untold)

    def record(self, outcome: Outcome, reason: str = "", at: datetime | None = None) -> None:
        """Each occurrence in it has its own record."""

    def due_at(self) -> datetime:
        return self._news.due_at or NEVER

    def is_listed(self) -> bool:
        return False

    def is_open(self) -> bool:
        return bool(self._news.told)

    def mark_shown(self, how: Appearance) -> None:
        news = self._news
        news.told = [each for each in news.untold if each in self._on_their_way]
        news.untold = [each for each in news.untold if each not in news.told]
        news.due_at = self._context.now if news.untold else None
        news.unseen = how.unseen

    def take_away(self, at: datetime) -> None:
        if self.is_unseen():
            self._tell_again(at)
        self.done()

    def is_unseen(self) -> bool:
        return self._news.unseen

    def lose(self) -> None:
        self._news.unseen = self.is_open()

    def come_again(self, at: datetime) -> None:
        self._tell_again(at)

    def done(self) -> None:
        self._news.told, self._news.unseen = [], False

    def snooze(self, duration: timedelta) -> None:
        self._tell_again(self._context.now + duration)

    def _tell_again(self, at: datetime) -> None:
        news = self._news
        news.untold = [*news.told, *news.untold]
        news.due_at = at if news.untold else None
        self.done()
