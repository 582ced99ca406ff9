"""Follows the task files, and tells once what has become due, overdue, stalled or near."""

from datetime import datetime, time
from pathlib import Path

from traynotify.app.commands.running import OpenWindow
from traynotify.app.feature import Host
from traynotify.core import events
from traynotify.core.clock.localtime import DAY, NEVER, on_day
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.events import Subject
from traynotify.core.language.text import plain
from traynotify.core.state import Notice
from traynotify.desktop.protocols import MenuItem
from traynotify.features.tasks import TASK, words
from traynotify.features.tasks.agenda import NOTEWORTHY, PRESSING, Item, State
from traynotify.features.tasks.board import SUMMARY, Board, BoardWatcher
from traynotify.features.tasks.commands import FinishTask
from traynotify.features.tasks.model import UPCOMING
from traynotify.i18n import _, ngettext

MAX_POPUPS = 5
"""With more than this waiting, one summary stands for the new ones."""
MAX_UNANSWERED = 10
MAX_IN_MENU = 10


class TaskWatcher(BoardWatcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._start()

    def _start(self) -> None:
        self.board = Board(self._host, self._host.settings.tasks.folder or "")
        self._judged_for: object = None
        self._judged_at = self._changes_at = NEVER
        self._items: list[Item] = []
        self._menu: list[MenuItem] = []
        self._reset_problem: Problem | str = ""

    async def look(self) -> None:
        if self._is_outdated():
            self._start()
        await self.board.read()
        if self._is_outdated():
            await self.look()
            return
        try:
            await self.board.reset_daily_if_due()
            self._reset_problem = ""
        except UserError as error:
            self._reset_problem = error.problem

    def _is_outdated(self) -> bool:
        """The folder can be changed while it is being read."""
        return self.board.setting != (self._host.settings.tasks.folder or "")

    def turn(self) -> None:
        host = self._host
        if self._is_outdated():
            return
        in_hours = host.settings.hours.span_at(host.now, host.zone) is not None
        outside = (
            host.settings,
            host.zone,
            host.today,
            self.board.local_now.date(),
            in_hours,
        )
        is_current = (self.board.version, outside) == self._judged_for
        if self.board.version and not (
            is_current and self._judged_at <= host.now < self._changes_at
        ):
            self._judged_for = self.board.version, outside
            self._judged_at = host.now
            self._judge(in_hours)

    def wake_at(self) -> datetime:
        return NEVER if self._is_outdated() else self._changes_at

    def follows(self) -> list[Path]:
        return [self.board.folder.path, *self.board.folder.files]

    def menu(self) -> list[MenuItem]:
        return self._menu

    def needs_attention(self) -> bool:
        return bool(self._items) and self._items[0].state in PRESSING

    def problems(self) -> Problems:
        contents, own = self.board.contents, [self._reset_problem, self.board.saved.problem]
        return [*contents.problems, *contents.warnings[:1], *filter(None, own)]

    def _judge(self, in_hours: bool) -> None:
        host, board = self._host, self.board
        agenda = board.agenda()
        midnight = on_day(board.local_now.date() + DAY, time(0), host.zone)
        hours = None if in_hours else next(host.settings.hours.spans(host.now, host.zone), None)
        ends = [midnight, hours.start if hours else NEVER]
        self._changes_at = min([*ends, *(item.changes_at for item in agenda)])
        self._items = [item for item in agenda if item.state in NOTEWORTHY]
        self._menu = self._build_menu()
        self._retract_what_is_over()
        told = board.memory.told
        # Outside hours, only a time that the user wrote is worth a pop-up.
        news = [
            item
            for item in self._items
            if told.get(item.task.id) != _gist(item) and (in_hours or _is_past_its_time(item))
        ]
        self._tell(news)
        told.update((item.task.id, _gist(item)) for item in news)
        board.saved.save()

    def _notices(self) -> dict[str, Notice]:
        """By the task's id."""
        notices = self._host.state.notices.values()
        return {each.subject.key: each for each in notices if each.subject.kind == TASK}

    def _retract_what_is_over(self) -> None:
        contents, told = self.board.contents, self.board.memory.told
        current = {item.task.id: item for item in self._items}
        settled = {task.id for task in contents.tasks} - current.keys()
        for key in settled:
            told.pop(key, None)
        for key, notice in self._notices().items():
            if key in current or (notice.subject == SUMMARY and current):
                self._say(current.get(key), again=False)
            elif key in settled or not contents.problems:
                if notice.due_at:  # it has yet to be seen, should the task come back
                    told.pop(key, None)
                self._host.send(events.Retract(notice.subject))

    def _tell(self, news: list[Item]) -> None:
        waiting = {key for key, notice in self._notices().items() if notice.due_at}
        if news and len(waiting | {item.task.id for item in news}) > MAX_POPUPS:
            self._say(None)
        else:
            for item in news:
                self._say(item)
        shown = [notice for notice in self._notices().values() if not notice.due_at]
        for notice in shown[:-MAX_UNANSWERED]:
            self._host.send(events.Retract(notice.subject))

    def _say(self, item: Item | None, *, again: bool = True) -> None:
        """About one task, or else about them all."""
        if item:
            subject, title = Subject(TASK, item.task.id), words.headline(item, 80)
            body = words.explanation(item, self.board.local_now)
        else:
            subject, count = SUMMARY, len(self._items)
            title = ngettext("{n} task to look at", "{n} tasks to look at", count).format(n=count)
            named = [plain(each.task.title, 60) for each in self._items[:3]]
            more = [words.and_more(count - len(named))] if count > len(named) else []
            body = f"{words.counts(self._items)}: {' · '.join([*named, *more])}"
        self._host.send(events.Post(subject, title, body, again))

    def _build_menu(self) -> list[MenuItem]:
        entries = []
        for item in self._items[:MAX_IN_MENU]:
            when = words.when(item, self.board.local_now)
            done = MenuItem(_("Done"), FinishTask(item.task.id))
            label = words.headline(item, 40) + (f" ({when})" if when else "")
            entries.append(MenuItem(label, children=(done,)))
        if (rest := len(self._items) - MAX_IN_MENU) > 0:
            entries.append(MenuItem(words.and_more(rest), OpenWindow("checks")))
        summary = _("Tasks: {counts}").format(counts=words.counts(self._items))
        return [MenuItem(summary, children=tuple(entries))] if entries else []


def _gist(item: Item) -> str:
    return f"{item.state} {item.day}"


def _is_past_its_time(item: Item) -> bool:
    return item.state is State.OVERDUE and item.at is not None and item.task.file != UPCOMING
