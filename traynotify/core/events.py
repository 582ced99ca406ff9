"""What goes into the engine, and what comes out."""

from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum

from msgspec import Struct

from traynotify.core.hours import Span
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.diary import Instant
from traynotify.core.sleep.plan import Move, Plan


class Hold(StrEnum):
    PAUSED = "paused"
    QUIET = "quiet"
    AWAY = "away"
    DND = "dnd"
    CALL = "call"
    FULLSCREEN = "fullscreen"
    SHARING = "sharing"
    MEETING = "meeting"
    NOT_RUNNING = "not_running"


class Subject(Struct, frozen=True):
    """What a notice is about: the kind that its poster declares, and which one of that kind."""

    kind: str
    key: str

    @property
    def name(self) -> str:
        """As commands, JSON output and the files spell it."""
        return f"{self.kind}:{self.key}"

    @classmethod
    def named(cls, name: str) -> "Subject":
        """For a name that was typed or stored. Without a colon, it has no kind."""
        kind, colon, key = name.partition(":")
        return cls(kind * bool(colon), key)


MISSED = Subject("missed", "reminders")
"""The subject of the engine's own notice, which tells of what never appeared."""


TYPING_GAP = timedelta(seconds=2)


class Signals(Struct, frozen=True):
    """What the sensors say. One that cannot be read keeps its default, and so holds nothing."""

    idle: timedelta = timedelta(0)
    has_idle_alarm: bool = False
    """New readings will come unasked when `idle` reaches `away_after`."""
    locked: bool = False
    asleep: bool = False
    dnd: bool = False
    call: bool = False
    fullscreen: bool = False
    sharing: bool = False
    playing: bool = False
    """A film in a window. It counts as input, and holds nothing."""
    typing: bool = False
    """A key or the mouse was used within the last `TYPING_GAP`."""
    undecided: bool = False
    """A sensor has been asked, and has yet to answer. Pop-ups wait for that."""
    apps: dict[Hold, str] = {}
    """The app behind a signal, where that is known. No name reaches the state."""


class Start(Struct, frozen=True):
    signals: Signals = Signals()


class Quit(Struct, frozen=True):
    pass


class Tick(Struct, frozen=True):
    """Show what is ready. No other event does, so one at the same instant always comes first."""


class TimePassed(Struct, frozen=True):
    """Nothing else happened. Whoever asks the engine what is due sends this first."""


class Sense(Struct, frozen=True):
    signals: Signals


class ClockChanged(Struct, frozen=True):
    """The clock was set forward or back, or the system has a new zone."""

    by: timedelta
    zone: tzinfo


class SettingsChanged(Struct, frozen=True):
    settings: Settings


class CalendarChanged(Struct, frozen=True):
    """All that the calendar now holds, in any order. It stays until the next, even over a quit."""

    meetings: tuple[Span, ...] = ()
    days_off: frozenset[date] = frozenset()


class LeaveMeeting(Struct, frozen=True):
    """The user is not in the meeting that is under way."""


class RejoinMeeting(Struct, frozen=True):
    """Takes that back."""


class Rename(Struct, frozen=True):
    """New settings, in which a reminder has another name. It keeps all that it remembers."""

    old: str
    new: str
    settings: Settings


class Done(Struct, frozen=True):
    names: tuple[str, ...] = ()
    with_glass: bool = True
    """Whether an answer to water logs one."""


class Snooze(Struct, frozen=True):
    names: tuple[str, ...] = ()
    duration: timedelta | None = None
    from_now: bool = False
    """It was given as a time of day, so it is not added to what is left to wait."""


class Mark(Struct, frozen=True):
    """Answer one occurrence, early, on time or late, or correct its answer."""

    occurrence: "Occurrence"
    skipped: bool = False
    taken_at: datetime | None = None
    """If that was not now."""
    clock_error: timedelta = timedelta(0)
    """By how much the clock was wrong when the user chose that occurrence."""


class Unmark(Struct, frozen=True):
    """Take the answer to one occurrence back."""

    occurrence: "Occurrence"
    clock_error: timedelta = timedelta(0)


class Recorded(Struct, frozen=True):
    """What the history holds about the days around `now`. No time passes by it."""

    now: datetime
    occurrences: "list[Occurrence]"
    drunk: dict[date, float]
    is_saved: bool = True
    is_whole: bool = True
    """Every file could be read, so an answer that is not here was taken back."""


class Answered(Struct, frozen=True, omit_defaults=True):
    at: datetime
    until: datetime | None = None
    """The end of a snooze. Without one, it was Done."""


class AnsweredElsewhere(Struct, frozen=True):
    """On another of the user's computers."""

    name: str
    answer: Answered


class TimedElsewhere(Struct, frozen=True):
    """A reminder got its times on another computer, so what has fallen due since is due here."""

    name: str
    since: datetime


class Presence(Struct, frozen=True):
    """The user's latest time at a computer, as it tells the others."""

    at: datetime
    until: datetime
    goes_on: bool
    """Then `until` lies ahead, and is put off again and again."""
    sitting_since: datetime
    starts: dict[str, datetime]
    """When each interval last started there."""


class WasElsewhere(Struct, frozen=True):
    presence: Presence | None


class StartTimer(Struct, frozen=True):
    duration: timedelta
    name: str = ""


class CancelTimer(Struct, frozen=True):
    name: str


class StartBreak(Struct, frozen=True):
    """With neither, it is the break of the reminder that is due, or else of the next."""

    name: str = ""
    length: timedelta | None = None


class LeaveBreak(Struct, frozen=True):
    later: bool = False


class Reset(Struct, frozen=True):
    long_too: bool = True
    """The command restarts long intervals as well. The menu's Reset timer does not."""


class Remind(Struct, frozen=True):
    name: str | None = None


class Pause(Struct, frozen=True):
    """For a duration, until the next morning or that of a day, or else until resumed."""

    duration: timedelta | None = None
    until_morning: bool = False
    until_day: date | None = None


class Resume(Struct, frozen=True):
    pass


class Quiet(Struct, frozen=True):
    on: bool


class Drink(Struct, frozen=True):
    ml: float


class Welcomed(Struct, frozen=True):
    pass


class AskedAboutLogin(Struct, frozen=True):
    pass


class AskedAboutDays(Struct, frozen=True):
    """The user has had the question that the upgrade of the settings left."""


class OfferedToIgnore(Struct, frozen=True):
    """The user was asked whether to ignore the app behind a standing signal."""

    hold: Hold


class SetUpEnded(Struct, frozen=True):
    pass


class Goodnight(Struct, frozen=True):
    at: datetime
    noted: date | None = None
    noted_at: datetime | None = None
    """With the diary on, where it is kept. See `Coaching`."""
    is_over: bool = False
    """The diary has its morning already."""


class Morning(Struct, frozen=True):
    at: datetime
    checked_in: bool = False


class Skip(Struct, frozen=True):
    """No evening reminders on that night, or else tonight."""

    night: date | None = None


class GoodnightDeleted(Struct, frozen=True):
    """The diary no longer has the last goodnight, so the state lets go of its time too."""


class Unskip(Struct, frozen=True):
    """Take back a skip or a goodnight."""

    night: date


class KeepBedtime(Struct, frozen=True):
    """The bedtime is right, so remind every night, skipped ones too."""


class StartPlan(Struct, frozen=True):
    plan: Plan


class Restore(Struct, frozen=True):
    """An import takes up a backup's state, once its history and its settings are in."""

    state: dict[str, object]
    """A State, as plain data."""
    is_recent: bool
    added: frozenset[str]
    """The reminders whose settings came with it."""
    in_use: frozenset[str]
    """Those to which something has happened here that the backup does not know."""


class MovePlan(Struct, frozen=True):
    move: Move


class Post(Struct, frozen=True):
    """Add a notice or reword it. With `again`, one that has appeared or is snoozed is due now."""

    subject: Subject
    title: str
    body: str
    again: bool = True


class Retract(Struct, frozen=True):
    subject: Subject


class Delivered(Struct, frozen=True):
    """A backend took the pop-up. Only now does it count as shown."""

    key: str


class Undelivered(Struct, frozen=True):
    key: str


class Lost(Struct, frozen=True):
    """The desktop no longer has these pop-ups, and it was not the user who closed them."""

    keys: frozenset[str]


class DesktopChanged(Struct, frozen=True):
    """A backend may have come, so there is no need to wait before trying again."""


Event = (
    (Start | Quit | Tick | TimePassed | Sense | ClockChanged | SettingsChanged | Rename)
    | (Welcomed | AskedAboutLogin | AskedAboutDays | SetUpEnded | Recorded | Restore)
    | (
        Mark
        | Unmark
        | StartTimer
        | CancelTimer
        | CalendarChanged
        | LeaveMeeting
        | RejoinMeeting
        | OfferedToIgnore
    )
    | (Done | Snooze | Reset | Remind | Pause | Resume | Quiet | Drink)
    | (Goodnight | GoodnightDeleted | Morning)
    | (Skip | Unskip | KeepBedtime | StartPlan | MovePlan)
    | (StartBreak | LeaveBreak)
    | (AnsweredElsewhere | TimedElsewhere | WasElsewhere)
    | (Post | Retract | Delivered | Undelivered | Lost | DesktopChanged)
)


class Missed(Struct, frozen=True, omit_defaults=True):
    """An occurrence or a timer that the user may never have seen."""

    reminder: str
    due: datetime
    is_timer: bool = False


class Show(Struct, frozen=True):
    key: str
    names: tuple[str, ...]
    silent: bool
    """Only a timer breaks a hold with a sound, and not where others may hear it."""
    discreet: bool = False
    """Others may be watching, so it must leave out every title and text that the user wrote."""
    missed: tuple[Missed, ...] = ()
    """If there are any, this is the notice that tells of them, the oldest first."""
    urgent: bool = False
    """It has an important reminder or a timer."""


class Reword(Struct, frozen=True):
    """A pop-up that is up already loses the user's words, or gets them back."""

    show: Show


class Withdraw(Struct, frozen=True):
    key: str


class Outcome(StrEnum):
    SHOWN = "shown"
    ASKED = "asked"
    HELD = "held"
    DROPPED = "dropped"
    DONE = "done"
    SNOOZED = "snoozed"
    MISSED = "missed"
    BREAK_STARTED = "break_started"
    BREAK_ENDED = "break_ended"


class Record(Struct, frozen=True, omit_defaults=True):
    """Something that happened to a reminder."""

    at: datetime
    event: Outcome
    reminder: str
    reason: str = ""
    private: bool = False
    """It would tell when the user went to bed or got up, and must not be written down."""
    subject: Subject | None = None
    """Set if it is about a notice."""
    due: datetime | None = None
    """The time of what was missed."""


class HoldChanged(Struct, frozen=True, omit_defaults=True):
    at: datetime
    hold: Hold
    on: bool
    private: bool = False


class Drank(Struct, frozen=True):
    """A drink for the log."""

    at: datetime
    day: date
    ml: float


class BecameStanding(Struct, frozen=True):
    """A signal has held for too long, and holds no more. It names an app: never store it."""

    hold: Hold
    app: str


class Status(StrEnum):
    COMING = "coming"
    OPEN = "open"
    DONE = "done"
    LATE = "late"
    """Done after it was missed."""
    SKIPPED = "skipped"
    MISSED = "missed"

    @property
    def is_final(self) -> bool:
        return self not in (Status.COMING, Status.OPEN)


class Occurrence(Struct, frozen=True):
    """One time of a user's own clock reminder, or a long interval's Done. Three fields identify it."""

    reminder: str
    day: date
    slot: time
    """Which of its times it is. `due` is where that fell, and stays if the time is moved."""
    due: Instant
    state: Status
    answered_at: Instant | None = None
    id: str = ""
    """Of its fact, if it was read from the history."""


class OccurrenceChanged(Struct, frozen=True):
    """It got a final state, or another, or lost the one that it had."""

    occurrence: Occurrence
    recorded_as: time | None = None
    """The slot under which the history has it."""
    is_taken_back: bool = False


class Renamed(Struct, frozen=True):
    old: str
    new: str
    is_guessed: bool = False
    """From an edit of the file, so the user is to be told."""


class ClockInDoubt(Struct, frozen=True):
    """What is written down from now on may have to be moved."""


class ClockWasWrong(Struct, frozen=True):
    """All that was written down since the last ClockInDoubt happened so much later."""

    by: timedelta
    since: datetime
    """By the wrong clock."""


ForDesktop = Show | Reword | Withdraw | BecameStanding | Renamed
Effect = (
    ForDesktop | Record | HoldChanged | Drank | OccurrenceChanged | ClockInDoubt | ClockWasWrong
)
