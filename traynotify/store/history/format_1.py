"""Reads a month of format 1, and from a damaged one, each record that is still whole."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from traynotify.core.errors import UserError
from traynotify.core.sleep import diary
from traynotify.store.history.facts import ScreenDay, Tally
from traynotify.store.history.plain import Plain
from traynotify.store.versioned import NewerVersionError, check_version

MAX_PIECES = 20_000

_FLAT = r'\{\s*+"[^{}]*+\}'
_UNDER_A_DAY = rf'("\d{{4}}-\d\d-\d\d")\s*+:\s*+(\{{(?:[^{{}}]++|{_FLAT})++\}})'
_PIECE = rf"{_UNDER_A_DAY}|({_FLAT})"


def read_month(path: Path, text: str) -> tuple[Plain, bool]:
    """The records, and whether they are all that the file holds. Raises NewerVersionError."""
    try:
        document = msgspec.json.decode(text, type=dict[str, Any])
        check_version(document, path, 1)
        return _checked(msgspec.convert(document, Plain, strict=False)), True
    except NewerVersionError:
        raise
    except (UserError, msgspec.MsgspecError, RecursionError, OverflowError, ValueError):
        return _salvaged(text), False


def _salvaged(text: str) -> Plain:
    month = Plain(drinks=[])
    for piece in islice(re.finditer(_PIECE, text), MAX_PIECES):
        with suppress(msgspec.MsgspecError, RecursionError, ValueError, UserError, OverflowError):
            record = msgspec.json.decode(piece[2] or piece[3])
            kind = _kind_of(record)
            entries = {msgspec.json.decode(piece[1]): record} if piece[1] else [record]
            found = getattr(_checked(msgspec.convert({"drinks": [], kind: entries}, Plain)), kind)
            kept = getattr(month, kind)
            (kept.update if piece[1] else kept.extend)(found)
    # A file with both sides of a git conflict in it has some records twice, or in two versions.
    month.drinks = list({drink.id or drink: drink for drink in month.drinks}.values())
    month.occurrences = list(dict.fromkeys(month.occurrences))
    return month


def _kind_of(record: dict[str, Any]) -> str:
    """The damage may have taken the heading, so its keys tell."""
    if all(isinstance(each, dict) and _fits(each, Tally) for each in record.values()):
        return "answers"
    if _fits(record, diary.Night):
        return "nights"
    return "screen" if _fits(record, ScreenDay) else "drinks" if "ml" in record else "occurrences"


def _fits(record: dict[str, Any], shape: type[msgspec.Struct]) -> bool:
    return record.keys() <= set(shape.__struct_fields__)


def _checked(month: Plain) -> Plain:
    for night in month.nights.values():
        diary.checked(night)
    return month
