"""Runs the trusted checks in the tray. A command never runs on the scheduler's thread."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from queue import SimpleQueue

from msgspec import Struct

from traynotify.app.loop.inbox import Job
from traynotify.app.service import Service
from traynotify.core.errors import UserError
from traynotify.core.events import Record, Retract, Subject
from traynotify.core.localtime import LONG_AGO, MINUTE, NEVER, SECOND
from traynotify.core.settings.schema import CHECK
from traynotify.desktop.protocols import MenuItem
from traynotify.features.checks.judging import error
from traynotify.features.checks.menu import checks_menu
from traynotify.features.checks.model import Check, Level, Result
from traynotify.features.checks.monitor import Monitor
from traynotify.features.checks.output import write_summary
from traynotify.features.checks.runner import Digests, run_check
from traynotify.features.checks.shell import Shell
from traynotify.features.checks.trusted import Trusted, monitor_path, read_trusted, stamp_now
from traynotify.i18n import _
from traynotify.store.saved_state import SavedState

log = logging.getLogger(__name__)

AFTER_A_WAKE = MINUTE
"""Time for the network to come back."""
LONGEST_GAP = 30 * SECOND
"""The scheduler gives a turn at least this often."""
LATE_ENOUGH = 5 * SECOND
"""A turn this much overdue means that the machine slept."""


class _Run(Struct):
    check: Check
    seal: str
    started: datetime
    shell: Shell
    memory: Digests
    slept: bool = False


class CheckWatcher:
    def __init__(self, service: Service, post: Callable[[Job], None]) -> None:
        self._service, self._post = service, post
        self.trusted = Trusted()
        self._running: dict[str, _Run] = {}
        self._finished: SimpleQueue[tuple[_Run, Result]] = SimpleQueue()
        self._asked: set[str] = set()
        self._launched_at = self._turn_expected = service.now
        self._woke_at = LONG_AGO
        self._output_problem = ""
        self._output_is_stale = False
        self._writer: threading.Thread | None = None
        self._saved = SavedState(monitor_path(service.folders), Monitor)
        self.monitor = self._saved.value
        self.refresh()

    def turn(self) -> None:
        service = self._service
        if service.now > self._turn_expected + LATE_ENOUGH or service.engine.holds.signals.asleep:
            self._woke_at = service.now
            for run in self._running.values():
                run.slept = True
        self.monitor.rewind_to(service.now)
        self._woke_at = min(self._woke_at, service.now)
        self._launched_at = min(self._launched_at, service.now)
        self.refresh()
        while not self._finished.empty():
            self._take(*self._finished.get())
        for check in self.trusted.runnable:
            if self._may_start(check) and self.next_run(check) <= service.now:
                self._start(check)
        self._saved.save()
        self._write_output()
        self._turn_expected = min(self.wake_at(), service.now + LONGEST_GAP)

    def wake_at(self) -> datetime:
        waiting = filter(self._may_start, self.trusted.runnable)
        return min(map(self.next_run, waiting), default=NEVER)

    def next_run(self, check: Check) -> datetime:
        if check.name in self._asked:
            return self._service.now
        due = max(self.monitor.next_run(check, self._service.context), self._woke_at + AFTER_A_WAKE)
        last_run = self.monitor.tracks[check.name].pace.last_run
        if last_run and last_run < self._launched_at:  # a login is much like a wake
            return max(due, self._launched_at + min(AFTER_A_WAKE, check.timing.every))
        return due

    def run_now(self) -> int:
        """Returns how many checks will run."""
        self.refresh()
        self._asked = {check.name for check in self.trusted.runnable}
        return len(self._asked)

    def observe(self, record: Record) -> None:
        self.monitor.observe(record)

    def route_of(self, notice_name: str) -> tuple[str, timedelta | None] | None:
        """Where the alert may be sent. None, too, once its destination is not the trusted one."""
        self.refresh()
        for check in self.trusted.runnable:
            if CHECK + check.name == notice_name and check.route:
                return check.route, check.escalate_after
        return None

    def menu(self) -> list[MenuItem]:
        notices = self._service.state.notices
        return checks_menu(self._alerts(), notices, can_run=bool(self.trusted.seals))

    def needs_attention(self) -> bool:
        return bool(self._alerts())

    def problems(self) -> list[str]:
        return [*filter(None, (self.trusted.problem, self._saved.problem, self._output_problem))]

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].shell.stop()

    def refresh(self) -> None:
        """Follow the file, its trust and its routes, at the cost of three `stat` calls."""
        service = self._service
        if self.trusted.stamp == stamp_now(service.folders, self.trusted.path):
            return
        self.trusted = trusted = read_trusted(service.folders)
        for name, run in list(self._running.items()):
            if trusted.seals.get(name) != run.seal:
                self._running.pop(name).shell.stop()
        for check in trusted.runnable:
            self.monitor.follow(check, trusted.seals[check.name], service.now)
        self._asked &= trusted.seals.keys()
        if trusted.heartbeat:  # a file that is being edited must not cost an open alert
            names = {check.name for check in trusted.checks}
            tracks = self.monitor.tracks
            self.monitor.tracks = {name: track for name, track in tracks.items() if name in names}
            retract_alerts(service, keep=set(self.monitor.tracks))

    def _alerts(self) -> list[Result]:
        return [alert for track in self.monitor.tracks.values() if (alert := track.alert.standing)]

    def _may_start(self, check: Check) -> bool:
        width = self.trusted.heartbeat.width if self.trusted.heartbeat else 0
        return check.name not in self._running and len(self._running) < width

    def _start(self, check: Check) -> None:
        assert self.trusted.path
        track, shell = self.monitor.tracks[check.name], Shell(self.trusted.path.parent)
        run = _Run(check, track.seal, self._service.now, shell, Digests(track.outputs))
        threading.Thread(target=self._work, args=[run], name="check", daemon=True).start()
        self._running[check.name] = run
        self._asked.discard(check.name)

    def _work(self, run: _Run) -> None:
        """On a thread of its own."""
        try:
            result = run_check(run.check, run.shell, run.memory)
        except Exception:
            log.exception("A check could not be run")
            result = error(run.check, _("something went wrong inside traynotify; see its log"))
        self._finished.put((run, result))
        self._post(lambda: None)

    def _take(self, run: _Run, result: Result) -> None:
        if self._running.get(run.check.name) is not run:
            return  # it was stopped
        del self._running[run.check.name]
        if run.slept and result.level is Level.ERROR:
            return  # the sleep cut it off, so it is still overdue
        self.monitor.tracks[run.check.name].outputs = run.memory.known
        for event in self.monitor.take(run.check, result, run.started, self._service.context):
            self._service.send(event)
        self._output_is_stale = True

    def _write_output(self) -> None:
        """On another thread, since the user's folder may be a slow one."""
        path, service = self.trusted.output, self._service
        if not path:
            self._output_problem = ""
        if not (path and self._output_is_stale) or self._writer:
            return
        tracks = (self.monitor.tracks[check.name] for check in self.trusted.runnable)
        results = [track.alert.last for track in tracks if track.alert.last]
        now = service.now.astimezone(service.zone)

        def write() -> None:
            problem = ""
            try:
                write_summary(path, results, now)
            except UserError as failure:
                problem = str(failure)
            finally:
                self._post(partial(self._written, problem))

        self._output_is_stale = False
        self._writer = threading.Thread(target=write, name="check summary", daemon=True)
        self._writer.start()

    def _written(self, problem: str) -> None:
        self._writer, self._output_problem = None, problem


def retract_alerts(service: Service, keep: set[str]) -> None:
    for notice in list(service.state.notices):
        if notice.startswith(CHECK) and notice.removeprefix(CHECK) not in keep:
            service.send(Retract(Subject.named(notice)))
