"""Reads an export, a month's file or another program's diary, and adds what is not here yet."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from traynotify.app import brought_along
from traynotify.app.archive import VERSION, Archive
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import UserError, why_unfit
from traynotify.core.settings import upgrading
from traynotify.core.settings.reading import read_settings
from traynotify.core.sleep import diary
from traynotify.i18n import _
from traynotify.store.encoding import decode
from traynotify.store.files import MIB, read_file
from traynotify.store.history import layout
from traynotify.store.history.facts import union
from traynotify.store.history.format_1 import read_month
from traynotify.store.history.month import partly_read
from traynotify.store.history.plain import Intake, Plain, by_month, plain_of
from traynotify.store.history.record import History
from traynotify.store.loose_json import parse_value
from traynotify.store.versioned import check_version

LARGEST_EXPORT = 64 * MIB
LARGEST_EDITED = 4 * MIB


class Reading(Struct):
    archive: Archive
    left_out: list[str] = []
    """A sentence for each part of the file that is not in `archive`."""


def read_import(path: Path) -> Reading:
    """Checks all of it, so that a bad file changes nothing."""
    if (content := read_file(path, LARGEST_EXPORT)) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=path))
    return parse_import(decode(content).text.encode(errors="replace").decode(), path)


def parse_import(text: str, path: Path) -> Reading:
    # A month's file that was set aside may have been renamed since.
    has_facts = '"facts"' in text[:100] or re.match(r"\d{4}-\d\d\.[0-9a-f]{8}\b", path.name)
    is_a_month = re.match(r"\d{4}-\d\d(?!-\d)", path.name) or '"drinks"' in text[:100]
    if has_facts or (is_a_month and not re.search(r'"settings"\s*:', text)):
        month, is_whole = _read_facts(text, path) if has_facts else read_month(path, text)
        if not is_whole and not any(astuple(month)):
            raise _refusal(path, _("It is damaged, and no record in it is whole."))
        return Reading(Archive.of(month), [] if is_whole else [partly_read(path)])
    document = _decoded(text.rstrip("\0"), path)
    if foreign := brought_along.read(document, path):
        return Reading(Archive.of(foreign[0]), foreign[1])
    if not isinstance(document, dict) or not document.keys() & {"version", "drinks"}:
        raise _refusal(path, _("It holds no history that traynotify knows."))
    check_version(document, path, VERSION)
    try:
        archive = msgspec.convert(document, Archive, strict=False)
        if archive.settings.pop("version", 1) != upgrading.VERSION:
            upgrading.upgrade(archive.settings)
        read_settings(archive.settings)
        for night in archive.nights.values():
            diary.checked(night)
        if any(record.at.tzinfo is None for record in archive.recent):
            raise UserError(_("One of its times has no time zone."))
    except (msgspec.ValidationError, UserError, ValueError, OverflowError) as error:
        raise _refusal(path, why_unfit(error)) from None
    unknown = [key for key in document if key not in Archive.__struct_fields__]
    return Reading(archive, brought_along.without_a_place(unknown))


def _read_facts(text: str, path: Path) -> tuple[Plain, bool]:
    facts, is_whole = layout.decode(text.encode(), path)
    return plain_of(list(union(facts).values()), {}), is_whole


def _decoded(text: str, path: Path) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.MsgspecError, RecursionError, ValueError):
        if len(text) <= LARGEST_EDITED and "}" in text:
            return parse_value(text, path)  # reads what an editor left, or names the line
        raise _refusal(path, _("It is not JSON, or is cut short.")) from None


def _refusal(path: Path, reason: str) -> UserError:
    message = _("{path} cannot be imported. {reason} Use a file that was exported as JSON.")
    return UserError(message.format(path=path, reason=reason[:200]))


class Restored(Struct):
    added: Counter[str]
    settings_taken: list[str]
    settings_skipped: list[str]


def restore(service: Service, archive: Archive) -> Restored:
    """What is here stays, so a second run adds nothing."""
    restored, file = Restored(Counter(), [], []), service.settings_file
    if archive.settings and file.problem:  # its document is then the last good one
        raise UserError(file.problem)
    if (merged := _filled_in(file.document, archive.settings, restored)) != file.document:
        file.replace(merged)
        service.follow_settings()
    try:
        restored.added = add_to(service.history, archive)
    finally:
        service.follow_history()
    if archive.shift and not service.state.shift:
        service.send(events.StartShift(archive.shift))
    known = set(service.journal.entries.records)
    for record in archive.recent:
        if record not in known:
            service.journal.add(record)
    return restored


def add_to(history: History, records: Plain) -> Counter[str]:
    """By kind, how many entries were added or completed."""
    added = Counter[str]()
    for first_day, month in by_month(records).items():
        intake = Intake(history.around(first_day), month, revive=True)
        with history.writing():
            history.take_in(first_day, intake.facts)
        added += intake.counts
    return added


def _filled_in(
    ours: dict[str, Any], theirs: Mapping[str, Any], restored: Restored, section: str = ""
) -> dict[str, Any]:
    """A reminder and the hours count as one value each: half of one and half of another is neither."""
    merged = dict(ours)
    for key, value in theirs.items():
        is_section = not section and key != "hours" and isinstance(value, dict)
        if is_section and value and isinstance(ours.get(key, {}), dict):
            merged[key] = _filled_in(ours.get(key, {}), value, restored, f"{key}.")
        elif key not in ours:
            merged[key] = value
            restored.settings_taken.append(section + key)
        elif ours[key] != value and value != {}:
            restored.settings_skipped.append(section + key)
    return merged
