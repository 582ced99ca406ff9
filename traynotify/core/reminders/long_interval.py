"""Intervals of over two hours, which are about the calendar and not about sitting."""

from datetime import datetime, time, tzinfo

from traynotify.core.clock.localtime import NEVER
from traynotify.core.events import Occurrence, OccurrenceChanged, Outcome, Status
from traynotify.core.holds.keeping import Holds, TimeAway
from traynotify.core.reminders.interval import Interval
from traynotify.core.settings.schema import WATER


def done_at(name: str, at: datetime, zone: tzinfo) -> Occurrence:
    local = at.astimezone(zone)
    slot = time(local.hour, local.minute)  # a second click is no second dose
    return Occurrence(name, local.date(), slot, at, Status.DONE, at)


class LongInterval(Interval):
    def record(self, outcome: Outcome, reason: str = "", at: datetime | None = None) -> None:
        """Its Done is worth looking up, as a dose is. Water has its drinks for that."""
        super().record(outcome, reason, at)
        if outcome is Outcome.DONE and self.name != WATER:
            done = done_at(self.name, self._context.now, self._context.zone)
            self._context.effects.append(OccurrenceChanged(done))

    def begin(self) -> None:
        now = self._context.now
        self._start_afresh(min(self._context.last_done.get(self.name, now), now))

    def follow_last_done(self, before: datetime | None) -> None:
        """It was done on another computer, or the Done that it counts from was corrected."""
        last, started = self._context.last_done.get(self.name), self.state.started_at
        is_new = self._context.state.is_before_first_launch and not before
        if last and last != before and (last > started or started == before or is_new):
            self._start_afresh(last)

    def advance(self, since: datetime) -> None:
        """Neither end of a range does anything to it."""

    def due_at(self) -> datetime:
        if not (span := self.span()):
            return NEVER
        due = max(self._wanted_at(span), span.start)
        return due if due < span.end else NEVER

    def expected_at(self, holds: Holds) -> datetime:
        context = self._context
        due = min(self.due_at(), self.runs_out_at(), self._repeats_at())
        start = max(due, context.now)
        for _attempt in range(3):  # a known end of a hold may lie outside its hours
            if not (span := next(self.spans(start), None)):
                break
            start = holds.expected_at(max(due, span.start), self.passes(), self.important)
            if start < span.end or start == NEVER:
                return max(start, context.now)
        return NEVER

    def take_away(self, at: datetime) -> None:
        state = self.state
        if state.on_screen and self.runs_out_at() > at:
            state.snoozed_until = at
        state.on_screen = False

    def is_unseen(self) -> bool:
        return self.state.unseen

    def come_again(self, at: datetime) -> None:
        if self.runs_out_at() > at:
            self.state.snoozed_until = at

    def interrupt(self) -> None:
        """It stays open."""

    def restart(self, at: datetime, reason: str) -> None:
        """Only the `reset` command restarts it, with `start_over`."""

    def resume_after(self, absence: TimeAway) -> None:
        """A break means nothing to it."""

    def _despite_breaks(self) -> datetime:
        return NEVER
