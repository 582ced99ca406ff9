"""Keeps the server's schedule up to date, and takes in the phone's answers."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import TypeVar, TypeVarTuple

from msgspec.structs import astuple

from traynotify.app.feature import Host
from traynotify.app.jobs import Job
from traynotify.app.record import doses
from traynotify.core import events
from traynotify.core.clock.localtime import DAY, LONG_AGO, NEVER, SECOND, ZERO
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.events import Occurrence, Status
from traynotify.core.reminders.day_list import occurrences_on
from traynotify.core.reminders.occurrences import moved_times
from traynotify.features.phone import connection, errands, ledger_path, plan
from traynotify.features.phone.ledger import Failure, Ledger, Sent
from traynotify.features.phone.plan import Ask, Target
from traynotify.i18n import _
from traynotify.store import exchange
from traynotify.store.saved_state import SavedState

T = TypeVar("T")
Args = TypeVarTuple("Args")

TIMEOUT = 12.0
FRESH_FOR = 15 * SECOND
TOLD_AFTER = 15 * SECOND
"""After a wake, the network takes a moment."""


async def errand(host: Host, work: Callable[[*Args], T], *args: *Args) -> T:
    too_late = _("The server did not answer in time. Try again later.")
    return await Job(lambda: host.heavy(work, *args), TIMEOUT, too_late)


class Courier:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._saved = SavedState(ledger_path(host.folders), Ledger)
        self.ledger = self._saved.value
        self.asks: list[Ask] = []

    def take_stock(self) -> None:
        """Work out what should ring, and write it down before any of it is sent."""
        host, ledger, now = self._host, self.ledger, self._host.now
        self.asks = plan.asks(host)
        ringing = [each for each in self.asks if plan.should_ring(each, now)]
        sent = {e.target: e for e in ledger.sent if e.due > now - (plan.DAYS_BACK + 1) * DAY}
        # What has rung under an earlier name or time does not ring again under its new one.
        rung = {to for e in sent.values() if e.first_at <= now and (to := self._now(e)) != e.target}
        ringing = [each for each in ringing if each.rings_at > now or each.target not in rung]
        sent |= {each.target: self._as_sent(each, sent.get(each.target)) for each in ringing}
        ledger.sent = [*sent.values()]
        wanted = [plan.ring_for(each, host) for each in sorted(ringing, key=lambda e: e.rings_at)]
        if wanted != ledger.wanted:
            ledger.wanted, ledger.is_behind, ledger.is_untried = wanted, True, True
            ledger.agreed = [each for each in ledger.agreed if each in wanted]
        if not ledger.had_company:
            ledger.had_company = connection.has_company(host.folders)
        self._saved.save()

    def _as_sent(self, ask: Ask, before: Sent | None = None) -> Sent:
        name = ask.target.reminder
        at = before.first_at if before and before.first_at <= self._host.now else ask.rings_at
        return Sent(ask.target, ask.due, at, name, self._times_of(name))

    def _times_of(self, name: str) -> tuple[time, ...]:
        own = self._host.settings.reminders.get(name)
        return (own and own.at) or ()

    def _now(self, sent: Sent) -> Target:
        """The same dose, after any rename or moved time."""
        day, slot = sent.target.day, sent.target.slot
        moved = moved_times(sent.times, self._times_of(sent.now_called))
        return Target(sent.now_called, day, slot and moved.get(slot, slot))

    def rename(self, old: str, new: str) -> None:
        for each in self.ledger.sent:
            each.now_called = new if each.now_called == old else each.now_called
        self._saved.save()

    def publishes_at(self) -> datetime:
        ledger = self.ledger
        if not ledger.is_behind:
            return NEVER
        failure = ledger.cannot_publish
        is_waiting = failure and not ledger.is_untried and failure.at <= self._host.now
        return failure.retry_at if failure and is_waiting else LONG_AGO

    async def publish_if_due(self) -> None:
        self.take_stock()
        if self.publishes_at() <= self._host.now:
            await self.publish()

    async def collect_if_due(self) -> None:
        """For a command, which a status bar may run without rest."""
        now, failure = self._host.now, self.ledger.cannot_collect
        is_fresh = abs(now - self.ledger.collected_at) < FRESH_FOR
        if self.rung() and not is_fresh and not (failure and failure.at <= now < failure.retry_at):
            await self.collect()

    async def publish(self) -> None:
        host, ledger, wanted = self._host, self.ledger, self.ledger.wanted
        answered = {each.target for each in self.asks if each.is_answered}
        answered.update([each.target for each in ledger.sent if self._now(each) in answered])
        order = errands.Order(wanted, ledger.agreed, [e.target for e in ledger.sent], [*answered])
        try:
            await errand(host, errands.publish, connection.required(host.folders), order, host.now)
        except UserError as error:
            ledger.cannot_publish = Failure.after(ledger.cannot_publish, str(error), host.now)
        else:
            ledger.agreed = [each for each in wanted if each in ledger.wanted]
            ledger.is_behind, ledger.cannot_publish = ledger.wanted is not wanted, None
        ledger.is_untried = ledger.wanted is not wanted
        self._saved.save()

    async def collect(self) -> None:
        host, ledger = self._host, self.ledger
        known = {e.target: e for e in (*map(self._as_sent, self.asks), *ledger.sent)}
        taken_back = [
            answer_id
            for answer_id, target in ledger.collected.items()
            if target in known and (dose := self._dose(known[target])) and not dose.answered_at
        ]
        dues = {target: each.due for target, each in known.items()}
        try:
            found = await errand(
                host, errands.collect, connection.required(host.folders), dues, taken_back
            )
            for answer in (each for each in found if each.id not in ledger.collected):
                self._mark_done(known[answer.target], min(answer.at, host.now))
                ledger.collected[answer.id] = answer.target
        except UserError as error:
            ledger.cannot_collect = Failure.after(ledger.cannot_collect, str(error), host.now)
        else:
            ledger.collected = {each.id: each.target for each in found}
            ledger.cannot_collect = None
        ledger.collected_at = host.now
        self._saved.save()

    def _dose(self, sent: Sent) -> Occurrence | None:
        """As it stands now. One that has left no trace here was due all the same."""
        host, (name, day, slot) = self._host, astuple(self._now(sent))
        if slot is None:
            return None
        recorded = doses.between(host.history, day, day, host.settings.reminders)
        known = (*occurrences_on(day, host.engine), *recorded)
        found = (each for each in known if (each.reminder, each.slot) == (name, slot))
        return next(found, Occurrence(name, day, slot, sent.due, Status.MISSED))

    def _mark_done(self, sent: Sent, at: datetime) -> None:
        host = self._host
        host.send(events.TimePassed())
        if dose := self._dose(sent):
            if not dose.answered_at:
                host.send(events.Mark(dose, taken_at=at))
        elif ask := next((each for each in plan.asks(host) if each.target == sent.target), None):
            name = ask.target.reminder
            if ask.state is Status.OPEN or host.state.clocks[name].day == ask.target.day:  # snoozed
                host.send(events.Done((name,)))

    def problems(self, patience: timedelta = ZERO) -> Problems:
        """They name no reason, which may differ at each try, so that each is told once."""
        ledger = self.ledger
        stale = _("Your phone's schedule is out of date. It may ring needlessly, or not at all.")
        unheard = _("Your phone's answers cannot be fetched. Check there before you answer here.")
        is_open = any(each.state is Status.OPEN for each in self.rung())
        for failure, matters, cause in (
            (ledger.cannot_publish, ledger.is_behind, stale),
            (ledger.cannot_collect, is_open, unheard),
        ):
            if failure and matters and failure.at - failure.since >= patience:
                return [Problem(cause, "phone status")]
        return [*filter(None, [self._saved.problem])]

    def rung(self) -> list[Ask]:
        """Those that may have been answered on the phone, and have no answer here."""
        now = self._host.now
        earlier = {self._now(each) for each in self.ledger.sent if each.first_at <= now}
        if exchange.is_synced(
            self._host.folders
        ):  # another computer's `phone.after` may be shorter
            earlier.update(each.target for each in self.asks if each.due + plan.SOONEST <= now)
        waiting = (each for each in self.asks if not each.is_answered)
        return [each for each in waiting if each.rings_at <= now or each.target in earlier]
