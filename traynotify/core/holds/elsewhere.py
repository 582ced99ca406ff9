"""Time at the user's other computer is no break. What that one tells is kept in memory only."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from traynotify.core.clock.localtime import MINUTE
from traynotify.core.context import Context
from traynotify.core.events import Presence
from traynotify.core.holds.keeping import TimeAway
from traynotify.core.holds.sitting import Sitting
from traynotify.core.reminders.interval import Interval

TOLD_EVERY = 5 * MINUTE
BELIEVED_FOR = TOLD_EVERY + MINUTE
"""A laptop that is shut has no chance to say so."""


class Elsewhere:
    def __init__(self, context: Context, sitting: Sitting) -> None:
        self._context, self._sitting = context, sitting
        self._there: Presence | None = None
        self._last_absence: TimeAway | None = None

    def to_tell(self, told: Presence | None, intervals: Iterable[Interval]) -> Presence | None:
        """What the others should know of this computer. It is `told` while that will do."""
        now, state = self._context.now, self._context.state
        if state.absence:
            return told and replace(told, until=min(told.until, state.absence.since), goes_on=False)
        starts = {each.name: each.state.started_at for each in intervals if each.is_about_sitting}
        if (
            told
            and told.goes_on
            and told.starts == starts
            and told.at <= now < told.at + TOLD_EVERY
        ):
            return told
        return Presence(now, now + BELIEVED_FOR, True, now - self._sitting.stretch, starts)

    def hear(self, there: Presence | None, intervals: Iterable[Interval]) -> None:
        """The news may come after the user is back, as it does when a laptop wakes."""
        self._there = there
        if self._last_absence and not self._context.state.absence:
            self._go_on_from_there(self._last_absence, intervals)

    def end(self, absence: TimeAway, intervals: Iterable[Interval], last_input: datetime) -> None:
        """The user is back. Only what followed the time there can have been a break."""
        self._last_absence, rest = absence, self._rest_of(absence)
        if rest is not absence:
            self._sitting.pass_over()
        self._sitting.count(last_input, rest)
        for interval in (intervals := list(intervals)):
            interval.resume_after(rest)
        self._go_on_from_there(absence, intervals)

    def _rest_of(self, absence: TimeAway) -> TimeAway:
        if not (there := self._there) or there.until <= absence.start:
            return absence
        length = absence.end - min(there.until, absence.end)
        is_break = absence.is_break and length >= self._context.settings.away_after
        return TimeAway(
            absence.end - length, absence.end, is_break, min(absence.locked_for, length)
        )

    def _go_on_from_there(self, absence: TimeAway, intervals: Iterable[Interval]) -> None:
        there, rest = self._there, self._rest_of(absence)
        if not there or rest is absence:
            return
        for interval in intervals:
            start = there.starts.get(interval.name)
            is_untouched = interval.state.started_at <= absence.end
            if (
                start
                and start <= absence.end
                and is_untouched
                and not rest.covers(interval.break_length)
            ):
                interval.count_from(start)
        if not rest.is_break and there.sitting_since <= absence.end:
            self._sitting.go_on_from(there.sitting_since, absence.end)
