"""The answers to reminders with a time, between the engine and the history."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, tzinfo

from msgspec.structs import replace

from traynotify.core.clock.localtime import with_fixed_offset
from traynotify.core.events import Occurrence, OccurrenceChanged
from traynotify.core.reminders.occurrences import LOOKS_BACK
from traynotify.core.state import OwnClock
from traynotify.store.history import derived
from traynotify.store.history.facts import Dose, Tally, Totals, new_id
from traynotify.store.history.record import History


def between(history: History, first: date, last: date, names: Collection[str]) -> list[Occurrence]:
    """Those that have ended, in order of time, under the `names` that this computer has for them."""
    found, here = _with_names(history, first, last, names)
    renamed = (replace(e, reminder=here[e.reminder]) if e.reminder in here else e for e in found)
    return [
        Occurrence(e.reminder, e.day, e.slot, e.due, e.state, e.answered_at, e.id)
        for e in derived.doses(renamed)
    ]


def last_done(history: History, name: str, names: Collection[str]) -> datetime | None:
    for first_day in reversed(history.first_days()):
        doses = derived.doses(history.month(first_day).facts.values())
        here = _names_here(doses, names)
        own = (each for each in doses if here.get(each.reminder, each.reminder) == name)
        if times := [e.answered_at for e in own if e.state in derived.TAKEN and e.answered_at]:
            return max(times)
    return None


def put_back(history: History, clocks: Mapping[str, OwnClock], first: date, zone: tzinfo) -> None:
    """The answers that a damaged or missing file took with it. A deletion would have left the id."""
    for name, memory in clocks.items():
        for entry in (each for each in memory.entries if each.day >= first):
            slot, at, known_as = entry.recorded_as, entry.answered_at, entry.recorded_id
            if slot and at and known_as and known_as not in history.around(entry.day):
                due, at = (with_fixed_offset(each.astimezone(zone)) for each in (entry.due, at))
                history.add(Dose(name, entry.day, slot, due, entry.status, at, id=known_as))


def note(history: History, change: OccurrenceChanged, zone: tzinfo, names: Collection[str]) -> None:
    """Only the user takes an answer away: that a dose was missed here never does."""
    now, slots = change.occurrence, {change.occurrence.slot, change.recorded_as}
    of_day, here = _with_names(history, now.day, now.day, names)
    elsewhere = tuple(sorted(name for name, ours in here.items() if ours == now.reminder))
    known = [e for e in of_day if e.slot in slots and e.reminder in (now.reminder, *elsewhere)]
    answers = [each for each in known if each.answered_at]
    if answers and not (now.answered_at or change.is_taken_back):
        return
    same = [e for e in known if (e.state, e.answered_at) == (now.state, now.answered_at)]
    for each in known:
        if each not in same:
            history.delete(each)
        elif each.slot != now.slot:
            history.correct(each, slot=now.slot)
    if now.state.is_final and not same:
        due = with_fixed_offset(now.due.astimezone(zone))
        answered_at = now.answered_at and with_fixed_offset(now.answered_at.astimezone(zone))
        is_tallied = now.state in derived.TAKEN and any(each.is_tallied for each in answers)
        dose = now.reminder, now.day, now.slot, due, now.state, answered_at
        other_names = elsewhere if history.others_files() else ()
        history.add(Dose(*dose, other_names, is_tallied, id=new_id()))


def rename(history: History, old: str, new: str, names: Collection[str]) -> None:
    """Its counts go with it. A second time, it changes nothing."""
    facts = list(history.facts())
    here = _names_here((e for e in facts if isinstance(e, Dose)), {*names, old})
    for fact in facts:
        if isinstance(fact, Dose) and here.get(fact.reminder, fact.reminder) == old:
            other_names = sorted({old, fact.reminder, *fact.other_names} - {new})
            if fact.reminder != new:
                history.correct(fact, reminder=new, other_names=tuple(other_names))
        elif isinstance(fact, Totals) and old in fact.tallies:
            tallies = dict(fact.tallies)
            tallies[new] = derived.added(tallies.pop(old), tallies.get(new, Tally()))
            history.correct(fact, tallies=tallies)


def _with_names(
    history: History, first: date, last: date, names: Collection[str]
) -> tuple[list[Dose], dict[str, str]]:
    """Those days' doses, and what the days around them tell of renames."""
    facts = history.facts(min(first, last - LOOKS_BACK), max(last, first + LOOKS_BACK))
    near = [each for each in facts if isinstance(each, Dose)]
    return [each for each in near if first <= each.day <= last], _names_here(near, names)


def _names_here(doses: Iterable[Dose], names: Collection[str]) -> dict[str, str]:
    """For each name that a rename ties to one of this computer's, that one."""
    here: dict[str, str] = {}
    for alike in sorted({(e.reminder, *e.other_names) for e in doses if e.other_names}):
        if ours := next((name for name in alike if name in names), None):
            here |= {name: ours for name in alike if name not in names}
    return here
