"""Finds where values stand in JSON that is known to parse, so that an edit can leave the rest."""

import json
import re
from collections.abc import Iterator

from msgspec import Struct

_TOKEN = re.compile(
    r'(?P<comment>(?://|#)[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z))|"(?:[^"\\\r\n]++|\\.)*+"?'
    r"|[-+.\w]++|[^\s\ufeff\u200b\x1a]"
)


class Value(Struct):
    start: int
    end: int
    key: str = ""
    """In an object: its key, in lower case."""
    comma: int | None = None
    """Where the comma after it stands."""


def tokens(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text, start) if not token["comment"])


def children(text: str, start: int) -> list[Value]:
    """The values directly inside the list or the object that opens at `start`."""
    found: list[Value] = []
    depth, key, is_object = 0, None, text[start] == "{"
    for token in tokens(text, start + 1):
        word = token[0]
        if depth:
            found[-1].end = token.end()
        elif word in ("]", "}"):
            break
        elif word == ",":
            found[-1].comma, key = token.start(), None
        elif is_object and key is None:
            key = json.loads(word, strict=False).strip().lower()
        elif word != ":":
            found.append(Value(token.start(), token.end(), key or ""))
        depth += (word in ("[", "{")) - (word in ("]", "}"))
    return found


def gap_before(text: str, position: int) -> str:
    """The line ending and indentation, or the spaces, that lead up to `position`."""
    start = position
    while start and text[start - 1] in " \t":
        start -= 1
    if text.endswith("\r\n", 0, start):
        return text[start - 2 : position]
    return text[start - text.endswith(("\r", "\n"), 0, start) : position]
