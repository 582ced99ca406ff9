"""Adds one month's records to another's. It goes by their shape, so it covers every kind of record.

A kind is a field of `Month`: a dict by day, or a list of entries that have a `day`.
"""

import copy
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from traynotify.core.events import Occurrence
from traynotify.store.history import KINDS, History, Month, by_id

DIFFERING = "differing"
"""Counts, beside the kinds, the nights that both have, and that stay although they differ."""


_IDENTITIES: dict[str, Callable[[list[Any]], Iterable[Hashable]]] = {
    "occurrences": lambda entries: [(each.reminder, each.day, each.due) for each in entries],
}
"""For a list whose entries can be corrected, drinks apart: what each is known by, in the list's order."""
_ORDERS: dict[str, Callable[[Any], Any]] = {
    "drinks": lambda drink: drink.logged_at or drink.at,
    "occurrences": lambda occurrence: occurrence.due,
}


def add_to(history: History, records: Month) -> Counter[str]:
    """By kind, how many entries were added or completed. A second run adds nothing."""
    added = Counter[str]()
    for first_day, part in _by_month(records).items():
        added += (news := news_for(history, part))
        if news.keys() - {DIFFERING}:
            history.change(first_day, partial(_merge, other=part))
    return added


def news_for(history: History, records: Month) -> Counter[str]:
    """What `add_to` would do."""
    parts = _by_month(records).items()
    return sum((_merge(copy.copy(history.month(day)), part) for day, part in parts), Counter())


def _merge(month: Month, other: Month) -> Counter[str]:
    """Replaces the month's lists and dicts, and changes none of them."""
    counts = Counter[str]()
    for kind in KINDS:
        ours, theirs = _keyed(month, kind), _keyed(other, kind)
        for key, entry in theirs.items():
            try:
                merged = _combined(ours.get(key), entry)
            except _ContradictionError:
                counts[DIFFERING] += kind == "nights"  # a drink that differs was corrected
            else:
                counts[kind] += merged != ours.get(key)
                ours[key] = merged
        if counts[kind] and isinstance(getattr(month, kind), dict):
            setattr(month, kind, dict(sorted(ours.items())))
        elif counts[kind]:
            setattr(month, kind, sorted(ours.values(), key=_ORDERS.get(kind, _day_of)))
    return +counts


def _keyed(month: Month, kind: str) -> dict[Any, Any]:
    entries = getattr(month, kind)
    if isinstance(entries, dict):
        return dict(entries)
    if kind == "drinks":  # of two with one id, sorting could swap which is known by it
        named = zip(by_id(entries).items(), entries, strict=True)
        return {key: renamed if drink.id else drink for (key, renamed), drink in named}
    keys = _IDENTITIES[kind](entries) if kind in _IDENTITIES else entries
    return dict(zip(keys, entries, strict=True))


class _ContradictionError(Exception):
    pass


def _combined(ours: Any, theirs: Any) -> Any:
    if ours is None or theirs is None or ours == theirs:
        return theirs if ours is None else ours
    if isinstance(ours, dict):
        return {key: _combined(ours.get(key), theirs.get(key)) for key in ours | theirs}
    if not isinstance(ours, Struct):
        # Two counts of one day mostly count the same things, so a sum would double them.
        return max(ours, theirs)
    if isinstance(ours, Occurrence):  # what one computer missed, the other may have answered
        return theirs if theirs.answered_at and not ours.answered_at else ours
    pairs = list(zip(astuple(ours), astuple(theirs), strict=True))
    if not ours.__struct_config__.frozen:  # running totals
        values = [_combined(*pair) for pair in pairs]
    elif all(one in (None, "", two) for one, two in pairs):  # a night that has got its morning
        return theirs
    else:
        raise _ContradictionError
    return type(ours)(**dict(zip(ours.__struct_fields__, values, strict=True)))


def _day_of(entry: Any) -> date:
    day: date = entry.day
    return day


def joined(months: Iterable[Month]) -> Month:
    whole = Month(drinks=[])
    for month in months:
        for kind in KINDS:
            entries = getattr(whole, kind)
            (entries.update if isinstance(entries, dict) else entries.extend)(getattr(month, kind))
    return whole


def _by_month(whole: Month) -> dict[date, Month]:
    """By each month's first day."""
    months: dict[date, Month] = {}

    def place(kind: str, day: date) -> Any:
        return getattr(months.setdefault(day.replace(day=1), Month(drinks=[])), kind)

    for kind in KINDS:
        if isinstance(entries := getattr(whole, kind), dict):
            for day, entry in entries.items():
                place(kind, day)[day] = entry
        else:
            for entry in entries:
                place(kind, entry.day).append(entry)
    return months
