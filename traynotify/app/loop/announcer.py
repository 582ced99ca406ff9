"""The app's own messages: the welcome, offers and problems, each told once, and replies to clicks."""

import logging
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from traynotify.app.loop.inbox import Step
from traynotify.app.loop.notifier import NotifierThread
from traynotify.app.remedies import remedies
from traynotify.app.service import Service
from traynotify.core.clock.localtime import HOUR, LONG_AGO, NEVER, SECOND
from traynotify.core.errors import Problem, Problems
from traynotify.core.events import Hold
from traynotify.core.holds.keeping import LIMITED, Holds
from traynotify.core.language.text import plain
from traynotify.desktop.advice import in_full
from traynotify.desktop.protocols import Action, Button, Notification
from traynotify.i18n import _

log = logging.getLogger(__name__)

RETRY_AFTER = 30 * SECOND
WAIT_FOR_RETURN = 15 * SECOND
"""For what is missing to come back, before that is worth a pop-up."""
MAX_BUTTONS = 3
STAYS_FOR = HOUR
"""A pop-up with buttons, while the user is there. Not every desktop tells when one is closed."""
FADES_AFTER = 30 * SECOND
"""Desktops take one without buttons off the screen by then."""
PROBLEM, REPLY = "problem", "reply"


class Closed(Action, frozen=True):
    key: str


class _Message(Struct, eq=False):
    key: str
    compose: Callable[[], Notification]
    """Called on the notifier's thread."""
    then: Step
    problems: Sequence[Problem] = ()
    actions: Sequence[Action | None] = ()
    leaves_at: datetime = NEVER
    has_buttons: bool = False


class Announcer:
    """Lives on the scheduler's thread; `post` brings the notifier's answers back to it."""

    def __init__(self, notifier: NotifierThread, post: Callable[[Step], None]) -> None:
        self._notifier = notifier
        self._post = post
        self._waiting: list[_Message] = []
        self._showing: dict[str, _Message] = {}
        """From when each is handed over."""
        self._sent: set[str] = set()
        """These may still be in a notification centre."""
        self._told: set[Problem] = set()
        self._untold: list[Problem] = []
        self._buttons: tuple[Button, ...] = ()
        self._shows_remedies = False
        self._absent_since: datetime | None = None
        self._is_sending = False
        self._next_try = LONG_AGO
        self._clearing: frozenset[Hold] = frozenset()
        self._is_held = self._was_away = False

    @property
    def on_screen(self) -> Collection[str]:
        return self._showing.keys()

    def has(self, key: str) -> bool:
        """Whether that message is on the screen, or waits to be."""
        return key in self._showing or any(each.key == key for each in self._waiting)

    def reply(self, title: str, body: str = "") -> None:
        """The user has just clicked, so this waits for no hold, and is of no use later."""
        self._sent.add(REPLY)
        self._notifier.show(
            lambda: Notification(REPLY, title, plain(body, 600)), lambda _taken: None
        )

    def tell_once(self, key: str, compose: Callable[[], Notification], then: Step) -> None:
        """`then` runs when a desktop has taken it."""
        self._waiting.append(_Message(key, compose, then))

    def withdraw(self, key: str) -> None:
        """For good."""
        self._waiting = [each for each in self._waiting if each.key != key]
        self._showing.pop(key, None)
        self._sent.discard(key)
        self._notifier.withdraw(key)

    def note(self, action: Action) -> None:
        """A click ends its pop-up."""
        for key, message in list(self._showing.items()):
            if action in message.actions:
                del self._showing[key]

    def report(self, service: Service) -> None:
        """New problems will be told in one pop-up. One that goes and returns is new again."""
        problems, passing, now = (
            [*service.problems(), *service.warnings()],
            service.passing_problems(),
            service.now,
        )
        self._absent_since = min(self._absent_since or now, now) if passing else None
        if self._absent_since and now - self._absent_since < WAIT_FOR_RETURN:
            problems = [each for each in problems if each not in passing or each in self._told]
        offered = remedies(service, problems) if problems else []
        self._buttons = tuple(Button(each.label, each.command) for each in offered[:MAX_BUTTONS])
        if self._shows_remedies and not problems:
            self._shows_remedies = False
            self.withdraw(PROBLEM)
        untold = [each for each in problems if each not in self._told]
        for each in untold:
            if each not in self._untold:
                log.warning("%s", in_full(each))
        self._told.intersection_update(problems)
        self._untold = untold

    def follow(self, holds: Holds, now: datetime) -> None:
        """Clear the screen as a signal begins or it locks. What was cut short comes back."""
        signals, is_away = holds.signals, Hold.AWAY in holds.active
        held_by = holds.active & LIMITED | ({Hold.AWAY} if signals.locked else set())
        self._is_held = bool(held_by) or signals.undecided
        for key, message in list(self._showing.items()):
            if message.has_buttons and (is_away or self._was_away):
                message.leaves_at = now + STAYS_FOR
            elif message.leaves_at <= now and message.has_buttons:
                self.withdraw(key)
            elif message.leaves_at <= now:
                del self._showing[key]
        before, self._clearing, self._was_away = self._clearing, held_by - {Hold.DND}, is_away
        if self._clearing - before:
            for key in self._sent:
                self._notifier.withdraw(key)
            for message in self._showing.values():
                self._take_back(message)
            self._sent, self._showing = set(), {}

    def _take_back(self, message: _Message) -> None:
        if message.problems:  # only those that still stand will be told again
            self._told.difference_update(message.problems)
        else:
            self._waiting.append(message)

    def take_as_told(self, problems: Problems) -> None:
        self._told.update(map(Problem.of, problems))

    def wait_until(self, at: datetime) -> None:
        self._next_try = at

    def wake_at(self) -> datetime:
        has_news = self._waiting or self._untold
        return self._next_try if has_news and not (self._is_sending or self._is_held) else NEVER

    def is_ready(self, now: datetime) -> bool:
        # A try that is further off than any retry means that the clock was set back.
        return self.wake_at() != NEVER and not now < self._next_try <= now + RETRY_AFTER

    def send(self, now: datetime) -> None:
        if not self.is_ready(now):
            return
        message = self._waiting.pop(0) if self._waiting else self._about(self._untold)
        message.leaves_at, self._showing[message.key], self._is_sending = NEVER, message, True
        self._sent.add(message.key)
        self.take_as_told(message.problems)

        def compose() -> Notification:
            popup = replace(message.compose(), on_close=Closed(message.key))
            message.actions = [popup.on_click, popup.on_close, *(b.action for b in popup.buttons)]
            message.has_buttons = bool(popup.buttons)
            return popup

        answered = partial(self._answered, message, now)
        self._notifier.show(compose, lambda taken: self._post(partial(answered, taken)))

    def _about(self, problems: list[Problem]) -> _Message:
        body = plain(" ".join(each.located for each in problems), 600)
        popup = Notification(PROBLEM, _("traynotify needs a look"), body, self._buttons)
        self._shows_remedies = bool(popup.buttons)
        return _Message(PROBLEM, lambda: popup, lambda: None, problems)

    def _answered(self, message: _Message, sent_at: datetime, taken: bool) -> None:
        self._is_sending, self._next_try = False, LONG_AGO if taken else sent_at + RETRY_AFTER
        if taken:
            message.leaves_at = sent_at + (STAYS_FOR if message.has_buttons else FADES_AFTER)
            message.then()
        elif self._showing.pop(message.key, None):
            self._take_back(message)
