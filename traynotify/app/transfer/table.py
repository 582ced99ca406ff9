"""An export as one CSV table, whose first column says what each row is."""

import csv
import io
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, tzinfo
from typing import Any

import msgspec
from msgspec.structs import asdict

from traynotify.app.transfer.archive import Archive
from traynotify.app.transfer.backup_part import parts
from traynotify.core.sleep import diary
from traynotify.store.history.facts import Tally
from traynotify.store.history.plain import Plain

COLUMNS = (
    *("type", "day", "at", "name", "value", "ml"),
    *Tally.__struct_fields__,
    *diary.Sleep.__struct_fields__,
    "answered_at",
)
_WITH_COLUMNS = ("drinks", "nights", "answers", "occurrences", "screen")
_BOOKKEEPING = ("totals", "deleted")

Row = dict[str, object]


def as_csv(archive: Archive, zone: tzinfo) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({key: _cell(row[key], zone) for key in row} for row in _rows(archive))
    return text.getvalue()


def _rows(archive: Archive) -> Iterator[Row]:
    yield from _named("setting", archive.settings)
    yield from _named("shift", _plain(archive.shift or {}))
    for drink in archive.drinks:
        yield {"type": "drink", "at": drink.at, "day": drink.day, "ml": drink.ml}
    for part in parts():
        for kind, values in part.for_a_table(archive.parts[part.key]).items():
            yield from _named(kind, _plain(values))
    yield from _sleeps(archive.nights)
    for day, tallies in archive.answers.items():
        for name, tally in tallies.items():
            yield {"type": "answers", "day": day, "name": name, **asdict(tally)}
    for dose in archive.occurrences:
        row: Row = {"type": "occurrence", "day": dose.day, "at": dose.due, "name": dose.reminder}
        yield row | {"value": dose.state, "answered_at": dose.answered_at}
    for day, screen in archive.screen.items():
        yield from (row | {"day": day} for row in _named("screen", asdict(screen)))
    for each in archive.recent:
        yield {"type": each.event, "at": each.at, "name": each.reminder, "value": each.reason}
    for kind in Plain.__struct_fields__:
        if kind not in (*_WITH_COLUMNS, *_BOOKKEEPING):
            entries = _plain(getattr(archive, kind) or {})
            yield from _named(
                kind, entries if isinstance(entries, dict) else dict(enumerate(entries))
            )


def _sleeps(nights: Mapping[date, diary.Night]) -> Iterator[Row]:
    for day, night in nights.items():
        for kind, sleep in [("night", night), *(("other_sleep", each) for each in night.others)]:
            figures = {key: getattr(sleep, key) for key in diary.Sleep.__struct_fields__}
            yield {"type": kind, "day": day, **figures}


def _plain(value: object) -> Any:
    return msgspec.to_builtins(value, str_keys=True, builtin_types=[datetime])


def _named(kind: str, section: Mapping[Any, Any], prefix: str = "") -> Iterator[Row]:
    for key, value in section.items():
        if isinstance(value, dict) and value:
            yield from _named(kind, value, f"{prefix}{key}.")
        else:
            yield {"type": kind, "name": f"{prefix}{key}", "value": value}


def _cell(value: object, zone: tzinfo) -> object:
    if isinstance(value, datetime):
        return value.astimezone(zone).isoformat(timespec="seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple | dict | bool):
        return msgspec.json.encode(value).decode()
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and (
        value[:1] in ("\t", "\r") or value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    ):
        return f"'{value}"
    return value
