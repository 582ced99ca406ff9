"""What is worked out from the facts. The order in which they come changes nothing."""

from collections.abc import Callable, Iterable
from datetime import date, time
from operator import attrgetter

from msgspec.structs import astuple

from traynotify.core.events import Outcome, Status
from traynotify.core.settings.schema import WATER
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night
from traynotify.store.history.facts import (
    Dose,
    Drink,
    Fact,
    NightEntry,
    ScreenDay,
    Tally,
    Totals,
    order,
)

TAKEN = (Status.DONE, Status.LATE)
Tallies = dict[date, dict[str, Tally]]


def drinks(facts: Iterable[Fact]) -> list[Drink]:
    return sorted((each for each in facts if isinstance(each, Drink)), key=attrgetter("at", "id"))


def dose_key(dose: Dose) -> tuple[str, date, time]:
    return dose.reminder, dose.day, dose.slot


def standing(state: Status) -> int:
    """Missed never hides an answer, and a skip never hides that it was taken."""
    return 2 if state in TAKEN else 1 if state is Status.SKIPPED else 0


def doses(facts: Iterable[Fact]) -> list[Dose]:
    """One for each dose."""

    def weight(dose: Dose) -> tuple[int, int, float, str]:
        at = dose.answered_at
        return standing(dose.state), dose.edit, -at.timestamp() if at else 0, dose.id

    found: dict[tuple[str, date, time], Dose] = {}
    for dose in (each for each in facts if isinstance(each, Dose)):
        if (known := found.setdefault(dose_key(dose), dose)) is not dose:
            found[dose_key(dose)] = max(known, dose, key=weight)
    return sorted(found.values(), key=attrgetter("due", "reminder", "slot"))


def nights(facts: Iterable[Fact]) -> dict[date, Night]:
    """Goodnight may have been said on one computer, and Good morning on another."""
    found: dict[date, Night] = {}
    for entry in sorted((e for e in facts if isinstance(e, NightEntry)), key=order, reverse=True):
        known = found.get(entry.day)
        found[entry.day] = diary.completed(entry.day, known, entry.night) if known else entry.night
    return dict(sorted(found.items()))


def tallies(facts: Iterable[Fact], day_of: Callable[[Dose], date] = attrgetter("day")) -> Tallies:
    facts, found = list(facts), Tallies()

    def tally_of(day: date, name: str) -> Tally:
        return found.setdefault(day, {}).setdefault(name, Tally())

    for fact in facts:
        if isinstance(fact, Totals):
            for name, tally in fact.tallies.items():
                before = tally_of(fact.day, name)
                found[fact.day][name] = added(before, tally)
        elif isinstance(fact, Drink) and fact.is_done:
            tally_of(fact.day, WATER).done += 1
    for dose in doses(facts):
        if dose.state in TAKEN and not dose.is_tallied:
            tally_of(day_of(dose), dose.reminder).done += 1
    return {day: dict(sorted(found[day].items())) for day in sorted(found)}


def screen(facts: Iterable[Fact]) -> dict[date, ScreenDay]:
    found: dict[date, ScreenDay] = {}
    for fact in facts:
        if isinstance(fact, Totals) and fact.screen:
            found[fact.day] = added_time(found.get(fact.day, ScreenDay()), fact.screen)
    return dict(sorted(found.items()))


def one(outcome: Outcome) -> Tally:
    return Tally(**{outcome.value: 1})


def added(*some: Tally) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, some), strict=True)))


def added_time(first: ScreenDay, second: ScreenDay) -> ScreenDay:
    return ScreenDay(
        first.seconds + second.seconds,
        max(first.longest_seconds, second.longest_seconds),
        first.breaks + second.breaks,
    )
