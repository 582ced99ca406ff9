"""What keeps reminders back, and until when."""

from datetime import datetime, timedelta

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, LONG_AGO, MINUTE, NEVER, ZERO, day_of
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Hold, HoldChanged, Pause, Signals
from traynotify.core.holds.meetings import Meetings
from traynotify.core.holds.standing import Counts, Raised
from traynotify.core.hours import Span
from traynotify.core.language import wording
from traynotify.core.state import Absence, Suspension
from traynotify.i18n import _

LIMITED = frozenset({Hold.DND, Hold.CALL, Hold.FULLSCREEN, Hold.SHARING, Hold.MEETING})
"""The signals: holds that keep a reminder for `hold.limit` at most."""
WATCHED = frozenset({Hold.CALL, Hold.SHARING, Hold.MEETING})
"""The signals under which others may well see the screen."""
CLEAR_THE_SCREEN = frozenset(Hold) - {Hold.DND, Hold.AWAY}
IMPORTANT_PASSES = frozenset({Hold.QUIET, Hold.PAUSED, Hold.FULLSCREEN})
IMPORTANT_WAITS = 15 * MINUTE
BEFORE_MEETING = 5 * MINUTE
LONGEST_PAUSE = 365 * DAY
READING_LASTS = 3
"""Times `away_after`."""


class TimeAway(Struct, frozen=True):
    start: datetime
    end: datetime
    is_break: bool
    locked_for: timedelta

    def covers(self, guided: timedelta) -> bool:
        """Rule 4: whether it counts for an interval whose guided break is that long, or ZERO."""
        return ZERO < guided <= self.locked_for or (
            self.is_break and guided <= self.end - self.start
        )


def end_of(suspension: Suspension | None, context: Context) -> datetime | None:
    if suspension and suspension.until_morning_of:
        return context.hours.morning(suspension.until_morning_of, context.zone)
    return suspension.until if suspension else None


class Holds:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.signals = Signals()
        self.running = False
        self.last_input = context.now
        self.last_use = LONG_AGO
        """As `last_input`, but a film in a window does not count."""
        self.only_watching = False
        """Nothing but a film in a window keeps the user from being away."""
        self.counts = Counts(context)
        self.meetings = Meetings(context)
        self._in_meeting = False
        """As of the latest readings."""
        self.raised: Raised = {}
        """The signals that are on and wanted as holds, standing or not."""
        self.active: frozenset[Hold] = frozenset()
        self._strongest_first: list[Hold] = []
        self._take_stock()

    def carry_on(self, signals: Signals) -> None:
        """Take up the state of an app that never stopped, so that this is no launch."""
        self.signals, self.running = signals, True
        self._take_stock()

    def _take_stock(self) -> None:
        state, wanted, signals = self._context.state, self._context.settings.hold, self.signals
        sensed = {
            Hold.DND: signals.dnd and wanted.dnd,
            Hold.CALL: signals.call and wanted.call,
            Hold.FULLSCREEN: signals.fullscreen and wanted.fullscreen,
            Hold.SHARING: signals.sharing and wanted.sharing,
            Hold.MEETING: wanted.meeting and self.running and self.meetings.at(self._context.now),
        }
        self.raised = {hold: signals.apps.get(hold, "") for hold, is_on in sensed.items() if is_on}
        conditions = {
            Hold.PAUSED: state.pause is not None,
            Hold.QUIET: state.quiet is not None,
            Hold.AWAY: state.absence is not None and self.running,
            **{hold: not self.counts.stands(hold, app) for hold, app in self.raised.items()},
            Hold.NOT_RUNNING: not self.running,
        }
        self._strongest_first = [hold for hold, is_on in conditions.items() if is_on]
        self.active = frozenset(self._strongest_first)

    @property
    def standing(self) -> dict[Hold, str]:
        return {hold: app for hold, app in self.raised.items() if hold not in self.active}

    def update(self, at: datetime) -> frozenset[Hold]:
        """Note the holds that began or ended at `at`, and return those that began."""
        context, before = self._context, self.active
        self._take_stock()
        for hold in sorted(before ^ self.active):
            began = hold in self.active
            if not began and hold in self.raised:  # standing: what it held appears at once
                context.state.hold_ended_at.pop(hold, None)
            elif not began and self.running:  # or else the launch will be the last end
                context.state.hold_ended_at[hold] = at
            absence = context.state.absence if hold is Hold.AWAY else None
            context.effects.append(HoldChanged(absence.since if absence else at, hold, began))
        return self.active - before

    def changes_at(self) -> datetime:
        """The next time at which a hold begins or ends by itself."""
        return min(
            self._away_begins_at(),
            self.break_begins_at(),
            self.meetings.changes_at(),
            self.end_of(Hold.PAUSED) or NEVER,
            self.end_of(Hold.QUIET) or NEVER,
            *(self.counts.stands_at(hold, app) for hold, app in self.raised.items()),
        )

    def on(self, passes: frozenset[Hold]) -> list[Hold]:
        """The holds that now apply to a reminder which ignores `passes`, the strongest first."""
        return [hold for hold in self._strongest_first if hold not in passes]

    def keeps(self, signal: Hold, passes: frozenset[Hold]) -> bool:
        """Whether it is what keeps such a reminder back. In a pause or quiet mode it is not."""
        return signal not in passes and not (self.active - passes) & {Hold.PAUSED, Hold.QUIET}

    def limit(self, important: bool) -> timedelta:
        """The longest that a signal holds one reminder."""
        limit = self._context.settings.hold.limit
        return min(limit, IMPORTANT_WAITS) if important else limit

    def ready_at(self, due: datetime, passes: frozenset[Hold], important: bool) -> datetime:
        """When a reminder that falls due at `due` may appear, if no hold changes."""
        if not (holding := self.active - passes):
            return self._after_ended(due, passes, important)
        if holding - LIMITED:
            return NEVER
        return max(due + self.limit(important), self._after_ended(due, passes, important))

    def expected_at(self, due: datetime, passes: frozenset[Hold], important: bool) -> datetime:
        """As `ready_at`, but foreseeing the ends that are known. NEVER when nobody can tell."""
        context = self._context
        ready = self._after_ended(due, passes, important)
        for hold in self._strongest_first:
            if hold in passes or hold in (Hold.NOT_RUNNING, Hold.MEETING):
                continue
            if end := self.end_of(hold):
                ready = max(ready, end + context.settings.hold.delay) if due < end else ready
            elif due <= context.now or hold is Hold.PAUSED:
                return NEVER
        meeting = self._holding_meeting(max(ready, context.now))
        if meeting and not (Hold.MEETING in self.standing and meeting.start <= context.now):
            after = meeting.end + context.settings.hold.delay
            return max(ready, min(after, due + self.limit(important)))
        return ready

    def _holding_meeting(self, at: datetime) -> Span | None:
        return self.meetings.at(at) if self._context.settings.hold.meeting else None

    def before_meeting(self, due: datetime, passes: frozenset[Hold]) -> datetime:
        """The last good moment before the meeting in which `due` lies. NEVER if there is none."""
        context, meeting = self._context, self._holding_meeting(due)
        if not meeting or meeting.start <= context.now:
            return NEVER
        at = meeting.start - BEFORE_MEETING
        ends = {hold: self.end_of(hold) or NEVER for hold in self.active - {Hold.NOT_RUNNING}}
        ends = context.state.hold_ended_at | ends
        is_held = any(end > at for hold, end in ends.items() if hold not in passes)
        return NEVER if is_held or self.meetings.at(at) else at

    def forget_quiet(self) -> None:
        """Its end may be when the user got up, so it is kept only while a rule needs it."""
        context, now = self._context, self._context.now
        ended = context.state.hold_ended_at.get(Hold.QUIET, NEVER)
        is_before_meeting = now < self.meetings.next(now).start < now + BEFORE_MEETING
        if ended + context.settings.hold.delay <= now and not is_before_meeting:
            del context.state.hold_ended_at[Hold.QUIET]

    def _after_ended(self, due: datetime, passes: frozenset[Hold], important: bool) -> datetime:
        ready = due
        for hold, ended in self._context.state.hold_ended_at.items():
            if due < ended and hold not in passes:
                # A signal's limit wins over the delay.
                latest = due + self.limit(important) if hold in LIMITED else NEVER
                ready = max(ready, min(ended + self._context.settings.hold.delay, latest))
        return ready

    def end_of(self, hold: Hold) -> datetime | None:
        context = self._context
        if hold is Hold.MEETING:
            meeting = self.meetings.at(context.now)
            return meeting.end if meeting else None
        suspension = {Hold.PAUSED: context.state.pause, Hold.QUIET: context.state.quiet}.get(hold)
        return end_of(suspension, context)

    def until_morning(self) -> Suspension:
        context = self._context
        return Suspension(until_morning_of=context.hours.next_morning(context.now, context.zone))

    def pause_for(self, event: Pause) -> Suspension:
        context, day = self._context, event.until_day
        if event.until_morning:
            return self.until_morning()
        if not day:
            return Suspension(context.now + event.duration if event.duration else None)
        if day - day_of(context.now, context.zone) > LONGEST_PAUSE:
            raise UserError(_("A pause lasts a year at most. Leave the day out to pause for good."))
        if context.hours.morning(day, context.zone) <= context.now:
            message = _("The morning of {day} has passed. Choose a later day.")
            raise UserError(message.format(day=wording.calendar_day(day)))
        return Suspension(until_morning_of=day)

    def sense(self, signals: Signals) -> TimeAway | None:
        """Rule 11. Takes new readings, and returns the absence that they end, if any."""
        context, state, before = self._context, self._context.state, self.signals
        now, away_after = context.now, context.settings.away_after
        was_busy, was_engaged = self._is_busy(), self._is_engaged()
        self.signals, self._in_meeting = signals, self.meetings.at(now) is not None
        came_back = before.locked > signals.locked or before.asleep > signals.asleep
        if came_back or was_engaged > self._is_engaged():
            state.counted_input_at = now
        touched = now if self._is_engaged() else now - signals.idle
        self.last_input = max(touched, state.counted_input_at or LONG_AGO)
        used = now if came_back or was_busy or self._is_busy() else now - signals.idle
        self.last_use = max(self.last_use, used)
        self.only_watching = signals.playing and now - self.last_use >= away_after
        # An answer that is on its way may be a call, which counts as input.
        is_idle = now - self.last_input >= away_after and (state.absence or not signals.undecided)
        is_locked = signals.locked or signals.asleep
        if is_locked or is_idle:
            begun = Absence(self.last_input, may_be_reading=self._may_be_reading(self.last_input))
            absence = state.absence = state.absence or begun
            if is_locked:
                absence.may_be_reading, absence.locked_at = False, absence.locked_at or now
            return None
        ended, state.absence = self.time_away(self.last_input), None
        return ended

    def time_away(self, until: datetime) -> TimeAway | None:
        """The present absence, as it would be if it ended then."""
        if not (absence := self._context.state.absence):
            return None
        end = max(absence.since, until)
        is_break = absence.is_break or self.break_begins_at() <= self._context.now
        return TimeAway(absence.since, end, is_break, end - (absence.locked_at or end))

    def _may_be_reading(self, since: datetime) -> bool:
        context, ended = self._context, self._context.state.hold_ended_at
        if Hold.NOT_RUNNING in self.active:  # this is the launch
            return True
        came_at = max(ended.get(hold, LONG_AGO) for hold in (Hold.AWAY, Hold.NOT_RUNNING))
        return since - came_at < READING_LASTS * context.settings.away_after

    def break_begins_at(self) -> datetime:
        """When the user's absence would become a break. NEVER if it is one, or there is none."""
        absence, away_after = self._context.state.absence, self._context.settings.away_after
        if not absence or absence.is_break:
            return NEVER
        return absence.since + away_after * (READING_LASTS if absence.may_be_reading else 1)

    def _away_begins_at(self) -> datetime:
        away_after = self._context.settings.away_after
        if self._context.state.absence:
            return NEVER
        if self.signals.has_idle_alarm and self.signals.idle < away_after:
            return NEVER
        is_idle = self.signals.idle and not (self._is_engaged() or self.signals.undecided)
        return self.last_input + away_after if is_idle else NEVER

    def move_clock(self, by: timedelta) -> None:
        self.last_input += by
        self.last_use += by
        self.counts.move_clock(by)

    def _is_busy(self) -> bool:
        """Time under any signal but Do Not Disturb counts as input."""
        signals = self.signals
        is_on = signals.call or signals.fullscreen or signals.sharing or self._in_meeting
        return is_on and not (signals.locked or signals.asleep)

    def _is_engaged(self) -> bool:
        """So does a film in a window."""
        signals = self.signals
        return self._is_busy() or (signals.playing and not (signals.locked or signals.asleep))
