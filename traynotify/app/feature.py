"""What an optional part declares, and what it sees of the app."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar, TypeVarTuple, cast

from msgspec import Struct

from traynotify.app.jobs import Jobs
from traynotify.core.clock.localtime import NEVER
from traynotify.core.errors import Problems
from traynotify.core.events import Event, Record, Show, Subject
from traynotify.core.settings.schema import Settings
from traynotify.core.state import State
from traynotify.desktop.protocols import Action, MenuItem, Notification
from traynotify.store.encoding import Encodings
from traynotify.store.paths import Folders

if TYPE_CHECKING:
    from traynotify.app.diagnosis import Finding
    from traynotify.core.engine import Engine
    from traynotify.store.history.record import History

FEATURES = (
    "sleep",
    "calendar",
    "checks",
    "tasks",
    "forwarding",
    "breaks",
    "water",
    "sync",
    "phone",
)
"""The folders under features/, in the menu's order."""

T = TypeVar("T")
Args = TypeVarTuple("Args")


class SchedulerAccess(Protocol):
    """The running app's way to the user, for what must not wait its turn among the reminders."""

    def notify(self, notification: Notification) -> None: ...
    def withdraw(self, key: str) -> None: ...
    def post(self, step: Callable[[], object] | Action) -> None:
        """From any thread: have the scheduler run this, or take it as a click."""


class Host(Protocol):
    """The app, or without it, one command's view of the files."""

    folders: Folders
    now: datetime
    engine: "Engine"
    history: "History"
    jobs: Jobs
    encodings: Encodings

    @property
    def settings(self) -> Settings: ...
    @property
    def state(self) -> State: ...
    @property
    def zone(self) -> tzinfo: ...
    @property
    def today(self) -> date: ...
    @property
    def is_app(self) -> bool: ...
    @property
    def scheduler(self) -> SchedulerAccess: ...
    def send(self, event: Event) -> None: ...
    def watcher(self, kind: type[T]) -> T | None: ...
    def heavy(self, function: Callable[[*Args], T], *args: *Args) -> T: ...


class Watcher:
    """A feature at work in the app. It runs on the scheduler's thread, and awaits what is slow.

    It speaks by sending `Post` and `Retract`, so its notices wait for the same holds as reminders.
    """

    async def look(self) -> None:
        """Read what it follows. Called at each wake; until it is over, there is no `turn`."""

    def turn(self) -> None:
        """Act on what it knows, before anything is shown."""

    def wake_at(self) -> datetime:
        """When it next needs a turn; NEVER if it can wait a quarter of an hour for one."""
        return NEVER

    def follows(self) -> Iterable[Path]:
        """The files and folders whose change calls for a `look`."""
        return ()

    def is_undecided(self) -> bool:
        """Asked before anything is shown. Pop-ups wait, as for a slow sensor, while it says yes."""
        return False

    def woke(self) -> None:
        """The machine has slept, or the clock has leapt as if it had."""

    def observe(self, record: Record) -> None:
        """Something happened to a reminder or a notice, its own or not."""

    def clock_jumped(self, by: timedelta) -> None:
        """The clock was set. What counts the time since something should move with it."""

    def menu(self) -> list[MenuItem]:
        return []

    def more(self) -> list[MenuItem]:
        """Its rows that wait under More, as they are not used yet, or not at this hour."""
        return []

    def choices(self) -> list[MenuItem]:
        """Its settings in the menu, under More."""
        return []

    def needs_attention(self) -> bool:
        """Whether the icon should carry a badge."""
        return False

    def problems(self) -> Problems:
        """Each is told once, and stays in the menu and `status`."""
        return []

    def save(self) -> None:
        """The app is quitting, or an export is about to be read. Write what is only in memory."""

    def close(self) -> None:
        """Stop at once, and write nothing more."""


class Section(Struct, frozen=True):
    """A part of `status` or of `report`."""

    data: object = None
    """For `--json`, where None means that it is switched off."""
    lines: list[str] = []
    warnings: Problems = []


def with_sections(data: T, sections: Mapping[str, Section]) -> T:
    """A reply's own keys, which are typed, and those that only a feature knows."""
    return cast(
        T, cast(dict[str, object], data) | {key: each.data for key, each in sections.items()}
    )


class Todo(Protocol):
    """Something in a file of the user's. The history counts its notices, but not which it was."""

    def title(self) -> str: ...
    async def finish(self) -> None:
        """Tick it off in its file. Raises UserError to keep the notice open."""


class Feature:
    """Declared as FEATURE in its folder's feature.py, which imports the rest only as it is used."""

    command: ClassVar[str]
    """Its word on the command line, in cli.py. The tags in its commands.py start with that too."""
    page: ClassVar[tuple[str, str] | None] = None
    """The name and the untranslated title of its page, whose `routes` are in page.py."""
    page_query: ClassVar[str | None] = None
    """The tag of that page's own query. It is in view.py, which the tray loads only when asked."""
    panels: ClassVar[tuple[str, ...]] = ()
    """The pages that it adds to. panels.py has a function of each name, and `routes`."""
    reminders: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """For each built-in one, untranslated: its name, its title, and messages that take turns."""
    has_labels: ClassVar[bool] = False
    """Its labels.py has the `LABELS` of its settings, for the window."""
    backs_up: ClassVar[bool] = False
    """Its backup.py declares a Part of the export."""
    notice_kind: ClassVar[str | None] = None
    """Of the Subjects that it posts."""

    def module(self, name: str) -> ModuleType:
        return import_module(f"..{name}", self.__module__)

    def is_wanted(self, host: Host) -> bool:
        """Asked at each wake, so it is cheap."""
        raise NotImplementedError

    def switches(self, folders: Folders) -> Iterable[Path]:
        """The files that `is_wanted` looks at, other than the settings."""
        return ()

    def watcher(self, host: Host) -> Watcher:
        raise NotImplementedError

    def files(self, folders: Folders) -> Iterable[Path]:
        """All that it writes, for `erase`. A file's name may be a pattern."""
        raise NotImplementedError

    def works_without_app(self, folders: Folders) -> bool:
        """Whether a command that finds the app stopped has to `catch_up` and `follow_up`."""
        return False

    async def catch_up(self, host: Host, *, is_query: bool) -> Problems:
        """Before such a command, under the lock, and for a few seconds. Returns warnings."""
        return []

    async def follow_up(self, host: Host, *, is_query: bool) -> Problems:
        """Likewise, once the command's changes are on disk. The last feature goes first."""
        return []

    async def before_erase(self, host: Host) -> Problems:
        """Remove what it has put elsewhere. Returns what stays there."""
        return []

    def follow_rename(self, host: Host, old: str, new: str) -> None:
        """A reminder has a new name, with or without the app."""

    def label(self, subject: Subject) -> str:
        """What a notice is called."""
        return subject.key

    def todo(self, host: Host, subject: Subject) -> Todo | None:
        """What a notice stands for, if that is in a file of the user's."""
        return None

    def popup(self, host: Host, show: Show, usual: Notification) -> Notification:
        """The pop-up, with what this feature adds to its text and its buttons."""
        return usual

    def status(self, host: Host) -> Mapping[str, Section]:
        return {}

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        return {}

    def panel(self, host: Host, page: str, first: date, last: date) -> Mapping[str, object]:
        """What its part of that page is drawn from. History asks month by month, and merges."""
        return {}

    def diagnose(self, host: Host) -> "Iterable[Finding]":
        """Its lines in `doctor`."""
        return ()

    def foresee(self, host: Host, days: int) -> Problems:
        """Before a preview: send the rules what it knows of those days. Returns warnings."""
        return []


@cache
def features() -> list[Feature]:
    return [import_module(f"traynotify.features.{name}.feature").FEATURE for name in FEATURES]


def poster_of(subject: Subject) -> Feature | None:
    return next((each for each in features() if each.notice_kind == subject.kind), None)


def todo_of(host: Host, subject: Subject | None) -> Todo | None:
    return poster.todo(host, subject) if subject and (poster := poster_of(subject)) else None
