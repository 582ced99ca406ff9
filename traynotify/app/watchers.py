"""The watchers of the features that are wanted now."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from traynotify.app.feature import Feature, Host, Watcher, features
from traynotify.core.clock.localtime import NEVER
from traynotify.core.events import Record, Retract
from traynotify.store.drives import hanging_at

USUAL_LOOK = 0.05
"""Seconds that a wake waits for the files, so that a task which was just ticked does not pop up."""


class Watchers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._running: dict[Feature, Watcher] = {}
        self._owed_a_look: set[Watcher] = set()
        self.unobserved: list[Record] = []

    def __iter__(self) -> Iterator[Watcher]:
        return (self._running[each] for each in features() if each in self._running)

    def turn(self, guard: Callable[[Callable[[], None]], object], *, look: bool = True) -> None:
        """`guard` runs each step. A wake that only brings a job's result needs no new `look`."""
        jobs, started = self._host.jobs, self.follow_configuration()
        records, self.unobserved = self.unobserved, []
        for watcher in self:
            for record in records:
                guard(partial(watcher.observe, record))
        # One that is still busy with its last look may have read too early.
        owed = {*self._owed_a_look, *(self if look else started)}
        looking = [each for each in self._idle() if each in owed]
        self._owed_a_look = owed.intersection(self).difference(looking)
        for watcher in looking:
            jobs.start(watcher.look(), owner=watcher)
        jobs.resume(USUAL_LOOK, *looking)
        for watcher in self._idle():
            guard(watcher.turn)

    def wake_at(self) -> datetime:
        return min((each.wake_at() for each in self._idle()), default=NEVER)

    def follow(self) -> Iterator[Path]:
        """The files whose change calls for a turn."""
        for feature in features():
            yield from feature.switches(self._host.folders)
        for watcher in self:
            yield from watcher.follows()

    def _idle(self) -> Iterable[Watcher]:
        return (each for each in self if not self._host.jobs.is_running(each))

    def follow_configuration(self) -> list[Watcher]:
        host, started = self._host, []
        for feature in features():
            if any(map(hanging_at, feature.switches(host.folders))):
                continue
            if not feature.is_wanted(host):
                self._stop(feature)
                for notice in list(host.state.notices.values()):
                    if notice.subject.kind == feature.notice_kind:
                        host.send(Retract(notice.subject))
            elif feature not in self._running:
                started.append(self._running.setdefault(feature, feature.watcher(host)))
        return started

    def _stop(self, feature: Feature) -> None:
        if watcher := self._running.pop(feature, None):
            self._host.jobs.cancel(watcher)
            watcher.close()

    def close(self) -> None:
        for feature in features():
            self._stop(feature)
