"""Markdown as lines that keep their own endings, so that joining them gives back every byte."""

import re
from collections.abc import Collection, Iterator
from typing import Literal

from traynotify.features.tasks.marks import PLANNING
from traynotify.features.tasks.model import COLOUR

MARGIN = rf"(?:[\s\ufeff\u200b>]|{COLOUR})*+"
BULLET = rf"{MARGIN}(?:[-*+•]|[0-9]{{1,9}}[.)](?![0-9]))\s*+"
BOX = r"\[(?P<tick>\s{0,3}+[xX✓✔/!?>~-]?+\s{0,3}+)\](?!\()"
TICKS, CANCELS = set("xX✓✔"), set("-~")
"""What a box can hold. Any other mark leaves the task open."""

_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
_INDENT = re.compile(r"\ufeff?((?:> ?)*+)([^\S\r\n]*+)")
_HEADING = re.compile(r"[\s\ufeff]*+(#{1,6}+)(.*)")


def split(text: str) -> list[str]:
    return _LINE.findall(text)


def ending(text: str) -> str:
    """The line ending that the file starts out with."""
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


def prose(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines with text, outside code blocks and comments that have an end."""
    roles = _roles(lines)
    return ((number, lines[number].rstrip("\r\n")) for number, role in roles if role == "prose")


def _roles(lines: list[str]) -> Iterator[tuple[int, Literal["prose", "opens", "inside"]]]:
    bare = {number: text for number, line in enumerate(lines) if (text := line.strip())}
    last_close = {
        mark: max((n for n, line in bare.items() if _closes(line, mark)), default=-1)
        for mark in ("```", "~~~", "<!--")
    }
    inside = ""
    for number, line in bare.items():
        if inside:
            inside = "" if _closes(line, inside) else inside
            yield number, "inside"
            continue
        mark = next((each for each in last_close if line.startswith(each)), "")
        is_one_line = ("-->" if mark == "<!--" else mark) in line.lstrip("`~")
        if mark and not is_one_line and number < last_close[mark]:
            inside = mark
        yield number, "opens" if inside else "prose"


def _closes(line: str, mark: str) -> bool:
    return "-->" in line if mark == "<!--" else line.startswith(mark) and not line.strip(mark[0])


def heading(line: str) -> tuple[int, str] | None:
    """Its level and its text. `#tag` is none."""
    found = _HEADING.match(line)
    if found and (len(found[1]) > 1 or not found[2][:1].isalnum() or found[2].isupper()):
        return len(found[1]), found[2].strip()
    return None


def inserted(lines: list[str], position: int, new: list[str], newline: str) -> str:
    """The text with `new` lines before the one at `position`."""
    before = "".join(lines[:position])
    if before and not before.endswith(("\r", "\n")):
        before += newline
    return before + "".join(line + newline for line in new) + "".join(lines[position:])


def block_ends(lines: list[str]) -> list[int]:
    """For each line, where its notes and children end: those that follow it, further in."""
    ends = list(range(1, len(lines) + 1))
    above: list[tuple[int, int, int]] = []
    end, inside = 0, {number for number, role in _roles(lines) if role == "inside"}
    for number, line in enumerate([*lines, "."]):
        margin = _INDENT.match(line)
        assert margin, "it matches the empty text"
        quotes, width = margin[1].count(">"), len(margin[2].expandtabs(4))
        if not (words := line[margin.end() :].strip()) and (not above or quotes == above[-1][1]):
            continue
        if number not in inside and not PLANNING.match(words):  # Org mode does not indent that
            while above and (quotes != above[-1][1] or width <= above[-1][2]):
                ends[above.pop()[0]] = end
            above.append((number, quotes, width))
        end = number + 1
    return ends


def take_out(text: str, positions: Collection[int]) -> tuple[str, str]:
    """The text without those lines and what is under them, and that."""
    lines, wanted = split(text), set[int]()
    ends = block_ends(lines)
    for first in sorted(positions):
        if first not in wanted:
            wanted.update(range(first, ends[first]))
    kept = (line for number, line in enumerate(lines) if number not in wanted)
    return "".join(kept), "".join(lines[number] for number in sorted(wanted))
