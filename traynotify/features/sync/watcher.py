"""Decides when the running app makes a round."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from traynotify.app.feature import Host, Watcher
from traynotify.app.jobs import Jobs
from traynotify.app.service import Service
from traynotify.core.clock.localtime import LONG_AGO, MINUTE, NEVER, SECOND
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.desktop.protocols import Notification
from traynotify.features.sync.memory import membership
from traynotify.features.sync.syncer import Syncer
from traynotify.i18n import _

BETWEEN_ROUNDS = SECOND / 2
RETRY_AFTER = MINUTE
TOLD_AFTER = 15 * MINUTE
"""A drive comes and goes, and a file takes a while to arrive. Neither is worth a pop-up."""
SECONDS_AT_QUIT = 2.0


def syncer_of(host: Host) -> Syncer:
    """Raises UserError."""
    assert isinstance(host, Service)
    if (watcher := host.watcher(SyncWatcher)) and watcher.syncer:
        return watcher.syncer
    if not (chosen := membership(host.folders)):
        raise UserError(_("This computer is not synced."), "sync join FOLDER")
    syncer = Syncer(host, chosen)
    if watcher:
        watcher.syncer = syncer
    return syncer


class SyncWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self.syncer: Syncer | None = None
        self._looked_at = LONG_AGO
        self._problems: dict[Problem, datetime] = {}
        """Each with when it began."""

    async def look(self) -> None:
        host = self._host
        try:
            await (syncer := syncer_of(host)).sync()
            found = syncer.problems()
        except UserError as error:
            found = [error.problem]
        self._looked_at = host.now
        self._problems = {each: self._problems.get(each, host.now) for each in found}

    def turn(self) -> None:
        """The names are the user's own words, so they wait until nobody may be watching."""
        syncer, host = self.syncer, self._host
        if (
            syncer
            and syncer.memory.renamed
            and not (host.engine.holds.raised or host.state.absence)
        ):
            news = " ".join(map(str, syncer.take_news()))
            host.scheduler.notify(Notification("sync", _("Renamed"), news))

    def wake_at(self) -> datetime:
        if not self.syncer:
            return NEVER
        if self.syncer.failure:
            return self._looked_at + RETRY_AFTER
        return max(self.syncer.due_at(), self._looked_at + BETWEEN_ROUNDS)

    def follows(self) -> Iterable[Path]:
        return [self.syncer.folder.path, *self.syncer.folder.lively_files()] if self.syncer else []

    def clock_jumped(self, by: timedelta) -> None:
        self._looked_at += by if self._looked_at != LONG_AGO else timedelta(0)

    def problems(self) -> Problems:
        now = self._host.now
        return [each for each, since in self._problems.items() if now - since >= TOLD_AFTER]

    def save(self) -> None:
        """Done, and then Quit at once, must still reach the others."""
        syncer = self.syncer
        if syncer and not syncer.failure and syncer.due_at() <= self._host.now:
            self._host.jobs.cancel(self)
            Jobs().finish(syncer.sync(), SECONDS_AT_QUIT)
