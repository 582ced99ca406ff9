"""phone-schedule.json: what the server was asked for, and what came back."""

from datetime import datetime, time

from msgspec import Struct

from traynotify.core.clock.localtime import LONG_AGO, SECOND
from traynotify.features.phone.plan import Ring, Target

FIRST_RETRY, SLOWEST_RETRY = 5 * SECOND, 300 * SECOND


class Sent(Struct):
    """A message that may be on the server or the phone. Its button outlives a change of settings."""

    target: Target
    due: datetime
    first_at: datetime
    """When it rings, or first rang."""
    now_called: str
    times: tuple[time, ...]
    """Its reminder's at the time, by which a moved one is followed."""


class Failure(Struct, frozen=True):
    reason: str
    since: datetime
    at: datetime

    @property
    def retry_at(self) -> datetime:
        return self.at + min(max(self.at - self.since, FIRST_RETRY), SLOWEST_RETRY)

    @staticmethod
    def after(earlier: "Failure | None", reason: str, now: datetime) -> "Failure":
        return Failure(reason, min(earlier.since, now) if earlier else now, now)


class Ledger(Struct):
    wanted: list[Ring] = []
    agreed: list[Ring] = []
    """Those that the server is known to have taken. Another computer may have moved them since."""
    is_behind: bool = False
    is_untried: bool = False
    """What is wanted has changed since the last try."""
    sent: list[Sent] = []
    collected: dict[str, Target] = {}
    """By the server's id, so that an answer which was taken back does not return."""
    collected_at: datetime = LONG_AGO
    """Or tried to."""
    had_company: bool = False
    """Another computer has used this connection."""
    cannot_publish: Failure | None = None
    cannot_collect: Failure | None = None
