"""forwarding.json: what was sent and what still waits, so that a restart repeats and loses none."""

from datetime import date, datetime
from pathlib import Path

from msgspec import Struct

from traynotify.store.paths import Folders


class Unanswered(Struct, omit_defaults=True):
    """An alert, task or reminder that waits for an answer."""

    since: datetime
    """From when it counts as unanswered. A snooze puts this in the future."""
    title: str
    body: str
    due_at: datetime | None = None
    """As last seen, while it waited to be shown."""
    sent_to: list[str] = []


class Outgoing(Struct):
    route: str
    fingerprint: str
    title: str
    body: str
    try_at: datetime
    tries: int = 0


class Failure(Struct, frozen=True):
    at: datetime
    fingerprint: str
    reason: str


class Ledger(Struct):
    matters: dict[str, Unanswered] = {}
    outbox: list[Outgoing] = []
    failures: dict[str, Failure] = {}
    """By route."""
    reported: dict[str, date] = {}
    """By route and kind of report: the day on which the last one was due."""


def ledger_path(folders: Folders) -> Path:
    return folders.state / "forwarding.json"
