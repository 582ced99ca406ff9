"""What goes into the engine, and what comes out."""

from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum

from msgspec import Struct

from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.shift import Move, Plan


class Hold(StrEnum):
    PAUSED = "paused"
    QUIET = "quiet"
    AWAY = "away"
    DND = "dnd"
    CALL = "call"
    FULLSCREEN = "fullscreen"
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


class Signals(Struct, frozen=True):
    """What the sensors say. One that cannot be read keeps its default, and so holds nothing."""

    idle: timedelta = timedelta(0)
    locked: bool = False
    asleep: bool = False
    dnd: bool = False
    call: bool = False
    fullscreen: bool = False


class Start(Struct, frozen=True):
    signals: Signals = Signals()


class Quit(Struct, frozen=True):
    pass


class Tick(Struct, frozen=True):
    """Show what is ready. No other event does, so one at the same instant always comes first."""


class Sense(Struct, frozen=True):
    signals: Signals


class ClockChanged(Struct, frozen=True):
    """The clock was set forward or back, or the system has a new zone."""

    by: timedelta
    zone: tzinfo


class SettingsChanged(Struct, frozen=True):
    settings: Settings


class Done(Struct, frozen=True):
    names: tuple[str, ...] = ()


class Snooze(Struct, frozen=True):
    names: tuple[str, ...] = ()
    duration: timedelta | None = None


class Reset(Struct, frozen=True):
    pass


class Remind(Struct, frozen=True):
    name: str | None = None


class Pause(Struct, frozen=True):
    """For a duration, until the next morning, or else until resumed."""

    duration: timedelta | None = None
    until_morning: bool = False


class Resume(Struct, frozen=True):
    pass


class Quiet(Struct, frozen=True):
    on: bool


class Drink(Struct, frozen=True):
    ml: int


class DrinksCounted(Struct, frozen=True):
    """The day's total, from the log, which can change without a Drink."""

    day: date
    ml: int


class Welcomed(Struct, frozen=True):
    pass


class Goodnight(Struct, frozen=True):
    at: datetime


class Morning(Struct, frozen=True):
    at: datetime
    checked_in: bool = False


class Skip(Struct, frozen=True):
    """No evening reminders on that night, or else tonight."""

    night: date | None = None


class Unskip(Struct, frozen=True):
    """Take back a skip or a goodnight."""

    night: date


class KeepBedtime(Struct, frozen=True):
    """The bedtime is right, so remind every night, skipped ones too."""


class StartShift(Struct, frozen=True):
    plan: Plan


class MoveShift(Struct, frozen=True):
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


class DesktopChanged(Struct, frozen=True):
    """A backend may have come, so there is no need to wait before trying again."""


Event = (
    (Start | Quit | Tick | Sense | ClockChanged | SettingsChanged | Welcomed)
    | (Done | Snooze | Reset | Remind | Pause | Resume | Quiet | Drink | DrinksCounted)
    | (Goodnight | Morning | Skip | Unskip | KeepBedtime | StartShift | MoveShift)
    | (Post | Retract | Delivered | Undelivered | DesktopChanged)
)


class Show(Struct, frozen=True):
    key: str
    names: tuple[str, ...]
    silent: bool
    """True under a hold, which even a pop-up that outlasted it does not break with a sound."""


class Withdraw(Struct, frozen=True):
    key: str


class Outcome(StrEnum):
    SHOWN = "shown"
    ASKED = "asked"
    HELD = "held"
    DROPPED = "dropped"
    DONE = "done"
    SNOOZED = "snoozed"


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


class HoldChanged(Struct, frozen=True, omit_defaults=True):
    at: datetime
    hold: Hold
    on: bool
    private: bool = False


class Drank(Struct, frozen=True):
    """A drink for the log."""

    at: datetime
    day: date
    ml: int


Effect = Show | Withdraw | Record | HoldChanged | Drank
