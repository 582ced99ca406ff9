"""The history as plain lists and tables, as an export has it and as format 1 did, and back to facts.

What has no id gets one from its content, so two computers that read the same month double nothing.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Any

from msgspec import Meta, Struct, convert
from msgspec.structs import asdict, astuple, replace

from traynotify.core.events import Status
from traynotify.core.settings.schema import WATER
from traynotify.core.sleep.diary import Instant, Night, completed
from traynotify.store.history import derived
from traynotify.store.history.facts import (
    Deleted,
    Dose,
    Drink,
    Fact,
    Millilitres,
    NightEntry,
    ScreenDay,
    Serial,
    Tally,
    Totals,
    corrected,
    rank,
)

DIFFERING = "differing"
"""Counts, beside the kinds, the nights that both sides have, and that stay although they differ."""


class PlainDrink(Struct, frozen=True, omit_defaults=True):
    at: Instant
    day: date
    ml: Annotated[int, Meta(gt=0, le=100_000)]
    id: str = ""
    logged_at: Instant | None = None
    done_on: date | None = None
    exact_ml: Millilitres | None = None
    computer: str = ""
    life: Serial = 0
    edit: Serial = 0


class PlainDose(Struct, frozen=True):
    reminder: str
    day: date
    due: Instant
    state: Status
    answered_at: Instant | None = None
    slot: time | None = None
    id: str = ""
    life: Serial = 0
    edit: Serial = 0
    is_tallied: bool = False
    other_names: tuple[str, ...] = ()


class Plain(Struct, kw_only=True):
    drinks: list[PlainDrink]
    answers: dict[date, dict[str, Tally]] = {}
    nights: dict[date, Night] = {}
    screen: dict[date, ScreenDay] = {}
    occurrences: list[PlainDose] = []
    totals: list[Totals] | None = None
    """What `answers` and `screen` are the sums of. Format 1 had only the sums."""
    deleted: dict[date, list[Deleted]] = {}
    """By month, so that another computer's file does not bring them back after an import."""


def plain_of(facts: Sequence[Fact], deleted: Mapping[date, list[Deleted]]) -> Plain:
    totals = (each for each in facts if isinstance(each, Totals))
    return Plain(
        drinks=[*map(_plain_drink, derived.drinks(facts))],
        answers=derived.tallies(facts),
        nights=derived.nights(facts),
        screen=derived.screen(facts),
        occurrences=convert(derived.doses(facts), list[PlainDose], from_attributes=True),
        totals=sorted(totals, key=lambda each: (each.day, each.id)),
        deleted=dict(deleted),
    )


def _plain_drink(drink: Drink) -> PlainDrink:
    ml = round(drink.ml) or 1
    return PlainDrink(
        drink.at,
        drink.day,
        ml,
        drink.id,
        drink.logged_at,
        drink.day if drink.is_done else None,
        None if drink.ml == ml else drink.ml,
        drink.computer,
        drink.life,
        drink.edit,
    )


def _alike(shape: Any, source: Struct, **more: object) -> Any:
    shared = {key: each for key, each in asdict(source).items() if key in shape.__struct_fields__}
    return shape(**shared | more)


def by_month(whole: Plain) -> dict[date, Plain]:
    """By each month's first day."""
    months: dict[date, Plain] = {}

    def place(kind: str, day: date) -> Any:
        if (first_day := day.replace(day=1)) not in months:
            months[first_day] = Plain(drinks=[], totals=None if whole.totals is None else [])
        return getattr(months[first_day], kind)

    for kind in Plain.__struct_fields__:
        if isinstance(entries := getattr(whole, kind), dict):
            for day, entry in entries.items():
                place(kind, day)[day] = entry
        else:
            for day, some in groupby(entries or (), attrgetter("day")):
                place(kind, day).extend(some)
    return months


def news_in(
    known: Callable[[date], Mapping[str, Fact]], records: Plain, counts: Counter[str]
) -> Iterator[tuple[date, list[Fact]]]:
    """By month, the facts that an import adds. `counts` gets their number by kind."""
    for first_day, month in sorted(by_month(records).items()):
        intake = Intake(known(first_day), month, revive=True)
        counts += intake.counts
        yield first_day, intake.facts


class Intake:
    """The facts that a month of plain records adds to those that are known. A second time, none."""

    def __init__(self, known: Mapping[str, Fact], month: Plain, *, revive: bool) -> None:
        """With `revive`, what was deleted here comes back."""
        self._known, self._revive = known, revive
        self.facts: list[Fact] = []
        self.counts = Counter[str]()
        self._uncounted = {
            (day, name): tally.done
            for day, tallies in (month.answers if month.totals is None else {}).items()
            for name, tally in tallies.items()
        }
        """The Dones of format 1, less those that are found to have a fact of their own."""
        self._is_old = month.totals is None
        for drink in self._drinks(month.drinks):
            self._offer("drinks", drink)
        self._take_doses(month.occurrences)
        self._take_nights(month.nights)
        for totals in self._old_totals(month) if month.totals is None else month.totals:
            self._offer("totals", totals)
        gone = (each for some in month.deleted.values() for each in some)
        self.facts += (each for each in gone if each.id not in known)

    def _offer(self, kind: str, fact: Fact) -> None:
        known = self._known.get(fact.id)
        if isinstance(known, Deleted) and self._revive:
            fact = replace(fact, life=max(fact.life, known.life + 1))
        if not known or rank(fact) > rank(known):
            self.facts.append(fact)
            self.counts[kind] += 1

    def _claim(self, day: date, name: str) -> bool:
        if is_left := self._uncounted.get((day, name), 0) > 0:
            self._uncounted[day, name] -= 1
        return is_left

    def _drinks(self, drinks: Sequence[PlainDrink]) -> Iterator[Drink]:
        """The first release stored no ids. They are those that the next one showed."""
        stored, given, twins = {each.id for each in drinks}, set[str](), Counter[str]()
        for each in drinks:
            name = each.id
            while not name or name in given or (name != each.id and name in stored):
                twins[seed := f"{each.at.timestamp()} {each.ml}"] += 1
                name = _id_from(seed, twins[seed])
            given.add(name)
            is_done = each.done_on is not None
            if self._is_old:
                may_be = each.done_on == each.day or not each.id
                is_done = may_be and self._claim(each.day, WATER)
            # `ml` is the one that people see, and may have corrected in the file.
            ml = each.exact_ml if round(each.exact_ml or 0) == each.ml else None
            drink = each.at, each.day, ml or each.ml, each.logged_at, each.computer, is_done
            yield Drink(*drink, id=name, life=each.life, edit=each.edit)

    def _take_doses(self, doses: Iterable[PlainDose]) -> None:
        ours = {derived.dose_key(each): each for each in derived.doses(self._known.values())}
        for each in (each for each in doses if each.state.is_final):
            is_taken, due = each.state in derived.TAKEN, each.due.timestamp()
            dose: Dose = _alike(
                Dose,
                each,
                id=each.id or "d" + _id_from(each.reminder, due, derived.standing(each.state)),
                slot=each.slot or each.due.time(),
                is_tallied=is_taken and not self._claim(each.day, each.reminder)
                if self._is_old
                else each.is_tallied,
            )
            known = ours.get(derived.dose_key(dose))
            if not known or known.id == dose.id or self._outweighs(dose, known):
                self._offer("occurrences", dose)

    def _outweighs(self, dose: Dose, known: Dose) -> bool:
        """An answer that was changed here since a backup stays as it is."""
        was_changed = bool(known.answered_at) and dose.id in self._known
        return not was_changed and derived.standing(dose.state) > derived.standing(known.state)

    def _take_nights(self, nights: Mapping[date, Night]) -> None:
        ours = derived.nights(self._known.values())
        for day, night in nights.items():
            if day not in ours:
                self._offer("nights", NightEntry(day, night, id="n" + _id_from(day)))
            elif (whole := completed(day, ours[day], night)) != completed(day, night, ours[day]):
                self.counts[DIFFERING] += 1
            elif whole != ours[day]:
                entries = (e for e in self._known.values() if isinstance(e, NightEntry))
                entry = max((each for each in entries if each.day == day), key=rank)
                if self._revive or not entry.edit:  # else what it lacks may have been cleared
                    self._offer("nights", corrected(entry, night=whole))

    def _old_totals(self, month: Plain) -> Iterator[Totals]:
        """Two versions of a day in format 1 mostly count the same things, so the higher stands."""
        for day in sorted(month.answers.keys() | month.screen.keys()):
            name = "t" + _id_from(day)
            known = self._known.get(name)
            before = known if isinstance(known, Totals) else Totals(day, id=name)
            tallies = dict(before.tallies)
            for reminder, tally in month.answers.get(day, {}).items():
                rest = replace(tally, done=self._uncounted[day, reminder])
                tallies[reminder] = Tally(*_higher(rest, tallies.get(reminder)))
            screen = month.screen.get(day)
            screen = ScreenDay(*_higher(screen, before.screen)) if screen else before.screen
            if (after := replace(before, tallies=tallies, screen=screen)) != before:
                size = sum(sum(astuple(each)) for each in (*tallies.values(), screen) if each)
                yield replace(after, edit=max(size, before.edit + 1))


def _higher(one: Struct, other: Struct | None) -> Iterator[int]:
    return map(max, astuple(one), astuple(other or one))


def _id_from(*content: object) -> str:
    return f"{zlib.crc32(' '.join(map(str, content)).encode(errors='replace')):08x}"
