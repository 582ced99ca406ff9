"""The task folder together with what the app remembers about it."""

from collections.abc import Callable
from datetime import date, datetime
from typing import TypeVar

from traynotify.app.drive import NO_ANSWER, no_answer, stamp_in_time
from traynotify.app.service import Service
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY
from traynotify.core.settings.schema import TASK
from traynotify.core.water import lived_day
from traynotify.features.tasks import edits
from traynotify.features.tasks.agenda import Item, Moment, agenda
from traynotify.features.tasks.folder import Contents, TaskFolder
from traynotify.features.tasks.memory import Memory
from traynotify.features.tasks.model import DAILY
from traynotify.i18n import _
from traynotify.store.saved_state import SavedState

T = TypeVar("T")
SUMMARY = TASK + "+"
"""The notice that stands for many tasks. No id has a plus."""


class Board:
    def __init__(self, service: Service, setting: str) -> None:
        self._service = service
        self.setting = setting
        self.folder = TaskFolder(setting)
        self.saved = SavedState(service.folders.state / "tasks.json", Memory)
        self.memory = self.saved.value
        self.contents = Contents()
        self.version = 0
        """Goes up whenever `contents` is replaced."""

    @property
    def local_now(self) -> datetime:
        return self._service.now.astimezone(self._service.zone)

    def take_in(self, contents: Contents) -> None:
        service = self._service
        self.contents, self.version = contents, self.version + 1
        self.memory.take_in(
            str(self.folder.path), contents, service.now, service.zone, self._day_of
        )

    def read(self) -> None:
        if self._would_stall_the_app():
            self.take_in(Contents(problems=[no_answer(self.folder.path)]))
        elif (contents := self.folder.read(self.contents)) is not self.contents:
            self.take_in(contents)

    def agenda(self) -> list[Item]:
        service, settings = self._service, self._service.settings
        moment = Moment(
            service.now,
            service.zone,
            service.today,
            settings.water.day_starts,
            settings.tasks.stale_after,
        )
        return agenda(self.contents.tasks, self.memory.first_seen, moment)

    def edit(self, change: Callable[[], T]) -> T:
        """For the holder of the lock, once it has read the folder."""
        if self._would_stall_the_app():
            raise UserError(no_answer(self.folder.path))
        try:
            return change()
        finally:
            self.take_in(self.folder.read())
            self.saved.save()

    def reset_daily_if_due(self) -> None:
        today, saved_at = self._service.today, self.contents.saved_at.get(DAILY)
        if not (self._service.settings.tasks.daily_reset and saved_at):
            return
        known = filter(None, [self.memory.reset_on, self.contents.daily_date])
        plausible = (day for day in known if day <= today + DAY)  # a mistyped year stops nothing
        ticks_are_from = max(plausible, default=self._day_of(saved_at))
        if ticks_are_from < today:
            daily = [task for task in self.contents.tasks if task.file == DAILY and task.done]
            if self._would_stall_the_app():
                raise UserError(no_answer(self.folder.path))
            edits.reset_daily(self.folder, ticks_are_from)
            self.memory.forget(daily)
            self.take_in(self.folder.read())
        self.memory.reset_on = today
        self.saved.save()

    def _would_stall_the_app(self) -> bool:
        return bool(self._service.app) and stamp_in_time(self.folder.path) is NO_ANSWER

    def _day_of(self, at: datetime) -> date:
        return lived_day(at, self._service.settings, self._service.zone)


def open_board(service: Service) -> Board:
    """Freshly read. While the app runs it is the watcher's, so that there is one memory."""
    if (setting := service.settings.tasks.folder) is None:
        raise UserError(no_folder())
    board = watcher.board if (watcher := service.watchers.tasks) else None
    if board is None or board.setting != setting:
        board = Board(service, setting)
    board.read()
    return board


def no_folder() -> str:
    return _("No task folder is set. Choose one with `traynotify config set tasks.folder ~/tasks`.")
