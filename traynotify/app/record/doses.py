"""The answers to reminders with a time, between the engine and the history."""

from collections.abc import Collection
from datetime import date, datetime, tzinfo

from traynotify.core.clock.localtime import with_fixed_offset
from traynotify.core.events import Occurrence, OccurrenceChanged
from traynotify.store.history import derived
from traynotify.store.history.facts import Dose, Tally, Totals, new_id
from traynotify.store.history.record import History


def between(history: History, first: date, last: date, names: Collection[str]) -> list[Occurrence]:
    """Those that have ended, in order of time, under the `names` that this computer has for them."""
    return [
        Occurrence(_name_of(e, names), e.day, e.slot, e.due, e.state, e.answered_at)
        for e in history.doses(first, last)
    ]


def last_done(history: History, name: str) -> datetime | None:
    for first_day in reversed(history.first_days()):
        doses = derived.doses(history.month(first_day).facts.values())
        if times := [e.answered_at for e in doses if e.reminder == name and e.answered_at]:
            return max(times)
    return None


def note(history: History, change: OccurrenceChanged, zone: tzinfo, names: Collection[str]) -> None:
    """Only the user takes an answer away: that a dose was missed here never does."""
    now, slots = change.occurrence, {change.occurrence.slot, change.recorded_as}
    known = [
        each
        for each in history.facts(now.day, now.day)
        if isinstance(each, Dose) and each.slot in slots and _name_of(each, names) == now.reminder
    ]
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
        history.add(Dose(*dose, is_tallied=is_tallied, id=new_id()))


def rename(history: History, old: str, new: str) -> None:
    """Its counts go with it."""
    for fact in list(history.facts()):
        if isinstance(fact, Dose) and fact.reminder == old:
            history.correct(fact, reminder=new, formerly=old)
        elif isinstance(fact, Totals) and old in fact.tallies:
            tallies = dict(fact.tallies)
            tallies[new] = derived.added(tallies.pop(old), tallies.get(new, Tally()))
            history.correct(fact, tallies=tallies)


def _name_of(dose: Dose, names: Collection[str]) -> str:
    return dose.formerly if dose.reminder not in names and dose.formerly in names else dose.reminder
