"""All that the rules remember across a restart.

Every datetime here is in UTC and marks real elapsed time, so a reset clock moves them all
together. What belongs to the calendar stays: dates, times of day, and the fields in `_FIXED`.
"""

from datetime import date, datetime, time, timedelta

from msgspec import Struct, field
from msgspec.structs import replace

from traynotify.core.clock.localtime import NEVER
from traynotify.core.events import Hold, Missed, Status, Subject
from traynotify.core.hours import Span
from traynotify.core.sleep.plan import Plan


class IntervalState(Struct, omit_defaults=True):
    """An interval reminder."""

    started_at: datetime
    anchored_at: datetime
    """Its last start under rule 2 or 3, from which rule 5 counts."""
    ranges_seen_at: datetime
    """Ranges that start up to this time have been applied."""
    in_breaks: timedelta = timedelta(0)
    added: timedelta = timedelta(0)
    """Snoozes given ahead of time."""
    snoozed_until: datetime | None = None
    not_before: datetime | None = None
    """A snooze that a break must not bring forward."""
    shown_at: datetime | None = None
    """Set while it is open."""
    unseen: bool = False
    """Handed over under Do Not Disturb, or lost by the desktop, so perhaps never seen."""
    on_screen: bool = False


class SleepClock(Struct, omit_defaults=True):
    """A sleep reminder."""

    settled: list[date] = []
    """The last few days whose occurrence has appeared or was answered."""
    day: date | None = None
    """The day of the occurrence that is open or snoozed."""
    shown_at: datetime | None = None
    snoozed_until: datetime | None = None
    on_screen: bool = False
    times: int = 0
    """How often that occurrence has appeared, `remind` aside."""


class Showing(Struct, omit_defaults=True, kw_only=True):
    """How far something that comes once, and waits for an answer, has got."""

    appeared: bool = False
    shown_at: datetime | None = None
    """When it last appeared, unless it was snoozed since."""
    on_screen: bool = False
    snoozed_until: datetime | None = None
    """It stays after the snooze is over, since the limit counts from it."""
    returns_at: datetime | None = None
    """When a hold took its pop-up away, or when an unseen one is to come again."""
    unseen: bool = False
    """As an interval's."""

    @property
    def was_seen(self) -> bool:
        return self.appeared and not self.unseen

    def next_at(self, due: datetime, again: timedelta | None) -> datetime:
        if not self.shown_at:
            return self.snoozed_until or due
        return self.returns_at or (self.shown_at + again if again else NEVER)

    def show(self, now: datetime, *, unseen: bool) -> None:
        self.appeared, self.shown_at, self.on_screen, self.returns_at = True, now, True, None
        self.unseen = unseen
        if self.snoozed_until:
            self.snoozed_until = min(self.snoozed_until, now)

    def take_away(self, at: datetime, again: timedelta | None) -> None:
        if self.on_screen:
            self.on_screen, self.returns_at = False, min(at, self.next_at(at, again))

    def come_again(self, at: datetime, again: timedelta | None) -> None:
        if self.unseen and not self.returns_at:
            self.returns_at = min(at, self.next_at(at, again))

    def snooze(self, now: datetime, duration: timedelta) -> None:
        self.snoozed_until = max(now, self.snoozed_until or now) + duration
        self.shown_at = None
        self.close()

    def close(self) -> None:
        """It has an answer."""
        self.on_screen, self.unseen, self.returns_at = False, False, None


class Entry(Showing):
    """An occurrence of a user's own clock reminder."""

    day: date
    at: time
    """Which of the reminder's times it stands for. It follows when that time is moved."""
    due: datetime
    status: Status = Status.OPEN
    answered_at: datetime | None = None
    excused: bool = False
    """The app was not watching over it from its time on, so it ends without a trace."""
    recorded_as: time | None = None
    """Its slot in the history. Once it is there, `status` only mirrors what the history says."""
    recorded_id: str = ""
    """By this, an answer that a damaged file lost is told from one that was taken back."""

    @property
    def slot(self) -> tuple[date, time]:
        return self.day, self.at

    @property
    def is_answered(self) -> bool:
        return self.status in (Status.DONE, Status.LATE, Status.SKIPPED)

    @property
    def is_missed(self) -> bool:
        return self.status is Status.MISSED and not self.excused

    @property
    def is_listed(self) -> bool:
        return self.status is Status.OPEN or not self.excused


class OwnClock(Struct, omit_defaults=True):
    """A user's own clock reminder."""

    entries: list[Entry] = []
    looked_on: date | None = None
    looked_at: time = time()
    """What the clock read at the last look. Earlier times have their entries, or never will."""
    times: tuple[time, ...] = ()
    days: str = ""
    late: timedelta = timedelta(hours=4)
    """Its settings at the last look, by which a change is noticed, even with the app off."""
    first: date | None = None
    """What its weeks count from, if its settings have no date."""
    is_replaced: bool = False
    """It went in an edit in which another came, so what was open stays listed."""
    asked_for: Showing | None = None
    """A pop-up that `remind` or `snooze` asked for while no occurrence was open."""
    inherited: SleepClock | None = None
    """What format 1 kept. It becomes entries once the reminder's time is known."""


class Timer(Showing):
    """A timer, as in `timer 20m tea`."""

    due: datetime
    length: timedelta
    overslept: bool = False
    """It fell due while the computer slept or the app was off, and has not appeared since."""

    @property
    def ends_at(self) -> datetime:
        return self.snoozed_until or self.due


class MissedNews(Struct, omit_defaults=True):
    untold: list[Missed] = []
    due_at: datetime | None = None
    told: list[Missed] = []
    """What its pop-up says, while that is open."""
    unseen: bool = False

    def rename(self, old: str, new: str) -> None:
        for items in (self.untold, self.told):
            items[:] = (replace(e, reminder=new) if e.reminder == old else e for e in items)


class SetBack(Struct, omit_defaults=True):
    """The clock went back to an earlier day."""

    reading: datetime
    """What it read before."""
    since: datetime
    known_until: datetime
    """If the clock returns, the occurrences from then on are to be looked at again."""
    doubted: list[datetime] = []
    """The times of the answers that lie ahead again."""

    @property
    def distance(self) -> timedelta:
        """How far the clock is now behind the one from before."""
        return self.reading - self.since


class Count(Struct, omit_defaults=True):
    """How long a signal has kept reminders back."""

    total: timedelta = timedelta(0)
    since: datetime | None = None
    """The time from then on is still to be added. It may lie ahead."""
    off_since: datetime | None = None
    """Since then the signal has been off, with the user present."""


class Suspension(Struct, omit_defaults=True):
    """A pause or quiet mode. With neither end, it lasts until the user ends it."""

    until: datetime | None = None
    until_morning_of: date | None = None
    overnight: bool = False
    """Quiet mode that lets the morning reminders and the user's own `at` reminders through."""


class TimeOff(Struct, omit_defaults=True):
    """The last time with the app off, as the clock had it, and what was running before it."""

    since: datetime
    until: datetime
    pause: Suspension | None = None
    timers: dict[str, Timer] = {}


class Absence(Struct, omit_defaults=True):
    since: datetime
    is_break: bool = False
    may_be_reading: bool = False
    """By idleness alone, and soon after the last absence or the launch."""
    locked_at: datetime | None = None
    """Or when the computer went to sleep."""


class Notice(Struct):
    subject: Subject
    title: str
    body: str
    due_at: datetime | None
    """None once it has appeared."""


class Coaching(Struct, omit_defaults=True):
    """All that the sleep reminders keep. Without the diary, that is a count and a few dates."""

    ignored: int = 0
    last_shown: date | None = None
    unanswered: bool = False
    """The last night shown may yet turn out to be ignored."""
    left_up: int = 0
    """That night's pop-ups, but for those that a hold took away."""
    ask_from: date | None = None
    asked_on: date | None = None
    skipped: list[date] = []
    noted: date | None = None
    """The night in which the diary has the last goodnight, until that is taken back."""
    noted_at: datetime | None = None
    """Its time there, which tells it from that night's other sleeps."""


class IgnoredWater(Struct, omit_defaults=True):
    popups: dict[date, int] = {}
    """On the last few days that had any, since the last answer or question."""
    answered_on: date | None = None
    asked_on: date | None = None
    is_open: bool = False
    snoozed_until: datetime | None = None


class State(Struct):
    running: bool
    """Still true at a launch after a crash."""
    intervals: dict[str, IntervalState]
    clocks: dict[str, SleepClock] = {}
    own_clocks: dict[str, OwnClock] = {}
    timers: dict[str, Timer] = {}
    missed: MissedNews = field(default_factory=MissedNews)
    set_back: SetBack | None = None
    time_off: TimeOff | None = None
    renaming: list[tuple[str, str]] = []
    """Old and new names, until all of the history is known to have followed."""
    fingerprints: dict[str, int] = {}
    """Of each reminder's settings, by which one is known under another name."""
    notices: dict[str, Notice] = {}
    ignored_water: IgnoredWater = field(default_factory=IgnoredWater)
    coaching: Coaching = field(default_factory=Coaching)
    bedtime_plan: Plan | None = field(default=None, name="shift")
    pause: Suspension | None = None
    quiet: Suspension | None = None
    absence: Absence | None = None
    counted_input_at: datetime | None = None
    """The last moment that counts as input though the idle counter may not know it."""
    hold_ended_at: dict[Hold, datetime] = {}
    kept_back: dict[Hold, Count] = {}
    meetings: list[Span] = []
    """From the calendar, as are `days_off`. Kept so that a launch and `preview` know them."""
    days_off: list[date] = []
    left_meetings: list[Span] = []
    """Those that the user is not in after all."""
    last_popup_at: datetime | None = None
    last_popup: tuple[str, ...] = ()
    last_popup_was_a_notice: bool = False
    welcomed: bool = False
    asked_about_login: bool = False
    asked_about_days: bool = False
    set_up: bool = False
    """Or declined to."""
    has_used_timers: bool = False
    has_used_breaks: bool = False
    offered_to_ignore: list[Hold] = []
    """By signal and not by app, since no app's name may be stored."""

    @property
    def is_night(self) -> bool:
        """Whether the quiet of a goodnight is in force."""
        return self.quiet is not None and self.quiet.overnight

    @property
    def is_before_first_launch(self) -> bool:
        return not self.running and self.absence is None  # every quit leaves an absence


_FIXED = {
    (Coaching, "noted_at"),
    (Entry, "due"),
    (Entry, "answered_at"),
    (Missed, "due"),
    (Span, "start"),
    (Span, "end"),
    (SetBack, "reading"),
    (SetBack, "known_until"),
}


def new_state() -> State:
    return State(running=False, intervals={})


def move_times(value: object, by: timedelta) -> None:
    """Move every datetime in a state, or in a part of one, in place."""
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, datetime):
                value[key] = item + by
            else:
                move_times(item, by)
    elif isinstance(value, list):
        for item in value:
            move_times(item, by)
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            item = getattr(value, name)
            if not isinstance(item, datetime):
                move_times(item, by)
            elif (type(value), name) not in _FIXED:
                setattr(value, name, item + by)
