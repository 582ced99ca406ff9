"""Carries a user's comments from the JSON that they wrote into the JSON that replaces it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from traynotify.store.loose_json import STRING_OR_COMMENT, with_plain_newlines

Place = tuple[str | None, ...]
"""The keys that lead to a value. With None added, that value's closing bracket."""

_TOKEN = STRING_OR_COMMENT + r"|[][{}:\n]"


def with_comments_of(old: str, new: str) -> str:
    """Each stays by its key, or if that has gone, at the end of what held it.

    `old` is known to parse, and `new` is indented.
    """
    lines = new.split("\n")
    line_of = {place: number for number, place in _walk(new) if isinstance(place, tuple)}
    above, beside = defaultdict[int, list[str]](list), defaultdict[int, str](str)
    for comment, place, is_beside in _comments(with_plain_newlines(old)):
        if is_beside and place in line_of:
            beside[line_of[place]] += f" {comment}"
            continue
        ends = [(*place[:length], None) for length in reversed(range(len(place)))]
        number = next((line_of[each] for each in (place, *ends) if each in line_of), 0)
        line = lines[number].lstrip()
        indent = len(lines[number]) - len(line) + (2 if line[0] in "]}" else 0)
        above[number].append(f"{' ' * indent}{comment}\n")
    return "\n".join("".join(above[n]) + line + beside[n] for n, line in enumerate(lines))


def _comments(text: str) -> Iterator[tuple[str, Place, bool]]:
    """With the place that each is about, and whether it stands beside that or above it."""
    waiting: list[str] = []
    last: tuple[int, Place] = -1, ()
    for number, found in _walk(text):
        if isinstance(found, tuple):
            yield from ((comment, found, False) for comment in waiting)
            waiting, last = [], (number, found)
        elif number == last[0]:
            yield found, last[1], "\n" not in found
        else:
            waiting.append(found)
    yield from ((comment, (None,), False) for comment in waiting)


def _walk(text: str) -> Iterator[tuple[int, Place | str]]:
    """The places and the comments, each with the number of its line."""
    opened: list[tuple[Place, str]] = []
    place: Place = ()
    number, string = 0, ""
    for token in (found[0] for found in re.finditer(_TOKEN, text)):
        if token[0] in "/#":
            yield number, token.rstrip()
        elif token in "[{":
            if not opened:
                yield number, place
            opened.append((place, token))
        elif token in "]}":
            place = opened.pop()[0]
            yield number, (*place, None)
        elif token != "\n":
            string = string if token == ":" else token
            if token == ":" or opened[-1][1] == "[":
                place = *opened[-1][0], json.loads(string, strict=False)
                yield number, place
        number += token.count("\n")
