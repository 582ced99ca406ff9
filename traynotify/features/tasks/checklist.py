"""todo.md and daily.md."""

import re
from contextlib import suppress
from datetime import date, time

from traynotify.core.errors import UserError
from traynotify.core.parsing import parse_date, write_time
from traynotify.features.tasks import lines as markdown
from traynotify.features.tasks.model import TODO, Parsed, Task, parse_due, tidy

_ITEM = re.compile(markdown.BULLET + markdown.BOX + "(?P<text>.*)")
_MERIDIEM = r"\s?[ap]\.?m\b\.?"
_CLOCK = rf"[0-9]{{1,2}}(?:(?::[0-9]{{2}}){{1,2}}(?:{_MERIDIEM})?|{_MERIDIEM})"
_DUE = re.compile(
    rf"(?<!\w)@due[:：]\s?([0-9./-]{{8,10}}\s{{1,3}}{_CLOCK}|{_CLOCK}(?!\w)|[^\s\x1b]*)",
    re.IGNORECASE,
)
_DONE_STAMP = re.compile(r"[ \t]?(?<!\w)@done:[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?", re.IGNORECASE)
_DATE = re.compile(r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}")


def parse(text: str, file: str = TODO) -> Parsed:
    parsed = Parsed()
    for number, line in markdown.prose(markdown.split(text)):
        if item := _ITEM.match(line):
            _read_item(item, number, file, parsed)
        elif not parsed.dated and markdown.heading(line) and (day := _DATE.search(line)):
            with suppress(UserError):
                parsed.dated = parse_date(day[0])
    return parsed


def _read_item(item: re.Match[str], number: int, file: str, parsed: Parsed) -> None:
    words, done = _DONE_STAMP.sub("", item["text"]), bool(item["tick"].strip())
    day = at = None
    if due := _DUE.search(words):
        try:
            day, at = parse_due(due[1].rstrip(".,;)]*`\x1a"))
            words = f"{words[: due.start()]} {words[due.end() :]}".strip() or words
        except UserError as error:
            if not done:
                parsed.warn(file, number, error)
    if title := tidy(words):
        parsed.add(Task(position=number, title=title, done=done, day=day, at=at), file)


def tick(text: str, position: int, stamp: time | None = None) -> str:
    lines = markdown.split(text)
    line = _with_box(lines[position], "x")
    if stamp and not _DONE_STAMP.search(line):
        end = len(line.rstrip().rstrip("\x1a"))
        line = f"{line[:end]} @done:{stamp:%H:%M}{line[end:]}"
    lines[position] = line
    return "".join(lines)


def clear_ticks(text: str) -> str:
    """A tick's `@done:` time goes with it."""
    lines = markdown.split(text)
    for task in parse(text).tasks:
        if task.done:
            lines[task.position] = _DONE_STAMP.sub("", _with_box(lines[task.position], " "))
    return "".join(lines)


def _with_box(line: str, mark: str) -> str:
    item = _ITEM.match(line)
    assert item, "the position comes from parsing the same text"
    return line[: item.start("tick")] + mark + line[item.end("tick") :]


def add(text: str, title: str, day: date | None = None, at: time | None = None) -> str:
    due = " ".join(filter(None, [day.isoformat() if day else "", write_time(at) if at else ""]))
    lines = markdown.split(text)
    line = f"- [ ] {title} @due:{due}" if due else f"- [ ] {title}"
    return markdown.inserted(lines, len(lines), [line], markdown.ending(text))
