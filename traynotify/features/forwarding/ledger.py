"""forwarding.json: what was sent and what still waits, so that a restart repeats and loses none."""

from datetime import date, datetime

from msgspec import Struct, field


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
    may_have_arrived: bool = False


class Ledger(Struct):
    unanswered: dict[str, Unanswered] = field(default_factory=dict, name="matters")
    outbox: list[Outgoing] = []
    failures: dict[str, Failure] = {}
    """By route."""
    reported: dict[str, date] = {}
    """By route and kind of report: the day on which the last one was due."""
    report_checksums: dict[str, list[int]] = {}
    """Likewise, of the latest texts. After a wrong clock, the days cannot tell what was sent."""
