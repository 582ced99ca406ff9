"""Rule 26, for a clock that was wrong at launch and is put right too late for `hindsight`.

The time with the app off was measured by that clock. So the pause and the timers from before it get
back the ends that they had then, unless the user has changed them since.
"""

from copy import copy
from datetime import datetime, timedelta

from traynotify.core.clock.hindsight import LASTS, SMALLEST_ERROR
from traynotify.core.clock.localtime import ZERO
from traynotify.core.context import Context
from traynotify.core.events import Missed
from traynotify.core.holds.keeping import end_of
from traynotify.core.reminders import missed
from traynotify.core.state import State, TimeOff


def lasting_until(now: datetime, context: Context) -> TimeOff | None:
    """What to keep in the state, which is still as it was saved. A quick restart changes nothing."""
    state, gap = context.state, now - context.now
    if state.time_off and _is_corrected(state.time_off, gap):
        return None
    if state.time_off and -SMALLEST_ERROR < gap < LASTS:
        return state.time_off
    pause = copy(state.pause) if end_of(state.pause, context) else None
    timers = {name: copy(each) for name, each in state.timers.items() if each.ends_at > context.now}
    return TimeOff(context.now, now, pause, timers) if pause or timers else None


def take_if_corrected(state: State, jump: timedelta) -> TimeOff | None:
    """Only the first jump can be the correction."""
    if abs(jump) < SMALLEST_ERROR:
        return None
    off, state.time_off = state.time_off, None
    return off if off and _is_corrected(off, jump) else None


def _is_corrected(off: TimeOff, jump: timedelta) -> bool:
    """It gets shorter, or was less than nothing. Either way, its new length has to be possible."""
    length = off.until - off.since
    return abs(jump) >= SMALLEST_ERROR and min(jump, length) < ZERO <= length + jump


def put_back(off: TimeOff, context: Context) -> None:
    """But for what has ended or rung, and was right to."""
    state, end = context.state, end_of(off.pause, context)
    if end and (state.pause or end > context.now):
        state.pause = off.pause
    for name, saved in off.timers.items():
        is_waiting = name in state.timers and not state.timers[name].shown_at
        if is_waiting or saved.ends_at > context.now:
            state.timers[name] = saved
            missed.take_back(context, Missed(name, saved.ends_at, is_timer=True))


def forget_pause(state: State) -> None:
    if state.time_off:
        state.time_off.pause = None


def forget_timer(name: str, state: State) -> None:
    if state.time_off:
        state.time_off.timers.pop(name, None)
