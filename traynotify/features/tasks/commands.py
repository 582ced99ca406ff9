"""Listing, adding, finishing and archiving tasks."""

import re
from datetime import date
from functools import partial
from itertools import groupby
from typing import Literal

from traynotify.app.commands import Reply
from traynotify.app.service import Service
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY
from traynotify.core.parsing import DAY_NAMES, quoted
from traynotify.core.settings.schema import TASK
from traynotify.core.text import plain
from traynotify.features.tasks import edits, words
from traynotify.features.tasks.agenda import Item, State
from traynotify.features.tasks.board import SUMMARY, Board, no_folder, open_board
from traynotify.features.tasks.model import DAILY, FILES, Task, parse_due, tidy
from traynotify.i18n import _, ngettext

MAX_LISTED = 20
"""For each state, in text."""


def list_all(service: Service, everything: bool = False) -> Reply:
    if service.settings.tasks.folder is None:
        return Reply(no_folder(), {"folder": None, "tasks": [], "problems": []})
    board = open_board(service)
    agenda, now, contents = board.agenda(), board.local_now, board.contents
    items = [item for item in agenda if everything or item.state is not State.LATER]
    lines, left_out = [], len(agenda)
    for state, group in groupby(items, lambda item: item.state):
        listed = list(group)[: None if everything else MAX_LISTED]
        lines += [words.heading(state), *(f"  {_line(item, board)}" for item in listed)]
        left_out -= len(listed)
    if left_out:
        more = ngettext(
            "`traynotify tasks --all` lists {n} more.",
            "`traynotify tasks --all` lists {n} more.",
            left_out,
        )
        lines.append(more.format(n=left_out))
    if not lines and not contents.problems:
        lines.append(_("Nothing is open. Add a task with `traynotify tasks add TEXT`."))
    data = {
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


def add(
    service: Service,
    text: str,
    due: str | None = None,
    to: Literal["todo", "daily", "upcoming", "ongoing"] = "todo",
) -> Reply:
    board = _ready_to_edit(service)
    file, now = next(each for each in FILES if each.startswith(to)), board.local_now
    when = parse_due(_with_date(due, now.date())) if due else (None, None)
    task = board.edit(partial(edits.add, board.folder, file, text, when, now))
    message = _("Added to {file}: {title}").format(file=file, title=task.title)
    return Reply(message, _described(task), board.contents.warnings)


def _with_date(due: str, today: date) -> str:
    """A weekday is the next one, or today."""
    ahead = {name: (number - today.weekday()) % 7 for number, name in enumerate(DAY_NAMES)}
    ahead |= {name[:3]: days for name, days in ahead.items()} | {"today": 0, "tomorrow": 1}
    return re.sub(
        rf"(?ai)^({'|'.join(ahead)})\b",
        lambda word: (today + ahead[word[0].lower()] * DAY).isoformat(),
        due.strip(),
    )


def done(service: Service, task: str) -> Reply:
    board = _ready_to_edit(service)
    found = _find(board, task)
    if found.done:
        return Reply(_("Done already: {title}").format(title=found.title), _described(found))
    board.edit(partial(edits.finish, board.folder, found, board.local_now))
    return Reply(_("Done: {title}").format(title=found.title), _described(found))


def tick_off(service: Service, notice: str) -> None:
    """Finish the task that a pop-up is about."""
    if notice == SUMMARY:
        return
    board = _ready_to_edit(service)
    task = next((each for each in board.contents.tasks if TASK + each.id == notice), None)
    if task is None:
        message = _("That task is no longer in its file as it was, so nothing was ticked off.")
        raise UserError(next(iter(board.contents.problems), message))
    board.edit(partial(edits.finish, board.folder, task, board.local_now))


def _find(board: Board, wanted: str) -> Task:
    """By id, else by the whole title, else by a part of one open task's title."""
    tasks, phrase = board.contents.tasks, tidy(wanted).casefold()
    if by_id := next((task for task in tasks if task.id == wanted), None):
        return by_id
    similar = [task for task in tasks if phrase and phrase in task.title.casefold()]
    still_open = [task for task in similar if not task.done]
    exact = [task for task in similar if task.title.casefold() == phrase]
    matches = [task for task in exact if not task.done] or exact[:1] or still_open or similar[:1]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        message = _("No task matches {value}. `traynotify tasks --all` lists them.")
        raise UserError(
            " ".join([message.format(value=quoted(wanted)), *board.contents.problems[:1]])
        )
    choices = [f"{task.id} ({plain(task.title, 40)})" for task in matches[:5]]
    choices += [words.and_more(len(matches) - 5)] if len(matches) > 5 else []
    message = _("Several tasks match {value}. Give one's id: {choices}.")
    raise UserError(message.format(value=quoted(wanted), choices=", ".join(choices)))


def archive(service: Service) -> Reply:
    board = _ready_to_edit(service)
    lines, paths, total = [], [], 0
    unread = board.contents.problems  # now, as these files are passed over even if they recover

    def move(file: str) -> None:
        nonlocal total
        moved, path = edits.archive(board.folder, file, board.local_now.date())
        board.memory.forget(moved)
        if path:
            text = ngettext("Moved {n} task to {path}.", "Moved {n} tasks to {path}.", len(moved))
            lines.append(text.format(n=len(moved), path=path))
            paths.append(str(path))
            total += len(moved)

    for file in [file for file in board.contents.saved_at if file != DAILY]:
        board.edit(partial(move, file))
    text = "\n".join(lines) or _("Nothing is finished, so nothing was moved.")
    return Reply(text, {"moved": total, "archives": paths}, unread)


def _ready_to_edit(service: Service) -> Board:
    """The morning's reset comes first, or it would clear a tick of today's later on."""
    board = open_board(service)
    board.reset_daily_if_due()
    return board


def _described(task: Task) -> dict[str, str]:
    return {"id": task.id, "title": task.title, "file": task.file}
