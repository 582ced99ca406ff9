"""The state machine. Every event enters here, and goes to the part that owns its rule:
`holds`, `popups`, the coach, or a kind of reminder. docs/timing.md numbers the rules.

`handle` takes one event and the time, and always goes through the same steps:

1. Catch up. Apply what time alone has done since the last event: a pause ran out, a range of
   hours began, an absence became a break, an occurrence was missed.
2. Apply the event.
3. Note which holds changed. Those that began clear the screen, and signals count on.
4. Withdraw the pop-ups that are now out of date.

It returns effects for the caller to carry out. Only `Tick` shows anything, and a reminder counts
as shown only at `Delivered`. `wake_at` says when the next `Tick` is needed.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from typing import assert_never

from msgspec.structs import replace

from traynotify.core import events, restoring
from traynotify.core.breaks.guided import Breaks
from traynotify.core.clock import hindsight, time_off, wrong_clock
from traynotify.core.clock.localtime import NEVER, ZERO
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Effect, Event, Hold, Outcome, Signals
from traynotify.core.holds.elsewhere import Elsewhere
from traynotify.core.holds.keeping import Holds
from traynotify.core.holds.meetings import Meetings
from traynotify.core.holds.sitting import Sitting
from traynotify.core.popups import Popups
from traynotify.core.reminders import renames, targets, timer, water_question
from traynotify.core.reminders.answers import Answers
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.reminders.occurrences import of_replaced
from traynotify.core.reminders.own_clock import OwnClockReminder
from traynotify.core.reminders.roster import roster
from traynotify.core.settings.schema import PLAN_REVIEW, WATER, Settings
from traynotify.core.sleep.answers import SleepAnswers
from traynotify.core.sleep.coach import Coach, coming_night
from traynotify.core.sleep.plan import Plan, moved
from traynotify.core.state import Absence, Notice, State, move_times
from traynotify.core.user_day import lived_day, whole_day
from traynotify.i18n import _


class Engine:
    def __init__(self, settings: Settings, state: State, zone: tzinfo, as_of: datetime) -> None:
        """`as_of` is when `state` was last brought up to date. The engine changes it in place."""
        self._begin(Context(settings, state, zone, as_of))

    def _begin(self, context: Context) -> None:
        self.context = context
        self._hindsight: hindsight.Hindsight | None = None
        self.holds = Holds(context)
        self.popups = Popups(context, self.holds)
        self.coach = Coach(context, self.holds)
        self.reminders: dict[str, Reminder] = {}
        self.intervals: list[Interval] = []
        self._timers: list[timer.TimerReminder] = []
        self.sitting = Sitting(context)
        self.elsewhere = Elsewhere(context, self.sitting)
        self.breaks = Breaks(context, self.holds, self.popups, self.sitting, self.reminders)
        self._answers = Answers(context, self.popups, self.reminders)
        self._sleep = SleepAnswers(context, self.coach, self.popups, self.reminders)
        self._last_alive = context.now
        """If the app crashed, it was then or later."""
        self._has_caught_up = False
        self._rebuild_roster()

    def handle(self, event: Event, now: datetime) -> list[Effect]:
        """Raises UserError if the event asks for the impossible; no effect is lost by that."""
        by = event.by if isinstance(event, events.ClockChanged) else ZERO
        past = self._hindsight = self._hindsight and self._hindsight.unless_over(now - by)
        if isinstance(event, events.Start):
            self._doubt_the_clock(now)
        elif isinstance(event, events.ClockChanged) and abs(by) >= hindsight.SMALLEST_ERROR:
            if past and past.is_proved_wrong(by):
                return self._play_again(past, event, now)
            if self.holds.running:
                self._catch_up(now - by)
                self._doubt_the_clock(now, by).note(events.Start(self.holds.signals), now)
        effects = self._step(event, now, by)
        if self._hindsight:
            self._hindsight.follow(event, effects, self.context)
        return effects

    def _doubt_the_clock(self, now: datetime, jump: timedelta = ZERO) -> hindsight.Hindsight:
        self._hindsight = hindsight.Hindsight(self.context, now, jump)
        self.context.effects.append(events.ClockInDoubt())
        return self._hindsight

    def _play_again(
        self, past: hindsight.Hindsight, change: events.ClockChanged, now: datetime
    ) -> list[Effect]:
        on_screen, played = self.popups.keys_on_screen, list[Effect]()
        self._begin(replace(past.before, system_zone=change.zone))
        for at, step in past.steps(change.by):
            with suppress(UserError):  # by the true clock there may have been nothing to answer
                if isinstance(step, hindsight.Shown):
                    played += self._show_again(step.names, at)
                else:
                    played += self.handle(step, at)
        played += self.handle(events.TimePassed(), now)
        self.sitting.take()  # those minutes were counted the first time
        if self._hindsight:
            self._hindsight.lasts_from(now)
        return [
            events.ClockWasWrong(change.by, past.began_at),
            *past.retractions(),
            *filter(hindsight.is_news, played),
            *map(events.Withdraw, on_screen - self.popups.keys_on_screen),
        ]

    def _show_again(self, names: tuple[str, ...], at: datetime) -> list[Effect]:
        effects = self.handle(events.Tick(), at)
        for show in [each for each in effects if isinstance(each, events.Show)]:
            if show.names == names and not show.missed:
                return effects + self.handle(events.Delivered(show.key), at)
            self.popups.hand_back()
        return effects

    def _step(self, event: Event, now: datetime, jump: timedelta) -> list[Effect]:
        context = self.context
        # The history's answers come first, or catching up would miss the doses that they are for.
        is_behind = now != context.now or not self._has_caught_up
        if isinstance(event, events.ClockChanged) or (
            is_behind and not isinstance(event, events.Recorded)
        ):
            self._catch_up(now - jump)
        self._apply(event)
        for effect in context.effects:
            if isinstance(effect, events.Record):
                self.coach.observe(effect)
                water_question.observe(effect, context)
                self.breaks.firmness.observe(effect)
        self._drop_finished_timers()
        self._update_holds(context.now)
        self.popups.return_unseen(self.reminders.values())
        self.breaks.follow()
        present = self.holds.running and not context.state.absence
        self.holds.counts.follow(self.holds.raised, present, self._first_due)
        self.coach.judge()
        self.popups.withdraw_stale(self.reminders)
        self.popups.reword(self.reminders)
        return self.take_effects()

    def take_effects(self) -> list[Effect]:
        """A new engine may have some already."""
        effects, self.context.effects = self.context.effects, []
        return effects

    def wake_at(self) -> datetime:
        """The next time at which something happens without an event."""
        times = [self.holds.changes_at(), self.coach.wake_at(), self.breaks.changes_at()]
        for each in self.reminders.values():
            times += (each.changes_at(), self.popups.wake_at(each))
        return min(times)

    def redraw_at(self) -> datetime:
        """The next time at which a reminder stops looking due or missed. No rule depends on it."""
        now, settings, zone = self.context.now, self.context.settings, self.context.zone
        ends = [each.looks_due_until() for each in self.intervals]
        if self.missed_today():
            ends.append(whole_day(lived_day(now, settings, zone), settings, zone).end)
        return min((end for end in ends if end > now), default=NEVER)

    def missed_today(self) -> list[events.Occurrence]:
        own = (each for each in self.reminders.values() if isinstance(each, OwnClockReminder))
        missed = (each for reminder in own for each in reminder.missed_today())
        return sorted(missed, key=lambda each: (each.due, each.reminder))

    def _catch_up(self, now: datetime) -> None:
        context, state = self.context, self.context.state
        while context.now < (step := self.breaks.changes_at()) < now:
            self._catch_up(step)  # a guided break ends on time, even while the computer sleeps
        is_after_time_off = not self.holds.running and now != context.now
        off = time_off.lasting_until(now, context) if is_after_time_off else None
        if not self.holds.running:
            self.holds.counts.stop()
        if now < context.now:  # the clock was set back while the app was not running
            self._move_clock(now - context.now, context.system_zone)
        elif not self.holds.running and (jump := wrong_clock.jump_while_off(context, now)):
            self._move_clock(jump, context.system_zone)
            off = None
        elif wrong_clock.has_returned(context, context.now, now):
            self._rebuild_roster()
        if is_after_time_off:
            state.time_off = off
        since, context.now, self._has_caught_up = context.now, now, True
        for reminder in self.reminders.values():
            reminder.advance(since)
        for _name, occurrences in of_replaced(context):
            occurrences.linger(since)
        self._drop_finished_timers()
        self.breaks.advance(now - since)
        self.holds.counts.forget_ended()
        # An end that new settings or a new zone moved into the past counts from that change.
        if (end := self.holds.end_of(Hold.PAUSED)) and end <= now:
            self._end_pause(max(end, since))
        if (end := self.holds.end_of(Hold.QUIET)) and end <= now:
            state.quiet = None
            self._update_holds(max(end, since))
        if self.holds.raised or self.holds.meetings.spans:
            self._update_holds(now)  # one may be standing by now, or a meeting may have begun
        self._note_break()
        self.coach.judge()
        self.coach.forget_past_nights()
        self.holds.forget_quiet()

    def _update_holds(self, at: datetime) -> None:
        self.popups.take_away(self.holds.update(at), self.reminders.values(), at)

    def _first_due(self, signal: Hold) -> datetime:
        """When a signal first has a reminder to keep back. A notice is none."""
        held = (
            e
            for e in self.reminders.values()
            if not e.subject and self.holds.keeps(signal, e.passes())
        )
        return min((each.due_at() for each in held), default=NEVER)

    def _note_break(self) -> None:
        absence = self.context.state.absence
        if absence and self.holds.running and self.holds.break_begins_at() <= self.context.now:
            absence.is_break = True
            for interval in filter(Interval.is_rested, self.intervals):
                interval.interrupt()

    def _apply(self, event: Event) -> None:  # noqa: C901 - one flat case for each event
        context, state = self.context, self.context.state
        if isinstance(event, events.Tick | events.Sense) and not self.holds.running:
            return
        if isinstance(event, events.Goodnight | events.Morning) and not self.holds.running:
            state.time_off = None  # its end is this moment, which only the diary may know
        match event:
            case events.Tick():
                self.popups.show_next(self.reminders)
                self.breaks.start_by_itself()
            case events.TimePassed():
                pass  # catching up is all
            case events.Delivered(key):
                self.popups.delivered(key, self.reminders)
            case events.Undelivered():
                self.popups.undelivered()
            case events.Lost(keys):
                self.popups.lose(keys, self.reminders)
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
            case events.CalendarChanged():
                self.holds.meetings.take(event)
                self._change_roster()
            case events.LeaveMeeting():
                self.holds.meetings.leave()
            case events.RejoinMeeting():
                self.holds.meetings.rejoin()
            case events.Rename(old, new, settings):
                renames.rename(old, new, context)
                self.breaks.rename(old, new)
                self._change_settings(settings)
            case events.Done(names, with_glass):
                self._answers.done(self.targets(names), with_glass=with_glass)
            case events.Snooze(names, duration, from_now):
                length = duration or context.settings.snooze
                self._answers.snooze(self.targets(names), length, from_now=from_now)
            case events.Mark():
                self._answers.mark(event)
            case events.Unmark():
                self._answers.unmark(event)
            case events.Recorded():
                self._answers.follow_record(event)
            case events.AnsweredElsewhere(name, answer):
                self._answers.follow_answer(name, answer)
            case events.TimedElsewhere(name, since):
                if isinstance(reminder := self.reminders.get(name), OwnClockReminder):
                    reminder.count_from(since)
            case events.WasElsewhere(presence):
                self.elsewhere.hear(presence, self.intervals)
            case events.StartTimer(duration, name):
                timer.start(name, duration, context)
                state.has_used_timers = True
                self._change_roster()
            case events.CancelTimer(name):
                timer.cancel(name, context)
            case events.StartBreak():
                self.breaks.start(event)
                state.has_used_breaks = True
            case events.LeaveBreak():
                self.breaks.leave(event)
            case events.Reset(long_too):
                for interval in self.intervals:
                    (interval.start_over if long_too else interval.restart)(context.now, "reset")
            case events.Remind(name):
                name = name or targets.for_remind(self.reminders)
                self.popups.requested.append(self.find(name).name)
            case events.Pause():
                self._pause(event)
            case events.Resume():
                time_off.forget_pause(state)
                if state.pause:
                    self._end_pause(context.now)
            case events.Quiet(on):
                state.quiet = self.holds.until_morning() if on else None
            case events.Drink(ml):
                self._answers.drink(ml)
            case events.Goodnight():
                self._sleep.goodnight(event)
            case events.GoodnightDeleted():
                self._sleep.forget_goodnight()
            case events.Morning():
                self._sleep.morning(event)
            case events.Skip(night):
                self._sleep.skip(night)
            case events.Unskip(night):
                self._sleep.unskip(night)
            case events.KeepBedtime():
                self._sleep.keep_bedtime()
            case events.StartPlan(plan):
                self._start_plan(plan)
            case events.Restore():
                self._restore(event)
            case events.MovePlan(move):
                self._follow(moved(self.bedtime_plan(), move, coming_night(context)))
            case events.Welcomed():
                state.welcomed = True
            case events.AskedAboutLogin():
                state.asked_about_login = True
            case events.AskedAboutDays():
                state.asked_about_days = True
            case events.SetUpEnded():
                state.set_up = True
            case events.OfferedToIgnore(hold):
                state.offered_to_ignore = sorted({*state.offered_to_ignore, hold})
            case events.Post():
                self._post(event)
            case events.Retract(subject):
                self._retract(subject.name)
            case _:
                assert_never(event)

    def _rebuild_roster(self) -> None:
        for old, new in renames.follow_edit(self.context):
            self.breaks.rename(old, new)
        everyone = roster(self.context, self.holds, self.coach)
        self.reminders.clear()
        self.reminders.update(everyone)
        self.intervals = [each for each in everyone.values() if isinstance(each, Interval)]
        self._timers = [each for each in everyone.values() if isinstance(each, timer.TimerReminder)]

    def _change_roster(self, keeping: Collection[str] = ()) -> None:
        """For `keeping`, a jump from one range into another is no start: rule 1 wins over 2."""
        self._rebuild_roster()
        for interval in self.intervals:
            if interval.name in keeping:
                interval.state.ranges_seen_at = self.context.now
        self._catch_up(self.context.now)

    def _drop_finished_timers(self) -> None:
        for each in [each for each in self._timers if each.is_gone()]:
            self._timers.remove(each)
            del self.reminders[each.name]
            self.popups.forget([each.name])

    def _start(self, signals: Signals) -> None:
        """Rule 18."""
        context, state = self.context, self.context.state
        now, away_after = context.now, context.settings.away_after
        is_first_launch = state.is_before_first_launch
        crashed, state.running, self.holds.running = state.running, True, True
        if crashed:  # that took the pop-ups away, as a quit does
            stopped = frozenset({Hold.NOT_RUNNING})
            self.popups.take_away(stopped, self.reminders.values(), min(self._last_alive, now))
        if crashed and state.absence and not (state.absence.is_break or signals.locked):
            state.absence = None  # nobody knows how long it went on
        if signals.idle < away_after and not signals.locked and state.absence:
            state.counted_input_at = now
        self._sense(signals)
        for interval in self.intervals:
            if is_first_launch or max(interval.state.started_at, interval.state.anchored_at) > now:
                interval.begin()
            elif crashed and interval.runs_out_at() + away_after <= now:
                interval.restart(now, "not_running")

    def _quit(self) -> None:
        state, self._hindsight = self.context.state, None
        state.absence = state.absence or Absence(self.holds.last_input)
        state.absence.may_be_reading = False
        state.running = self.holds.running = False
        self.holds.signals = Signals()

    def _sense(self, signals: Signals) -> None:
        if time_away := self.holds.sense(signals):
            self.elsewhere.end(time_away, self.intervals, self.holds.last_input)
        else:
            self.sitting.count(self.holds.last_input, None)
        self._note_break()

    def _move_clock(self, by: timedelta, zone: tzinfo) -> None:
        """Rule 1: elapsed times move with the clock, so that their remainders stay."""
        context = self.context
        inside_hours = [each.name for each in self.intervals if each.span()]
        off = time_off.take_if_corrected(context.state, by)
        move_times(context.state, by)
        self.holds.move_clock(by)
        self.sitting.move_clock(by)
        self._last_alive += by
        self.popups.move_clock(by)
        context.now, context.system_zone = context.now + by, zone
        wrong_clock.follow(context, by)
        if off:
            time_off.put_back(off, context)
        self._change_roster(keeping=inside_hours)

    def _change_settings(self, settings: Settings) -> None:
        context, zone = self.context, self.context.zone
        inside_hours = [each.name for each in self.intervals if each.span()]
        if settings.sleep != context.settings.sleep:  # that is an answer, too
            self.coach.restore()
        if settings.reminders[WATER] != context.settings.reminders[WATER]:
            water_question.note_answer(context)
        context.settings = settings
        self._change_roster(keeping=inside_hours if context.zone != zone else [])

    def _restore(self, event: events.Restore) -> None:
        taken = restoring.restore(self.context, event)
        self.holds.meetings = Meetings(self.context)
        self._rebuild_roster()
        for name in taken:
            self.reminders[name].take_away(self.context.now)
        self._catch_up(self.context.now)

    def _pause(self, event: events.Pause) -> None:
        self.context.state.pause = self.holds.pause_for(event)
        time_off.forget_pause(self.context.state)
        self._sleep.pause()
        for interval in self.intervals:
            if Hold.PAUSED not in interval.passes():
                interval.interrupt()

    def _end_pause(self, at: datetime) -> None:
        self.context.state.pause = None
        self._update_holds(at)
        for interval in self.intervals:
            if interval.state.anchored_at <= at:  # else a range has started since
                interval.restart(at, "paused")

    def bedtime_plan(self) -> Plan:
        if not self.context.state.bedtime_plan:
            raise UserError(_("There is no plan."), "sleep shift preview")
        return self.context.state.bedtime_plan

    def _start_plan(self, plan: Plan) -> None:
        if self.context.state.bedtime_plan:
            raise UserError(_("There is a plan already. End it first."), "sleep shift cancel")
        self._follow(plan)

    def _follow(self, plan: Plan | None) -> None:
        self.context.state.bedtime_plan = plan
        self.context.state.clocks.pop(PLAN_REVIEW, None)
        self.coach.restore()
        self._change_roster()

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

    def find(self, name: str) -> Reminder:
        return targets.named(name, self.reminders, self.context)

    def targets(self, names: tuple[str, ...]) -> list[Reminder]:
        """Whom an answer is for."""
        return [*map(self.find, names)] or targets.unnamed(self.reminders, self.context)

    def latest_unlisted(self) -> tuple[str, ...]:
        """The latest pop-up, if it is a notice or a question that is still open."""
        latest = (self.reminders.get(name) for name in self.context.state.last_popup)
        return tuple(
            each.name for each in latest if each and not each.is_listed() and each.is_open()
        )
