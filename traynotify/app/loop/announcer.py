"""The app's own messages: the welcome, offers and problems, each told once, and replies to clicks."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from traynotify.app.loop.inbox import Step
from traynotify.app.loop.notifier import NotifierThread
from traynotify.app.remedies import remedies
from traynotify.app.service import Service
from traynotify.core.errors import Problem, Problems
from traynotify.core.localtime import LONG_AGO, NEVER, SECOND
from traynotify.core.text import plain
from traynotify.desktop.advice import in_full
from traynotify.desktop.protocols import Button, Notification
from traynotify.i18n import _

log = logging.getLogger(__name__)

RETRY_AFTER = 30 * SECOND
WAIT_FOR_RETURN = 15 * SECOND
"""For what is missing to come back, before that is worth a pop-up."""
MAX_BUTTONS = 3


class Announcer:
    """Lives on the scheduler's thread; `post` brings the notifier's answers back to it."""

    def __init__(self, notifier: NotifierThread, post: Callable[[Step], None]) -> None:
        self._notifier = notifier
        self._post = post
        self._waiting: list[tuple[Callable[[], Notification], Step]] = []
        self._told: set[Problem] = set()
        self._untold: list[Problem] = []
        self._buttons: tuple[Button, ...] = ()
        self._shows_buttons = False
        self._absent_since: datetime | None = None
        self._is_sending = False
        self._next_try = LONG_AGO

    def reply(self, title: str, body: str = "") -> None:
        """The user has just clicked, so this waits for no hold, and is of no use later."""
        self._notifier.show(
            lambda: Notification("reply", title, plain(body, 600)), lambda _taken: None
        )

    def tell_once(self, compose: Callable[[], Notification], then: Step) -> None:
        """`then` runs when a desktop has taken it."""

        def told() -> None:
            self._waiting.pop(0)
            then()

        self._waiting.append((compose, told))

    def report(self, service: Service) -> None:
        """New problems will be told in one pop-up. One that goes and returns is new again."""
        problems, absences, now = (
            [*service.problems(), *service.warnings()],
            service.absences(),
            service.now,
        )
        self._absent_since = min(self._absent_since or now, now) if absences else None
        if self._absent_since and now - self._absent_since < WAIT_FOR_RETURN:
            problems = [each for each in problems if each not in absences or each in self._told]
        offered = remedies(service, problems) if problems else []
        self._buttons = tuple(Button(each.label, each.command) for each in offered[:MAX_BUTTONS])
        if self._shows_buttons and not problems:
            self._shows_buttons = False
            self._notifier.withdraw("problem")
        untold = [each for each in problems if each not in self._told]
        for each in untold:
            if each not in self._untold:
                log.warning("%s", in_full(each))
        self._told.intersection_update(problems)
        self._untold = untold

    def take_as_told(self, problems: Problems) -> None:
        self._told.update(map(Problem.of, problems))

    def wait_until(self, at: datetime) -> None:
        self._next_try = at

    def wake_at(self) -> datetime:
        has_news = self._waiting or self._untold
        return self._next_try if has_news and not self._is_sending else NEVER

    def send(self, now: datetime) -> None:
        # A try that is further off than any retry means that the clock was set back.
        if self.wake_at() == NEVER or now < self._next_try <= now + RETRY_AFTER:
            return
        compose, then = self._waiting[0] if self._waiting else self._about(self._untold)
        self._is_sending, answered = True, partial(self._answered, now, then)
        self._notifier.show(compose, lambda taken: self._post(partial(answered, taken)))

    def _about(self, problems: list[Problem]) -> tuple[Callable[[], Notification], Step]:
        body = plain(" ".join(each.located for each in problems), 600)
        popup = Notification("problem", _("traynotify needs a look"), body, self._buttons)

        def told() -> None:
            self._shows_buttons = bool(popup.buttons)
            self.take_as_told(problems)

        return (lambda: popup), told

    def _answered(self, sent_at: datetime, then: Step, taken: bool) -> None:
        self._is_sending, self._next_try = False, LONG_AGO if taken else sent_at + RETRY_AFTER
        if taken:
            then()
