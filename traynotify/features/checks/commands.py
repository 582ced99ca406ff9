"""Trusting a heartbeat file, going back, and how its checks are doing."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from traynotify.app.commands import Reply
from traynotify.app.commands.status import iso
from traynotify.app.service import Service
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.localtime import NEVER
from traynotify.features.checks.model import Check, Level, Result
from traynotify.features.checks.monitor import Monitor
from traynotify.features.checks.reader import parse_heartbeat, read_content
from traynotify.features.checks.trust import TrustStore, full_path
from traynotify.features.checks.trusted import Trusted, monitor_path, present_terms, read_trusted
from traynotify.features.checks.watcher import retract_alerts
from traynotify.i18n import _, ngettext
from traynotify.store.files import remove_file
from traynotify.store.saved_state import SavedState


class _Row(Struct, frozen=True):
    check: Check
    result: Result | None
    last_run: datetime | None
    next_run: datetime | None


def status(service: Service) -> Reply:
    if watcher := service.watchers.checks:
        watcher.refresh()
        trusted, monitor = watcher.trusted, watcher.monitor
    else:
        trusted = read_trusted(service.folders)
        monitor = SavedState(monitor_path(service.folders), Monitor).value
    rows = []
    for check in trusted.checks:
        track = monitor.tracks.get(check.name)
        due = watcher.next_run(check) if watcher and check.name in trusted.seals else NEVER
        result = (track.alert.standing or track.alert.last) if track else None
        last_run = track.pace.last_run if track else None
        rows.append(_Row(check, result, last_run, None if due == NEVER else due))
    data = {
        "file": str(trusted.path) if trusted.path else None,
        "trusted": trusted.heartbeat is not None and not trusted.problem,
        "checks": [_described(row, service) for row in rows],
    }
    lines = [_headline(trusted, service), *(f"  {_line(row, trusted, service)}" for row in rows)]
    return Reply("\n".join(lines), data, [trusted.problem] if trusted.problem else [])


def _described(row: _Row, service: Service) -> dict[str, object]:
    result = row.result
    # A failure's own words often quote the command, or its address.
    failed = result and result.level is Level.ERROR
    summary = (
        _("It failed. `traynotify check status` says how.") if failed else result and result.summary
    )
    return {
        "name": row.check.name,
        "type": row.check.type,
        "level": result and result.level,
        "summary": summary,
        "last_run": iso(row.last_run, service.zone),
        "next_run": iso(row.next_run, service.zone),
    }


def _headline(trusted: Trusted, service: Service) -> str:
    if not trusted.path:
        return _nothing_trusted()
    heading = _("Trusted: {path}").format(path=trusted.path)
    return heading if service.app else f"{heading}\n{_until_started()}"


def _line(row: _Row, trusted: Trusted, service: Service) -> str:
    def moment(at: datetime) -> str:
        return wording.moment(at, service.now, service.zone)

    parts = [row.result.level if row.result else _("not run yet")]
    if row.last_run:
        parts.append(_("last run at {time}").format(time=moment(row.last_run)))
    if row.next_run:
        parts.append(_("next at {time}").format(time=moment(row.next_run)))
    if row.check.name not in trusted.seals:
        parts.append(_("waiting for `traynotify check trust`"))
    summary = f"\n    {row.result.summary}" if row.result and row.result.summary else ""
    return f"{row.check.name}: {', '.join(parts)}{summary}"


def run_now(service: Service) -> Reply:
    if not (watcher := service.watchers.checks):
        raise UserError(_nothing_trusted())
    if not (count := watcher.run_now()):
        raise UserError(watcher.trusted.problem or _("No check is switched on."))
    return Reply(ngettext("Running {n} check.", "Running {n} checks.", count).format(n=count))


def trust(service: Service, path: str, shown: str) -> Reply:
    """`shown` is the digest of the terms that the user saw, so that a later edit gets no yes."""
    file = full_path(Path(path))
    content = read_content(file)
    terms = present_terms(service.folders, parse_heartbeat(content, file))
    if terms.digest != shown:
        message = _("{path} changed after it was shown. Run `traynotify check trust` again.")
        raise UserError(message.format(path=file))
    TrustStore(service.folders).grant(terms, content)
    running = _("The app runs these checks from now on.") if service.app else _until_started()
    return Reply(_("Trusted.") + f" {running}")


def untrust(service: Service) -> Reply:
    if not service.folders.trust_file.exists():
        return Reply(_("No file was trusted."))
    TrustStore(service.folders).revoke()
    if watcher := service.watchers.checks:
        watcher.close()
        watcher.monitor.tracks.clear()
    retract_alerts(service, keep=set())
    remove_file(monitor_path(service.folders))
    return Reply(_("The app runs no checks now. Your file is left as it is."))


def rollback(service: Service) -> Reply:
    path, aside = TrustStore(service.folders).roll_back()
    lines = [_("{path} is back at its previous trusted version.").format(path=path)]
    if aside:
        lines.append(_("The one it replaces is kept as {path}.").format(path=aside))
    problem = read_trusted(service.folders).problem
    return Reply("\n".join(lines), warnings=[problem] if problem else [])


def _nothing_trusted() -> str:
    return _("The app runs no checks. To let it, use `traynotify check trust`.")


def _until_started() -> str:
    return _("Checks run while the app does. Start it with `traynotify`.")
