"""Works out the instances of a series, with recurring-ical-events.

Every time here is a reading of the series' own clock, with no zone. Given zones, the library takes
09:00 UTC for 09:00 local time when it matches exceptions, and moves instances by UTC's clock.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import cast

import icalendar
from msgspec import Struct
from recurring_ical_events import EventAdapter, Series

from traynotify.features.calendar.reading.effort import at_most

# In lines of Python. A million take a fifth of a second, and a daily rule needs some 200 a day.
_STEPS = 1_000_000
_STEPS_FOR_EACH_DAY_OR_EXCEPTION = 4000

_PERIODS = {
    "SECONDLY": timedelta(seconds=1),
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1),
    "WEEKLY": timedelta(weeks=1),
}
_LONGEST_RULE = 4000
# UNTIL is read apart. Some programs write "no end" as a count of 0, of -1, or of billions.
_IGNORED_PART = re.compile(r"UNTIL=|X-|RSCALE=GREGORIAN|SKIP=OMIT|COUNT=(-|0$|\d{10})")


class Rule(Struct, frozen=True):
    text: str
    until: datetime | None


class Pattern(Struct, frozen=True):
    start: datetime
    rules: Sequence[Rule] = ()
    added: Sequence[datetime] = ()
    left_out: Sequence[date] = ()
    """A date with no time leaves out all of that day."""


class Change(Struct, frozen=True):
    original: datetime
    start: datetime
    and_future: bool = False
    leftover: bool = False
    """Made for an older rule, it counts only if the series still has its instance."""


def instances(
    pattern: Pattern, changes: Sequence[Change], low: datetime, high: datetime, yearly: bool = False
) -> list[tuple[datetime, datetime | None]]:
    """Each start from `low` to `high`, with the `original` of the change that applies to it.

    What should come only `yearly` is allowed less work.
    """
    moves = [timedelta(0), *(each.start - each.original for each in changes if each.and_future)]
    rules = [_recur(rule, high - min(moves)) for rule in pattern.rules]
    master = icalendar.Event()
    master.add("SEQUENCE", 1)
    start = pattern.start
    master.add("DTSTART", _later(start, rules[0], low - max(moves)) if len(rules) == 1 else start)
    for name, values in ("RDATE", pattern.added), ("EXDATE", pattern.left_out), ("RRULE", rules):
        for value in values:
            master.add(name, value)
    events = [master]
    for change in changes:
        reach = {"RANGE": "THISANDFUTURE"} if change.and_future else {}
        events.append(icalendar.Event())
        events[-1].add("DTSTART", change.start)
        events[-1].add("RECURRENCE-ID", change.original, reach)
        if change.leftover and low <= change.original <= high:
            events[-1].add("RDATE", change.start)  # the library's sign: dates, and a lower sequence
    days = 0 if yearly else (high - low).days
    size = min(days + len(changes) + len(pattern.added) + len(pattern.left_out), 4000)
    with at_most(_STEPS + _STEPS_FOR_EACH_DAY_OR_EXCEPTION * size):
        found = list(Series([EventAdapter(event) for event in events]).between(low, high))
    return [(cast(datetime, each.start), next(iter(each.recurrence_ids), None)) for each in found]


def _recur(rule: Rule, high: datetime) -> icalendar.vRecur:
    parts = rule.text[:_LONGEST_RULE].upper().split(";")
    text = ";".join(part for part in parts if not _IGNORED_PART.match(part))
    recur: icalendar.vRecur = icalendar.vRecur.from_ical(text)
    if len(rule.text) > _LONGEST_RULE or recur.get("INTERVAL", [1])[0] < 1:
        raise ValueError("no rule")
    if rule.until or "COUNT" not in recur:
        recur["UNTIL"] = [min(rule.until or high, high)]  # or the library reads ten dates ahead
    return recur


def _later(start: datetime, recur: icalendar.vRecur, low: datetime) -> datetime:
    """A start that gives the same instances from `low` on, without the years before."""
    if "COUNT" in recur or start >= low:
        return start
    interval: int = recur.get("INTERVAL", [1])[0]
    if period := _PERIODS.get(recur["FREQ"][0]):
        return start + max((low - start) // (period * interval) - 1, 0) * period * interval
    for year in reversed(range(start.year, low.year - 1, interval)):
        with suppress(ValueError):  # 29 February
            return start.replace(year=year)
    return start
