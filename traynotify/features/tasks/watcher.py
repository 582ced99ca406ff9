"""Follows the task files, and tells once what has become due, overdue, stalled or near."""

import threading
from collections.abc import Callable
from datetime import datetime, time
from functools import partial

from traynotify.app.loop.inbox import Job
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.core.events import Record, Subject
from traynotify.core.localtime import DAY, NEVER, on_day
from traynotify.core.settings.schema import TASK
from traynotify.core.text import plain
from traynotify.desktop.protocols import Action, MenuItem
from traynotify.features.tasks import words
from traynotify.features.tasks.agenda import NOTEWORTHY, PRESSING, Item, State
from traynotify.features.tasks.board import SUMMARY, Board
from traynotify.features.tasks.folder import Contents
from traynotify.features.tasks.model import UPCOMING
from traynotify.i18n import _, ngettext

MAX_POPUPS = 5
"""With more than this waiting, one summary stands for the new ones."""
MAX_UNANSWERED = 10
MAX_IN_MENU = 10
USUAL_LOOK = 0.05
"""Seconds that a turn waits for the files, so that a task which was just ticked does not pop up."""

_Reading = tuple[Contents, Contents]
"""What was known when a look began, and what it found."""


class TaskWatcher:
    def __init__(self, service: Service, post: Callable[[Job], None]) -> None:
        self._service, self._post = service, post
        self._start()

    def _start(self) -> None:
        self.board = Board(self._service, self._service.settings.tasks.folder or "")
        self._look: threading.Thread | None = None
        self._found: list[_Reading] = []
        self._judged_for: object = None
        self._changes_at = NEVER
        self._items: list[Item] = []
        self._menu: list[MenuItem] = []
        self._reset_problem = ""

    def turn(self) -> None:
        service = self._service
        if self.board.setting != service.settings.tasks.folder:
            self._start()
        self._follow_files()
        in_hours = service.settings.hours.span_at(service.now, service.zone) is not None
        outside = (
            service.settings,
            service.zone,
            service.today,
            self.board.local_now.date(),
            in_hours,
        )
        is_current = (self.board.version, outside) == self._judged_for and not self._reset_problem
        if self.board.version and not (is_current and service.now < self._changes_at):
            self._reset_daily()
            self._judged_for = self.board.version, outside
            self._judge(in_hours)

    def wake_at(self) -> datetime:
        return self._changes_at

    def observe(self, record: Record) -> None:
        """Done has ticked the task by now: see `commands.tasks.tick_off`."""

    def menu(self) -> list[MenuItem]:
        return self._menu

    def needs_attention(self) -> bool:
        return bool(self._items) and self._items[0].state in PRESSING

    def problems(self) -> list[str]:
        contents, own = self.board.contents, [self._reset_problem, self.board.saved.problem]
        return [*contents.problems, *contents.warnings[:1], *filter(None, own)]

    def close(self) -> None:
        """Its one thread only reads."""

    def _follow_files(self) -> None:
        """Reads on another thread, as the folder may be large, or on a drive that hangs."""
        if not (self._look and self._look.is_alive()) and not self._found:
            look = partial(self._look_at, self.board, self.board.contents, self._found)
            self._look = threading.Thread(target=look, name="tasks", daemon=True)
            self._look.start()
            self._look.join(USUAL_LOOK)
        if self._found:
            known, contents = self._found.pop()
            if self.board.contents is known:  # or else a command has read them since
                self.board.take_in(contents)

    def _look_at(self, board: Board, known: Contents, found: list[_Reading]) -> None:
        if (contents := board.folder.read(known)) is not known and contents != known:
            found.append((known, contents))
            self._post(lambda: None)  # brings a turn, in case the scheduler has stopped waiting

    def _reset_daily(self) -> None:
        try:
            self.board.reset_daily_if_due()
            self._reset_problem = ""
        except UserError as error:
            self._reset_problem = str(error)

    def _judge(self, in_hours: bool) -> None:
        board = self.board
        agenda = board.agenda()
        midnight = on_day(board.local_now.date() + DAY, time(0), self._service.zone)
        self._changes_at = min([midnight, *(item.changes_at for item in agenda)])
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

    def _notices(self) -> list[str]:
        return [name for name in self._service.state.notices if name.startswith(TASK)]

    def _retract_what_is_over(self) -> None:
        contents, told = self.board.contents, self.board.memory.told
        current = {TASK + item.task.id: item for item in self._items}
        settled = {TASK + task.id for task in contents.tasks} - current.keys()
        for name in settled:
            told.pop(name.removeprefix(TASK), None)
        notices = self._service.state.notices
        for name in self._notices():
            if name in current or (name == SUMMARY and current):
                self._say(current.get(name), again=False)
            elif name in settled or not contents.problems:
                if notices[name].due_at:  # it has yet to be seen, should the task come back
                    told.pop(name.removeprefix(TASK), None)
                self._service.send(events.Retract(Subject.named(name)))

    def _tell(self, news: list[Item]) -> None:
        notices = self._service.state.notices
        waiting = {name for name in self._notices() if notices[name].due_at}
        if news and len(waiting | {TASK + item.task.id for item in news}) > MAX_POPUPS:
            self._say(None)
        else:
            for item in news:
                self._say(item)
        shown = [name for name in self._notices() if not notices[name].due_at]
        for name in shown[:-MAX_UNANSWERED]:
            self._service.send(events.Retract(Subject.named(name)))

    def _say(self, item: Item | None, *, again: bool = True) -> None:
        """About one task, or else about them all."""
        if item:
            name, title = TASK + item.task.id, words.headline(item, 80)
            body = words.explanation(item, self.board.local_now)
        else:
            name, count = SUMMARY, len(self._items)
            title = ngettext("{n} task to look at", "{n} tasks to look at", count).format(n=count)
            named = [plain(each.task.title, 60) for each in self._items[:3]]
            more = [words.and_more(count - len(named))] if count > len(named) else []
            body = f"{words.counts(self._items)}: {' · '.join([*named, *more])}"
        self._service.send(events.Post(Subject.named(name), title, body, again))

    def _build_menu(self) -> list[MenuItem]:
        entries = []
        for item in self._items[:MAX_IN_MENU]:
            when = words.when(item, self.board.local_now)
            done = MenuItem(_("Done"), Action("tasks.done", {"task": item.task.id}))
            label = words.headline(item, 40) + (f" ({when})" if when else "")
            entries.append(MenuItem(label, children=(done,)))
        if (rest := len(self._items) - MAX_IN_MENU) > 0:
            entries.append(MenuItem(words.and_more(rest)))
        summary = _("Tasks: {counts}").format(counts=words.counts(self._items))
        return [MenuItem(summary, children=tuple(entries))] if entries else []


def _gist(item: Item) -> str:
    return f"{item.state} {item.day}"


def _is_past_its_time(item: Item) -> bool:
    return item.state is State.OVERDUE and item.at is not None and item.task.file != UPCOMING
