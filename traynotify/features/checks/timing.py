"""When a check runs next. There is no clock here: the caller says what time it is."""

from datetime import datetime, timedelta, tzinfo

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, HOUR, NEVER, day_of, on_day
from traynotify.core.hours import Hours
from traynotify.features.checks.model import Timing

LONGEST_BURST = HOUR
CLEAR_RUNS_TO_SLOW = 3
"""The interval doubles after each so many clear runs, as far as `slowest`."""


class Pace(Struct, omit_defaults=True):
    known_since: datetime
    """An `at` time from before this was not missed."""
    last_run: datetime | None = None
    alerting_since: datetime | None = None
    clear_runs: int = 0

    def note_run(self, at: datetime, *, alerting: bool) -> None:
        self.last_run = at
        self.alerting_since = (self.alerting_since or at) if alerting else None
        self.clear_runs = 0 if alerting else self.clear_runs + 1


def next_run(timing: Timing, pace: Pace, now: datetime, hours: Hours, zone: tzinfo) -> datetime:
    """`now` for one that is overdue, however many runs it has missed. `hours` are the user's."""
    burst = NEVER
    if pace.last_run and pace.alerting_since:
        burst = pace.last_run + timing.burst
        burst = burst if burst <= pace.alerting_since + LONGEST_BURST else NEVER
    if timing.at:
        is_bursting = (
            pace.alerting_since and now <= pace.alerting_since + LONGEST_BURST + timing.burst
        )
        exact = _next_time(timing, pace.last_run or pace.known_since, zone)
        return max(now, min(exact, burst if is_bursting else NEVER))
    regular = pace.last_run + interval(timing, pace) if pace.last_run else now
    due = max(now, min(regular, burst))
    span = next((timing.hours or hours).only_on(timing.days).spans(due, zone), None)
    return max(due, span.start) if span else NEVER


def interval(timing: Timing, pace: Pace) -> timedelta:
    doublings = min(pace.clear_runs // CLEAR_RUNS_TO_SLOW, 20)
    slowed: timedelta = timing.every * 2**doublings
    return max(timing.every, min(slowed, timing.slowest or timing.every))


def _next_time(timing: Timing, after: datetime, zone: tzinfo) -> datetime:
    days = (day_of(after, zone) + ahead * DAY for ahead in range(9))
    times = (
        on_day(day, at, zone) for day in days if day.weekday() in timing.days for at in timing.at
    )
    return next((each for each in times if each > after), NEVER)
