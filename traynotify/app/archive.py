"""All of the user's data as one document: out as JSON or CSV, and back in from JSON."""

import copy
import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.core.settings.reading import read_settings
from traynotify.core.sleep import diary
from traynotify.core.sleep.shift import Plan
from traynotify.i18n import _
from traynotify.store.encoding import decode
from traynotify.store.files import MIB, read_file
from traynotify.store.history import Drink, Month, Tally, by_id
from traynotify.store.journal import Journal
from traynotify.store.versioned import check_version

VERSION = 1
LARGEST_EXPORT = 64 * MIB
CSV_COLUMNS = (
    *("type", "day", "at", "name", "value", "ml"),
    *Tally.__struct_fields__,
    *diary.Night.__struct_fields__,
)


class Archive(Struct, kw_only=True):
    version: int
    settings: dict[str, Any]
    drinks: list[Drink]
    nights: dict[date, diary.Night]
    answers: dict[date, dict[str, Tally]] = {}
    shift: Plan | None = None
    recent: list[events.Record] = []


def gather(service: Service) -> tuple[Archive, list[str]]:
    """Everything, and a warning for each file whose content is not in it."""
    history, journal = service.history, Journal(service.folders.state)
    months = [history.month(day) for day in history.first_days()]
    archive = Archive(
        version=VERSION,
        settings={
            key: value for key, value in service.settings_file.document.items() if key != "version"
        },
        drinks=[drink for month in months for drink in month.drinks],
        nights=dict(sorted(pair for month in months for pair in month.nights.items())),
        answers={day: tallies for month in months for day, tallies in month.answers.items()},
        shift=service.state.shift,
        recent=journal.entries.records,
    )
    damaged = _("{path} is a damaged month, and is not in the export.")
    warnings = [damaged.format(path=path) for path in history.set_aside_files()]
    return archive, [*service.problems(), *history.troubles(), *journal.problems(), *warnings]


def as_json(archive: Archive) -> str:
    return msgspec.json.format(msgspec.json.encode(archive), indent=1).decode() + "\n"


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
        ({"type": "night", "day": day, **night} for day, night in data["nights"].items()),
        (
            {"type": "answers", "day": day, "name": name, **tally}
            for day, tallies in data["answers"].items()
            for name, tally in tallies.items()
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


def read_archive(path: Path) -> Archive:
    """Checks all of it, so that a bad file changes nothing."""
    if (content := read_file(path, LARGEST_EXPORT)) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=path))
    try:
        document = msgspec.json.decode(
            decode(content).text.encode(errors="replace"), type=dict[str, Any]
        )
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise _not_an_export(path, error) from None
    check_version(document, path, VERSION)
    try:
        archive = msgspec.convert(document, Archive)
        read_settings(archive.settings)
        for night in archive.nights.values():
            diary.checked(night)
        if any(record.at.tzinfo is None for record in archive.recent):
            raise ValueError("a time in `recent` has no offset")
    except (msgspec.ValidationError, UserError, ValueError, OverflowError) as error:
        raise _not_an_export(path, error) from None
    return archive


def _not_an_export(path: Path, cause: Exception) -> UserError:
    message = _(
        "{path} cannot be imported: {reason}. Use a file from `traynotify export --format json`."
    )
    return UserError(message.format(path=path, reason=str(cause)[:200].rstrip(".")))


def restore(service: Service, archive: Archive) -> Counter[str]:
    """Add what is not here yet, and count it. What is here stays, so a second run adds nothing."""
    added: Counter[str] = Counter()
    if service.settings_file.problem:  # the document is then the last good one, not the file
        raise UserError(service.settings_file.problem)
    document = service.settings_file.document
    if (merged := _filled_in(document, archive.settings)) != document:
        service.settings_file.replace(merged)
        service.follow_settings()
    for first_day, part in _by_month(archive).items():
        news = _merge(copy.deepcopy(service.history.month(first_day)), part)  # a trial run
        added += news
        if news.keys() - {"kept"}:
            service.history.change(first_day, partial(_merge, part=part))
    if archive.shift and not service.state.shift:
        service.send(events.StartShift(archive.shift))
    known = set(service.journal.entries.records)
    for record in archive.recent:
        if record not in known:
            service.journal.add(record)
    service.count_drinks()
    return added


def _filled_in(ours: dict[str, Any], theirs: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    """A reminder and the hours count as one value each: half of one and half of another is neither."""
    merged = {**ours, **{key: value for key, value in theirs.items() if key not in ours}}
    for key, value in theirs.items():
        if (
            depth == 0
            and key != "hours"
            and isinstance(value, dict)
            and isinstance(ours.get(key), dict)
        ):
            merged[key] = _filled_in(ours[key], value, depth + 1)
    return merged


def _by_month(archive: Archive) -> dict[date, Month]:
    months: dict[date, Month] = {}

    def month(day: date) -> Month:
        return months.setdefault(day.replace(day=1), Month(drinks=[]))

    for drink in archive.drinks:
        month(drink.day).drinks.append(drink)
    for day, night in archive.nights.items():
        month(day).nights[day] = night
    for day, tallies in archive.answers.items():
        month(day).answers[day] = tallies
    return months


def _merge(month: Month, part: Month) -> Counter[str]:
    known = by_id(month.drinks)  # by id, so that a drink that was corrected does not come twice
    new_drinks = [
        each
        for each, name in zip(part.drinks, by_id(part.drinks), strict=True)
        if name not in known
    ]
    month.drinks = sorted([*month.drinks, *new_drinks], key=lambda drink: drink.at)
    counts = Counter(drinks=len(new_drinks))
    for day, night in part.nights.items():
        counts["nights"] += day not in month.nights
        counts["kept"] += month.nights.setdefault(day, night) != night
    for day, tallies in part.answers.items():
        for name, tally in tallies.items():
            counts["answers"] += name not in month.answers.setdefault(day, {})
            month.answers[day].setdefault(name, tally)
    return +counts
