"""From format 1 of the settings, in which `days` only narrowed a `repeat` in weeks.

Such a reminder came on the weekday of its `date` alone, or never. It is rewritten to go on doing
just that, and keeps the days that it named until the user says which was meant.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import DAY_NAMES
from traynotify.core.language.text import plain
from traynotify.core.reminders.schedule import Schedule
from traynotify.core.settings import kinds
from traynotify.core.settings.reading import IN_QUESTION, Document, Path
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _

VERSION = 2


def _reminders(document: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    named = document.get("reminders")
    entries = named.items() if isinstance(named, dict) else ()
    return {name: each for name, each in entries if isinstance(each, dict)}


def ambiguous(document: Mapping[str, Any]) -> dict[str, Schedule]:
    """The reminders to which the two formats give different days."""
    found = {}
    for name, entries in _reminders(document).items():
        with suppress(UserError, KeyError):  # reading the settings says what is wrong
            days, first = kinds.DAYS.read(entries["days"]), kinds.DATE.read(entries["date"])
            schedule = Schedule(days, first, kinds.REPEAT.read(entries["repeat"]), None)
            if entries.get("at") and schedule.picks_days_in_weeks and days != {first.weekday()}:
                found[name] = schedule
    return found


def upgrade(document: Document, is_old: Callable[[Schedule], bool] = lambda _: True) -> None:
    """In place."""
    for name, schedule in ambiguous(document).items():
        entries = document["reminders"][name]
        if schedule.first and is_old(schedule):
            entries[IN_QUESTION] = entries["days"]
            if schedule.first.weekday() in schedule.weekdays:
                entries["days"] = DAY_NAMES[schedule.first.weekday()][:3]
            else:
                entries["enabled"] = False


def in_question(document: Mapping[str, Any]) -> dict[str, frozenset[int]]:
    """The days that each reminder named, for those whose owner has yet to choose."""
    found = {}
    for name, entries in _reminders(document).items():
        with suppress(UserError, KeyError):
            found[name] = kinds.DAYS.read(entries[IN_QUESTION])
    return found


def question(name: str, named: frozenset[int], settings: Settings) -> str:
    days = settings.reminders[name].days
    if days == named:
        text = _("{name} is set for {named}, but has never come, so it is switched off.")
    else:
        text = _("{name} is set for {named}, but has come on {days} only, and still does.")
    told = text.format(name=plain(name, 40), named=wording.days(named), days=wording.days(days))
    return f"{told} " + _("Should it come on each of its days?")


def answer(document: Document, name: str, *, each_day: bool) -> dict[Path, object]:
    """The changes that settle it."""
    entries, path = document["reminders"][name], ("reminders", name)
    if not each_day:
        return {(*path, "days"): entries.get("days")}
    never_came = entries.get("days") == entries[IN_QUESTION]
    return {(*path, "enabled"): True} if never_came else {(*path, "days"): entries[IN_QUESTION]}
