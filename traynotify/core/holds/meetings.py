"""The calendar as the rules know it: when meetings are, and nothing of what they are about."""

from bisect import bisect_right
from datetime import datetime
from operator import attrgetter

from traynotify.core.clock.localtime import DAY, NEVER, day_of
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import CalendarChanged
from traynotify.core.hours import Span
from traynotify.i18n import _

KEPT_BEHIND, KEPT_AHEAD = 8 * DAY, 366 * DAY
_NONE = Span(NEVER, NEVER)


class Meetings:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._join()

    def take(self, event: CalendarChanged) -> None:
        context, state = self._context, self._context.state
        first, last = context.now - KEPT_BEHIND, context.now + KEPT_AHEAD
        spans = {each for each in event.meetings if first < each.end and each.start < last}
        state.meetings = sorted(
            (Span(e.start, min(e.end, last + DAY)) for e in spans if e.start < e.end),
            key=attrgetter("start", "end"),
        )
        days = day_of(first, context.zone), day_of(last, context.zone)
        state.days_off = sorted(day for day in event.days_off if days[0] <= day <= days[1])
        self._join()

    def leave(self) -> None:
        """Lift those that are under way. One that begins later holds again."""
        state, now = self._context.state, self._context.now
        if not self.at(now):
            raise UserError(_("No meeting is under way."))
        state.left_meetings = [each for each in state.meetings if each.start <= now < each.end]
        self._join()

    def was_left(self) -> bool:
        """Whether one that the user has left is still under way."""
        state, now = self._context.state, self._context.now
        left = {each.start for each in state.left_meetings}
        return any(each.start in left and each.start <= now < each.end for each in state.meetings)

    def rejoin(self) -> None:
        if not self.was_left():
            raise UserError(_("No meeting that you left is under way."))
        self._context.state.left_meetings = []
        self._join()

    def _join(self) -> None:
        """Meetings that touch are one. One that was left is known by its start: it may overrun."""
        state = self._context.state
        left = {each.start for each in state.left_meetings}
        self.spans: list[Span] = []
        for each in (each for each in state.meetings if each.start not in left):
            if self.spans and each.start <= (latest := self.spans[-1]).end:
                self.spans[-1] = Span(latest.start, max(latest.end, each.end))
            else:
                self.spans.append(each)
        self._ends = [each.end for each in self.spans]

    def next(self, at: datetime) -> Span:
        """The one that is under way at that time, or else the next. Without one, it is at NEVER."""
        index = bisect_right(self._ends, at)
        return self.spans[index] if index < len(self.spans) else _NONE

    def at(self, at: datetime) -> Span | None:
        span = self.next(at)
        return span if span.start <= at else None

    def changes_at(self) -> datetime:
        span = self.next(self._context.now)
        return span.start if span.start > self._context.now else span.end
