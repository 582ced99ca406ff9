"""Which settings are shared, and how two computers' become one: key by key, the later change wins."""

import zlib
from collections.abc import Collection, Mapping
from copy import deepcopy
from datetime import datetime
from itertools import count
from typing import Any

import msgspec

from traynotify.core.errors import UserError
from traynotify.core.settings import kinds
from traynotify.core.settings.editing import member_at, split_key
from traynotify.core.settings.reading import LONGEST_NAME, Document, read_settings
from traynotify.core.settings.schema import (
    PRESETS,
    WATER,
    ReminderSettings,
    Setting,
    dotted_keys,
    members,
)
from traynotify.features.sync.card import (
    MAX_NAMES,
    UNSET,
    Reminder,
    Shared,
    Stamped,
    millis,
    moment,
)

_SECTIONS = ("hours", "days_off", "zone", "snooze", "water", "sleep")
_OF_THE_DIARY = ("sleep.diary", "sleep.check_in", "sleep.weekly_summary")
_STAY_HERE = (kinds.SOUND, kinds.OWN_SOUND, kinds.FOLDER)


def _travels(key: str) -> bool:
    member = member_at(split_key(key))
    return isinstance(member, Setting) and member.kind not in _STAY_HERE


_OF_A_REMINDER = [key for key in members(ReminderSettings) if _travels(f"reminders.{WATER}.{key}")]
_WHEN, _TIMING = "when", ("every", "at")
"""A reminder has one or the other, so the two travel as one value."""
_TRAVELLING = [_WHEN, *(key for key in _OF_A_REMINDER if key not in _TIMING)]
_SCHEDULE = (_WHEN, "enabled", "date", "repeat", "until", "days")


def shared_keys(*, diary: bool) -> list[str]:
    """Besides the reminders. What is not listed neither leaves nor is taken in."""
    keys = (key for key in dotted_keys() if key.partition(".")[0] in _SECTIONS)
    return [key for key in keys if _travels(key) and (diary or key not in _OF_THE_DIARY)]


def only_shared(shared: Shared, keys: list[str]) -> Shared:
    """Of another computer's card. Raises UserError if what remains would not do as settings."""
    shared.settings = {key: each for key, each in shared.settings.items() if key in keys}
    for reminder in shared.reminders.values():
        reminder.keys = {key: each for key, each in reminder.keys.items() if key in _TRAVELLING}
    read_settings(applied({}, shared, keys))
    return shared


def note(shared: Shared, document: Document, keys: list[str], at: datetime) -> None:
    """Stamp what was changed here."""
    for key in keys:
        if (value := _chosen(document, key)) != (known := shared.settings.get(key, UNSET)).value:
            shared.settings[key] = known.followed_by(value, at)
    own, known_as = _reminders_in(document), shared.reminders
    went = [name for name, each in known_as.items() if each.exists.value and name not in own]
    for name, values in own.items():
        if not _is_there(shared, name):
            alike = (e for e in went if _meaning(e, _values(known_as[e])) == _meaning(name, values))
            if old := next(alike, None):
                went.remove(old)
                _rename(shared, old, name, at)
            elif name not in known_as:
                known_as[name] = _newborn(shared, name, values, at)
        if not known_as[name].exists.value or values != _values(known_as[name]):
            _stamp(known_as[name], values, at)
    for reminder in (known_as[name] for name in went):
        reminder.exists, reminder.keys = reminder.exists.followed_by(False, at), {}
    removed = (name for name, each in shared.reminders.items() if not each.exists.value)
    for name in sorted(removed, key=lambda name: shared.reminders[name].exists.turn)[:-MAX_NAMES]:
        del shared.reminders[name]


def note_joining(shared: Shared, now: datetime) -> None:
    """Joining removes nothing elsewhere, and no undo there removes what it brings."""
    shared.reminders = {name: each for name, each in shared.reminders.items() if each.exists.value}
    for each in shared.reminders.values():
        bring(each, now)


def bring(reminder: Reminder, now: datetime) -> None:
    reminder.brought = Stamped(None, reminder.brought).followed_by(None, now).turn


def brought(before: Shared, after: Shared) -> list[str]:
    """The reminders of computers that have joined in between."""
    known = {name: each.brought for name, each in before.reminders.items()}
    return [name for name, each in after.reminders.items() if each.brought > known.get(name, 0)]


def with_arrivals(
    before: Document, after: Document, names: Collection[str], keys: list[str], step: Document
) -> Document:
    """An earlier step that has these reminders, and those of the keys that were not set `before`."""
    step, had = deepcopy(step), before.get("reminders") or {}
    for key in keys:
        if _chosen(before, key) is None and (value := _chosen(after, key)) is not None:
            _put(step, key.split("."), value)
    now, own = after.get("reminders") or {}, step.get("reminders") or {}
    put = {name: now[name] for name in now if name in names and not (name in had and name in own)}
    renamed_since = [name for name in own if name not in now and own[name] in put.values()]
    own = {name: entries for name, entries in own.items() if name not in renamed_since}
    return step | {"reminders": own | put} if put else step


def with_way_made(old: str, new: str, step: Document) -> Document:
    own = step.get("reminders") or {}
    if old not in own:
        return step
    others = {name: entries for name, entries in own.items() if name != old}
    return step | {"reminders": others | {new: own[old]}}


def _is_there(shared: Shared, name: str) -> bool:
    return name in shared.reminders and shared.reminders[name].exists.value


def _newborn(shared: Shared, name: str, values: Mapping[str, Any], at: datetime) -> Reminder:
    origin = zlib.crc32(msgspec.json.encode([name, values], order="sorted"))
    while any(origin in each.origins for each in shared.reminders.values()):  # since renamed
        origin += 1
    return Reminder(Stamped(False), millis(at), frozenset({origin}))


def _rename(shared: Shared, old: str, new: str, at: datetime) -> None:
    move(shared, old, new)
    for each in filter(None, map(shared.reminders.get, (old, new))):
        each.named = Stamped(None, each.named).followed_by(None, at).turn
    _stamp(shared.reminders[new], _values(shared.reminders[new]), at)


def move(shared: Shared, old: str, new: str) -> None:
    """One that had the new name gets the old, so that its removal is still known."""
    displaced, shared.reminders[new] = shared.reminders.get(new), shared.reminders.pop(old)
    if displaced:
        shared.reminders[old] = displaced


def renamed(ours: Shared, theirs: Shared) -> dict[str, str]:
    """Our names for those that have got another there since, each with that one."""
    return {
        old: new
        for old, own in ours.reminders.items()
        if old != WATER and not own.is_same_as(theirs.reminders.get(old))
        for new, other in theirs.reminders.items()
        if other.is_same_as(own) and not other.is_same_as(ours.reminders.get(new))
        if new != WATER and (other.named, new) > (own.named, old)
    }


def _follow_names(ours: Shared, theirs: Shared) -> None:
    """One whose new name is taken waits until the other has made way."""
    for _step in range(len(ours.reminders)):
        moves = renamed(ours, theirs)
        free = (e for e, new in moves.items() if new in moves or not _is_there(ours, new))
        if not (old := next(free, None)):
            return
        move(ours, old, moves[old])


def _stamp(reminder: Reminder, values: Mapping[str, Any], at: datetime) -> None:
    """One that comes back stamps every key, so that nothing of its former life returns."""
    is_back = not reminder.exists.value and reminder.exists.turn
    reminder.exists = stamp = reminder.exists.followed_by(True, at)
    for key in _TRAVELLING:
        if is_back or values.get(key) != reminder.keys.get(key, UNSET).value:
            reminder.keys[key] = Stamped(values.get(key), stamp.turn, stamp.at)


def to_make_way(ours: Shared, theirs: Shared, *, is_joining: bool) -> list[str]:
    """Our reminders whose name another one has, which was there first."""
    leaving = renamed(ours, theirs) | renamed(theirs, ours)
    return [
        name
        for name, own in ours.reminders.items()
        if (other := theirs.reminders.get(name)) and _are_two(name, own, other)
        if name not in leaving
        if is_joining or _is_younger(own, other)
    ]


def spelled_alike(had: Collection[str], merged: Shared) -> list[str]:
    """Ours whose name, but for its capitals, an older one has that has just arrived."""
    there = {name: each for name, each in merged.reminders.items() if each.exists.value}
    arrived = {name.casefold(): each for name, each in there.items() if name not in had}
    return [
        name
        for name in had
        if name in there and name != WATER and (other := arrived.get(name.casefold()))
        if _is_younger(there[name], other)
    ]


def _is_younger(own: Reminder, other: Reminder) -> bool:
    return (own.born, sorted(own.origins)) > (other.born, sorted(other.origins))


def free_name(name: str, document: Document) -> str:
    taken = {each.casefold() for each in document["reminders"]}
    names = (f"{name[: LONGEST_NAME - 4]}-{number}" for number in count(2))
    return next(each for each in names if each.casefold() not in taken)


def _are_two(name: str, own: Reminder, other: Reminder) -> bool:
    are_strangers = name not in PRESETS and not own.is_same_as(other)
    are_there = own.exists.value and other.exists.value
    meanings = (_meaning(name, _values(each)) for each in (own, other))
    return are_strangers and are_there and next(meanings) != next(meanings)


def merge(ours: Shared, theirs: Shared, now: datetime, *, is_joining: bool) -> None:
    ours.settings = _latest(ours.settings, theirs.settings)
    _follow_names(ours, theirs)
    others = deepcopy(theirs.reminders)
    others |= {new: others.pop(old) for old, new in renamed(theirs, ours).items()}
    for name, other in others.items():
        own = ours.reminders.get(name)
        if own is None:
            ours.reminders[name] = other
        elif not _are_two(name, own, other):  # else one of the two is about to make way
            ours.reminders[name] = _as_one(name, own, other, now, is_joining)


def _as_one(name: str, own: Reminder, other: Reminder, now: datetime, is_joining: bool) -> Reminder:
    later = other if other.exists.is_after(own.exists) else own
    one = Reminder(later.exists, min(own.born, other.born), own.origins | other.origins)
    one.named, one.brought = max(own.named, other.named), max(own.brought, other.brought)
    if not later.exists.value:
        there = own if own.exists.value else other
        # A removal is only about the reminder that was known there.
        is_unknown = not own.is_same_as(other) or (is_joining and there is own)
        if there.exists.value and is_unknown:
            _stamp(one, _values(there), now)
        return one
    one.keys = _latest(own.keys, other.keys)
    try:
        if one.keys != later.keys:
            _meaning(name, _values(one))
    except UserError:  # such as an end from here that lies before a start from there
        one.keys = dict(later.keys)
    return one


def _latest(*both: Mapping[str, Stamped[Any]]) -> dict[str, Stamped[Any]]:
    latest: dict[str, Stamped[Any]] = {}
    for key, each in (pair for side in both for pair in side.items()):
        if each.is_after(latest.setdefault(key, each)):
            latest[key] = each
    return latest


def applied(document: Document, shared: Shared, keys: list[str]) -> Document:
    """A copy with what is shared, and all else as it was."""
    before, document = _reminders_in(document), deepcopy(document)
    for key in keys:
        _put(document, key.split("."), shared.settings.get(key, UNSET).value)
    after = {name: _values(each) for name, each in shared.reminders.items() if each.exists.value}
    own = document.get("reminders") or {}
    own = {name: entries for name, entries in own.items() if name in (*after, WATER)}
    for name, values in after.items():
        if values != before.get(name):
            entries, wanted = dict(own.get(name) or {}), _entries(values)
            for key in _OF_A_REMINDER:
                _put(entries, [key], wanted.get(key))
            own[name] = entries
    return document | {"reminders": own} if own or document.get("reminders") else document


def retimed(before: Shared, after: Shared) -> dict[str, datetime]:
    """The reminders whose times or days are new, each with when it got them."""
    found = {}
    for name, each in after.reminders.items():
        stamps = [each.keys.get(key, UNSET) for key in _SCHEDULE]
        known = before.reminders[name].keys if name in before.reminders else {}
        if stamps != [known.get(key, UNSET) for key in _SCHEDULE]:
            found[name] = moment(max(stamp.at for stamp in stamps))
    return found


def replaced(before: Document, after: Document, keys: list[str]) -> list[str]:
    """The keys and the presets in which a chosen value gave way to another."""
    found = [key for key in keys if _chosen(before, key) not in (None, _chosen(after, key))]
    was, now = _reminders_in(before), _reminders_in(after)
    return found + [
        f"reminders.{name}"
        for name in PRESETS
        if any(now.get(name, {}).get(key) != value for key, value in was.get(name, {}).items())
    ]


def _chosen(document: Document, key: str) -> Any:
    section, _dot, name = key.rpartition(".")
    return ((document.get(section) or {}) if section else document).get(name)


def _put(section: Document, path: list[str], value: object) -> None:
    key, *rest = path
    if rest and (value is not None or section.get(key)):
        section[key] = section.get(key) or {}
        _put(section[key], rest, value)
    elif value is not None:
        section[key] = value
    elif not rest and section.get(key) is not None:
        del section[key]


def _reminders_in(document: Document) -> dict[str, dict[str, Any]]:
    found = {}
    for name, entries in {WATER: {}, **(document.get("reminders") or {})}.items():
        chosen = {k: v for k, v in (entries or {}).items() if k in _OF_A_REMINDER and v is not None}
        timing = {key: chosen.pop(key) for key in _TIMING if key in chosen}
        found[name] = chosen | ({_WHEN: timing} if timing else {})
    return found


def _values(reminder: Reminder) -> dict[str, Any]:
    return {key: each.value for key, each in reminder.keys.items() if each.value is not None}


def _entries(values: Mapping[str, Any]) -> dict[str, Any]:
    timing = values.get(_WHEN)
    return {
        **values,
        **{key: (isinstance(timing, dict) and timing.get(key)) or None for key in _TIMING},
    }


def _meaning(name: str, values: Mapping[str, Any]) -> ReminderSettings:
    """Raises UserError if it has none."""
    return read_settings({"reminders": {name: _entries(values)}})[0].reminders[name]
