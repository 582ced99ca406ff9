"""A heartbeat file once it is read, and what comes of running a check."""

from datetime import time, timedelta
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from traynotify.core.clock.localtime import MINUTE
from traynotify.core.hours import Hours
from traynotify.core.language.parsing import EVERY_DAY
from traynotify.features.checks.file.conditions import Condition
from traynotify.features.checks.file.summaries import Template

FILE_NAME = "heartbeat.yaml"
MAX_AT_ONCE = 32
DEFAULT_COOLDOWN = 30 * MINUTE


class Level(StrEnum):
    OK = "ok"
    WARN = "warn"
    ACTION = "action"
    CRITICAL = "critical"
    ERROR = "error"


class Env(Struct, frozen=True):
    """What a command gets on top of the small environment."""

    everything: bool = False
    names: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()


class Probe(Struct, frozen=True):
    """A command, and how to read what it prints."""

    command: str
    conditions: tuple[tuple[Level, Condition], ...] = ()
    """In the order in which they are tried."""
    is_json: bool = False
    timeout: float = 30

    @property
    def watches_change(self) -> bool:
        return any(condition.watches_change for _level, condition in self.conditions)


class Timing(Struct, frozen=True):
    every: timedelta = 30 * MINUTE
    at: tuple[time, ...] = ()
    """If there are any, they stand in for `every` and `hours`."""
    days: frozenset[int] = EVERY_DAY
    hours: Hours | None = None
    """None for the user's own."""
    burst: timedelta = 5 * MINUTE
    slowest: timedelta | None = None


class Check(Struct, frozen=True):
    name: str
    type: str
    probe: Probe
    line: int = 0
    summary: Template | None = None
    cache: str | None = None
    """The name of its file in the cache folder."""
    enabled: bool = True
    timing: Timing = Timing()
    cooldown: timedelta | None = None
    precheck: Probe | None = None
    env: Env = Env()
    route: str | None = None
    escalate_after: timedelta | None = None

    @property
    def probes(self) -> tuple[Probe, ...]:
        return (self.precheck, self.probe) if self.precheck else (self.probe,)


class Heartbeat(Struct, frozen=True):
    path: Path
    checks: tuple[Check, ...] = ()
    """Collectors first."""
    parallel: bool = True
    output: str | None = "research/latest.md"
    cache_dir: str = ".heartbeat-cache"
    warnings: tuple[str, ...] = ()

    @property
    def enabled(self) -> list[Check]:
        return [check for check in self.checks if check.enabled]

    @property
    def width(self) -> int:
        """How many checks may run at once."""
        return MAX_AT_ONCE if self.parallel else 1


class Result(Struct, frozen=True):
    name: str
    type: str
    level: Level = Level.OK
    summary: str | None = None
    """One line of plain text, or None unless it fired."""
    ms: int = 0
    is_change: bool = False
    """It fired on `changed`, so the next run will not see it again."""
    hint: str = ""
    """What to try about a failure."""

    @property
    def triggered(self) -> bool:
        return self.level is not Level.OK
