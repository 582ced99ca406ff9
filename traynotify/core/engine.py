"""The state machine. Every event enters here, and goes to the part that owns its rule:
`holds`, `popups`, the coach, or a kind of reminder. docs/timing.md numbers the rules.

`handle` takes one event and the time, and always goes through the same steps:

1. Catch up. Apply what time alone has done since the last event: a pause ran out, a range of
   hours began, an absence became a break. Each is dated when it happened, not when it was seen.
2. Apply the event.
3. Note which holds changed, and withdraw the pop-ups that are now out of date.

It returns effects for the caller to carry out. Only `Tick` shows anything, and a reminder counts
as shown only at `Delivered`. `wake_at` says when the next `Tick` is needed.
"""

from datetime import date, datetime, timedelta, tzinfo
from typing import assert_never

from traynotify.core import events
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Effect, Event, Hold, Outcome, Signals
from traynotify.core.holds import Holds
from traynotify.core.localtime import DAY, NEVER, day_of, night_of
from traynotify.core.popups import Popups
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.clock import ClockReminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.reminders.roster import roster
from traynotify.core.settings.editing import no_such_reminder
from traynotify.core.settings.schema import (
    CHECK_IN,
    EVENING_REMINDERS,
    SHIFT_REVIEW,
    SLEEP_REMINDERS,
    WAKE,
    WATER,
    Settings,
)
from traynotify.core.sleep.coach import Coach, coming_night
from traynotify.core.sleep.shift import Plan, moved
from traynotify.core.state import Absence, Notice, State, Suspension, shift_times
from traynotify.core.text import matching_name, nearest
from traynotify.core.water import lived_day
from traynotify.i18n import _


class Engine:
    def __init__(self, settings: Settings, state: State, zone: tzinfo, as_of: datetime) -> None:
        """`as_of` is when `state` was last brought up to date. The engine changes it in place."""
        self.context = Context(settings, state, zone, as_of)
        self.holds = Holds(self.context)
        self.popups = Popups(self.context, self.holds)
        self.coach = Coach(self.context, self.holds)
        self.reminders = roster(self.context, self.coach)

    @property
    def intervals(self) -> list[Interval]:
        return [each for each in self.reminders.values() if isinstance(each, Interval)]

    def handle(self, event: Event, now: datetime) -> list[Effect]:
        """Raises UserError if the event asks for the impossible; no effect is lost by that."""
        context = self.context
        if isinstance(event, events.ClockChanged):
            self._catch_up(now - event.by)
        elif now != context.now:
            self._catch_up(now)
        self._apply(event)
        self.holds.update(context.now)
        for effect in context.effects:
            if isinstance(effect, events.Record):
                self.coach.observe(effect)
        self.coach.judge()
        self.popups.withdraw_stale(self.reminders)
        effects, context.effects = context.effects, []
        return effects

    def wake_at(self) -> datetime:
        """The next time at which something happens without an event."""
        now = self.context.now
        verdict_at = self.coach.verdict_at()
        times = [self.holds.break_begins_at(), verdict_at if verdict_at > now else NEVER]
        times += (self.holds.end_of(hold) or NEVER for hold in (Hold.PAUSED, Hold.QUIET))
        for each in self.reminders.values():
            times += (each.changes_at(), self.popups.wake_at(each))
        return min(times)

    def redraw_at(self) -> datetime:
        """The next time at which a reminder stops looking due. No rule depends on it."""
        ends = (each.looks_due_until() for each in self.intervals)
        return min((end for end in ends if end > self.context.now), default=NEVER)

    def _catch_up(self, now: datetime) -> None:
        context, state = self.context, self.context.state
        if now < context.now:  # the clock was set back while the app was not running
            self._move_clock(now - context.now, context.system_zone)
        since, context.now = context.now, now
        for reminder in self.reminders.values():
            reminder.advance(since)
        # An end that new settings or a new zone moved into the past counts from that change.
        if (end := self.holds.end_of(Hold.PAUSED)) and end <= now:
            self._end_pause(max(end, since))
        if (end := self.holds.end_of(Hold.QUIET)) and end <= now:
            state.quiet = None
            self.holds.update(max(end, since))
        self._note_break()
        self.coach.judge()
        self.coach.forget_past_skips()
        # The end of quiet mode may be when the user got up, so it is kept only while it counts.
        if state.hold_ended_at.get(Hold.QUIET, now) + context.settings.hold.delay <= now:
            del state.hold_ended_at[Hold.QUIET]

    def _note_break(self) -> None:
        absence = self.context.state.absence
        if absence and self.holds.running and self.holds.break_begins_at() <= self.context.now:
            absence.is_break = True
            for interval in self.intervals:
                interval.close()

    def _apply(self, event: Event) -> None:  # noqa: C901 - one flat case for each event
        context, state = self.context, self.context.state
        if isinstance(event, events.Tick | events.Sense) and not self.holds.running:
            return
        match event:
            case events.Tick():
                self.popups.show_next(self.reminders)
            case events.Delivered(key):
                self.popups.delivered(key, self.reminders)
            case events.Undelivered():
                self.popups.undelivered()
            case events.DesktopChanged():
                self.popups.retry_now()
            case events.Start(signals):
                self._start(signals)
            case events.Quit():
                self._quit()
            case events.Sense(signals):
                self._sense(signals)
            case events.ClockChanged(by, zone):
                self._move_clock(by, zone)
            case events.SettingsChanged(settings):
                self._change_settings(settings)
            case events.Done(names):
                self._answer(names, None)
            case events.Snooze(names, duration):
                self._answer(names, duration or context.settings.snooze)
            case events.Reset():
                for interval in self.intervals:
                    interval.restart(context.now, "reset")
            case events.Remind(name):
                self.popups.requested.append(self.find(name or self._default_name()).name)
            case events.Pause():
                self._pause(event)
            case events.Resume():
                if state.pause:
                    self._end_pause(context.now)
            case events.Quiet(on):
                state.quiet = self.holds.until_morning() if on else None
            case events.Drink(ml):
                self._drink(ml)
            case events.Goodnight(at):
                self._goodnight(at)
            case events.Morning():
                self._morning(event)
            case events.Skip(night):
                self._skip(night or coming_night(context))
            case events.Unskip(night):
                self.coach.unskip(night)
                state.quiet = None if state.is_night else state.quiet
            case events.KeepBedtime():
                state.coaching.skipped = []
                self.coach.restore()
            case events.StartShift(plan):
                self._follow(plan)
            case events.MoveShift(move):
                self._follow(moved(self.shift_plan(), move, coming_night(context)))
            case events.DrinksCounted(day, ml):
                context.drunk = {day: ml}
            case events.Welcomed():
                state.welcomed = True
            case events.Post():
                self._post(event)
            case events.Retract(subject):
                self._retract(subject.name)
            case _:
                assert_never(event)

    def _call_roll(self) -> None:
        self.reminders = roster(self.context, self.coach)

    def _start(self, signals: Signals) -> None:
        """Rule 18."""
        context, state = self.context, self.context.state
        now, away_after = context.now, context.settings.away_after
        crashed, state.running, self.holds.running = state.running, True, True
        is_first_launch = not crashed and state.absence is None  # every quit leaves an absence
        if crashed and state.absence and not (state.absence.is_break or signals.locked):
            state.absence = None  # nobody knows how long it went on
        if signals.idle < away_after and not signals.locked and state.absence:
            state.counted_input_at = now
        self._sense(signals)
        for interval in self.intervals:
            if is_first_launch or max(interval.timer.started_at, interval.timer.anchored_at) > now:
                interval.done()
            elif crashed and interval.runs_out_at() + away_after <= now:
                interval.restart(now, "not_running")

    def _quit(self) -> None:
        state = self.context.state
        state.absence = state.absence or Absence(self.holds.last_input)
        state.running = self.holds.running = False
        self.holds.signals = Signals()

    def _sense(self, signals: Signals) -> None:
        if finished_break := self.holds.sense(signals):
            for interval in self.intervals:
                interval.resume_after(finished_break)
        self._note_break()

    def _move_clock(self, by: timedelta, zone: tzinfo) -> None:
        """Rule 1: elapsed times move with the clock, so that their remainders stay."""
        context = self.context
        inside_hours = [each.name for each in self.intervals if each.span()]
        shift_times(context.state, by)
        self.holds.last_input += by
        self.popups.retry_now()
        context.now, context.system_zone = context.now + by, zone
        self._keep_remainders(inside_hours)

    def _change_settings(self, settings: Settings) -> None:
        context, zone = self.context, self.context.zone
        inside_hours = [each.name for each in self.intervals if each.span()]
        if settings.sleep != context.settings.sleep:  # that is an answer, too
            self.coach.restore()
        context.settings = settings
        self._call_roll()
        self._keep_remainders(inside_hours if context.zone != zone else [])

    def _keep_remainders(self, names: list[str]) -> None:
        """A jump from one range into another is no start of a range: rule 1 wins over rule 2."""
        for interval in self.intervals:
            if interval.name in names:
                interval.timer.ranges_seen_at = self.context.now
        self._catch_up(self.context.now)

    def _pause(self, event: events.Pause) -> None:
        context = self.context
        if event.until_morning:
            context.state.pause = self.holds.until_morning()
        else:
            context.state.pause = Suspension(
                context.now + event.duration if event.duration else None
            )
        for interval in self.intervals:
            interval.close()

    def _end_pause(self, at: datetime) -> None:
        self.context.state.pause = None
        self.holds.update(at)
        for interval in self.intervals:
            if interval.timer.anchored_at <= at:  # else a range has started since
                interval.restart(at, "paused")

    def _answer(self, names: tuple[str, ...], snooze: timedelta | None) -> None:
        """Rule 16. Without `snooze`, the answer is Done."""
        for reminder in self.targets(names):
            if snooze:
                reminder.snooze(snooze)
            else:
                reminder.done()
            reminder.record(Outcome.SNOOZED if snooze else Outcome.DONE)
            self.popups.forget([reminder.name])
            if not snooze and reminder.name == WATER:
                self._log_drink(self.context.settings.water.glass)
            elif not snooze and isinstance(reminder, NoticeReminder):
                del self.reminders[reminder.name]

    def _drink(self, ml: int) -> None:
        self._log_drink(ml)
        reminder = self.reminders.get(WATER)
        was_waiting = reminder is not None and (reminder.is_open() or reminder.is_due())
        if reminder and (was_waiting or isinstance(reminder, Interval)):
            reminder.done()
        if reminder and was_waiting:
            reminder.record(Outcome.DONE)
            self.popups.forget([WATER])

    def _log_drink(self, ml: int) -> None:
        context = self.context
        if context.settings.water.log:
            day = lived_day(context.now, context.settings, context.zone)
            context.drunk[day] = context.drunk.get(day, 0) + ml
            context.effects.append(events.Drank(context.now, day, ml))

    def _goodnight(self, at: datetime) -> None:
        context, hours = self.context, self.context.settings.hours
        morning = hours.next_morning(at, context.zone)
        if hours.morning(morning, context.zone) > context.now:  # else it fills in an earlier night
            context.state.quiet = Suspension(until_morning_of=morning, overnight=True)
            self._skip(night_of(at, context.zone))
            for interval in self.intervals:
                interval.close()

    def _morning(self, event: events.Morning) -> None:
        context, state = self.context, self.context.state
        if context.now - event.at >= DAY / 2:
            return  # it fills in an earlier night
        state.quiet = None if state.is_night else state.quiet
        self.coach.restore()
        needless = (WAKE, CHECK_IN) if event.checked_in else (WAKE,)
        for reminder in self._close(*needless):
            reminder.settle(day_of(event.at, context.zone))

    def _skip(self, night: date) -> None:
        self.coach.skip(night)
        if night <= coming_night(self.context):
            self._close(*EVENING_REMINDERS)

    def _close(self, *names: str) -> list[ClockReminder]:
        closed = [
            each for name in names if isinstance(each := self.reminders.get(name), ClockReminder)
        ]
        for reminder in closed:
            reminder.close()
        self.popups.forget(names)
        return closed

    def shift_plan(self) -> Plan:
        if not self.context.state.shift:
            raise UserError(_("There is no plan. See one with `traynotify sleep shift preview`."))
        return self.context.state.shift

    def _follow(self, plan: Plan | None) -> None:
        self.context.state.shift = plan
        self.context.state.clocks.pop(SHIFT_REVIEW, None)
        self.coach.restore()
        self._call_roll()

    def _post(self, event: events.Post) -> None:
        notices, name = self.context.state.notices, event.subject.name
        known = notices.get(name)
        due = known.due_at if known and not event.again else self.context.now
        notices[name] = Notice(event.subject, event.title, event.body, due)
        self.reminders[name] = NoticeReminder(event.subject, self.context)

    def _retract(self, name: str) -> None:
        if reminder := self.reminders.pop(name, None):
            if reminder.is_due():
                reminder.record(Outcome.DROPPED, "cleared")
            del self.context.state.notices[name]
            self.popups.forget([name])

    def targets(self, names: tuple[str, ...]) -> list[Reminder]:
        """Whom an answer is for. With no name it is for one pop-up, so that it settles no more."""
        if names:
            return [self.find(name) for name in names]
        due = [each for each in self.reminders.values() if each.is_listed() and each.wants_answer()]
        latest = self.context.state.last_popup
        groups: tuple[list[Reminder], ...] = (
            [each for each in due if each.name in latest and each.is_open()],
            [each for each in due if isinstance(each, Interval)],
            due[:1],
            [each for each in self.intervals if each.is_open()],
        )
        if group := next(filter(None, groups), None):
            return group
        if not self.intervals:
            raise UserError(_("Nothing is due. `traynotify status` says what comes next."))
        return [min(self.intervals, key=lambda each: (each.runs_out_at(), each.name))]

    def latest_unlisted(self) -> tuple[str, ...]:
        """The latest pop-up, if it is a notice or a question that is still open."""
        latest = (self.reminders.get(name) for name in self.context.state.last_popup)
        return tuple(
            each.name for each in latest if each and not each.is_listed() and each.is_open()
        )

    def _default_name(self) -> str:
        return WATER if WATER in self.reminders else next(iter(self.reminders), WATER)

    def find(self, name: str) -> Reminder:
        # `disk` finds `check:disk`, unless a reminder has that name.
        by_key = {each.subject.key: each for each in self.reminders.values() if each.subject}
        for known in (self.reminders, by_key):
            if found := matching_name(name, known):
                return known[found]
        if name in SLEEP_REMINDERS:
            message = _("{name} is switched off. `traynotify config get sleep` shows its settings.")
        elif name in self.context.settings.reminders:
            message = _("{name} is switched off. Use `traynotify reminder enable {name}`.")
        elif near := nearest(name, self.reminders):
            raise UserError(
                no_such_reminder(name) + " " + _("Did you mean {near}?").format(near=near)
            )
        else:
            raise UserError(no_such_reminder(name))
        raise UserError(message.format(name=name))
