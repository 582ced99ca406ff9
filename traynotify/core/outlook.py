"""Rule 19: what comes next, and why there is silence. A plain snapshot of the engine."""

from datetime import datetime, timedelta, tzinfo

from msgspec import Struct

from traynotify.core.clock.localtime import NEVER, day_of
from traynotify.core.engine import Engine
from traynotify.core.events import Hold, Occurrence
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.timer import TimerReminder
from traynotify.core.sleep.coach import Rate


class Coming(Struct, frozen=True):
    name: str
    next: datetime | None
    """None when that depends on the user, or on a hold whose end is unknown."""
    due: bool
    """It waits to appear, or has just appeared and waits for an answer."""
    appeared: bool
    held_by: tuple[Hold, ...]
    """The holds that apply to it, whether or not it is due yet."""
    every: timedelta | None = None
    stopped_by: str = ""
    """For water: "goal" or "bedtime"."""
    is_timer: bool = False


class RunningTimer(Struct, frozen=True):
    name: str
    ends_at: datetime
    """It lies behind us if the timer has rung, or is held."""
    length: timedelta


class Outlook(Struct, frozen=True):
    now: datetime
    zone: tzinfo
    holds: dict[Hold, datetime | None]
    """Those in force, the strongest first, each with its end if that is known."""
    reminders: tuple[Coming, ...]
    """The soonest first."""
    outside_hours: bool
    """There are interval reminders, and none is inside its hours."""
    hours_start: datetime | None
    undeliverable: bool
    sleep_rate: Rate
    skipped_tonight: bool
    progress: float
    """Of the interval that runs out first, from 0 to 1."""
    standing: dict[Hold, str] = {}
    """The signals that are on but hold no more, each with its app, or "" if that is not known."""
    timers: tuple[RunningTimer, ...] = ()
    """The soonest first. Each is among `reminders` too."""
    meeting_ends: datetime | None = None
    """Set during a meeting that the user has not left, whether or not it holds."""
    day_off: bool = False
    missed: tuple[Occurrence, ...] = ()
    """They stay in sight until they are answered, or the user's day ends."""

    @property
    def due(self) -> list[Coming]:
        return [each for each in self.reminders if each.due]

    @property
    def next(self) -> Coming | None:
        return next((each for each in self.reminders if each.next), None)


def outlook(engine: Engine) -> Outlook:
    context, holds = engine.context, engine.holds
    coming = [_coming(each, engine) for each in engine.reminders.values() if each.is_listed()]
    running = [each for each in engine.intervals if each.span()]
    soonest = min(running, key=Interval.runs_out_at, default=None)
    next_spans = (next(each.spans(context.now), None) for each in engine.intervals)
    outside_hours = bool(engine.intervals) and not running
    starts = [span.start for span in next_spans if span and outside_hours]
    timers = (
        RunningTimer(name, each.ends_at, each.length) for name, each in context.state.timers.items()
    )
    return Outlook(
        now=context.now,
        zone=context.zone,
        holds={hold: holds.end_of(hold) for hold in holds.on(frozenset())},
        reminders=tuple(sorted(coming, key=lambda each: (each.next or NEVER, each.name))),
        outside_hours=outside_hours,
        hours_start=min(starts, default=None),
        undeliverable=engine.popups.undeliverable
        and any(each.is_due() for each in engine.reminders.values()),
        sleep_rate=engine.coach.rate,
        skipped_tonight=engine.coach.skips_tonight(),
        progress=soonest.progress() if soonest else 0.0,
        standing=holds.standing,
        timers=tuple(sorted(timers, key=lambda each: (each.ends_at, each.name))),
        meeting_ends=holds.end_of(Hold.MEETING),
        day_off=day_of(context.now, context.zone) in context.days_off,
        missed=tuple(engine.missed_today()),
    )


def _coming(reminder: Reminder, engine: Engine) -> Coming:
    at = reminder.expected_at(engine.holds)
    at = max(at, engine.popups.spaced_at(reminder, min(at, reminder.due_at())))
    return Coming(
        name=reminder.name,
        next=None if at == NEVER else at,
        due=reminder.wants_answer(),
        appeared=reminder.is_open() and not reminder.is_due(),
        held_by=tuple(engine.holds.on(reminder.passes())),
        every=reminder.every if isinstance(reminder, Interval) else None,
        stopped_by=reminder.stopped_by() if isinstance(reminder, Interval) else "",
        is_timer=isinstance(reminder, TimerReminder),
    )
