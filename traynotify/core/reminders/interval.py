"""Rules 1 to 6: reminders that come `every` so often."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from traynotify.core.clock.localtime import DAY, LONG_AGO, MINUTE, NEVER, ZERO
from traynotify.core.context import Context
from traynotify.core.events import Answered, Hold, Outcome
from traynotify.core.holds.keeping import Holds, TimeAway
from traynotify.core.hours import Hours, Span, Stop, without
from traynotify.core.reminders.base import Appearance, Reminder
from traynotify.core.settings.schema import ReminderSettings
from traynotify.core.state import IntervalState

SETTLING_IN = 10 * MINUTE
JOIN_WINDOW = 5 * MINUTE
GIVES_WAY_FOR = 10 * MINUTE
LOOKS_DUE_FOR = 5 * MINUTE
_LOOKUP_LASTS = 7 * DAY
_NO_SPAN = Span(NEVER, NEVER)


class Interval(Reminder):
    rank = 1

    def __init__(
        self,
        name: str,
        context: Context,
        holds: Holds,
        wanted: ReminderSettings,
        hours: Hours,
        stops: Callable[[], list[Stop]] | None,
    ) -> None:
        super().__init__(name, context, important=wanted.important)
        assert wanted.every
        self.every = wanted.every
        self._least_wait = self.every * 2 / 3
        """Before a meeting."""
        self._joins_within = min(JOIN_WINDOW, self.every / 4)
        self.is_about_sitting = not wanted.is_long
        self.break_length = wanted.break_ or ZERO
        self.longer_breaks: list[Interval] = []
        """The longest first."""
        self._again = wanted.again
        self._holds = holds
        self._hours = hours
        self._stops = stops
        self._latest_lookup = (NEVER, NEVER, _NO_SPAN)
        """From when and until when a span is known to be the next. A new zone has a new roster."""
        if name not in context.state.intervals:
            self._start_afresh(context.now)

    @property
    def state(self) -> IntervalState:
        return self._context.state.intervals[self.name]

    def spans(self, after: datetime) -> Iterator[Span]:
        """Its hours from `after` on. Each start is a start of a range under rule 2."""
        spans = self._hours.spans(after, self._context.zone)
        stops = self._stops and self._stops()
        return (each for each in without(stops, spans) if each.end > after) if stops else spans

    def span(self, at: datetime | None = None) -> Span | None:
        at = at or self._context.now
        asked_at, good_until, span = self._latest_lookup
        # The next span stays the next until it ends, unless something cuts into it.
        is_cut = self._stops and self._stops()
        if is_cut or not asked_at <= at < good_until:
            span = next(self.spans(at), _NO_SPAN)
            self._latest_lookup = (NEVER if is_cut else at, min(span.end, at + _LOOKUP_LASTS), span)
        return span if span.start <= at else None

    def stopped_by(self) -> str:
        """Why it rests although these are its hours, if it does."""
        if not (stops := self._stops and self._stops()):
            return ""
        now = self._context.now
        reasons = (stop.reason for stop in stops if stop.span.start <= now < stop.span.end)
        return next(reasons, "") if self._hours.span_at(now, self._context.zone) else ""

    def runs_out_at(self) -> datetime:
        """When the timer runs out, be that inside its hours or not."""
        state = self.state
        if state.snoozed_until:
            return state.snoozed_until
        due = state.started_at + self.every
        if state.started_at != state.anchored_at:
            due = min(due, self._despite_breaks())
        if state.not_before:
            due = max(due, state.not_before)
        return due + state.added

    def _despite_breaks(self) -> datetime:
        """Rule 5."""
        state = self.state
        return max(
            state.anchored_at + 2 * self.every + state.in_breaks, state.started_at + SETTLING_IN
        )

    def _repeats_at(self) -> datetime:
        shown_at = None if self.state.snoozed_until else self.state.shown_at
        return shown_at + self._again if shown_at and self._again else NEVER

    def _turn_at(self, span: Span) -> datetime:
        """When it comes for its own sake, and so starts afresh."""
        due = self.runs_out_at()
        return self._before_meeting(
            self._giving_way(due, span) if self.longer_breaks else due, span
        )

    def _before_meeting(self, due: datetime, span: Span) -> datetime:
        """Rule 24: `due`, or the earlier time at which it comes so as not to wait out a meeting."""
        if self._holds.meetings.next(due).start > due:
            return due
        state = self.state
        if state.snoozed_until or state.added or due == state.not_before or due >= span.end:
            return due
        early = self._holds.before_meeting(due, self.passes())
        return early if max(span.start, state.started_at + self._least_wait) <= early < due else due

    def _giving_way(self, due: datetime, span: Span) -> datetime:
        """A short break that is due just before a long one waits, and comes as part of it."""
        latest = min(due + min(GIVES_WAY_FOR, self.every / 2), span.end)
        # Only one is asked when it really comes: each would ask all the others in turn.
        near = (each for each in self.longer_breaks if due <= each.due_alone_at() < latest)
        at = longest.due_at() if (longest := next(near, None)) else due
        return at if due <= at < latest else due

    def due_alone_at(self) -> datetime:
        """When its turn would be if it gave way to no other."""
        span = self.span()
        return self._before_meeting(self.runs_out_at(), span) if span else NEVER

    def _wanted_at(self, span: Span) -> datetime:
        due = self._turn_at(span)
        return min(due, self._repeats_at()) if self._again else due

    def due_at(self) -> datetime:
        if not (span := self.span()):
            return NEVER
        due = self._wanted_at(span)
        return due if due < span.end else NEVER

    def is_repeat(self) -> bool:
        """Whether only `again` makes it due."""
        span, now = self.span(), self._context.now
        return span is not None and self._repeats_at() <= now < self._turn_at(span)

    def advance(self, since: datetime) -> None:
        context, span = self._context, self.span()
        earlier = self.span(since)
        if earlier and earlier.end <= context.now and self.runs_out_at() < earlier.end:
            self.record(Outcome.DROPPED, "outside_hours", earlier.end)
        if span and span.start > self.state.ranges_seen_at:
            self._start_afresh(span.start)
        elif not span and (earlier or self.stopped_by()):
            self.close()

    def changes_at(self) -> datetime:
        now = self._context.now
        span = self.span() or next(self.spans(now), _NO_SPAN)
        return span.start if span.start > now else span.end

    def expected_at(self, holds: Holds) -> datetime:
        now, span = self._context.now, self.span()
        due = self._wanted_at(span) if span else self.runs_out_at()
        if Hold.PAUSED in holds.active:
            pause_end = holds.end_of(Hold.PAUSED) or NEVER
            if self.important and (at := self._expected_from(now, due, holds)) < pause_end:
                return at
            if pause_end == NEVER:
                return NEVER
            return self._expected_from(pause_end, pause_end + self.every, holds)
        if span and Hold.AWAY in holds.active and self.is_rested():
            return NEVER  # it starts afresh when the user is back
        return self._expected_from(now, due, holds)

    def is_rested(self) -> bool:
        """Whether the present absence counts for it already."""
        away = self._holds.time_away(self._context.now)
        return away is not None and away.covers(self.break_length)

    def _expected_from(self, start: datetime, due: datetime, holds: Holds) -> datetime:
        for span in self.spans(start):
            if span.start > start:
                due = span.start + self.every
                early = holds.before_meeting(due, self._passes) if due < span.end else NEVER
                due = early if due - self.every / 3 <= early < due else due
            if due < span.end:
                at = holds.expected_at(due, self._passes, self.important)
                if at < span.end or at == NEVER:
                    return max(at, self._context.now)
        return NEVER

    def progress(self) -> float:
        """How much of the wait is over, from 0 to 1."""
        started = self.state.started_at
        whole = self.runs_out_at() - started
        return min(1.0, max(0.0, (self._context.now - started) / whole)) if whole > ZERO else 1.0

    def reaches(self, progress: float) -> datetime:
        started = self.state.started_at
        return started + (self.runs_out_at() - started) * progress

    def joins_popup(self) -> bool:
        """Rule 17: whether it is due soon enough to come along with another."""
        soon = self._context.now + self._joins_within
        span = self.span()
        return span is not None and (
            self.runs_out_at() <= soon or self._turn_at(span) <= self._context.now
        )

    def is_open(self) -> bool:
        return self.state.shown_at is not None

    def wants_answer(self) -> bool:
        # Most pop-ups get no answer, and an icon that stayed "due" would show no progress.
        return self.is_due() or self.looks_due_until() > self._context.now

    def looks_due_until(self) -> datetime:
        if not (shown := self.state.shown_at):
            return LONG_AGO
        return NEVER if self.state.unseen else shown + min(LOOKS_DUE_FOR, self.every / 4)

    def mark_shown(self, how: Appearance) -> None:
        if not how.repeat:
            self._start_afresh(self._context.now)
        state = self.state
        state.shown_at, state.unseen, state.on_screen = self._context.now, how.unseen, True

    def take_away(self, at: datetime) -> None:
        self.state.on_screen = False

    def lose(self) -> None:
        self.state.unseen |= self.state.on_screen

    def begin(self) -> None:
        """With no time of its own to go by."""
        self._start_afresh(self._context.now)

    def done(self) -> None:
        self._start_afresh(self._context.now)
        self._context.answered[self.name] = Answered(self._context.now)  # as by a drink, unrecorded

    def waits_until(self) -> datetime:
        return self._context.now if self.is_open() else self.runs_out_at()

    def snooze_ends_at(self) -> datetime:
        return self.runs_out_at()

    def follow_answer(self, answer: Answered) -> None:
        now, state = self._context.now, self.state
        if answer.until and answer.until > now:
            state.snoozed_until, state.added = answer.until, ZERO
            self.close()
        elif not answer.until and (
            answer.at > state.started_at or (self.is_open() and answer.at + self.every > now)
        ):
            self._start_afresh(answer.at)
            self.state.ranges_seen_at = state.ranges_seen_at

    def count_from(self, start: datetime) -> None:
        """That is when it last started on the computer from which the user has come."""
        state = self.state
        if self.is_about_sitting and start != state.started_at and self.span(start) == self.span():
            state.started_at, state.anchored_at, state.in_breaks = start, start, ZERO
            if state.snoozed_until and state.snoozed_until <= start:
                state.snoozed_until = None
            self.close()

    def snooze(self, duration: timedelta) -> None:
        state, now = self.state, self._context.now
        if self.is_open() or self.runs_out_at() <= now:
            state.snoozed_until = now + duration
        elif state.snoozed_until:
            state.snoozed_until += duration
        else:
            state.added += duration
        self.close()

    def close(self) -> None:
        state = self.state
        state.shown_at, state.unseen, state.on_screen = None, False, False

    def interrupt(self) -> None:
        """A break, a pause or the night has begun."""
        self.close()

    def restart(self, at: datetime, reason: str) -> None:
        """Rule 3, when it is not the reminder's own appearance or answer."""
        self.start_over(at, reason)

    def start_over(self, at: datetime, reason: str) -> None:
        self._note_drop(at, reason)
        self._start_afresh(at)

    def resume_after(self, absence: TimeAway) -> None:
        """Rules 4 and 5."""
        if not absence.covers(self.break_length):
            return
        state = self.state
        self._note_drop(absence.end, "break")
        if state.snoozed_until or state.added:
            state.not_before = self.runs_out_at()
        state.in_breaks += max(ZERO, absence.end - max(absence.start, state.anchored_at))
        state.started_at = max(state.started_at, absence.end)
        state.snoozed_until, state.added = None, ZERO
        self.close()

    def _note_drop(self, at: datetime, reason: str) -> None:
        span = self.span(at)
        if span and span.start <= self.runs_out_at() <= at:
            self.record(Outcome.DROPPED, reason, at)

    def _start_afresh(self, at: datetime) -> None:
        self._context.state.intervals[self.name] = IntervalState(at, at, at)
