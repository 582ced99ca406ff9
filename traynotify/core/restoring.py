"""What a backup keeps of the state, and what an import takes back. What is going on here stays.

A backup from today or yesterday is taken up as after a restart. Of an older one, only what still
lies ahead: nobody knows what was answered in between, so nothing is called missed.
"""

from collections.abc import Iterator
from datetime import timedelta

import msgspec
from msgspec.structs import replace

from traynotify.core.clock.localtime import day_of
from traynotify.core.context import Context
from traynotify.core.events import Restore, Status
from traynotify.core.language.text import matching_name
from traynotify.core.reminders import missed, timer
from traynotify.core.state import Absence, Entry, OwnClock, State, Suspension, new_state

NOT_KEPT = (
    *(
        "renaming",
        "set_back",
        "time_off",
        "counted_input_at",
        "hold_ended_at",
        "kept_back",
        "last_popup_at",
    ),  # this run's
    *(
        "fingerprints",
        "notices",
        "meetings",
        "days_off",
        "bedtime_plan",
    ),  # they come from elsewhere
    "asked_about_login",  # each computer has its own entry
)


def kept(state: State) -> State:
    blank = new_state()
    return replace(state, **{name: getattr(blank, name) for name in NOT_KEPT})


def restore(context: Context, event: Restore) -> list[str]:
    """Returns the intervals that it took, whose pop-ups are not on this screen."""
    backup = _Backup(context, event)
    backup.take_doses()
    backup.take_timers()
    backup.take_holds()
    backup.take_sleep()
    backup.take_the_rest()
    return list(backup.take_intervals())


class _Backup:
    def __init__(self, context: Context, event: Restore) -> None:
        self._context, self._event = context, event
        self._ours, self._theirs = context.state, msgspec.convert(event.state, State)

    def _goes_on(self, name: str) -> bool:
        """Whether that reminder carries on from where the backup left it."""
        return self._event.is_recent and name not in self._event.in_use

    def take_intervals(self) -> Iterator[str]:
        context = self._context
        for name in sorted(self._theirs.intervals.keys() & self._ours.intervals.keys()):
            theirs = self._theirs.intervals[name]
            if context.settings.reminders[name].is_long:
                done_at = context.last_done.get(name, theirs.started_at)
                is_wanted = name in self._event.added and done_at <= theirs.started_at
            else:
                is_wanted = self._goes_on(name)
            if is_wanted and max(theirs.started_at, theirs.anchored_at) <= context.now:
                self._ours.intervals[name] = theirs
                yield name

    def take_doses(self) -> None:
        """How each ended is in the history, which was imported first."""
        for name, theirs in self._theirs.own_clocks.items():
            ours = self._ours.own_clocks.get(name)
            if ours is None:  # its reminder is off or gone
                self._ours.own_clocks[name] = ours = replace(theirs, entries=[], inherited=None)
            elif name in self._event.added:
                ours.first, ours.days = theirs.first, theirs.days if theirs.first else ours.days
            if ours.times == theirs.times:
                for entry in theirs.entries:
                    self._take_entry(name, entry, ours)
                if name in self._event.added or self._goes_on(name):
                    self._look_back(ours, theirs)

    def _take_entry(self, name: str, entry: Entry, ours: OwnClock) -> None:
        now = self._context.now
        is_over = max(entry.due, entry.snoozed_until or entry.due) + ours.late <= now
        if (entry.status.is_final and entry.is_listed) or (is_over and not self._event.is_recent):
            return
        known = next((each for each in ours.entries if each.slot == entry.slot), None)
        if known and known.status is Status.OPEN and self._goes_on(name):
            ours.entries.remove(known)
        elif known:
            return
        entry.take_away(now, None)
        ours.entries.append(entry)

    def _look_back(self, ours: OwnClock, theirs: OwnClock) -> None:
        """So that a dose which fell due since the backup comes too."""
        if ours.looked_on and theirs.looked_on:
            looked = theirs.looked_on, theirs.looked_at.replace(tzinfo=None)
            if not self._event.is_recent:
                in_time = self._context.now - ours.late + timedelta(seconds=1)
                local = in_time.astimezone(self._context.zone)
                looked = max(looked, (local.date(), local.time()))
            ours.looked_on, ours.looked_at = min(looked, (ours.looked_on, ours.looked_at))

    def take_timers(self) -> None:
        context, ours = self._context, self._ours.timers
        for name, each in self._theirs.timers.items():
            left = each.ends_at - context.now
            has_rung = left <= timedelta(0)
            if has_rung and (left <= -timer.LATE or not self._goes_on(name)):
                continue
            if len(ours) < timer.MAX_TIMERS and not matching_name(name, ours):
                each.take_away(context.now, None)
                each.overslept |= has_rung and not each.appeared
                ours[timer.name_for(name, context)] = each

    def take_holds(self) -> None:
        ours, theirs = self._ours, self._theirs
        ours.pause = ours.pause or self._if_in_force(theirs.pause)
        ours.quiet = ours.quiet or self._if_in_force(theirs.quiet)
        ours.left_meetings = ours.left_meetings or [
            each for each in ours.meetings if each in theirs.left_meetings
        ]

    def _if_in_force(self, hold: Suspension | None) -> Suspension | None:
        context = self._context
        if hold and hold.until_morning_of:
            end = context.hours.morning(hold.until_morning_of, context.zone)
            return hold if end > context.now else None
        if hold and hold.until:
            return hold if hold.until > context.now else None
        return hold if self._event.is_recent else None

    def take_sleep(self) -> None:
        context, ours, theirs = self._context, self._ours, self._theirs
        for name, clock in theirs.clocks.items():
            if self._goes_on(name) and name in ours.clocks:
                ours.clocks[name] = replace(clock, on_screen=False)
        skipped = {*ours.coaching.skipped, *theirs.coaching.skipped}
        if self._event.is_recent and ours.coaching == new_state().coaching:
            ours.coaching = theirs.coaching
        last_night = day_of(context.now, context.zone) - timedelta(days=1)
        ours.coaching.skipped = sorted(day for day in skipped if day >= last_night)

    def take_the_rest(self) -> None:
        ours, theirs, now = self._ours, self._theirs, self._context.now
        for each in theirs.missed.untold[-missed.MAX_TOLD :]:
            if self._goes_on(each.reminder) and each not in ours.missed.untold:
                missed.tell(self._context, each)
        if ours.is_before_first_launch and not theirs.is_before_first_launch:
            left_at = theirs.absence.since if theirs.absence else now
            ours.absence = Absence(min(left_at, now))  # a first launch would start everything anew
        if self._event.is_recent and not (ours.last_popup or theirs.last_popup_was_a_notice):
            ours.last_popup = theirs.last_popup
        ours.offered_to_ignore = sorted({*ours.offered_to_ignore, *theirs.offered_to_ignore})
        asked_on = ours.ignored_water.asked_on or theirs.ignored_water.asked_on
        ours.ignored_water.asked_on = asked_on
        answered_on = ours.ignored_water.answered_on or theirs.ignored_water.answered_on
        ours.ignored_water.answered_on = answered_on
        ours.welcomed |= theirs.welcomed
        ours.has_used_timers |= theirs.has_used_timers
        ours.has_used_breaks |= theirs.has_used_breaks
        ours.set_up |= theirs.set_up
        ours.asked_about_days |= theirs.asked_about_days
