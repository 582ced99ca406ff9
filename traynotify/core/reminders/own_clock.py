"""The user's own reminders at times of day: when each appears, and what an answer is for."""

import shlex
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain, takewhile

from traynotify.core.clock.localtime import DAY, HOUR, LONG_AGO, MINUTE, NEVER, day_of
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.events import Answered, Hold, Occurrence, Recorded, Status
from traynotify.core.holds.keeping import Holds
from traynotify.core.language import wording
from traynotify.core.reminders.base import Appearance, Reminder, not_due
from traynotify.core.reminders.occurrences import MARKS_AHEAD, Occurrences, described
from traynotify.core.settings.schema import ReminderSettings
from traynotify.core.state import Entry, Showing
from traynotify.core.user_day import lived_day
from traynotify.i18n import _

DONE_REACHES_BACK, DONE_REACHES_AHEAD = 24 * HOUR, 2 * HOUR
ASKED_FOR_STAYS = HOUR
STILL_MEANT_FOR = 12 * HOUR
_THROUGH_GOODNIGHT = frozenset({Hold.QUIET})


class WhichDoseError(UserError):
    """Done may mean a missed occurrence or a coming one."""

    def __init__(self, name: str, missed: str, coming: str) -> None:
        message = _(
            "{name} was missed at {missed}, and comes at {coming}, so neither was marked. "
            "Choose one in the day's list."
        )
        super().__init__(
            message.format(name=name, missed=missed, coming=coming),
            f"day [DATE] --done {shlex.quote(name)} --at TIME",
        )
        self.name = name


class OwnClockReminder(Reminder):
    rank = 0

    def __init__(self, name: str, context: Context, wanted: ReminderSettings) -> None:
        super().__init__(name, context, important=wanted.important)
        self._again = wanted.again
        self._occurrences = Occurrences.of(name, context, wanted)
        self._memory = self._occurrences.memory
        self._plan()
        self._has_looked = False

    def _plan(self) -> None:
        """Work out once what every wake asks for. Whatever changes an entry ends with this."""
        memory, limit = self._memory, self._occurrences.limit
        self._open: list[tuple[Showing, datetime, datetime]] = [
            (each, each.next_at(each.due, self._again), limit(each))
            for each in memory.entries
            if each.status is Status.OPEN
        ]
        """Each with when it is to appear next, and its limit."""
        if extra := memory.asked_for:
            start = extra.snoozed_until or extra.shown_at or LONG_AGO
            self._open.append((extra, extra.next_at(NEVER, None), start + ASKED_FOR_STAYS))
        coming = next(self._occurrences.coming(), None)
        self._next = (coming.due, limit(coming)) if coming else (NEVER, NEVER)
        self._due_at = min([self._next[0], *(at for _each, at, end in self._open if at < end)])
        self._changes_at = min([self._next[0], *(end for _each, _at, end in self._open)])
        self._is_open = any(each.shown_at for each, _at, _end in self._open)

    def passes(self) -> frozenset[Hold]:
        if self._context.state.is_night:
            return self._passes | _THROUGH_GOODNIGHT
        return self._passes

    def advance(self, since: datetime) -> None:
        now = self._context.now
        if self._has_looked and now < self._changes_at:
            return
        if self._memory.asked_for and self._open[-1][2] <= now:
            self._memory.asked_for = None
        self._occurrences.catch_up(since)
        self._has_looked = True
        self._plan()

    def count_from(self, since: datetime) -> None:
        self._occurrences.enter_open(since)
        self._plan()

    def due_at(self) -> datetime:
        return self._due_at

    def changes_at(self) -> datetime:
        return self._changes_at

    def lapses_at(self) -> datetime:
        now = self._context.now
        return min((end for _each, at, end in self._open if at <= now), default=NEVER)

    def expected_at(self, holds: Holds) -> datetime:
        passes, soonest = self.passes(), NEVER
        for _each, due, limit in self._open:
            if due < limit:
                at = holds.expected_at(due, passes, self.important)
                if at == NEVER:
                    return NEVER
                soonest = min(soonest, at) if at < limit else soonest
        return max(min(soonest, self._first_in_time(holds)), self._context.now)

    def _first_in_time(self, holds: Holds) -> datetime:
        """When the first coming occurrence that no hold outlasts will appear."""
        due, limit = self._next
        while due != NEVER:
            at = holds.expected_at(due, self.passes(), self.important)
            if at < limit or at == NEVER:
                return at
            coming = self._occurrences.coming(day_of(at, self._context.zone) - 2 * DAY)
            if not (entry := next((e for e in coming if self._occurrences.limit(e) > at), None)):
                break
            due, limit = entry.due, self._occurrences.limit(entry)
        return NEVER

    def is_open(self) -> bool:
        return self._is_open

    def mark_shown(self, how: Appearance) -> None:
        now = self._context.now
        due = [(at, each) for each, at, _end in self._open if at <= now]
        shown = min(due, key=lambda pair: pair[0])[1] if due else self._meant()
        unseen = how.unseen and shown is not None
        if shown is None:  # `remind` takes no occurrence's turn
            shown = self._memory.asked_for = Showing()
        for each, _at, _end in self._open:
            each.on_screen = False  # this pop-up takes the place of an earlier one
        shown.show(now, unseen=unseen)
        self._plan()

    def take_away(self, at: datetime) -> None:
        if self._is_open:
            for each, _at, _end in self._open:
                each.take_away(at, self._again)
            self._memory.asked_for = None
            self._plan()

    def is_unseen(self) -> bool:
        return any(each.unseen for each, _at, _end in self._open)

    def lose(self) -> None:
        for each, _at, _end in self._open:
            each.unseen |= each.on_screen

    def come_again(self, at: datetime) -> None:
        for each, _at, _end in self._open:
            each.come_again(at, self._again)
        self._plan()

    def _meant(self) -> Showing | None:
        """The open occurrence. Of two, the one that appeared last."""
        opened = (each for each, _at, _end in self._open)
        return max(
            opened, key=lambda e: (isinstance(e, Entry), e.shown_at or LONG_AGO), default=None
        )

    def _for_done(self) -> Entry | None:
        return meant if isinstance(meant := self._meant(), Entry) else self._nearest()

    def done_would_answer(self) -> datetime | None:
        """The time of that occurrence."""
        entry = self._for_done()
        return entry.due if entry and not entry.is_answered else None

    def done(self) -> None:
        entry = self._for_done()
        if entry and not entry.is_answered:
            self._occurrences.answer(entry)
        elif not self._meant():
            raise self._answered_already(entry)
        self._memory.asked_for = None
        self._plan()

    def skip(self) -> None:
        """The open occurrence, if there is one."""
        if isinstance(meant := self._meant(), Entry):
            self._occurrences.answer(meant, skipped=True)
        self._memory.asked_for = None
        self._plan()

    def _nearest(self) -> Entry | None:
        now, zone = self._context.now, self._context.zone
        first, last = now - DONE_REACHES_BACK, now + DONE_REACHES_AHEAD
        blanks = self._occurrences.from_day(day_of(first, zone))
        # A blank in the past is from before the reminder was there. A recent one may be meant.
        unseen = (
            each
            for each in takewhile(lambda each: each.due <= last, blanks)
            if each.day >= day_of(now, zone) or now - each.due <= STILL_MEANT_FOR
        )
        known = chain(self._memory.entries, unseen)
        near = [each for each in known if first <= self._occurrences.time_of(each) <= last]
        missed = [each for each in near if each.is_missed]
        coming = [each for each in near if each.status is Status.OPEN and each.due > now]
        if missed and coming:
            latest = max(missed, key=lambda each: each.due)
            raise WhichDoseError(self.name, self._when(latest), self._when(coming[0]))
        return min(
            near,
            key=lambda each: (abs(self._occurrences.time_of(each) - now), each.due),
            default=None,
        )

    def _when(self, entry: Entry) -> str:
        return wording.dated(entry.due, self._context.now, self._context.zone)

    def _answered_already(self, entry: Entry | None) -> UserError:
        if not (entry and entry.answered_at):
            return not_due(self.name)
        if entry.status is Status.SKIPPED:
            message = _("{name} was already skipped at {time}.")
        else:
            message = _("{name} was already marked done at {time}.")
        time = wording.moment(entry.answered_at, self._context.now, self._context.zone)
        which = _("It was due at {time}.").format(time=self._when(entry))
        return UserError(f"{message.format(name=self.name, time=time)} {which}")

    def snooze(self, duration: timedelta) -> None:
        (self._meant() or self._once_more()).snooze(self._context.now, duration)
        self._plan()

    def waits_until(self) -> datetime:
        meant = self._meant()
        return (meant and meant.snoozed_until) or self._context.now

    def snooze_ends_at(self) -> datetime:
        ends = (each.snoozed_until for each, _at, _end in self._open)
        return max(filter(None, ends), default=self._context.now)

    def follow_answer(self, answer: Answered) -> None:
        """A Done comes by the history, which knows the dose that it was for."""
        now, meant = self._context.now, self._meant()
        is_for_it = isinstance(meant, Entry) and meant.due <= answer.at + MINUTE
        if meant and is_for_it and answer.until and answer.until > now:
            meant.snoozed_until = None
            meant.snooze(now, answer.until - now)
            self._plan()

    def _once_more(self) -> Showing:
        """A pop-up for the one that appeared last and was then missed. It stays missed."""
        shown = (each for each in self._memory.entries if each.shown_at)
        last = max(shown, key=lambda each: each.due, default=None)
        oldest = self._context.now - STILL_MEANT_FOR
        if not last or last.is_answered or (last.shown_at or LONG_AGO) < oldest:
            raise not_due(self.name)
        self._memory.asked_for = Showing()
        return self._memory.asked_for

    def missed_today(self) -> Iterator[Occurrence]:
        """Those that reached their limit in the day that the user is living."""
        context = self._context
        for entry in (each for each in self._memory.entries if each.is_missed):
            missed_on, today = (
                lived_day(at, context.settings, context.zone)
                for at in (self._occurrences.limit(entry), context.now)
            )
            if missed_on >= today:
                yield described(self.name, entry)

    def coming_on(self, day: date) -> Iterator[Occurrence]:
        for entry in takewhile(lambda each: each.day == day, self._occurrences.coming(day)):
            entry.status = Status.COMING
            yield described(self.name, entry)

    def mark(self, entry: Entry, *, skipped: bool, at: datetime | None) -> None:
        if entry.is_answered and skipped == (entry.status is Status.SKIPPED) and not at:
            raise self._answered_already(entry)
        self._occurrences.answer(entry, skipped=skipped, at=at)
        self._memory.asked_for = None
        self._plan()

    def take_back(self, entry: Entry) -> None:
        self._occurrences.take_back(entry)
        self._occurrences.catch_up(self._context.now)
        self._plan()

    def follow_record(self, record: Recorded) -> None:
        self._occurrences.follow_record(record)
        self._plan()

    def find(self, wanted: Occurrence, clock_error: timedelta) -> Entry | None:
        """A clock that was wrong by days showed another day's, which stood for the nearest."""
        now, due = self._context.now, wanted.due + clock_error
        is_another_day = abs(clock_error) >= DAY / 2
        day = day_of(due, self._context.zone) - DAY if is_another_day else wanted.day
        blanks = self._occurrences.from_day(day) if clock_error else self._occurrences.coming(day)
        near = takewhile(lambda each: each.day <= day + 2 * DAY * is_another_day, blanks)
        listed = [
            each
            for each in chain(self._memory.entries, near)
            if (each.is_listed or clock_error) and each.due - now <= MARKS_AHEAD
        ]
        if is_another_day:
            return min(listed, key=lambda each: abs(each.due - due), default=None)
        return next((each for each in listed if each.slot == (wanted.day, wanted.slot)), None)
