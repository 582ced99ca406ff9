"""What is due, overdue, stalled or coming up, at a given time."""

from calendar import isleap
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, NEVER, day_of, on_day
from traynotify.features.tasks.model import DAILY, TODO, UPCOMING, Project, Task
from traynotify.features.tasks.ongoing import UNDER_WAY

LOOK_AHEAD = 7 * DAY


class State(StrEnum):
    """The most pressing first."""

    OVERDUE = "overdue"
    DUE = "due"
    STALLED = "stalled"
    UPCOMING = "upcoming"
    OPEN = "open"
    LATER = "later"


PRESSING = (State.OVERDUE, State.DUE, State.STALLED)
NOTEWORTHY = (*PRESSING, State.UPCOMING)


class Moment(Struct, frozen=True):
    now: datetime
    zone: tzinfo
    lived_day: date
    """At 00:30, daily.md is still about the day before."""
    day_starts: time
    stale_after: timedelta


class Item(Struct, frozen=True):
    """An open task, and how it stands."""

    task: Task
    state: State
    day: date | None
    at: datetime | None
    changes_at: datetime = NEVER
    """When time alone next changes it, apart from the start of a day."""


def sighting_key(task: Task) -> str | None:
    """Set for a task that can be dated only by when it was first seen."""
    if task.done:
        return None
    if task.project and not task.project.touched:
        return f"{task.id} {task.project.digest}"
    return task.id if task.file == TODO and task.at and not task.day else None


def agenda(tasks: Iterable[Task], first_seen: Mapping[str, datetime], moment: Moment) -> list[Item]:
    """The open tasks, the most pressing first."""
    items = (
        _assess(task, first_seen.get(sighting_key(task) or "", moment.now), moment)
        for task in tasks
        if not task.done
    )
    rank = {state: number for number, state in enumerate(State)}
    return sorted(
        items, key=lambda each: (rank[each.state], each.day or date.max, each.at or NEVER)
    )


def _assess(task: Task, first_seen: datetime, moment: Moment) -> Item:
    if task.project:
        return _assess_project(task, task.project, first_seen, moment)
    day, today = task.day, day_of(moment.now, moment.zone)
    if task.at and not day and task.file == DAILY:
        day = moment.lived_day + (task.at < moment.day_starts) * DAY
    elif task.at and not day:
        day = day_of(first_seen, moment.zone)
    at = on_day(day, task.at, moment.zone) if day and task.at else None
    if task.file == UPCOMING:
        return Item(task, _by_day(day, today, warning=DAY), day, at)
    if at and at <= moment.now:
        return Item(task, State.OVERDUE, day, at)
    return Item(task, _by_day(day, today), day, at, at or NEVER)


def _by_day(day: date | None, today: date, warning: timedelta = 0 * DAY) -> State:
    if day is None:
        return State.OPEN
    if day < today:
        return State.OVERDUE
    if day - warning <= today:
        return State.DUE
    return State.UPCOMING if day - LOOK_AHEAD <= today else State.LATER


def _assess_project(task: Task, project: Project, first_seen: datetime, moment: Moment) -> Item:
    touched, today = last_touched(project, moment.zone), day_of(moment.now, moment.zone)
    day = task.day or _eta(project, day_of(touched or first_seen, moment.zone))
    if project.status not in UNDER_WAY:
        return Item(task, State.OPEN, day, None)
    state, stale_at = _by_day(day, today), (touched or first_seen) + moment.stale_after
    if state in PRESSING:
        return Item(task, state, day, None)
    if project.is_stuck or stale_at <= moment.now:
        return Item(task, State.STALLED, day, None)
    return Item(task, State.OPEN if state is State.LATER else state, day, None, stale_at)


def last_touched(project: Project, zone: tzinfo) -> datetime | None:
    times = (each if each.tzinfo else each.replace(tzinfo=zone) for each in project.touched)
    return max(times, default=None)


def _eta(project: Project, written_on: date) -> date | None:
    """`MM-DD` means the nearest such day to when it was written, but none long before the task."""
    if not project.eta_without_year:
        return None
    month, day = project.eta_without_year
    days = [
        date(year, month, 28 if (month, day) == (2, 29) and not isleap(year) else day)
        for year in range(written_on.year - 1, written_on.year + 2)
    ]
    earliest = project.created.date() - 31 * DAY if project.created else date.min
    return min(days, key=lambda each: (each < earliest, abs(each - written_on)))
