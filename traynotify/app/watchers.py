"""Optional parts of the app that watch something. None is imported until it is configured."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from traynotify.app.loop.inbox import Job
from traynotify.core.events import Record, Retract, Subject
from traynotify.core.settings.schema import CHECK, TASK
from traynotify.desktop.protocols import MenuItem

if TYPE_CHECKING:
    from traynotify.app.service import Service
    from traynotify.features.checks.watcher import CheckWatcher
    from traynotify.features.tasks.watcher import TaskWatcher


class Watcher(Protocol):
    """Every method runs on the scheduler's thread, and is quick.

    Slow work goes on another thread, which hands its result back through `post(job)`. A watcher
    speaks by sending `Post` and `Retract` events, so its notices wait for the same holds.
    """

    def turn(self) -> None:
        """Called at each wake, before anything is shown."""

    def wake_at(self) -> datetime:
        """When it next needs a turn; NEVER if the regular wakes will do."""

    def observe(self, record: Record) -> None:
        """Something happened to a reminder or a notice, its own or not."""

    def menu(self) -> list[MenuItem]: ...

    def needs_attention(self) -> bool:
        """Whether the icon should carry a badge."""

    def problems(self) -> list[str]:
        """Each is told once, and stays in the menu and `status`."""

    def close(self) -> None:
        """Stop at once, and write nothing more."""


class _Kind(NamedTuple):
    make: Callable[["Service", Callable[[Job], None]], Watcher]
    is_wanted: Callable[["Service"], bool]
    """Asked at each wake, so it is cheap."""
    notices: tuple[str, ...] = ()
    """How the names of its notices start."""


def _checks(service: "Service", post: Callable[[Job], None]) -> "CheckWatcher":
    from traynotify.features.checks.watcher import CheckWatcher

    return CheckWatcher(service, post)


def _tasks(service: "Service", post: Callable[[Job], None]) -> "TaskWatcher":
    from traynotify.features.tasks.watcher import TaskWatcher

    return TaskWatcher(service, post)


def _forwarding(service: "Service", post: Callable[[Job], None]) -> Watcher:
    from traynotify.features.forwarding.watcher import Forwarder

    return Forwarder(service, post)


_KINDS = (
    _Kind(_checks, lambda service: service.folders.trust_file.exists(), (CHECK,)),
    _Kind(_tasks, lambda service: bool(service.settings.tasks.folder), (TASK,)),
    _Kind(_forwarding, lambda service: service.folders.routes_file.exists()),
)


class Watchers:
    def __init__(self) -> None:
        self._running: dict[object, Watcher] = {}

    def __iter__(self) -> Iterator[Watcher]:
        return iter(list(self._running.values()))

    @property
    def checks(self) -> "CheckWatcher | None":
        return cast("CheckWatcher | None", self._running.get(_checks))

    @property
    def tasks(self) -> "TaskWatcher | None":
        return cast("TaskWatcher | None", self._running.get(_tasks))

    def follow_configuration(self, service: "Service", post: Callable[[Job], None]) -> None:
        for make, is_wanted, notices in _KINDS:
            if not is_wanted(service):
                if watcher := self._running.pop(make, None):
                    watcher.close()
                for orphan in [each for each in service.state.notices if each.startswith(notices)]:
                    service.send(Retract(Subject.named(orphan)))
            elif make not in self._running:
                self._running[make] = make(service, post)

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()
