"""Gets, sets and removes keys in a settings document, leaving every other key as it was."""

import copy
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct

from traynotify.core.errors import Problem, UserError
from traynotify.core.language.parsing import quoted
from traynotify.core.settings.reading import (
    IN_QUESTION,
    Document,
    Path,
    SettingError,
    read_value,
    unknown_key,
    with_preset,
)
from traynotify.core.settings.schema import WATER, ReminderSettings, Setting, Settings, members
from traynotify.i18n import _


def split_key(key: str) -> Path:
    """Split at the dots, except those inside a reminder's name."""
    parts = key.strip().split(".")
    if parts[0] != "reminders" or len(parts) <= 3:
        return tuple(parts)
    return (parts[0], ".".join(parts[1:-1]), parts[-1])


def member_at(path: Path) -> Setting | type[Struct]:
    member: Setting | type[Struct] = Settings
    for depth, key in enumerate(path):
        if depth == 1 and member is ReminderSettings:
            continue
        if isinstance(member, Setting) or key not in members(member):
            raise UserError(unknown_key(path), "config get")
        member = members(member)[key]
    return member


def effective(document: Mapping[str, Any], path: Path = ()) -> Any:
    """What is in force under `path`, as JSON: the user's choices over the defaults."""
    member_at(path)
    value = _with_defaults(Settings, document)
    for key in path:
        if key not in value:
            raise UserError(no_such_reminder(key))
        value = value[key]
    return value


def no_such_reminder(name: str, near: str | None = None) -> Problem:
    cause = _("There is no reminder named {name}.").format(name=quoted(name))
    if near:
        return Problem(_("Did you mean {near}?").format(near=near)).after(cause)
    return Problem(cause, "reminder list")


def _with_defaults(section: type[Struct], entries: Mapping[str, Any]) -> Document:
    filled: Document = {}
    for key, member in members(section).items():
        value = entries.get(key)
        if isinstance(member, Setting):
            filled[key] = member.default if value is None else value
        elif member is ReminderSettings:
            filled[key] = {
                name: _with_defaults(member, with_preset(name, each or {}))
                for name, each in {WATER: {}, **(value or {})}.items()
            }
        else:
            filled[key] = _with_defaults(member, value or {})
    return filled


def edited(document: Document, changes: Mapping[Path, object]) -> Document:
    """Return a copy with each key set to its value, given as JSON or as typed. None removes it."""
    document = copy.deepcopy(document)
    for path, value in changes.items():
        if len(path) == 3 and path[2] in ("days", "enabled", "repeat", "every"):  # that answers it
            with suppress(LookupError, TypeError):
                del document["reminders"][path[1]][IN_QUESTION]
        if value is None:
            _remove(document, path)
        else:
            _put(document, path, _stored(path, value))
    return document


def _stored(path: Path, value: object) -> object:
    member = member_at(path)
    kind = member.kind.name if isinstance(member, Setting) else "section"
    if isinstance(value, str):
        value = _from_text(value, kind)
    if not isinstance(member, Setting) or value is None:
        return value
    parsed = read_value(member, value, path)
    if parsed is None:
        return None
    return member.kind.write(parsed) if member.kind.write else value


def _from_text(text: str, kind: str) -> object:
    clean = text.strip()
    if clean == "null" or (clean.lower() == "none" and kind not in ("text", "texts")):
        return None
    if kind == "text" or not clean.startswith(("{", "[", '"')):
        return clean
    try:
        return json.loads(clean)
    except (ValueError, RecursionError):
        return clean  # then it is text, and its kind will say what is wrong with it


def _put(document: Document, path: Path, value: object) -> None:
    section = document
    for depth, key in enumerate(path[:-1], start=1):
        if section.get(key) is None:
            section[key] = {}
        section = section[key]
        if not isinstance(section, dict):
            raise SettingError(path[:depth], _("This is not a group of settings. Unset it first."))
    section[path[-1]] = value
    # A reminder has one or the other, so no order of two commands could make the switch.
    other = {"every": "at", "at": "every"}.get(path[-1])
    if other and len(path) == 3 and value is not None:
        section.pop(other, None)


def _remove(document: Document, path: Path) -> None:
    sections = [document]
    for key in path:
        if not isinstance(sections[-1], dict) or key not in sections[-1]:
            member_at(path)  # removing a default is fine; removing a misspelt key is not
            return
        sections.append(sections[-1][key])
    del sections[-2][path[-1]]
    for depth in range(len(path) - 1, 0, -1):
        names_a_reminder = depth == 2 and path[1] != WATER
        if sections[depth] or names_a_reminder:
            return
        del sections[depth - 1][path[depth - 1]]
