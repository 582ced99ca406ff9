"""The task folder together with what the app remembers about it."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from typing import TypeVar

from traynotify.app.feature import Host, Watcher
from traynotify.app.jobs import TimedOutError, on_drive
from traynotify.core.clock.localtime import DAY
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Subject
from traynotify.core.user_day import lived_day
from traynotify.features.tasks import MEMORY_FILE, TASK, edits
from traynotify.features.tasks.agenda import Item, Moment, agenda
from traynotify.features.tasks.folder import Contents, TaskFolder
from traynotify.features.tasks.memory import Memory
from traynotify.features.tasks.model import DAILY, Before, Task
from traynotify.i18n import _
from traynotify.store.saved_state import SavedState

T = TypeVar("T")
SUMMARY = Subject(TASK, "+")
"""The notice that stands for many tasks. No id has a plus."""


class Board:
    def __init__(self, host: Host, setting: str) -> None:
        self._host = host
        self.setting = setting
        self.folder = TaskFolder(setting, host.encodings)
        self.saved = SavedState(host.folders.state / MEMORY_FILE, Memory)
        self.memory = self.saved.value
        self.contents = Contents()
        self._read_on: date | None = None
        self.version = 0
        """Goes up whenever `contents` is replaced."""

    @property
    def local_now(self) -> datetime:
        return self._host.now.astimezone(self._host.zone)

    def _take_in(self, contents: Contents) -> None:
        host = self._host
        self.contents, self.version, self._read_on = contents, self.version + 1, host.today
        self.memory.take_in(str(self.folder.path), contents, host.now, host.zone, self._day_of)

    async def read(self) -> None:
        try:
            contents = await on_drive(self.folder.path, self.folder.read)
        except TimedOutError as error:
            contents = Contents(problems=[str(error)])
        has_changed = contents is not self.contents and contents != self.contents
        if has_changed or self._read_on != self._host.today:
            self._take_in(contents)

    def agenda(self) -> list[Item]:
        host, settings = self._host, self._host.settings
        moment = Moment(
            host.now,
            host.zone,
            host.today,
            settings.water.day_starts,
            settings.tasks.stale_after,
        )
        return agenda(self.contents.tasks, self.memory.first_seen, moment)

    async def edit(self, change: Callable[[], T]) -> T:
        """For the holder of the lock, once it has read the folder."""
        # In one job, so that no look at the folder comes between the two.
        result, contents = await on_drive(self.folder.path, lambda: (change(), self.folder.read()))
        self._take_in(contents)
        self.saved.save()
        return result

    async def finish(self, task: Task) -> None:
        await self.edit(partial(edits.finish, self.folder, task, self.local_now))
        if not task.done:
            self.memory.before[task.id] = Before(task.mark, task.position)
            self.saved.save()

    async def reopen(self, task: Task) -> None:
        before = self.memory.before.get(task.id)
        await self.edit(partial(edits.reopen, self.folder, task, self.local_now, before))

    async def reset_daily_if_due(self) -> None:
        today, memory = self._host.today, self.memory
        saved_at = self.contents.saved_at.get(DAILY)
        if not (self._host.settings.tasks.daily_reset and saved_at) or memory.reset_on == today:
            return
        if memory.reset_on and memory.reset_on > today:
            await self._take_reset_back(today)
        elif stale := self._ticks_from_before(today, self._day_of(saved_at)):
            day = max((each for each in stale.values() if each < today), default=today - DAY)
            await self.edit(partial(edits.reset_daily, self.folder, day, stale))
            memory.cleared = stale
            memory.forget(task for task in self.contents.tasks if task.id in stale)
        memory.reset_on = today
        self.saved.save()

    def _ticks_from_before(self, today: date, saved_on: date) -> dict[str, date]:
        """By id. In a file that was saved today, only those that were seen on another day."""
        ticked = (task for task in self.contents.tasks if task.file == DAILY and task.done)
        if self.memory.reset_on is None:
            return {task.id: saved_on for task in ticked if saved_on < today}
        days = {task.id: self.memory.ticked.get(task.id, saved_on) for task in ticked}
        return {key: day for key, day in days.items() if day != today}

    async def _take_reset_back(self, today: date) -> None:
        """The clock was ahead, so the ticks that it cleared are today's."""
        if ids := {key for key, day in self.memory.cleared.items() if day == today}:
            counted = self.memory.finished.get(today, 0)
            await self.edit(partial(edits.tick_again, self.folder, today, ids))
            self.memory.finished[today], self.memory.cleared = counted, {}

    def _day_of(self, at: datetime) -> date:
        return lived_day(at, self._host.settings, self._host.zone)


class BoardWatcher(Watcher):
    board: Board


async def open_board(host: Host) -> Board:
    """Freshly read. While the app runs it is the watcher's, so that there is one memory."""
    if (setting := host.settings.tasks.folder) is None:
        raise UserError(no_folder())
    board = watcher.board if (watcher := host.watcher(BoardWatcher)) else None
    if board is None or board.setting != setting:
        board = Board(host, setting)
    await board.read()
    return board


def no_folder() -> Problem:
    return Problem(_("No task folder is set."), "config set tasks.folder ~/tasks")
