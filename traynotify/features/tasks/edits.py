"""Every change that the app makes to a task file. Each finds its task afresh in the text."""

from bisect import bisect
from collections.abc import Collection
from datetime import date, datetime, time
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import quoted
from traynotify.core.language.text import plain
from traynotify.features.tasks import checklist, lines, ongoing, upcoming
from traynotify.features.tasks.folder import Change, TaskFolder
from traynotify.features.tasks.model import (
    DAILY,
    LONGEST_TITLE,
    ONGOING,
    UPCOMING,
    Before,
    Parsed,
    Task,
)
from traynotify.i18n import _
from traynotify.store.encoding import Decoded


def add(
    folder: TaskFolder, file: str, text: str, due: tuple[date | None, time | None], now: datetime
) -> Task:
    """`now` is in the user's zone, here and below."""
    (day, at), title, added = due, plain(text, LONGEST_TITLE), list[Task]()
    if not title or len(text) > LONGEST_TITLE:
        raise UserError(_("A task's text is 1 to {limit} characters.").format(limit=LONGEST_TITLE))
    if file == DAILY and day:
        raise UserError(_("A daily task comes every day. Give --due a time alone, such as 9:30."))
    if file == ONGOING and at:
        raise UserError(_("An ongoing task has no time. Give --due a date, such as 2026-03-02."))
    if at and file != DAILY:
        day = day or now.date()

    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        if file == ONGOING:
            new = ongoing.add(decoded.text, title, day, now, only_ascii=decoded.guessed)
        elif file != UPCOMING:
            new = checklist.add(decoded.text, title, day, at)
        elif day:
            new = upcoming.add(decoded.text, title, day, at)
        else:
            raise UserError(_("An event needs a date. Add one, such as --due 2026-03-02."))
        known = {task.id for task in parsed.tasks}
        tasks = folder.parse(file, new).tasks
        added[:] = (task for task in tasks if task.id not in known)
        if not added and len(tasks) == len(parsed.tasks):
            raise UserError(
                _("{value} is no task. Give it some words.").format(value=quoted(title))
            )
        return Change(new, gain=1)

    folder.change(file, edit, now.date())
    return added[0]


def finish(folder: TaskFolder, task: Task, now: datetime) -> None:
    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        if not (current := next((each for each in parsed.tasks if each.id == task.id), None)):
            message = _("{title} is no longer in {path}, so nothing was ticked off.")
            raise UserError(message.format(title=quoted(task.title), path=task.file))
        if current.done:
            return Change(decoded.text)
        if current.repeats and task.file != DAILY:
            message = _(
                "{title} repeats, and a tick here would end the series. "
                "Tick it in the program that repeats it, or move its date in {path}."
            )
            raise UserError(message.format(title=quoted(task.title), path=task.file))
        if task.file == ONGOING:
            return Change(ongoing.with_status(decoded.text, current.position, "DONE", now))
        if task.file == UPCOMING:
            return Change(upcoming.finish(decoded.text, current.position))
        stamp = now.time() if task.file == DAILY else None
        return Change(checklist.tick(decoded.text, current.position, stamp))

    folder.change(task.file, edit, now.date())


def reopen(folder: TaskFolder, task: Task, now: datetime, before: Before | None) -> None:
    mark, line = (before.mark, before.position) if before else ("", None)

    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        if not (current := next((each for each in parsed.tasks if each.id == task.id), None)):
            raise UserError(_("That has changed meanwhile, so nothing was done."))
        if not current.done:
            return Change(decoded.text)
        if task.file == ONGOING:
            status = mark if mark in ongoing.STATUSES else "WIP"
            return Change(ongoing.with_status(decoded.text, current.position, status, now))
        if task.file == UPCOMING:
            return Change(upcoming.reopen(decoded.text, current.position, line))
        return Change(checklist.with_ticks(decoded.text, [current.position], done=False, was=mark))

    folder.change(task.file, edit, now.date())


def archive(folder: TaskFolder, file: str, today: date) -> tuple[list[Task], Path | None]:
    """Returns the tasks that were moved, and where to."""
    moved: list[Task] = []

    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        finished = [task for task in parsed.tasks if task.done]
        moved[:] = finished if file == ONGOING else without_open_children(decoded.text, parsed)
        if not moved:
            return Change(decoded.text)
        take_out = ongoing.take_out if file == ONGOING else lines.take_out
        return Change(*take_out(decoded.text, [task.position for task in moved]), gain=-len(moved))

    return moved, folder.change(file, edit, today)


def without_open_children(text: str, parsed: Parsed) -> list[Task]:
    ends = lines.block_ends(lines.split(text))
    still_open = [task.position for task in parsed.tasks if not task.done]
    return [
        task
        for task in parsed.tasks
        if task.done
        and bisect(still_open, task.position) == bisect(still_open, ends[task.position] - 1)
    ]


def reset_daily(folder: TaskFolder, day: date, ids: Collection[str]) -> None:
    """Copy daily.md to the archive under `day`, then clear those ticks."""

    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        ticked = (task.position for task in parsed.tasks if task.done and task.id in ids)
        return Change(checklist.with_ticks(decoded.text, ticked, done=False), decoded.text)

    folder.change(DAILY, edit, day)


def tick_again(folder: TaskFolder, day: date, ids: Collection[str]) -> None:
    def edit(decoded: Decoded, parsed: Parsed) -> Change:
        cleared = (task.position for task in parsed.tasks if not task.done and task.id in ids)
        return Change(checklist.with_ticks(decoded.text, cleared, done=True))

    folder.change(DAILY, edit, day)
