"""The files of the history: what they are called, and how their facts are spelled."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.store.history.facts import Fact
from traynotify.store.versioned import NewerVersionError, check_version

VERSION = 2
MAX_PIECES = 50_000

_MONTH = "[0-9][0-9][0-9][0-9]-[0-9][0-9]"
FILES = f"{_MONTH}.{'[0-9a-f]' * 8}.json"
OLD_FILES = f"{_MONTH}.json"
"""Format 1 had one file for a month, which every computer wrote."""


class _File(Struct):
    version: int
    facts: list[Fact]


class _Header(Struct):
    version: Any = VERSION


def file_name(first_day: date, computer: str) -> str:
    return f"{first_day.isoformat()[:7]}.{computer}.json"


def old_name(first_day: date) -> str:
    return f"{first_day.isoformat()[:7]}.json"


def month_of(name: str) -> date | None:
    """The first day of the month that a file is named after."""
    with suppress(ValueError):
        return date.fromisoformat(f"{name[:7]}-01")
    return None


def encode(facts: Iterable[Fact]) -> bytes:
    """A line for each fact."""
    lines = b",\n".join(map(msgspec.json.encode, facts))
    return b'{"version": %d, "facts": [\n%s\n]}\n' % (VERSION, lines)


def decode(content: bytes, path: Path) -> tuple[list[Fact], bool]:
    """The facts that are whole, and whether that is all. Raises NewerVersionError."""
    text = content.decode("utf-8-sig", "replace")
    try:
        with suppress(msgspec.ValidationError):
            file = msgspec.json.decode(text, type=_File, strict=False)
            if 2 <= file.version <= VERSION:  # a later format only adds to the earlier
                return file.facts, True
        check_version({"version": msgspec.json.decode(text, type=_Header).version}, path, VERSION)
    except NewerVersionError:
        raise
    except (UserError, msgspec.MsgspecError, RecursionError):
        if begun := re.match(r'\s*\{\s*"version":\s*([1-9]\d{0,8})\s*,', text):
            check_version({"version": begun[1]}, path, VERSION)
    return list(_pieces(text)), False


def _pieces(text: str) -> Iterable[Fact]:
    """Each whole fact in a damaged file."""
    decoder = json.JSONDecoder()
    starts = [each.start() for each in islice(re.finditer(r'\{\s*"type"', text), MAX_PIECES)]
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        with suppress(ValueError, RecursionError, msgspec.MsgspecError):
            # json only finds its end: it would let half a character through.
            length = decoder.raw_decode(text[start:following])[1]
            yield msgspec.json.decode(text[start : start + length], type=Fact)
