"""upcoming.md: `- 2026-03-02 | text | [category] @time:14:00-15:00`."""

import re
from collections.abc import Iterator
from datetime import date, time

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import (
    RANGE_MARK,
    normalise,
    parse_date,
    parse_time,
    write_time,
)
from traynotify.features.tasks import lines as markdown
from traynotify.features.tasks import marks
from traynotify.features.tasks.model import UPCOMING, Parsed, Task, tidy

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_EVENT = re.compile(
    rf"{markdown.BULLET}(?:{markdown.BOX}\s*+)?"
    rf"(?:\*\*)?(?:{_WEEKDAY},? )?(?:\[\[)?(?P<day>"
    r"\d{1,4}(?:[-/.–‑]\d{1,4}){2}|\d{1,4}[-/.–‑]\d{1,4}(?=\s*+[|｜]))"
    rf"(?:\]\])?(?: \({_WEEKDAY}\))?"
    rf"(?:[ T](?P<at>{marks.CLOCK}(?:\s?[-–]\s?{marks.CLOCK})?)(?!\w))?"
    r":?(?:\*\*)?(?:\s*+[|｜:：,]|\s++(?:[-–—]\s)?)(?P<text>.*)",
    re.IGNORECASE,
)
_MAY_BE_MEANT = re.compile(rf"{markdown.BULLET}(?<=\s)\S|[^#]*?{marks.ISO_DAY}")
_IS_SURELY_MEANT = re.compile(rf"[-*+•] [^|]*+\||\|?\s*+{marks.ISO_DAY}\s*+\|")
_TAG = re.compile(r"(?<!\S)@[a-z]{2,12}:\S++")
_TIME = re.compile(
    r"(?<!\w)@time[:：]\s?([^\s|\x1b]*+(?:\s[ap]m\b)?(?:\s?[-–]\s?[0-9:]{1,5}(?:\s?[ap]m\b)?)?)",
    re.IGNORECASE,
)
_CATEGORY = re.compile(r"[|｜]\s*+\[([^\[\]|]*+)\](?!\()")
# "✅ Done" and "已完成 DONE" are such headings; "To be done" and "NOT DONE" are not.
_DONE_HEADING = re.compile(r"[^A-Za-z]*+done\b", re.IGNORECASE)


def parse(text: str) -> Parsed:
    parsed, sections = Parsed(), list(_sections(markdown.split(text)))
    for number, line, finished in sections:
        if not (event := _EVENT.match(line)):
            continue
        if (mark := (event["tick"] or "").strip()) in markdown.CANCELS:
            continue
        task = Task(position=number, title="", done=finished or mark in markdown.TICKS)
        task.repeats = marks.repeats(event["text"])
        words = event["text"].rstrip("\x1a")
        try:
            task.day = parse_date(event["day"])
            if hours := _TIME.search(words):
                task.at = _start_of(hours[1])
                words = f"{words[: hours.start()]} {words[hours.end() :]}"
            elif event["at"]:
                task.at = _start_of(event["at"])
            due, rest = marks.take_due(words)
            if due and re.fullmatch(marks.CLOCK, due, re.IGNORECASE):
                task.at, words = task.at or _start_of(due), rest
        except UserError as error:
            if not task.done:
                parsed.warn(UPCOMING, number, error)
        if category := _CATEGORY.search(words):
            task.category = tidy(category[1], 60)
            words = f"{words[: category.start()]} {words[category.end() :]}"
        words = marks.without_bookkeeping(_TAG.sub("", words))
        task.title = tidy(words).strip("| ") or event["day"]
        parsed.add(task, UPCOMING)
    meant = _IS_SURELY_MEANT if parsed.tasks else _MAY_BE_MEANT
    unread = (
        (number, line)
        for number, line, finished in sections
        if not finished and meant.match(line) and not _EVENT.match(line)
    )
    parsed.name_first_unread(UPCOMING, unread, "- 2026-03-02 | Dentist")
    return parsed


def _start_of(hours: str) -> time:
    first, *rest = re.split(RANGE_MARK, normalise(hours))
    start = parse_time(first)
    if rest and rest[0].endswith("pm") and not first.endswith("m") and start.hour < 12:
        afternoon = start.replace(hour=start.hour + 12)  # 2-3pm, but not 11-1pm
        return afternoon if afternoon <= parse_time(rest[0]) else start
    return start


def _sections(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """Each numbered line, and whether it is a DONE heading or under one."""
    done_level = 0
    for number, line in markdown.prose(lines):
        if heading := markdown.heading(line):
            level, words = heading
            if not done_level or level <= done_level:
                done_level = level if _DONE_HEADING.match(words) else 0
        yield number, line, bool(done_level)


def finish(text: str, position: int) -> str:
    """Move it and its notes under the DONE heading, which is the format's only way to say so."""
    lines, newline = markdown.split(text), markdown.ending(text)
    moved = _cut(lines, position)
    first = next((number for number, _line, done in _sections(lines) if done), None)
    if first is None:
        gap = [""] if lines and lines[-1].strip() else []
        return markdown.inserted(lines, len(lines), [*gap, "## DONE", *moved], newline)
    has_gap = len(lines) > first + 2 and not lines[first + 1].strip()
    is_list_next = has_gap and bool(_EVENT.match(lines[first + 2]))
    return markdown.inserted(lines, first + 1 + is_list_next, moved, newline)


def reopen(text: str, position: int, was_at: int | None = None) -> str:
    """Clear its tick, and bring it back from under the DONE heading, to its old line if it can."""
    lines = markdown.split(text)
    if (event := _EVENT.match(line := lines[position])) and (
        event["tick"] or ""
    ).strip() in markdown.TICKS:
        lines[position] = f"{line[: event.start('tick')]} {line[event.end('tick') :]}"
    if not any(done for number, _line, done in _sections(lines) if number == position):
        return "".join(lines)
    moved = _cut(lines, position)
    if was_at is None or not _has_room_at(lines, was_at):
        was_at = _end_of_the_coming(lines)
    return markdown.inserted(lines, was_at, moved, markdown.ending(text))


def _has_room_at(lines: list[str], position: int) -> bool:
    """Whether a line put there would be read as still to come, and part no event from its notes."""
    is_done = {number: done for number, _line, done in _sections(lines)}
    if position > len(lines) or (position and is_done.get(position - 1, True)):
        return False
    ends = markdown.block_ends(lines)
    return all(
        ends[number] <= position for number in range(position) if _EVENT.match(lines[number])
    )


def _cut(lines: list[str], position: int) -> list[str]:
    """Takes an event and its notes out of `lines`."""
    block = slice(position, markdown.block_ends(lines)[position])
    # Other events do not move with it, and a stray fence could hide some in its new place.
    if any(_EVENT.match(line) or re.search("```|~~~|<!--|-->", line) for line in lines[block][1:]):
        block = slice(position, position + 1)
    moved = [line.rstrip("\r\n") for line in lines[block]]
    del lines[block]
    return moved


def _end_of_the_coming(lines: list[str]) -> int:
    """After the last event that is still to come, and never under DONE."""
    sections = list(_sections(lines))
    ends = markdown.block_ends(lines)
    coming = [ends[number] for number, line, done in sections if not done and _EVENT.match(line)]
    end = next((number for number, _line, done in sections if done), len(lines))
    while end and not lines[end - 1].strip():
        end -= 1
    return max(coming, default=end)


def add(text: str, title: str, day: date, at: time | None = None) -> str:
    lines = markdown.split(text)
    title = tidy(_TIME.sub("", title)) if at else title
    line = f"- {day.isoformat()} | {title}" + (f" | @time:{write_time(at)}" if at else "")
    return markdown.inserted(lines, _end_of_the_coming(lines), [line], markdown.ending(text))
