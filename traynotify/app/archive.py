"""All of the user's data as one document, in JSON or CSV."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import asdict

from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import Problems
from traynotify.core.settings import upgrading
from traynotify.core.sleep import diary
from traynotify.core.sleep.shift import Plan
from traynotify.store.history.facts import Tally
from traynotify.store.history.plain import Plain, plain_of
from traynotify.store.journal import Journal

VERSION = 1
CSV_COLUMNS = (
    *("type", "day", "at", "name", "value", "ml"),
    *Tally.__struct_fields__,
    *diary.Night.__struct_fields__,
)


class Archive(Plain, kw_only=True):
    """The records of all months, and what belongs to none."""

    version: int
    settings: dict[str, Any]
    shift: Plan | None = None
    recent: list[events.Record] = msgspec.field(default_factory=list)
    calendars: list[dict[str, Any]] = msgspec.field(default_factory=list)
    """Without their addresses, and so only to be read."""

    @classmethod
    def of(cls, records: Plain) -> "Archive":
        return cls(version=VERSION, settings={}, **asdict(records))


def gather(service: Service) -> tuple[Archive, Problems]:
    """Everything, and a warning for each file whose content is not in it."""
    history, journal = service.history, Journal(service.folders.state)
    archive = Archive.of(plain_of(list(history.facts()), history.deletions()))
    archive.settings = {
        key: value for key, value in service.settings_file.document.items() if key != "version"
    }
    if upgrading.ambiguous(archive.settings):  # or an import would take them for format 1
        archive.settings["version"] = upgrading.VERSION
    archive.shift, archive.recent = service.state.shift, journal.entries.records
    parts = {key: part for each in features() for key, part in each.export(service).items()}
    for key, part in parts.items():
        setattr(archive, key, part.data)
    return archive, [
        *service.problems(),
        *history.problems(),
        *journal.problems(),
        *(warning for part in parts.values() for warning in part.warnings),
        *service.month_copies.problems(),
    ]


def as_json(archive: Archive) -> str:
    keys = ("version", "settings", *Plain.__struct_fields__, "shift", "recent", "calendars")
    content = msgspec.json.encode({key: getattr(archive, key) for key in keys})
    return msgspec.json.format(content, indent=1).decode() + "\n"


def as_csv(archive: Archive) -> str:
    """One table, whose first column says what each row is."""
    data = msgspec.to_builtins(archive, str_keys=True)
    rows = chain(
        (
            {"type": "setting", "name": key, "value": value}
            for key, value in _flat(data["settings"])
        ),
        (
            {"type": "shift", "name": key, "value": value}
            for key, value in _flat(data["shift"] or {})
        ),
        (
            {"type": "drink", **{key: drink[key] for key in ("at", "day", "ml")}}
            for drink in data["drinks"]
        ),
        (
            {"type": "calendar", "name": key, "value": value}
            for each in data["calendars"]
            for key, value in _flat(each, f"{each['name']}.")
        ),
        ({"type": "night", "day": day, **night} for day, night in data["nights"].items()),
        (
            {"type": "answers", "day": day, "name": name, **tally}
            for day, tallies in data["answers"].items()
            for name, tally in tallies.items()
        ),
        (
            {
                "type": "occurrence",
                "day": each["day"],
                "at": each["due"],
                "name": each["reminder"],
                "value": each["state"],
            }
            for each in data["occurrences"]
        ),
        (
            {"type": "screen", "day": day, "name": name, "value": value}
            for day, entry in data["screen"].items()
            for name, value in entry.items()
        ),
        (
            {
                "type": each["event"],
                "at": each["at"],
                "name": each["reminder"],
                "value": each.get("reason"),
            }
            for each in data["recent"]
        ),
    )
    text = io.StringIO()
    writer = csv.DictWriter(text, CSV_COLUMNS)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue()


def _flat(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in section.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _cell(value: object) -> object:
    if isinstance(value, list | dict | bool):
        return msgspec.json.encode(value).decode()
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and (
        value[:1] in ("\t", "\r") or value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    ):
        return f"'{value}"
    return value
