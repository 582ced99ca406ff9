"""Decides when the running app publishes, and when it collects."""

from datetime import datetime, timedelta

from traynotify.app.feature import Host, Watcher
from traynotify.app.jobs import Jobs
from traynotify.core.clock.localtime import HOUR, LONG_AGO, MINUTE, NEVER, SECOND
from traynotify.core.errors import Problems
from traynotify.core.events import MISSED, Status
from traynotify.features.phone import connection_path
from traynotify.features.phone.courier import FRESH_FOR, TOLD_AFTER, Courier
from traynotify.features.phone.plan import Target
from traynotify.store.files import stamp_of

POPUPS_WAIT = 4.5 * SECOND
WHILE_OPEN, WHILE_MISSED = 5 * MINUTE, HOUR
SECONDS_AT_QUIT = 3.0


def courier_of(host: Host) -> Courier:
    watcher = host.watcher(PhoneWatcher)
    return watcher.courier if watcher else Courier(host)


class PhoneWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._begin()

    def _begin(self) -> None:
        self._stamp = stamp_of(connection_path(self._host.folders))
        self.courier = Courier(self._host)
        self._rung: set[Target] = set()
        self.woke()

    def woke(self) -> None:
        self._must_publish = True  # the server may have lost what it had
        self._collected_at = self._waits_until = LONG_AGO

    def clock_jumped(self, by: timedelta) -> None:
        self.woke()

    def turn(self) -> None:
        host = self._host
        if stamp_of(connection_path(host.folders)) != self._stamp:
            self.close()
            self._begin()
        courier = self.courier
        courier.take_stock()
        before, self._rung = self._rung, {each.target for each in courier.rung()}
        # A Done on both sides must be seen now, or it would undo a later Take back.
        if before - self._rung or self._collects_at() <= host.now:
            self._collect()
        if self._publishes_at() <= host.now:
            self._must_publish = False
            host.jobs.start(courier.publish(), courier.publish)

    def is_undecided(self) -> bool:
        host, engine = self._host, self._host.engine
        asking = {each.target.reminder for each in self.courier.rung()}
        for name in asking and (asking | {MISSED.name}) & engine.reminders.keys():
            reminder = engine.reminders[name]
            is_fresh = self._collected_at >= max(reminder.due_at(), host.now - FRESH_FOR)
            if engine.popups.ready_at(reminder) <= host.now and not is_fresh:
                self._collect()
        return bool(asking) and self._is_collecting() and host.now < self._waits_until

    def _collect(self) -> None:
        host = self._host
        if not self._is_collecting():
            self._collected_at, self._waits_until = host.now, host.now + POPUPS_WAIT
            host.jobs.start(self._collecting(), self.courier.collect)

    async def _collecting(self) -> None:
        await self.courier.collect()
        self._collected_at = self._host.now  # so that no pop-up waits twice

    def _is_collecting(self) -> bool:
        return self._host.jobs.is_running(self.courier.collect)

    def _collects_at(self) -> datetime:
        """An answer also withdraws a pop-up that is up, and belongs in the day's list."""
        if self._is_collecting():
            return NEVER
        if self._collected_at == LONG_AGO:
            return LONG_AGO
        if not (rung := self.courier.rung()):
            return NEVER
        if failure := self.courier.ledger.cannot_collect:
            return failure.retry_at
        is_open = any(each.state is Status.OPEN for each in rung)
        return self._collected_at + (WHILE_OPEN if is_open else WHILE_MISSED)

    def _publishes_at(self) -> datetime:
        if self._host.jobs.is_running(self.courier.publish):
            return NEVER
        return LONG_AGO if self._must_publish else self.courier.publishes_at()

    def wake_at(self) -> datetime:
        is_waiting = self._is_collecting() and self._waits_until > self._host.now
        ends_wait = self._waits_until if is_waiting else NEVER
        return min(self._publishes_at(), self._collects_at(), ends_wait)

    def problems(self) -> Problems:
        return self.courier.problems(TOLD_AFTER)

    def save(self) -> None:
        """Done, and then Quit at once, must not leave the message to ring."""
        self._host.jobs.cancel(self.courier.publish)
        Jobs().finish(self.courier.publish_if_due(), SECONDS_AT_QUIT)

    def close(self) -> None:
        self._host.jobs.cancel(self.courier.publish)
        self._host.jobs.cancel(self.courier.collect)
