"""Runs the trusted checks in the tray. A command never runs on the scheduler's thread."""

import logging
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from msgspec import Struct

from traynotify.app.commands import AppCommand, Reply
from traynotify.app.feature import Host, Watcher
from traynotify.app.jobs import Job, on_drive, when_abandoned
from traynotify.core.clock.localtime import LONG_AGO, MINUTE, NEVER
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.events import Record, Retract, Subject
from traynotify.desktop.protocols import MenuItem
from traynotify.features.checks import CHECK, monitor_path
from traynotify.features.checks.menu import checks_menu
from traynotify.features.checks.model import Check, Level, Result
from traynotify.features.checks.monitor import Monitor
from traynotify.features.checks.output import write_summary
from traynotify.features.checks.running.judging import error
from traynotify.features.checks.running.runner import Digests, run_check
from traynotify.features.checks.running.shell import Shell
from traynotify.features.checks.trusted import Trusted, TrustedFile
from traynotify.i18n import _, ngettext
from traynotify.store.saved_state import SavedState

log = logging.getLogger(__name__)

AFTER_A_WAKE = MINUTE
"""Time for the network to come back."""
TIME_TO_END = 30.0
"""Seconds past its commands' own timeouts, after which a run is stuck in the system."""


class CheckNow(AppCommand[None], frozen=True, tag="check.now"):
    async def run(self, host: Host) -> Reply[None]:
        if not (watcher := host.watcher(CheckWatcher)):
            raise UserError(nothing_trusted())
        await watcher.look()
        if not (count := watcher.run_now()):
            raise UserError(watcher.trusted.problem or _("No check is switched on."))
        return Reply(ngettext("Running {n} check.", "Running {n} checks.", count).format(n=count))


def nothing_trusted() -> Problem:
    return Problem(_("The app runs no checks."), "check trust")


class _Run(Struct, eq=False):
    seal: str
    slept: bool = False


class CheckWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._file = TrustedFile(host)
        self.trusted = Trusted()
        self._running: dict[str, _Run] = {}
        self._asked: set[str] = set()
        self._launched_at = host.now
        self._woke_at = LONG_AGO
        self._output_problem = ""
        self._output_is_stale = False
        self._saved = SavedState(monitor_path(host.folders), Monitor)
        self.monitor = self._saved.value

    async def look(self) -> None:
        self._notice_sleep()
        if (trusted := await self._file.read()) is not self.trusted:
            self._follow(trusted)
            self._file.tree.save()

    def _notice_sleep(self) -> None:
        if self._host.engine.holds.signals.asleep:
            self.woke()

    def woke(self) -> None:
        self._woke_at = self._host.now
        for run in self._running.values():
            run.slept = True

    def follows(self) -> list[Path]:
        return [self.trusted.path] if self.trusted.path else []

    def turn(self) -> None:
        host = self._host
        self.monitor.rewind_to(host.now)
        self._woke_at = min(self._woke_at, host.now)
        self._launched_at = min(self._launched_at, host.now)
        for check in self.trusted.runnable:
            if self._may_start(check) and self.next_run(check) <= host.now:
                self._running[check.name] = run = _Run(self.trusted.seals[check.name])
                self._asked.discard(check.name)
                host.jobs.start(self._run(check, run), owner=run)
        self._saved.save()
        if not self.trusted.output:
            self._output_problem = ""
        elif self._output_is_stale and not host.jobs.is_running(self._write_output):
            host.jobs.start(self._write_output(self.trusted.output), owner=self._write_output)

    def wake_at(self) -> datetime:
        waiting = filter(self._may_start, self.trusted.runnable)
        return min(map(self.next_run, waiting), default=NEVER)

    def next_run(self, check: Check) -> datetime:
        if check.name in self._asked:
            return self._host.now
        due = max(
            self.monitor.next_run(check, self._host.engine.context), self._woke_at + AFTER_A_WAKE
        )
        last_run = self.monitor.tracks[check.name].pace.last_run
        if last_run and last_run < self._launched_at:  # a login is much like a wake
            return max(due, self._launched_at + min(AFTER_A_WAKE, check.timing.every))
        return due

    def is_under_way(self, check: Check) -> bool:
        return check.name in self._asked or check.name in self._running

    def run_now(self) -> int:
        """Returns how many checks will run."""
        self._asked = {check.name for check in self.trusted.runnable}
        return len(self._asked)

    def observe(self, record: Record) -> None:
        self.monitor.observe(record)

    def route_of(self, subject: Subject) -> tuple[str, timedelta | None] | None:
        """Where the alert may be sent. None, too, once its destination is not the trusted one."""
        for check in () if self._file.terms_have_changed() else self.trusted.runnable:
            if Subject(CHECK, check.name) == subject and check.route:
                return check.route, check.escalate_after
        return None

    def menu(self) -> list[MenuItem]:
        notices = self._host.state.notices
        return checks_menu(self._alerts(), notices, CheckNow() if self.trusted.seals else None)

    def needs_attention(self) -> bool:
        return bool(self._alerts())

    def problems(self) -> Problems:
        found = (self.trusted.problem, self._saved.problem, self._output_problem)
        return [each for each in found if each]

    def close(self) -> None:
        self._host.jobs.cancel(self._write_output)
        while self._running:
            self._host.jobs.cancel(self._running.popitem()[1])

    def _follow(self, trusted: Trusted) -> None:
        host, self.trusted = self._host, trusted
        for name, run in list(self._running.items()):
            if trusted.seals.get(name) != run.seal:
                host.jobs.cancel(self._running.pop(name))
        for check in trusted.runnable:
            self.monitor.follow(check, trusted.seals[check.name], host.now)
        self._asked &= trusted.seals.keys()
        if trusted.heartbeat:  # a file that is being edited must not cost an open alert
            names = {check.name for check in trusted.checks}
            tracks = self.monitor.tracks
            self.monitor.tracks = {name: track for name, track in tracks.items() if name in names}
            retract_alerts(host, keep=set(self.monitor.tracks))

    def _alerts(self) -> list[Result]:
        return [alert for track in self.monitor.tracks.values() if (alert := track.alert.standing)]

    def _may_start(self, check: Check) -> bool:
        width = self.trusted.heartbeat.width if self.trusted.heartbeat else 0
        return check.name not in self._running and len(self._running) < width

    async def _run(self, check: Check, run: _Run) -> None:
        assert self.trusted.path
        host, started, shell = self._host, self._host.now, Shell(self.trusted.path.parent)
        track = self.monitor.tracks[check.name]
        memory, timeout = Digests(track.outputs), sum(each.timeout for each in check.probes)

        def work() -> Result:
            when_abandoned(shell.stop)
            return run_check(check, shell, memory)

        too_late = _("timed out after {seconds} s").format(seconds=f"{timeout:g}")
        try:
            result = await Job(work, timeout + TIME_TO_END, too_late)
        except UserError:
            result = error(check, too_late)
        except Exception:
            log.exception("A check could not be run")
            result = error(check, _("something went wrong inside traynotify; see its log"))
        self._notice_sleep()
        del self._running[check.name]
        if run.slept and result.level is Level.ERROR:
            return  # the sleep cut it off, so it is still overdue
        track.outputs = memory.known
        for event in self.monitor.take(check, result, started, host.engine.context):
            host.send(event)
        self._output_is_stale = True

    async def _write_output(self, path: Path) -> None:
        tracks = (self.monitor.tracks[check.name] for check in self.trusted.runnable)
        results = [track.alert.last for track in tracks if track.alert.last]
        now, self._output_is_stale = self._host.now.astimezone(self._host.zone), False
        try:
            await on_drive(path, partial(write_summary, path, results, now))
            self._output_problem = ""
        except UserError as failure:
            self._output_problem = str(failure)


def retract_alerts(host: Host, keep: set[str]) -> None:
    for subject in [each.subject for each in host.state.notices.values()]:
        if subject.kind == CHECK and subject.key not in keep:
            host.send(Retract(subject))
