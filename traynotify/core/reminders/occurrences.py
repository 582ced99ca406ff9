"""What became of each time of one of the user's own clock reminders.

An occurrence gets an entry in the state when its time comes, or when it is answered early. An
open entry ends as done, skipped or missed, and a missed one may still become late. How it ended
belongs to the history: an entry only carries that there, and from then on mirrors it.
"""

from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile

from msgspec.structs import replace

from traynotify.core.clock.localtime import DAY, MINUTE, NEVER, day_of, on_day
from traynotify.core.context import Context
from traynotify.core.events import (
    Missed,
    Occurrence,
    OccurrenceChanged,
    Outcome,
    Record,
    Recorded,
    Status,
)
from traynotify.core.reminders import missed
from traynotify.core.reminders.schedule import Schedule
from traynotify.core.settings.schema import ReminderSettings
from traynotify.core.state import Entry, OwnClock

LOOKS_BACK = 7 * DAY
KEPT_FOR = 8 * DAY
MARKS_AHEAD = 366 * DAY


class Occurrences:
    def __init__(
        self, name: str, context: Context, times: tuple[time, ...], days: Schedule, late: timedelta
    ) -> None:
        self._name = name
        self._context = context
        self._times = times
        self._schedule = self._as_written = days
        self.late = late
        self.memory = context.state.own_clocks.setdefault(name, OwnClock())
        if days.first or not days.picks_days_in_weeks:
            self.memory.first = None
        elif self.memory.first:
            self._schedule = replace(days, first=self.memory.first)

    @classmethod
    def of(cls, name: str, context: Context, wanted: ReminderSettings) -> "Occurrences":
        return cls(name, context, wanted.at or (), wanted.schedule, wanted.late)

    def from_day(self, start: date) -> Iterator[Entry]:
        """A blank entry for each occurrence from that day on that has none, in order."""
        zone = self._context.zone
        while day := self._schedule.next_day(start):
            taken = {each.at for each in self.memory.entries if each.day == day}
            yield from (
                Entry(day, at, on_day(day, at, zone)) for at in self._times if at not in taken
            )
            start = day + DAY

    def coming(self, start: date = date.min) -> Iterator[Entry]:
        """Those whose time had not come at the last look."""
        context, memory = self._context, self.memory
        if memory.looked_on is None:
            blanks = self.from_day(max(start, day_of(context.now, context.zone)))
            return (each for each in blanks if each.due >= context.now)
        looked = (memory.looked_on, memory.looked_at)
        return (each for each in self.from_day(max(start, looked[0])) if each.slot >= looked)

    def time_of(self, entry: Entry) -> datetime:
        """Where it stands today. An answered one keeps its `due` when its time is moved."""
        return on_day(entry.day, entry.at, self._context.zone)

    def limit(self, entry: Entry) -> datetime:
        """`late` after its time or its snooze, or else at the next one that day."""
        limit = max(entry.snoozed_until or entry.due, entry.due) + self.late
        # Two times that daylight saving skips fall on one instant, and both are to come.
        times = (on_day(entry.day, at, self._context.zone) for at in self._times if at > entry.at)
        return min(limit, next((at for at in times if at > self.time_of(entry)), NEVER))

    def catch_up(self, since: datetime) -> None:
        """Follow the settings and the clock, enter what has fallen due, and miss what is over."""
        context, memory = self._context, self.memory
        if self._schedule.picks_days_in_weeks and not self._schedule.first:
            memory.first = self._schedule.first_if_unsaid(self._times, context.now, context.zone)
            self._schedule = replace(self._schedule, first=memory.first)
        origins, memory.late = self._follow_times(), self.late
        other_days = memory.days != str(self._as_written)
        if memory.looked_on is None:
            self._begin()
        else:
            self._enter_due(origins, excused=other_days)
        if other_days or memory.times != self._times:
            memory.days, memory.times = str(self._as_written), self._times
            for entry in memory.entries:
                if entry.excused and self._is_missed_too_soon(entry):  # its time or day is back
                    entry.status, entry.excused = Status.OPEN, False
            self._look()
        self._follow_clock()
        if memory.looked_at in self._times:
            self._enter_due({at: at for at in self._times}, excused=False)  # due this very instant
        for entry in [each for each in memory.entries if each.status is Status.OPEN]:
            if not self._is_scheduled(entry):
                entry.status, entry.excused = Status.MISSED, True
            elif self.limit(entry) <= context.now:
                self._miss(entry, since)

    def linger(self, since: datetime) -> None:
        """For one that was replaced: what was open then stays so until its limit. No more come."""
        memory = self.memory
        if memory.looked_on:
            self._enter_due({at: at for at in self._times}, excused=True)
        memory.looked_on = None
        for entry in [each for each in memory.entries if each.status is Status.OPEN]:
            if self.limit(entry) <= self._context.now:
                self._miss(entry, since)

    def enter_open(self, since: datetime) -> None:
        """Those that fell due since then, before they were known here, and may still come."""
        now = self._context.now
        blanks = self._up_to_now(day_of(now, self._context.zone) - 2 * DAY)
        self.memory.entries += [e for e in blanks if e.due >= since and self.limit(e) > now]

    def _begin(self) -> None:
        """At the first launch, and the first after an upgrade, one that is late may still come."""
        context, memory = self._context, self.memory
        old, memory.inherited = memory.inherited, None
        self._excuse_those_over(context.now)  # they ended while it was switched off
        if old or context.state.is_before_first_launch:
            for entry in self._up_to_now(day_of(context.now, context.zone) - 2 * DAY):
                if self.limit(entry) > context.now and not (old and entry.day in old.settled):
                    entry.excused = entry.due < context.now
                    memory.entries.append(entry)
        for day in old.settled if old else ():
            # Its one time a day had appeared, or was answered; which of the two was not kept.
            at = self._times[0]
            entry = Entry(day, at, on_day(day, at, context.zone), excused=True, appeared=True)
            if old and day == old.day:
                entry.shown_at, entry.snoozed_until = old.shown_at, old.snoozed_until
            else:
                entry.status = Status.DONE
            memory.entries.append(entry)
        self._look()

    def _up_to_now(self, start: date) -> list[Entry]:
        return list(takewhile(lambda each: each.due <= self._context.now, self.from_day(start)))

    def _enter_due(self, origins: Mapping[time, time], *, excused: bool) -> None:
        context, memory = self._context, self.memory
        looked, oldest = (memory.looked_on or date.min, memory.looked_at), context.now - LOOKS_BACK
        fallen_due = [
            each
            for each in self._up_to_now(max(looked[0], day_of(oldest, context.zone)))
            # A time that was added waits for its next turn. One that was moved keeps its turn.
            if each.at in origins and (each.day, origins[each.at]) >= looked and each.due >= oldest
        ]
        is_new = not memory.entries  # so its last look was when it was added
        for entry in fallen_due:
            is_unseen = context.state.is_before_first_launch and entry.due < context.now
            entry.excused = excused or is_unseen or (is_new and entry.slot < looked)
            if not entry.excused or self.limit(entry) > context.now:
                memory.entries.append(entry)
        if fallen_due or on_day(*looked, context.zone) > context.now:
            self._look()
        if fallen_due:
            self._prune(on_time=context.now - fallen_due[-1].due < MINUTE)

    def _look(self, at: datetime | None = None) -> None:
        local = (at or self._context.now).astimezone(self._context.zone)
        self.memory.looked_on, self.memory.looked_at = local.date(), local.time().replace(fold=0)

    def _follow_times(self) -> dict[time, time]:
        """Carry entries over to the times that were moved. Returns what each time was before."""
        before, moves = self.memory.times, moved_times(self.memory.times, self._times)
        for entry in [each for each in self.memory.entries if each.at in moves]:
            if any(each.slot == (entry.day, moves[entry.at]) for each in self.memory.entries):
                self.memory.entries.remove(entry)  # the history has it at its new time already
                continue
            was, entry.at = entry.at, moves[entry.at]
            if entry.status.is_final and entry.is_listed:
                self._tell_history(entry, was=entry.recorded_as or was)
        return {moves.get(at, at): at for at in before}

    def _follow_clock(self) -> None:
        """A new time, zone or clock may put an occurrence elsewhere, even ahead of now again."""
        context, memory = self._context, self.memory
        for entry in [each for each in memory.entries if not each.is_answered]:
            due = self.time_of(entry)
            if due > context.now and not (entry.appeared or entry.snoozed_until):
                memory.entries.remove(entry)
                if entry.is_missed:
                    self.change(entry, Status.COMING)
                if memory.looked_on and entry.slot < (memory.looked_on, memory.looked_at):
                    self._look()
            elif entry.status is Status.OPEN and due + self.late > context.now:
                entry.due = due
            elif not (entry.appeared or entry.excused) and self._is_missed_too_soon(entry):
                self.change(entry, Status.OPEN)

    def _is_missed_too_soon(self, entry: Entry) -> bool:
        is_over = self.limit(entry) <= self._context.now
        return entry.status is Status.MISSED and not is_over and self._is_scheduled(entry)

    def _is_scheduled(self, entry: Entry) -> bool:
        return entry.at in self._times and self._schedule.next_day(entry.day) == entry.day

    def _miss(self, entry: Entry, since: datetime) -> None:
        context, limit = self._context, self.limit(entry)
        if not entry.shown_at and since < limit:
            context.effects.append(Record(limit, Outcome.DROPPED, self._name, "too_late"))
        entry.on_screen = False
        if entry.excused:
            entry.status = Status.MISSED
            return
        self.change(entry, Status.MISSED)
        context.effects.append(Record(context.now, Outcome.MISSED, self._name, due=entry.due))
        if not entry.was_seen:
            missed.tell(context, Missed(self._name, entry.due))

    def _prune(self, *, on_time: bool) -> None:
        """After a gap, the days from before it stay too, in case the clock has only strayed."""
        memory, today = self.memory, day_of(self._context.now, self._context.zone)
        days = sorted({each.day for each in memory.entries if each.day <= today})
        oldest = today - KEPT_FOR if on_time else min(days[-2 * KEPT_FOR.days :], default=today)
        memory.entries = [e for e in memory.entries if e.day >= oldest or e.status is Status.OPEN]

    def rewind(self) -> list[Entry]:
        """The clock has gone back to an earlier day. Returns the entries that it takes away."""
        now, memory = self._context.now, self.memory
        taken: list[Entry] = []
        for entry in list(memory.entries):
            # An answer stays if it was given ahead of time, or is too far off to be in the way.
            is_in_the_way = (entry.answered_at or now) > now and entry.due < now + LOOKS_BACK
            if entry.due > now and (is_in_the_way or not entry.is_answered):
                memory.entries.remove(entry)
                taken.append(entry)
                if entry.is_missed:
                    self.change(entry, Status.COMING)
            elif self._is_missed_too_soon(entry):
                entry.excused, entry.returns_at = False, entry.shown_at and now
                self.change(entry, Status.OPEN)
        return taken

    def skip_to(self, at: datetime) -> None:
        """The times before that passed only on a wrong clock, so none of them is missed."""
        self._excuse_those_over(at)
        if self.memory.looked_on:
            self._look(at)

    def _excuse_those_over(self, at: datetime) -> None:
        for entry in self.memory.entries:
            entry.excused |= entry.status is Status.OPEN and self.limit(entry) <= at

    def change(self, entry: Entry, status: Status, at: datetime | None = None) -> None:
        """Give it a final status, or take one away."""
        context, was_answered = self._context, entry.is_answered
        entry.status = status
        entry.answered_at = (at or context.now) if entry.is_answered else None
        missed.take_back(context, Missed(self._name, entry.due))
        is_taken_back = was_answered and not entry.is_answered
        self._tell_history(entry, was=entry.recorded_as, is_taken_back=is_taken_back)

    def _tell_history(self, entry: Entry, was: time | None, *, is_taken_back: bool = False) -> None:
        entry.recorded_as = None
        change = OccurrenceChanged(described(self._name, entry), was, is_taken_back)
        self._context.effects.append(change)

    def answer(self, entry: Entry, *, skipped: bool = False, at: datetime | None = None) -> None:
        was_missed = entry.status is Status.MISSED and not at
        is_over = was_missed or self.limit(entry) <= (at or self._context.now)
        if entry not in self.memory.entries:
            self.memory.entries.append(entry)
        entry.excused = False
        entry.close()
        taken = Status.LATE if is_over else Status.DONE
        self.change(entry, Status.SKIPPED if skipped else taken, at)

    def take_back(self, entry: Entry) -> None:
        now = self._context.now
        if self.limit(entry) <= now:
            self.change(entry, Status.MISSED)
        elif entry.due > now and not entry.appeared:
            self.change(entry, Status.COMING)
            self.memory.entries.remove(entry)
        else:
            self.change(entry, Status.OPEN)

    def follow_record(self, record: Recorded) -> None:
        """Take up what the history has, and give it what it has never had."""
        today, back = day_of(record.now, self._context.zone), self._context.state.set_back
        first, last = today - LOOKS_BACK + DAY, today + MARKS_AHEAD - DAY
        unmatched = {each.slot: each for each in self.memory.entries}
        for known in record.occurrences:
            if known.day >= first and not (back and known.answered_at in back.doubted):
                entry = unmatched.get((known.day, known.slot)) or self._stand_in(known)
                if self._take_up(entry, known):
                    if record.is_saved:
                        entry.recorded_as, entry.recorded_id = known.slot, known.id
                    unmatched.pop(entry.slot, None)
        for entry in unmatched.values():
            if entry.status.is_final and entry.is_listed and first <= entry.day <= last:
                if not (entry.is_answered and entry.recorded_as):
                    self._tell_history(entry, was=None)
                elif record.is_whole:  # it was taken back on another computer
                    entry.recorded_as = None
                    self.take_back(entry)

    def _stand_in(self, known: Occurrence) -> Entry:
        """One that is recorded under a time which this reminder lacks may still be due with it."""
        due = known.due.astimezone(UTC)
        if known.slot not in self._times:
            blanks = takewhile(lambda each: each.day == known.day, self.from_day(known.day))
            for entry in (*self.memory.entries, *blanks):
                if (entry.day, entry.due) == (known.day, due):
                    return entry
        return Entry(known.day, known.slot, due)

    def _take_up(self, entry: Entry, known: Occurrence) -> bool:
        """Whether the two now agree."""
        is_new = not any(each is entry for each in self.memory.entries)
        if not known.answered_at:
            if is_new and self.limit(entry) <= self._context.now:
                entry.status = Status.MISSED
                self.memory.entries.append(entry)
            return entry.is_missed
        self.memory.entries += [entry] * is_new
        was_missed, entry.excused = entry.is_missed, False
        if (entry.status, entry.answered_at) != (known.state, known.answered_at):
            entry.status, entry.answered_at = known.state, known.answered_at.astimezone(UTC)
            entry.close()
        if was_missed:
            self.change(entry, known.state, entry.answered_at)
        return True


def of_settings(context: Context) -> Iterator[Occurrences]:
    for name, wanted in context.settings.reminders.items():
        if wanted.at and wanted.enabled:
            yield Occurrences.of(name, context, wanted)


def of_replaced(context: Context) -> Iterator[tuple[str, Occurrences]]:
    for name, memory in context.state.own_clocks.items():
        if memory.is_replaced and memory.days:
            days = Schedule.read(memory.days)
            yield name, Occurrences(name, context, memory.times, days, memory.late)


def described(name: str, entry: Entry) -> Occurrence:
    return Occurrence(name, entry.day, entry.at, entry.due, entry.status, entry.answered_at)


def set_aside(memory: OwnClock, today: date) -> None:
    """For a reminder that is off or gone: its answers stay a while, and nothing more is missed."""
    memory.looked_on = memory.looked_on if memory.is_replaced else None
    memory.entries = [each for each in memory.entries if each.day >= today - KEPT_FOR]
    for entry in memory.entries:
        entry.on_screen = False


def moved_times(before: tuple[time, ...], after: tuple[time, ...]) -> dict[time, time]:
    """Pair the times that went with those that came: in order, or else the nearest first."""
    gone, new = [at for at in before if at not in after], [at for at in after if at not in before]
    if len(gone) == len(new):
        return dict(zip(gone, new, strict=True))
    moves: dict[time, time] = {}
    for old, at in sorted(((old, at) for old in gone for at in new), key=_distance):
        if old not in moves and at not in moves.values():
            moves[old] = at
    return moves


def _distance(pair: tuple[time, time]) -> int:
    first, second = (at.hour * 60 + at.minute for at in pair)
    return abs(first - second)
