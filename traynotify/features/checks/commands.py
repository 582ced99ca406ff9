"""Trusting a heartbeat file, going back, and how its checks are doing."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NotRequired, TypedDict

from msgspec import Struct

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.feature import Host
from traynotify.app.jobs import on_drive
from traynotify.core.clock.localtime import NEVER, iso
from traynotify.core.errors import START, Problem, UserError
from traynotify.core.language import wording
from traynotify.desktop.advice import command_line, in_full
from traynotify.features.checks import monitor_path, tree_path, trust_path
from traynotify.features.checks.file.reader import heartbeat_of, parse_tree, read_content
from traynotify.features.checks.model import Check, Level, Result
from traynotify.features.checks.monitor import Monitor
from traynotify.features.checks.trust import Terms, TrustStore, full_path
from traynotify.features.checks.trusted import Trusted, TrustedFile, present_terms
from traynotify.features.checks.watcher import CheckNow as CheckNow
from traynotify.features.checks.watcher import CheckWatcher, nothing_trusted, retract_alerts
from traynotify.i18n import _
from traynotify.store.files import remove_file
from traynotify.store.saved_state import SavedState


class DetailsData(TypedDict):
    conditions: list[tuple[str, str]]
    """Each with its level."""
    failure: str
    under_way: bool
    is_answered: bool


class CheckData(TypedDict):
    name: str
    type: str
    level: str | None
    summary: str | None
    last_run: str | None
    next_run: str | None
    details: NotRequired[DetailsData]


class ChecksData(TypedDict):
    file: str | None
    trusted: bool
    checks: list[CheckData]


class _Row(Struct, frozen=True):
    check: Check
    result: Result | None
    last_run: datetime | None
    next_run: datetime | None


class CheckStatus(Query[ChecksData], frozen=True, tag="check.status"):
    detailed: bool = False
    """For the user's own eyes: why a check failed may quote its command."""

    async def run(self, host: Host) -> Reply[ChecksData]:
        if watcher := host.watcher(CheckWatcher):
            await watcher.look()
            trusted, monitor = watcher.trusted, watcher.monitor
        else:
            trusted = await TrustedFile(host).read()
            monitor = SavedState(monitor_path(host.folders), Monitor).value
        rows = []
        for check in trusted.checks:
            track = monitor.tracks.get(check.name)
            due = watcher.next_run(check) if watcher and check.name in trusted.seals else NEVER
            result = (track.alert.standing or track.alert.last) if track else None
            last_run = track.pace.last_run if track else None
            rows.append(_Row(check, result, last_run, None if due == NEVER else due))
        data: ChecksData = {
            "file": str(trusted.path) if trusted.path else None,
            "trusted": trusted.heartbeat is not None and not trusted.problem,
            "checks": [_described(row, host) for row in rows],
        }
        for row, described in zip(rows, data["checks"], strict=True) if self.detailed else ():
            described["details"] = _details(row, monitor, watcher)
        lines = [_headline(trusted, host), *(f"  {_line(row, trusted, host)}" for row in rows)]
        return Reply("\n".join(lines), data, [trusted.problem] if trusted.problem else [])


def _described(row: _Row, host: Host) -> CheckData:
    level, summary = (row.result.level, row.result.summary) if row.result else (None, None)
    if level is Level.ERROR:  # its own words often quote the command, or its address
        summary = in_full(Problem(_("It failed."), "check status"))
    return {
        "name": row.check.name,
        "type": row.check.type,
        "level": level,
        "summary": summary,
        "last_run": iso(row.last_run, host.zone),
        "next_run": iso(row.next_run, host.zone),
    }


def _details(row: _Row, monitor: Monitor, watcher: CheckWatcher | None) -> DetailsData:
    result, track = row.result, monitor.tracks.get(row.check.name)
    failure = [result.summary or "", result.hint] if result and result.level is Level.ERROR else []
    return {
        "conditions": [(level, str(each)) for level, each in row.check.probe.conditions],
        "failure": " · ".join(filter(None, failure)).removeprefix("ERROR: "),
        "under_way": watcher is not None and watcher.is_under_way(row.check),
        "is_answered": bool(result and result.triggered and track and not track.alert.standing),
    }


def _headline(trusted: Trusted, host: Host) -> str:
    if not trusted.path:
        return in_full(nothing_trusted())
    heading = _("Trusted: {path}").format(path=trusted.path)
    return heading if host.is_app else f"{heading}\n{_until_started()}"


def _line(row: _Row, trusted: Trusted, host: Host) -> str:
    def moment(at: datetime) -> str:
        return wording.moment(at, host.now, host.zone)

    parts = [row.result.level if row.result else _("not run yet")]
    if row.last_run:
        parts.append(_("last run at {time}").format(time=moment(row.last_run)))
    if row.next_run:
        parts.append(_("next at {time}").format(time=moment(row.next_run)))
    if row.check.name not in trusted.seals:
        parts.append(_("waiting for `{command}`").format(command=command_line("check trust")))
    summary = f"\n    {row.result.summary}" if row.result and row.result.summary else ""
    return f"{row.check.name}: {', '.join(parts)}{summary}"


class Trust(FileChange[None], frozen=True, tag="check.trust"):
    """`shown` is the digest of the terms that the user saw, so that a later edit gets no yes."""

    path: str
    shown: str

    async def run(self, host: Host) -> Reply[None]:
        terms, content = await on_drive(self.path, partial(self._read, host))
        if terms.digest != self.shown:
            message = _("{path} changed after it was shown.")
            raise UserError(message.format(path=terms.path), "check trust")
        TrustStore(host.folders).grant(terms, content)
        running = _("The app runs these checks from now on.") if host.is_app else _until_started()
        return Reply(_("Trusted.") + f" {running}")

    def _read(self, host: Host) -> tuple[Terms, bytes]:
        content = read_content(file := full_path(Path(self.path)))
        heartbeat = heartbeat_of(host.heavy(parse_tree, content, file), file)
        return present_terms(host.folders, heartbeat), content


class Untrust(FileChange[None], frozen=True, tag="check.untrust"):
    async def run(self, host: Host) -> Reply[None]:
        if not trust_path(host.folders).exists():
            return Reply(_("No file was trusted."))
        TrustStore(host.folders).revoke()
        if watcher := host.watcher(CheckWatcher):
            host.jobs.cancel(watcher)
            watcher.close()
            watcher.monitor.tracks.clear()
        retract_alerts(host, keep=set())
        remove_file(monitor_path(host.folders))
        remove_file(tree_path(host.folders))
        return Reply(_("The app runs no checks now. Your file is left as it is."))


class RollBack(FileChange[None], frozen=True, tag="check.rollback"):
    async def run(self, host: Host) -> Reply[None]:
        trust = (store := TrustStore(host.folders)).load()
        path, aside = await on_drive(trust and trust.terms.path, store.roll_back)
        lines = [_("{path} is back at its previous trusted version.").format(path=path)]
        if aside:
            lines.append(_("The one it replaces is kept as {path}.").format(path=aside))
        problem = (await TrustedFile(host).read()).problem
        return Reply("\n".join(lines), warnings=[problem] if problem else [])


def _until_started() -> str:
    return in_full(Problem(_("Checks run while the app does."), START))
