"""The one way to do what is slow, or could hang: `await Job(...)`.

The work runs on a thread of its own, and the coroutine that awaits it goes on where it started, on
the thread that owns the state. Work that needs a heavy library goes on from there into a process
that ends. This stands in for asyncio, which would add some MiB to the tray.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Generator, Hashable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.i18n import _

T = TypeVar("T")

DRIVE_TIMEOUT = 10.0


class TimedOutError(UserError):
    pass


class Job(Struct, Generic[T], frozen=True):
    work: Callable[[], T]
    timeout: float
    too_late: str
    """What TimedOutError says."""
    lane: Hashable = None
    """Jobs that share one take turns, and their results come in that order."""

    def __await__(self) -> Generator[object, Any, T]:
        result: T = yield self
        return result


def on_drive(path: object, work: Callable[[], T]) -> Job[T]:
    """For a user's file or folder, which may be on a drive that hangs."""
    message = _("{path} does not answer. Check its drive, or the network.")
    return Job(work, DRIVE_TIMEOUT, message.format(path=path), lane=str(path))


class _Routine(Struct, eq=False):
    steps: Coroutine[Any, Any, object]
    owner: object
    is_wanted: Callable[[], bool]


class _Run(Struct, eq=False):
    job: Job[Any]
    routine: _Routine
    deadline: float
    stops: list[Callable[[], object]] = []
    is_abandoned: bool = False


_this_thread = threading.local()


def still_wanted() -> bool:
    """For work to ask just before it changes something. False once nobody waits for it."""
    run: _Run | None = getattr(_this_thread, "run", None)
    return run is None or (not run.is_abandoned and run.routine.is_wanted())


def when_abandoned(stop: Callable[[], object]) -> None:
    """For work that starts a process. `stop` may be called twice, and on any thread."""
    if run := getattr(_this_thread, "run", None):
        run.stops.append(stop)
        if run.is_abandoned:
            stop()


class Jobs:
    """Belongs to the thread that owns the state."""

    def __init__(
        self,
        wake: Callable[[], None] = lambda: None,
        guard: Callable[[Callable[[], None]], object] = lambda step: step(),
    ) -> None:
        """`wake` is called on any thread when `resume` has work. `guard` runs each step."""
        self._wake, self._guard = wake, guard
        self._runs: list[_Run] = []
        self._finished: SimpleQueue[tuple[_Run, object]] = SimpleQueue()
        self._lanes: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._is_waiting = False

    def start(
        self,
        steps: Coroutine[Any, Any, object],
        owner: object = None,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Run `steps` up to its first job. It is dropped as soon as `is_wanted` says no."""
        self._guard(partial(self._step, _Routine(steps, owner, is_wanted), None))

    def finish(self, steps: Coroutine[Any, Any, T], seconds: float = float("inf")) -> T:
        """Run `steps` to its end, for a process that has nothing else to do.

        After so many `seconds`, each job that it awaits times out.
        """
        result: list[T] = []
        end = time.monotonic() + seconds

        async def keep() -> None:
            result.append(await steps)

        try:
            self.start(keep(), owner=keep)
            while self.is_running(keep):
                for run in self._runs:
                    run.deadline = min(run.deadline, end)
                self.resume(0.5, keep)  # on Windows, Ctrl+C cannot break an endless wait
        finally:
            self.cancel(keep)
        return result[0]

    def is_running(self, owner: object) -> bool:
        return any(run.routine.owner == owner for run in self._runs)

    def seconds_to_deadline(self) -> float:
        return min((run.deadline for run in self._runs), default=float("inf")) - time.monotonic()

    def resume(self, wait: float = 0, *owners: object) -> None:
        """Go on where a job has ended or timed out. The `owners` get `wait` seconds to finish."""
        end, self._is_waiting = time.monotonic() + wait, True
        try:
            with suppress(Empty):
                while any(map(self.is_running, owners)):
                    left = min(end - time.monotonic(), self.seconds_to_deadline())
                    self._take(*self._finished.get(timeout=max(left, 0)))
        finally:
            self._is_waiting = False
        while not self._finished.empty():
            self._take(*self._finished.get())
        for run in [run for run in self._runs if run.deadline <= time.monotonic()]:
            self._abandon(run)
            self._take(run, TimedOutError(run.job.too_late))

    def cancel(self, owner: object = all) -> None:
        """Drop what `owner` started, or else everything."""
        for run in [run for run in self._runs if owner in (all, run.routine.owner)]:
            self._runs.remove(run)
            self._abandon(run)
            run.routine.steps.close()

    def _abandon(self, run: _Run) -> None:
        run.is_abandoned = True
        for stop in run.stops:
            stop()

    def _take(self, run: _Run, result: object) -> None:
        if run in self._runs:
            self._runs.remove(run)
            self._guard(partial(self._step, run.routine, result))

    def _step(self, routine: _Routine, result: object) -> None:
        steps = routine.steps
        if not routine.is_wanted():
            steps.close()
            return
        with suppress(StopIteration):
            job = steps.throw(result) if isinstance(result, BaseException) else steps.send(result)
            run = _Run(job, routine, time.monotonic() + job.timeout)
            lane = threading.Lock() if job.lane is None else self._lanes[job.lane]
            threading.Thread(target=self._work, args=(run, lane), name="job", daemon=True).start()
            self._runs.append(run)

    def _work(self, run: _Run, lane: threading.Lock) -> None:
        _this_thread.run = run
        if not lane.acquire(timeout=run.job.timeout):
            return
        try:
            self._finished.put((run, run.job.work() if still_wanted() else None))
        except BaseException as error:  # noqa: BLE001 - raised again where the job is awaited
            self._finished.put((run, error))
        finally:
            lane.release()
        if not self._is_waiting:
            self._wake()
