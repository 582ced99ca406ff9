"""Tasks in words, and as JSON."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict

from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.features.tasks.agenda import Item, State
from traynotify.i18n import N_, _, ngettext

_HEADINGS = {
    State.OVERDUE: N_("Overdue"),
    State.DUE: N_("Due"),
    State.STALLED: N_("Stalled"),
    State.UPCOMING: N_("Coming up"),
    State.OPEN: N_("To do"),
    State.LATER: N_("Later"),
}


class NamedTask(TypedDict):
    id: str
    title: str
    file: str


class TaskData(NamedTask):
    state: str
    due: str | None
    category: str | None
    status: str | None


def heading(state: State) -> str:
    return _(_HEADINGS[state])


def headline(item: Item, limit: int) -> str:
    title = plain(item.task.title, limit)
    return _("{state}: {title}").format(state=heading(item.state), title=title)


def when(item: Item, now: datetime) -> str:
    """`today`, `tomorrow at 14:00` or `Mon 2026-03-02`. `now` is in the user's zone."""
    if not item.day:
        return ""
    near = {-1: _("yesterday"), 0: _("today"), 1: _("tomorrow")}
    day = near.get((item.day - now.date()).days) or wording.calendar_day(item.day)
    if not item.at:
        return day
    time = wording.clock(item.at.astimezone(now.tzinfo))
    return _("{day} at {time}").format(day=day, time=time)


def explanation(item: Item, now: datetime) -> str:
    if item.state is State.STALLED:
        state = _("It has not moved for a while.")
    else:
        state = _("It was due {when}.") if item.state is State.OVERDUE else _("It is due {when}.")
    effect = _("Done ticks it off in {file}.").format(file=item.task.file)
    return f"{state.format(when=when(item, now))} {effect}"


def counts(items: Iterable[Item]) -> str:
    """`2 overdue, 1 due`, for what is noteworthy."""
    found = Counter(item.state for item in items)
    texts = {
        State.OVERDUE: ngettext("{n} overdue", "{n} overdue", found[State.OVERDUE]),
        State.DUE: ngettext("{n} due", "{n} due", found[State.DUE]),
        State.STALLED: ngettext("{n} stalled", "{n} stalled", found[State.STALLED]),
        State.UPCOMING: ngettext("{n} coming up", "{n} coming up", found[State.UPCOMING]),
    }
    return ", ".join(text.format(n=found[state]) for state, text in texts.items() if found[state])


def and_more(count: int) -> str:
    return ngettext("and {n} more", "and {n} more", count).format(n=count)


def as_json(item: Item, now: datetime) -> TaskData:
    due = item.at.astimezone(now.tzinfo) if item.at else item.day
    return {
        "id": item.task.id,
        "title": item.task.title,
        "file": item.task.file,
        "state": item.state.value,
        "due": due.isoformat() if due else None,
        "category": item.task.category or None,
        "status": item.task.project.status if item.task.project else None,
    }
