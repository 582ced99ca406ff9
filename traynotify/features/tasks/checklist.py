"""todo.md and daily.md."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, time

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import parse_date, write_time
from traynotify.features.tasks import lines as markdown
from traynotify.features.tasks import marks
from traynotify.features.tasks.model import TODO, Parsed, Task, parse_due, tidy

_ITEM = re.compile(markdown.BULLET + markdown.BOX + "(?P<text>.*)")
_OUTLINED = re.compile(
    rf"{markdown.BULLET}\**+ ?(?P<tick>TODO|DOING|NOW|LATER|WAITING|DONE|CANCELL?ED) (?P<text>.*)"
)
_HAS_A_BOX = re.compile(rf"(?:{markdown.BULLET}|\s*+)(?:[☐□⬜]|\\?[\[［]\s?\\?[\]］](?!\())")
_MAY_BE_MEANT = re.compile(
    rf"{_HAS_A_BOX.pattern}|{markdown.BULLET}(?<=\s)\S|\s*+(?:\([A-Z]\) |TODO\b)|.*?(?:due[:(]|📅)"
)
_DONE_STAMP = re.compile(r"[ \t]?(?<!\w)@done:[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?", re.IGNORECASE)
_DATE = re.compile(marks.ISO_DAY)


def _item(line: str) -> re.Match[str] | None:
    return _ITEM.match(line) or _OUTLINED.match(line)


def parse(text: str, file: str = TODO) -> Parsed:
    parsed, lines = Parsed(), dict(markdown.prose(markdown.split(text)))
    for number, line in lines.items():
        if item := _item(line):
            _read_item(item, number, _planning_under(number, lines), file, parsed)
        elif not parsed.dated and markdown.heading(line) and (day := _DATE.search(line)):
            with suppress(UserError):
                parsed.dated = parse_date(day[0])
    meant = _HAS_A_BOX if any(map(_item, lines.values())) else _MAY_BE_MEANT
    unread = (each for each in lines.items() if meant.match(each[1]) and not _item(each[1]))
    parsed.name_first_unread(file, unread, "- [ ] Call Ana")
    return parsed


def _planning_under(number: int, lines: dict[int, str]) -> list[re.Match[str]]:
    """An outliner's DEADLINE and SCHEDULED, in that order."""
    found: list[re.Match[str]] = []
    while marks.PLANNING.match(line := lines.get(number := number + 1, "").strip()):
        found += marks.PLANNING.finditer(line)
    return sorted(found, key=lambda each: each[1])


def _read_item(
    item: re.Match[str], number: int, planning: list[re.Match[str]], file: str, parsed: Parsed
) -> None:
    mark, words = item["tick"].strip(), _DONE_STAMP.sub("", item["text"])
    if mark in markdown.CANCELS or mark.startswith("CANCEL"):
        return
    task = Task(position=number, title="", done=mark in markdown.TICKS or mark == "DONE")
    task.mark = item["tick"]
    task.repeats = any(map(marks.repeats, [words, *(each[0] for each in planning)]))
    due, rest = marks.take_due(words)
    if due is None and planning:
        due = marks.planned(planning[0])
    if due is not None:
        try:
            (task.day, task.at), words = parse_due(due), rest
        except UserError as error:
            if not task.done:
                parsed.warn(file, number, error)
    task.title = tidy(marks.without_bookkeeping(words))
    if task.title:
        parsed.add(task, file)


def tick(text: str, position: int, stamp: time | None = None) -> str:
    lines = markdown.split(text)
    line = _marked(lines[position], done=True)
    if stamp and not _DONE_STAMP.search(line):
        end = len(line.rstrip().rstrip("\x1a"))
        line = f"{line[:end]} @done:{stamp:%H:%M}{line[end:]}"
    lines[position] = line
    return "".join(lines)


def with_ticks(text: str, positions: Iterable[int], *, done: bool, was: str = "") -> str:
    """A tick that is cleared takes its `@done:` time with it, and gives way to the mark that `was`."""
    lines = markdown.split(text)
    for position in positions:
        line = _marked(lines[position], done=done, was=was)
        lines[position] = line if done else _DONE_STAMP.sub("", line)
    return "".join(lines)


def _marked(line: str, *, done: bool, was: str = "") -> str:
    item = _item(line)
    assert item, "the position comes from parsing the same text"
    mark = (("TODO", "DONE") if item.re is _OUTLINED else (" ", "x"))[done]
    if was and was.isalpha() == mark.isalpha():  # unless a word has since become a box
        mark = was
    return line[: item.start("tick")] + mark + line[item.end("tick") :]


def add(text: str, title: str, day: date | None = None, at: time | None = None) -> str:
    if (day or at) and (own := marks.OWN_DUE.search(title)):
        with suppress(UserError):  # what was not picked is taken from the title
            typed_day, typed_at = parse_due(own[1])
            day, at = day or typed_day, at or typed_at
        title = tidy(marks.OWN_DUE.sub("", title))
    due = " ".join(filter(None, [day.isoformat() if day else "", write_time(at) if at else ""]))
    lines = markdown.split(text)
    line = f"- [ ] {title} @due:{due}" if due else f"- [ ] {title}"
    return markdown.inserted(lines, len(lines), [line], markdown.ending(text))
