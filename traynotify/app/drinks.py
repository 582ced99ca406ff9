"""The water log's entries: adding, finding, changing and removing one."""

import os
from collections.abc import Callable
from datetime import date, datetime
from typing import Protocol

from msgspec.structs import replace

from traynotify.app.feature import Host
from traynotify.app.uncounting import is_that_done, uncount_done
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY, with_fixed_offset
from traynotify.core.parsing import quoted
from traynotify.core.settings.schema import WATER
from traynotify.core.water import lived_day
from traynotify.i18n import _
from traynotify.store.history import Drink, Month, by_id
from traynotify.store.journal import Journal


class Keeper(Host, Protocol):
    journal: Journal

    def count_drinks(self) -> None: ...


def log(keeper: Keeper, at: datetime, ml: int, *, as_done: bool = False) -> Drink:
    """`as_done` if it is counted as an answer to the water reminder."""
    drink = _placed(keeper, Drink(at, keeper.today, ml, os.urandom(4).hex()), at)
    logged_at = None if at == keeper.now else with_fixed_offset(keeper.now.astimezone(keeper.zone))
    drink = replace(drink, logged_at=logged_at, done_on=keeper.today if as_done else None)
    _add(keeper, drink)
    return drink


def of_day(host: Host, day: date) -> list[Drink]:
    """Oldest first, each with its id."""
    drinks = by_id(host.history.month(day).drinks).values()
    return sorted((each for each in drinks if each.day == day), key=lambda each: each.at)


def find(host: Host, wanted: str) -> Drink:
    for day in reversed(host.history.first_days()):
        if drink := by_id(host.history.month(day).drinks).get(wanted.strip().lower()):
            return drink
    missing = _("There is no drink {id}.").format(id=quoted(wanted))
    raise UserError(" ".join([missing, *host.history.troubles()]), "drinks")


def logged_last(host: Host) -> Drink | None:
    """Of those that were logged today. After a flight west, some carry tomorrow's date."""
    history, today = host.history, host.today
    near = [today - DAY, today, today + DAY]
    filled_in = [day for month in history.months(near[0], near[-1]) for day in month.filled_in]
    latest = []
    for first_day in {day.replace(day=1) for day in (*near, *filled_in)}:
        latest += [
            each
            for each in by_id(history.month(first_day).drinks).values()
            if each.day == today or lived_day(_logged_at(each), host.settings, host.zone) >= today
        ][-1:]
    return max(latest, key=_logged_at, default=None)


def change(keeper: Keeper, drink: Drink, at: datetime | None, ml: int | None) -> Drink:
    changed = replace(drink, ml=ml or drink.ml)
    if at:
        changed = replace(_placed(keeper, changed, at), logged_at=_logged_at(drink))
    if _share_a_month(changed.day, drink.day):
        keeper.history.change(drink.day, _swap(drink, changed))
    else:
        _add(keeper, changed)  # first, so that a failure in between loses nothing
        keeper.history.change(drink.day, _swap(drink))
    keeper.count_drinks()
    return changed


def remove(keeper: Keeper, drink: Drink) -> None:
    """The Done that logged it goes too."""
    at, records = _logged_at(drink), keeper.journal.entries.records
    # A drink from before ids does not say whether it was a Done, but the journal may.
    in_journal = not drink.logged_at and any(is_that_done(each, WATER, at) for each in records)
    keeper.history.change(drink.day, _swap(drink))
    keeper.count_drinks()
    if day := drink.done_on or (drink.day if in_journal else None):
        uncount_done(keeper.history, keeper.journal, WATER, at, day)


def _placed(host: Host, drink: Drink, at: datetime) -> Drink:
    day = lived_day(at, host.settings, host.zone)
    return replace(drink, at=with_fixed_offset(at.astimezone(host.zone)), day=day)


def _logged_at(drink: Drink) -> datetime:
    return drink.logged_at or drink.at


def _share_a_month(one: date, other: date) -> bool:
    return one.replace(day=1) == other.replace(day=1)


def _add(keeper: Keeper, drink: Drink) -> None:
    history, today = keeper.history, keeper.today
    if not _share_a_month(drink.day, today) and drink.day not in history.month(today).filled_in:
        history.change(today, lambda month: month.filled_in.append(drink.day))
    history.change(drink.day, lambda month: month.drinks.append(drink))


def _swap(old: Drink, *new: Drink) -> Callable[[Month], None]:
    def edit(month: Month) -> None:
        drinks: list[Drink] = []
        for stored, named in zip(month.drinks, by_id(month.drinks).values(), strict=True):
            # A twin's id depends on the others, so it is written down.
            is_twin = (stored.at, stored.ml) == (old.at, old.ml)
            drinks += new if named.id == old.id else [named if is_twin else stored]
        month.drinks = drinks

    return edit
