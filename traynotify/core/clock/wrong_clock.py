"""Rule 26, for a clock that stays wrong for longer than `hindsight` lasts.

When it goes back to an earlier day, nobody can tell whether it was wrong before or is wrong now. So
what lies ahead again will come again, and its answers count only if the clock returns.
"""

from datetime import datetime, timedelta

from traynotify.core.clock.hindsight import SET_BY_HAND
from traynotify.core.clock.localtime import HOUR, ZERO, day_of
from traynotify.core.context import Context
from traynotify.core.reminders.occurrences import KEPT_FOR, LOOKS_BACK, of_settings
from traynotify.core.state import SetBack, SleepClock

LEAST = 12 * HOUR
"""A smaller step back is no reason to ask for a dose again."""


def follow(context: Context, by: timedelta) -> None:
    """The clock, and with it the state, has just been moved."""
    state, now, today = context.state, context.now, day_of(context.now, context.zone)
    if by <= -LEAST and today < day_of(now - by, context.zone):
        taken = [entry for each in of_settings(context) for entry in each.rewind()]
        doubted = [each.answered_at for each in taken if each.answered_at]
        first = min([now - by, *(each.due for each in taken if not each.excused)])
        state.set_back = SetBack(now - by, now, first, doubted)
        for name, memory in state.clocks.items():
            memory.settled = [day for day in memory.settled if day <= today]
            if memory.day and memory.day > today:
                state.clocks[name] = SleepClock(memory.settled)
    elif not has_returned(context, now - by, now) and by > LOOKS_BACK:
        for each in of_settings(context):  # nobody lived through those days
            each.skip_to(now - each.late)


def jump_while_off(context: Context, now: datetime) -> timedelta:
    """How much of the time since the last save is only a clock that has come right."""
    back = context.state.set_back
    return back.distance if back and LOOKS_BACK < back.distance <= now - context.now else ZERO


def has_returned(context: Context, before: datetime, now: datetime) -> bool:
    """If the clock is back where it was, the answers count again, and nothing between is missed."""
    state, back = context.state, context.state.set_back
    if not back or now - before < back.distance - SET_BY_HAND or before >= back.reading:
        state.set_back = back if back and now < back.reading + KEPT_FOR else None
        return False
    state.set_back = None
    for each in of_settings(context):
        each.skip_to(back.known_until)
    return True
