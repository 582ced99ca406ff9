"""Listing, adding, finishing and archiving tasks, and summing them up for `check` and `report`."""

import re
from collections import Counter
from datetime import date, time
from functools import partial
from itertools import groupby
from typing import Literal, TypedDict

from msgspec import Struct

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.feature import Host, Section
from traynotify.core.clock.localtime import DAY
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Subject
from traynotify.core.language import wording
from traynotify.core.language.meaning import AWAKE, check_time
from traynotify.core.language.parsing import named_day, normalise, quoted
from traynotify.core.language.text import plain
from traynotify.desktop.advice import command_line, in_full
from traynotify.features.tasks import MEMORY_FILE, edits, words
from traynotify.features.tasks.agenda import NOTEWORTHY, PRESSING, Item, State
from traynotify.features.tasks.board import SUMMARY, Board, BoardWatcher, no_folder, open_board
from traynotify.features.tasks.memory import Memory
from traynotify.features.tasks.model import DAILY, FILES, Task, parse_due, tidy
from traynotify.features.tasks.words import NamedTask, TaskData
from traynotify.i18n import _, ngettext
from traynotify.store.saved_state import SavedState

List = Literal["todo", "daily", "upcoming", "ongoing"]

MAX_LISTED = 20
"""For each state, in text."""


class TasksData(TypedDict):
    folder: str | None
    tasks: list[TaskData]
    problems: list[str]


class Archived(TypedDict):
    moved: int
    archives: list[str]


class ListTasks(Query[TasksData], frozen=True, tag="tasks.list"):
    everything: bool = False

    async def run(self, host: Host) -> Reply[TasksData]:
        if host.settings.tasks.folder is None:
            return Reply(in_full(no_folder()), {"folder": None, "tasks": [], "problems": []})
        board = await open_board(host)
        agenda, now, contents = board.agenda(), board.local_now, board.contents
        items = [item for item in agenda if self.everything or item.state is not State.LATER]
        lines, left_out = [], len(agenda)
        for state, group in groupby(items, lambda item: item.state):
            listed = list(group)[: None if self.everything else MAX_LISTED]
            lines += [words.heading(state), *(f"  {_line(item, board)}" for item in listed)]
            left_out -= len(listed)
        if left_out:
            more = ngettext("`{command}` lists {n} more.", "`{command}` lists {n} more.", left_out)
            lines.append(more.format(command=command_line("tasks --all"), n=left_out))
        if not lines and not contents.problems:
            lines.append(in_full(Problem(_("Nothing is open."), "tasks add TEXT")))
        data: TasksData = {
            "folder": str(board.folder.path),
            "tasks": [words.as_json(item, now) for item in items],
            "problems": [*contents.problems, *contents.warnings],
        }
        return Reply(
            "\n".join(lines), data, [*contents.problems, *contents.warnings, *contents.remarks]
        )


def _line(item: Item, board: Board) -> str:
    details = ", ".join(filter(None, [words.when(item, board.local_now), item.task.file]))
    return f"{item.task.id:8}  {item.task.title} ({details})"


class AddTask(FileChange[NamedTask], frozen=True, tag="tasks.add"):
    text: str
    due: str | None = None
    to: List = "todo"

    async def run(self, host: Host) -> Reply[NamedTask]:
        board = await _ready_to_edit(host)
        file, now = next(each for each in FILES if each.startswith(self.to)), board.local_now
        when = _due(self.due, now.date(), host.today + DAY) if self.due else (None, None)
        task = await board.edit(partial(edits.add, board.folder, file, self.text, when, now))
        name = board.contents.names.get(file, file)
        message = _("Added to {file}: {title}").format(file=name, title=task.title)
        if when[0] and str(when[0]) not in str(self.due):  # it was given by name
            message += f" ({wording.calendar_day(when[0])})"
        return Reply(message, _described(task), board.contents.warnings)


def _due(text: str, today: date, tomorrow: date) -> tuple[date | None, time | None]:
    word, rest = re.split("^((?:next )?[a-z]*)", normalise(text), maxsplit=1)[1:]
    dated = f"{day}{rest}" if (day := named_day(word, today, tomorrow)) else text
    check_time(dated, AWAKE)
    return parse_due(dated)


class FinishTask(FileChange[NamedTask], frozen=True, tag="tasks.done"):
    task: str

    async def run(self, host: Host) -> Reply[NamedTask]:
        board = await _ready_to_edit(host)
        found = _find(board, self.task)
        if found.done:
            return Reply(_("Done already: {title}").format(title=found.title), _described(found))
        await board.finish(found)
        return Reply(_("Done: {title}").format(title=found.title), _described(found))


class ReopenTask(FileChange[NamedTask], frozen=True, tag="tasks.undo"):
    task: str

    async def run(self, host: Host) -> Reply[NamedTask]:
        board = await _ready_to_edit(host)
        found = _find(board, self.task, done=True)
        if not found.done:
            return Reply(_("Open already: {title}").format(title=found.title), _described(found))
        await board.reopen(found)
        return Reply(_("Open again: {title}").format(title=found.title), _described(found))


class FinishedToday(Query[list[NamedTask]], frozen=True, tag="tasks.finished"):
    async def run(self, host: Host) -> Reply[list[NamedTask]]:
        board = await open_board(host)
        finished = (task for task in board.contents.tasks if task.done)
        days = board.memory.ticked
        return Reply("", [_described(task) for task in finished if days.get(task.id) == host.today])


class NotifiedTask(Struct, frozen=True):
    """The task that a pop-up is about."""

    host: Host
    subject: Subject

    def title(self) -> str:
        """Known only while the app has the task's file open."""
        watcher = self.host.watcher(BoardWatcher)
        task = self._on(watcher.board) if watcher else None
        return plain(task.title, 60) if task else ""

    async def finish(self) -> None:
        if self.subject == SUMMARY:
            return
        board = await _ready_to_edit(self.host)
        if not (task := self._on(board)):
            message = _("That task is no longer in its file as it was, so nothing was ticked off.")
            raise UserError(next(iter(board.contents.problems), message))
        await board.finish(task)

    def _on(self, board: Board) -> Task | None:
        return next((each for each in board.contents.tasks if each.id == self.subject.key), None)


def _find(board: Board, wanted: str, *, done: bool = False) -> Task:
    """By id, else by the whole title, else by a part of it. Those that are so `done` come first."""
    tasks, phrase = board.contents.tasks, tidy(wanted).casefold()
    if by_id := next((task for task in tasks if task.id == wanted), None):
        return by_id
    similar = [task for task in tasks if phrase and phrase in task.title.casefold()]
    fitting = [task for task in similar if task.done == done]
    exact = [task for task in similar if task.title.casefold() == phrase]
    matches = [task for task in exact if task.done == done] or exact[:1] or fitting or similar[:1]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        message = _("No task matches {value}.")
        raise UserError(
            " ".join([message.format(value=quoted(wanted)), *board.contents.problems[:1]]),
            "tasks --all",
        )
    choices = [f"{task.id} ({plain(task.title, 40)})" for task in matches[:5]]
    choices += [words.and_more(len(matches) - 5)] if len(matches) > 5 else []
    message = _("Several tasks match {value}. Give one's id: {choices}.")
    raise UserError(message.format(value=quoted(wanted), choices=", ".join(choices)))


class ArchiveTasks(FileChange[Archived], frozen=True, tag="tasks.archive"):
    async def run(self, host: Host) -> Reply[Archived]:
        board = await _ready_to_edit(host)
        lines, paths, total = [], [], 0
        unread = board.contents.problems  # now, as these files are passed over even if they recover

        for file in [file for file in board.contents.saved_at if file != DAILY]:
            moving = partial(edits.archive, board.folder, file, board.local_now.date())
            moved, path = await board.edit(moving)
            board.memory.forget(moved)
            if path:
                n = len(moved)
                text = ngettext("Moved {n} task to {path}.", "Moved {n} tasks to {path}.", n)
                lines.append(text.format(n=n, path=path))
                paths.append(str(path))
                total += n
        board.saved.save()
        text = "\n".join(lines) or _("Nothing is finished, so nothing was moved.")
        if staying := [each for each in board.contents.tasks if each.done and each.file != DAILY]:
            note = _("These stay, as each has an open task under it: {titles}.")
            titles = plain(", ".join(each.title for each in staying[:5]), 300)
            text = "\n".join([*lines, note.format(titles=titles)])
        return Reply(text, {"moved": total, "archives": paths}, unread)


async def _ready_to_edit(host: Host) -> Board:
    """The morning's reset comes first, or it would clear a tick of today's later on."""
    board = await open_board(host)
    await board.reset_daily_if_due()
    return board


def _described(task: Task) -> NamedTask:
    return {"id": task.id, "title": task.title, "file": task.file}


class RestoreMemory(FileChange[None], frozen=True, tag="tasks.restore"):
    """For an import, before it sets the folder. A memory that is here stays."""

    memory: Memory

    async def run(self, host: Host) -> Reply[None]:
        saved = SavedState(host.folders.state / MEMORY_FILE, Memory)
        if not saved.value.folder and host.watcher(BoardWatcher) is None:
            saved.value = self.memory
            saved.save()
        return Reply(error=saved.problem)


def task_attention(host: Host) -> str | None:
    """One line, if tasks are due, overdue or stalled. A file that cannot be read is not all clear."""
    if host.settings.tasks.folder is None:
        return None
    board = host.jobs.finish(open_board(host))
    pressing = words.counts(item for item in board.agenda() if item.state in PRESSING)
    return plain(". ".join(filter(None, [pressing, *board.contents.problems[:1]])), 300) or None


async def report(host: Host, first: date, last: date) -> Section:
    board = await open_board(host)
    agenda = board.agenda()
    states = Counter(item.state for item in agenda)
    done = sum(count for day, count in board.memory.finished.items() if first <= day <= last)
    data = {"done": done, "open": len(agenda)} | {each.value: states[each] for each in NOTEWORTHY}
    line, counts = _("Tasks: {done} done, {open} open").format_map(data), words.counts(agenda)
    return Section(data, [f"{line} ({counts})" if counts else line], board.contents.problems)
