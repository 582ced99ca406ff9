"""A day or a week in counts. It gives no score."""

from collections import Counter
from datetime import date
from typing import Any

from traynotify.app.commands import Reply
from traynotify.app.service import Service
from traynotify.app.words import nights
from traynotify.core import wording
from traynotify.core.amounts import show_amount
from traynotify.core.localtime import DAY
from traynotify.core.settings.schema import CHECK
from traynotify.core.sleep import diary
from traynotify.core.text import plain
from traynotify.i18n import _, ngettext

MAX_CHECKS_NAMED = 5

Section = tuple[dict[str, Any] | None, list[str]]
"""For `--json`, where None means that the feature is off, and in words."""


def report(service: Service, week: bool = False) -> Reply:
    return sum_up(service, service.today - (6 if week else 0) * DAY, service.today)


def sum_up(service: Service, first: date, last: date, *, with_nights: bool = True) -> Reply:
    warnings: list[str] = []
    sections = {
        "tasks": _tasks(service, first, last, warnings),
        "alerts": _alerts(service, first, last),
        "water": _water(service, first, last),
        "nights": _nights(service, first, last) if with_nights else (None, []),
    }
    days = {"first": wording.calendar_day(first), "last": wording.calendar_day(last)}
    heading = days["last"] if first == last else _("{first} to {last}").format_map(days)
    lines = [heading, *(line for _data, lines in sections.values() for line in lines)]
    data = {"first": first.isoformat(), "last": last.isoformat()}
    figures = {name: section[0] for name, section in sections.items()}
    return Reply("\n".join(lines), {**data, **figures}, [*warnings, *service.news()])


def _tasks(service: Service, first: date, last: date, warnings: list[str]) -> Section:
    if service.settings.tasks.folder is None:
        return None, []
    from traynotify.features.tasks import words
    from traynotify.features.tasks.agenda import NOTEWORTHY
    from traynotify.features.tasks.board import open_board

    board = open_board(service)
    warnings += board.contents.problems
    agenda = board.agenda()
    states = Counter(item.state for item in agenda)
    done = sum(count for day, count in board.memory.finished.items() if first <= day <= last)
    data = {"done": done, "open": len(agenda)} | {each.value: states[each] for each in NOTEWORTHY}
    line = _("Tasks: {done} done, {open} open").format_map(data)
    return data, [f"{line} ({counts})" if (counts := words.counts(agenda)) else line]


def _alerts(service: Service, first: date, last: date) -> Section:
    by_check, done, snoozed = Counter[str](), 0, 0
    for tallies in service.history.answers(first, last).values():
        for name, tally in tallies.items():
            if name.startswith(CHECK):
                by_check[name.removeprefix(CHECK)] += tally.shown
                done, snoozed = done + tally.done, snoozed + tally.snoozed
    data = {"shown": by_check.total(), "done": done, "snoozed": snoozed, "checks": dict(+by_check)}
    if not (by_check.total() or done or snoozed):
        return data, [_("Alerts: none")]
    line = _("Alerts: {shown} shown, {done} done, {snoozed} snoozed").format_map(data)
    most = (+by_check).most_common(MAX_CHECKS_NAMED)
    return data, [line, *(f"  {plain(name, 60)}: {count}" for name, count in most)]


def _water(service: Service, first: date, last: date) -> Section:
    water = service.settings.water
    if not water.log:
        return None, []
    drinks = service.history.drinks(first, last)
    total = sum(drink.ml for drink in drinks)
    line = ngettext("Water: {amount} in {n} drink", "Water: {amount} in {n} drinks", len(drinks))
    text = line.format(amount=show_amount(total, water.unit), n=len(drinks))
    return {"drinks": len(drinks), "ml": total}, [text if drinks else _("Water: none logged")]


def _nights(service: Service, first: date, last: date) -> Section:
    """A day's night is the one that led up to it."""
    if not service.settings.sleep.diary:
        return None, []
    entries = service.history.nights(first - DAY, last - DAY)
    summary = diary.describe(list(entries.values()))
    count = ngettext("Nights: {n} recorded", "Nights: {n} recorded", len(entries))
    figures = (f"  {line}" for line in nights.week_lines(summary)[1:])
    return nights.week_json(summary), [count.format(n=len(entries)), *figures]
