"""All that the rules remember across a restart.

Every datetime here is in UTC and marks real elapsed time, so a reset clock moves them all
together. What belongs to the calendar is a date, which stays.
"""

from datetime import date, datetime, timedelta

from msgspec import Struct, field

from traynotify.core.events import Hold, Subject
from traynotify.core.sleep.shift import Plan


class Timer(Struct, omit_defaults=True):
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
    """Handed over under Do Not Disturb, so perhaps never seen."""


class Occurrences(Struct, omit_defaults=True):
    """A clock reminder."""

    settled: list[date] = []
    """The last few days whose occurrence has appeared or was answered."""
    day: date | None = None
    """The day of the occurrence that is open or snoozed."""
    shown_at: datetime | None = None
    snoozed_until: datetime | None = None


class Suspension(Struct, omit_defaults=True):
    """A pause or quiet mode. With neither end, it lasts until the user ends it."""

    until: datetime | None = None
    until_morning_of: date | None = None
    overnight: bool = False
    """Quiet mode that lets the morning reminders and the user's own `at` reminders through."""


class Absence(Struct, omit_defaults=True):
    since: datetime
    is_break: bool = False


class Notice(Struct):
    subject: Subject
    title: str
    body: str
    due_at: datetime | None
    """None once it has appeared."""


class Coaching(Struct, omit_defaults=True):
    """All that the sleep reminders keep, diary or no diary: a count and a few dates."""

    ignored: int = 0
    last_shown: date | None = None
    unanswered: bool = False
    """The last night shown may yet turn out to be ignored."""
    ask_from: date | None = None
    asked_on: date | None = None
    skipped: list[date] = []


class State(Struct):
    running: bool
    """Still true at a launch after a crash."""
    timers: dict[str, Timer]
    clocks: dict[str, Occurrences] = {}
    notices: dict[str, Notice] = {}
    coaching: Coaching = field(default_factory=Coaching)
    shift: Plan | None = None
    pause: Suspension | None = None
    quiet: Suspension | None = None
    absence: Absence | None = None
    counted_input_at: datetime | None = None
    """The last moment that counts as input though the idle counter may not know it."""
    hold_ended_at: dict[Hold, datetime] = {}
    last_popup_at: datetime | None = None
    last_popup: tuple[str, ...] = ()
    last_popup_was_a_notice: bool = False
    welcomed: bool = False

    @property
    def is_night(self) -> bool:
        """Whether the quiet of a goodnight is in force."""
        return self.quiet is not None and self.quiet.overnight


def new_state() -> State:
    return State(running=False, timers={})


def shift_times(value: object, by: timedelta) -> None:
    """Move every datetime in a state, or in a part of one, in place."""
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, datetime):
                value[key] = item + by
            else:
                shift_times(item, by)
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            item = getattr(value, name)
            if isinstance(item, datetime):
                setattr(value, name, item + by)
            else:
                shift_times(item, by)
