"""All of the user's data as one document."""

from datetime import date
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from traynotify.app.client import call, is_running, open_current_files
from traynotify.app.commands.data import SaveNow
from traynotify.app.service import Service
from traynotify.app.transfer.backup_part import parts
from traynotify.core import events, restoring
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.settings import upgrading
from traynotify.core.sleep.plan import Plan
from traynotify.store import state_file
from traynotify.store.history.plain import Plain, plain_of
from traynotify.store.journal import Journal

VERSION = 1


class Archive(Plain, kw_only=True):
    """The records of all months, and what belongs to none."""

    version: int
    settings: dict[str, Any]
    shift: Plan | None = None
    """The bedtime plan."""
    recent: list[events.Record] = msgspec.field(default_factory=list)
    recent_holds: list[events.HoldChanged] = msgspec.field(default_factory=list)
    exported_on: date | None = None
    state: dict[str, Any] | None = None
    """As in state.json, with that file's version."""
    parts: dict[str, Any] = msgspec.field(default_factory=dict)
    """The features'. In the file, each key stands beside those above."""

    @classmethod
    def of(cls, records: Plain) -> "Archive":
        return cls(version=VERSION, settings={}, **asdict(records))


class Export(Struct, frozen=True):
    archive: Archive
    missing: Problems
    """What belongs in it, and could not be read."""
    left_out: Problems
    """What no backup holds."""


def take() -> tuple[Export, Service]:
    """As of this second, with the files that it was read from. The app only has to save."""
    try:
        unsaved = call(SaveNow()).warnings if is_running() else []
    except UserError as error:
        unsaved = [error.problem]
    return gather(service := open_current_files(), unsaved), service


def gather(service: Service, unsaved: Problems = ()) -> Export:
    history = service.history
    return _around(plain_of(list(history.facts()), history.deletions()), service, unsaved)


def gaps(service: Service) -> Export:
    """Only what an export would lack. Every month is read for that, and none is converted."""
    for first_day in service.history.first_days():
        with service.history.in_passing():
            service.history.month(first_day)
    return _around(Plain(drinks=[]), service, ())


def _around(records: Plain, service: Service, unsaved: Problems) -> Export:
    history, journal = service.history, Journal(service.folders.state)
    archive = Archive.of(records)
    archive.settings = {
        key: value for key, value in service.settings_file.document.items() if key != "version"
    }
    if upgrading.ambiguous(archive.settings):  # or an import would take them for format 1
        archive.settings["version"] = upgrading.VERSION
    archive.shift, archive.exported_on = service.state.bedtime_plan, service.today
    archive.recent, archive.recent_holds = journal.entries.records, journal.entries.holds
    archive.state = state_file.as_document(restoring.kept(service.state))
    unread: list[str] = []
    archive.parts = {part.key: part.export(service, unread) for part in parts()}
    missing: Problems = [
        *unsaved,
        *service.problems(),
        *history.problems(),
        *journal.problems(),
        *unread,
        *service.month_copies.problems(),
    ]
    left_out = [each for part in parts() for each in part.left_out(archive.parts[part.key])]
    return Export(archive, list(dict.fromkeys(map(Problem.of, missing))), left_out)


def as_json(archive: Archive) -> bytes:
    document = {"version": archive.version, "settings": archive.settings} | asdict(archive)
    del document["parts"]
    document |= archive.parts
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
