"""One-off messages, such as a check's alert or a due task, under the same holds as reminders."""

from datetime import datetime, timedelta

from traynotify.core.clock.localtime import NEVER
from traynotify.core.context import Context
from traynotify.core.events import Subject
from traynotify.core.reminders.base import Appearance, Reminder
from traynotify.core.state import Notice


class NoticeReminder(Reminder):
    """Appears once, and stays open until it is answered or retracted."""

    rank = 2

    def __init__(self, subject: Subject, context: Context) -> None:
        super().__init__(subject.name, context)
        self.subject = subject

    @property
    def notice(self) -> Notice | None:
        return self._context.state.notices.get(self.name)

    def due_at(self) -> datetime:
        return (self.notice and self.notice.due_at) or NEVER

    def is_listed(self) -> bool:
        return False  # whoever posted it lists it

    def is_open(self) -> bool:
        return self.notice is not None and self.notice.due_at is None

    def mark_shown(self, how: Appearance) -> None:
        if self.notice:
            self.notice.due_at = None

    def done(self) -> None:
        self._context.state.notices.pop(self.name, None)

    def snooze(self, duration: timedelta) -> None:
        if self.notice:
            self.notice.due_at = self._context.now + duration
