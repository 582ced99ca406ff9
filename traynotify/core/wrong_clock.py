"""Rule 26: a clock that is wrong for a while uses up no clock reminder, and misses none.

When the clock goes back to an earlier day, nobody can tell whether it was wrong before or is wrong
now. So what lies ahead again is forgotten, but put by in case the clock returns.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from traynotify.core.context import Context
from traynotify.core.localtime import DAY, HOUR, ZERO, day_of
from traynotify.core.reminders import missed
from traynotify.core.reminders.occurrences import LOOKS_BACK, Occurrences
from traynotify.core.state import SetBack, SleepClock

LEAST = 12 * HOUR
"""A smaller step back is no reason to ask for a dose again."""
SET_BY_HAND = HOUR
"""How far off a clock may be when it returns."""
KEPT_FOR, MAX_KEPT = 30 * DAY, 3


def follow(context: Context, by: timedelta, *, while_off: bool) -> None:
    """The clock, and with it the state, has just been moved."""
    now, zone = context.now, context.zone
    if by <= -LEAST and day_of(now, zone) < day_of(now - by, zone):
        _forget_what_is_ahead(context, SetBack(now - by, now, while_off))
    elif back := _undone_by(context, by, now):
        _restore(context, back)
    elif by > LOOKS_BACK:  # nobody lived through those days
        for _name, occurrences in _own(context):
            occurrences.skip_to(now - occurrences.late)


def time_lost(context: Context, by: timedelta) -> timedelta:
    """How much of a coming jump is time that really passed, before a launch with a wrong clock."""
    back = _undone_by(context, by, context.now + by)
    return max(ZERO, by - back.distance) if back and back.while_off else ZERO


def jump_while_off(context: Context, now: datetime) -> timedelta:
    """How much of the time since the last save is only a clock that has come right."""
    gap = now - context.now
    back = _undone_by(context, gap, now)
    return back.distance if back and LOOKS_BACK < back.distance <= gap else ZERO


def restore_after_a_run(context: Context, now: datetime) -> bool:
    """For a launch whose clock is back where it was, after a run with one a few days behind.

    Those days may as well have passed. So the answers return, and no time is taken off the gap.
    """
    gap = now - context.now
    back = _undone_by(context, gap, now)
    if not (back and back.while_off and back.distance <= gap):
        return False
    _restore(context, back)
    return True


def forget_set_backs(context: Context) -> None:
    """Those after which the clock has simply run on, and so was right."""
    state, now = context.state, context.now
    if state.set_backs:
        state.set_backs = [e for e in state.set_backs if now < min(e.reading, e.since + KEPT_FOR)]


def _undone_by(context: Context, by: timedelta, now: datetime) -> SetBack | None:
    reached = (each for each in context.state.set_backs if each.reading <= now + SET_BY_HAND)
    return max(reached, key=lambda each: each.reading, default=None) if by > LEAST / 2 else None


def _own(context: Context) -> Iterator[tuple[str, Occurrences]]:
    for name, wanted in context.settings.reminders.items():
        if wanted.at and wanted.enabled:
            yield name, Occurrences(name, context, wanted)


def _forget_what_is_ahead(context: Context, back: SetBack) -> None:
    state, today = context.state, day_of(context.now, context.zone)
    untold = state.missed.untold
    back.entries = {name: occurrences.rewind() for name, occurrences in _own(context)}
    back.untold = [each for each in untold if each not in state.missed.untold]
    for name, memory in state.clocks.items():
        if ahead := [day for day in memory.settled if today < day <= today + LOOKS_BACK]:
            back.settled[name] = ahead
            memory.settled = [day for day in memory.settled if day not in ahead]
        if memory.day and memory.day > today:
            state.clocks[name] = SleepClock(memory.settled)
    state.set_backs = [*state.set_backs, back][-MAX_KEPT:]


def _restore(context: Context, back: SetBack) -> None:
    state = context.state
    state.set_backs = [each for each in state.set_backs if each.reading > back.reading]
    for name, occurrences in _own(context):
        occurrences.skip_to(back.reading)
        occurrences.restore(back.entries.get(name, []))
    for each in back.untold:
        missed.tell(context, each)
    for name, days in back.settled.items():
        state.clocks.setdefault(name, SleepClock()).settled += days
