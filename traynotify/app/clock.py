"""The real clock and zone, and how they moved while the scheduler slept."""

import logging
import os
import sys
import time
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from msgspec import Struct

from traynotify.core.clock.localtime import SECOND, ZERO

log = logging.getLogger(__name__)

SMALLEST_JUMP = 2 * SECOND
SHORTEST_SLEEP = 5 * SECOND
ZONE_FILES = ("/etc/localtime", "/etc/timezone")


def utc_now() -> datetime:
    return datetime.now(UTC)


def _elapsed() -> float:
    """Seconds on a clock that nobody can set, and that runs on while the machine sleeps."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    elif sys.platform == "win32":  # noqa: RET505 - mypy skips other systems' code by these branches
        return time.monotonic()
    else:
        return time.clock_gettime(time.CLOCK_MONOTONIC)


def _suspended() -> float:
    """Seconds that the machine has slept since it started, where the system counts them."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME) - time.clock_gettime(time.CLOCK_MONOTONIC)
    else:  # noqa: RET505 - as above
        return 0.0


class Passage(Struct, frozen=True):
    now: datetime
    jumped: timedelta
    """How far the clock was set, forward or back."""
    slept: timedelta
    """How long the machine, or this process, was suspended."""


class Clock:
    def __init__(self) -> None:
        self.now, self._elapsed, self._suspended = utc_now(), _elapsed(), _suspended()

    def look(self, longest_wait: float) -> Passage:
        """What exceeds the wait was sleep. So is what the system has counted as such."""
        now, elapsed, suspended = utc_now(), _elapsed(), _suspended()
        passed = max(elapsed - self._elapsed, 0) * SECOND
        jumped = now - self.now - passed
        slept = max(passed - longest_wait * SECOND, (suspended - self._suspended) * SECOND)
        self.now, self._elapsed, self._suspended = now, elapsed, suspended
        return Passage(
            now,
            jumped if abs(jumped) >= SMALLEST_JUMP else ZERO,
            slept if slept >= SHORTEST_SLEEP else ZERO,
        )


class SystemZone:
    """Looks the zone up again only when a file that decides it has changed."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._zone: tzinfo | None = None

    def files(self) -> list[Path]:
        named = Path(os.environ.get("TZ", "").lstrip(":"))
        return [*map(Path, ZONE_FILES), *([named] if named.is_absolute() else [])]

    def current(self) -> tzinfo:
        if sys.platform != "win32":
            time.tzset()
        stamp = [*map(_stamp, self.files()), time.localtime().tm_gmtoff]
        if self._zone is None or stamp != self._stamp or sys.platform == "win32":
            self._stamp, self._zone = stamp, self._look_up()
        return self._zone

    def _look_up(self) -> tzinfo:
        import warnings

        import tzlocal

        logging.getLogger("tzlocal").disabled = True  # it warns on the user's terminal, in two ways
        try:
            with warnings.catch_warnings(action="ignore"):
                zone = tzlocal.reload_localzone()
            here, may_be_stale = datetime.now().astimezone(), not os.environ.get("TZ")
            agrees = here.astimezone(zone).utcoffset() == here.utcoffset()
            if sys.platform == "linux" and may_be_stale and not agrees:
                raise ValueError(f"it is not {zone}, whatever /etc/timezone says")
        except (LookupError, ValueError, OSError) as error:
            offset = datetime.now().astimezone().tzinfo or UTC
            if offset != self._zone:
                log.warning("The system's zone has no name, so its offset is used: %s", error)
            return offset
        return zone


def _stamp(path: Path) -> object:
    try:
        link, target = os.lstat(path), os.stat(path)
    except OSError:
        return None
    return link.st_ino, link.st_mtime_ns, target.st_ino, target.st_mtime_ns
