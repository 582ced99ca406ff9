"""A task as its file has it, whatever the time is."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import normalise, parse_date, parse_time, quoted
from traynotify.core.language.text import plain
from traynotify.i18n import _

TODO = "todo.md"
DAILY = "daily.md"
UPCOMING = "upcoming.md"
ONGOING = "ongoing.json"
FILES = (TODO, DAILY, UPCOMING, ONGOING)

MAX_TASKS = 20_000
MAX_WARNINGS = 5
LONGEST_TITLE = 500
COLOUR = r"\x1b\[[0-9;]{0,20}m"
END_OF_DAY = time(23, 59, 59)


class Project(Struct, frozen=True):
    """What only an entry of ongoing.json has. A datetime is naive if it was written so."""

    own_id: str
    status: str
    created: datetime | None
    touched: tuple[datetime, ...]
    """Every time that it names: created, updated, and those in its history."""
    eta_without_year: tuple[int, int] | None
    is_stuck: bool
    """Its last three history entries show no movement."""
    digest: int
    """Changes with the entry, if it names no time."""


class Task(Struct, kw_only=True):
    position: int
    """Its line, or its place in the list, from 0."""
    title: str
    done: bool
    day: date | None = None
    at: time | None = None
    mark: str = ""
    """As written: what is in its box, an outliner's word, or its status."""
    category: str = ""
    repeats: bool = False
    project: Project | None = None
    file: str = ""
    id: str = ""


class Before(Struct, frozen=True):
    """How a task stood when it was finished, so that Not done can put it back."""

    mark: str
    position: int


class Parsed(Struct):
    tasks: list[Task] = []
    warnings: list[str] = []
    dated: date | None = None
    """The date in a checklist's heading."""

    def add(self, task: Task, file: str) -> None:
        if len(self.tasks) >= MAX_TASKS:
            message = _("{path} has more than {limit} tasks. Move some to another file.")
            raise UserError(message.format(path=file, limit=MAX_TASKS))
        task.file = file
        self.tasks.append(task)

    def name_first_unread(self, file: str, lines: Iterable[tuple[int, str]], example: str) -> None:
        """`lines` are those that may be meant as tasks."""
        if first := next(iter(lines), None):
            message = _("{value} is not read as a task. Write it like {example}")
            self.warn(file, first[0], message.format(value=quoted(tidy(first[1])), example=example))

    def warn(self, file: str, position: int, reason: object) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            message = (
                _("{path}, task {line}: {reason}")
                if file == ONGOING
                else _("{path}, line {line}: {reason}")
            )
            self.warnings.append(message.format(path=file, line=position + 1, reason=reason))


def tidy(text: str, limit: int = LONGEST_TITLE) -> str:
    """One plain line, in one spelling of its accents, without a terminal's pasted colours."""
    if not text.isprintable():
        text = re.sub(COLOUR, "", text)
    return unicodedata.normalize("NFC", plain(text, limit))


def parse_due(text: str) -> tuple[date | None, time | None]:
    """Read a date, a time, or both."""
    try:
        found = re.fullmatch(
            r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})?[ t_,]*(.*)", normalise(text)
        )
        if found and (found[1] or found[2]):
            at = parse_time(found[2]) if found[2] else None
            if at == time(0) and found[2].startswith(("24", "midnight")):
                at = END_OF_DAY
            return parse_date(found[1]) if found[1] else None, at
    except UserError:
        pass
    message = _('{value} is no due time. Write it like 9:30, 2026-03-02 or "2026-03-02 9:30".')
    raise UserError(message.format(value=quoted(text)))
