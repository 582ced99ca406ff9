"""How other threads reach the scheduler. It imports little, since the icon waits for it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, SimpleQueue

from traynotify.desktop.protocols import Action, Alarm

Step = Callable[[], object]


class News(Enum):
    MENU_OPENING = auto()
    PRESENCE_CHANGED = auto()
    DESKTOP_CHANGED = auto()
    JOB_FINISHED = auto()


class LostPopups(frozenset[str]):
    """Their keys."""


Message = Step | Action | News | LostPopups


class Inbox:
    """The desktop's Listener. All but `take` is safe on any thread, and in a signal handler."""

    def __init__(self) -> None:
        self._messages: SimpleQueue[Message] = SimpleQueue()
        self.alarm: Alarm | None = None
        self.stopping = False
        self.sound_failures: dict[bool | str, str] = {}

    def post(self, message: Message) -> None:
        self._messages.put(message)
        if self.alarm:
            self.alarm.ring()

    def stop(self) -> None:
        self.stopping = True
        self.post(lambda: None)

    session_ending = stop

    def clicked(self, action: Action) -> None:
        self.post(action)

    def menu_opening(self) -> None:
        self.post(News.MENU_OPENING)

    def presence_changed(self) -> None:
        self.post(News.PRESENCE_CHANGED)

    def desktop_changed(self) -> None:
        self.post(News.DESKTOP_CHANGED)

    def popups_lost(self, keys: Collection[str]) -> None:
        self.post(LostPopups(keys))

    def sound_played(self, sound: bool | str, failure: str) -> None:
        if failure != self.sound_failures.get(sound, ""):
            self.sound_failures[sound] = failure
            self.desktop_changed()

    def take(self, wait: float) -> list[Message]:
        """All that has come, after up to `wait` seconds for the first. The alarm can cut that short."""
        if self.alarm:
            self.alarm.set(wait)
            while self._messages.empty() and not self.alarm.wait():
                pass
            wait = 0
        messages: list[Message] = []
        with suppress(Empty):
            messages.append(self._messages.get(timeout=wait))
            while True:
                messages.append(self._messages.get_nowait())
        return messages
