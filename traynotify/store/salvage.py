"""Reads a copy of a month's file, and from a damaged one, each record that is still whole."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from traynotify.core.errors import UserError
from traynotify.core.sleep import diary
from traynotify.i18n import _
from traynotify.store.history import KINDS, Month
from traynotify.store.merging import joined
from traynotify.store.unknown_keys import unknown_keys
from traynotify.store.versioned import NewerVersionError, VersionedFile

MAX_PIECES = 20_000

_FLAT = r'\{\s*+"[^{}]*+\}'
_UNDER_A_DAY = rf'"\d{{4}}-\d\d-\d\d"\s*+:\s*+(?:\{{(?:[^{{}}]++|{_FLAT})++\}}|\d++(?=\s*+[,}}]))'
_PIECE = rf"({_UNDER_A_DAY})|({_FLAT})"


def read_month(path: Path, text: str) -> tuple[Month, bool]:
    """The records, and whether they are all that the file holds. Raises NewerVersionError."""
    try:
        return _checked(VersionedFile(path, Month).read(text, strict=False)), True
    except NewerVersionError:
        raise
    except (UserError, msgspec.MsgspecError, RecursionError, OverflowError, ValueError):
        pieces = islice(re.finditer(_PIECE, text), MAX_PIECES)
        return _without_repeats(joined(filter(None, map(_as_record, pieces)))), False


def partly_read(path: Path) -> str:
    return _("{path} is damaged. Only its whole records were taken.").format(path=path)


def _as_record(piece: re.Match[str]) -> Month | None:
    """The damage may have taken the heading, so its keys tell which kind it is."""
    with suppress(msgspec.MsgspecError, RecursionError, ValueError):
        entries: Any = msgspec.json.decode(f"{{{piece[1]}}}" if piece[1] else f"[{piece[2]}]")
        for kind in KINDS:
            document = {"drinks": [], kind: entries}
            with suppress(msgspec.ValidationError, UserError, OverflowError):
                month = _checked(msgspec.convert(document, Month))
                if not unknown_keys(document, month):
                    return month
    return None


def _checked(month: Month) -> Month:
    for night in month.nights.values():
        diary.checked(night)
    return month


def _without_repeats(month: Month) -> Month:
    """A file with both sides of a git conflict in it has some records twice, or in two versions."""
    month.drinks = list({drink.id or drink: drink for drink in month.drinks}.values())
    for kind in KINDS:
        if isinstance(entries := getattr(month, kind), list):
            setattr(month, kind, list(dict.fromkeys(entries)))
    return month
