"""Sends messages, one at a time for each route, and retries them."""

import logging
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from traynotify.app.feature import Host
from traynotify.app.jobs import Job, TimedOutError
from traynotify.core.clock.localtime import DAY, MINUTE, NEVER, SECOND
from traynotify.core.errors import Problem, UserError
from traynotify.desktop.advice import in_full
from traynotify.features.forwarding.ledger import Failure, Ledger, Outgoing
from traynotify.features.forwarding.message import Message, Receipt
from traynotify.features.forwarding.routes import Routes
from traynotify.features.forwarding.services import deliver
from traynotify.i18n import _

log = logging.getLogger(__name__)

RETRY_AFTER = (10 * SECOND, MINUTE, 5 * MINUTE)
MAX_WAITING = 50
"""For each route."""
FAILURE_SHOWN_FOR = DAY
SEND_TIMEOUT = 60.0


async def send(message: Message) -> Receipt:
    from traynotify.app.child import in_child

    too_late = _("The server did not answer in time.")
    try:
        return await Job(partial(in_child, deliver, message), SEND_TIMEOUT, too_late)
    except TimedOutError:
        return Receipt(too_late, may_have_arrived=True)
    except UserError as error:
        return Receipt(in_full(error.problem))


class Outbox:
    def __init__(self, host: Host, ledger: Ledger) -> None:
        self._host, self._ledger = host, ledger
        self._busy: set[str] = set()

    def add(self, routes: Routes, route: str, title: str, body: str) -> None:
        outgoing = Outgoing(route, routes.fingerprint(route) or "", title, body, self._host.now)
        if sum(each.route == route for each in self._ledger.outbox) < MAX_WAITING:
            self._ledger.outbox.append(outgoing)
        else:
            self._give_up(outgoing, Receipt(_("Too many were waiting.")))

    def turn(self, routes: Routes) -> None:
        ledger, now = self._ledger, self._host.now
        # What was meant for one destination never goes to the one that replaced it.
        ledger.outbox = [
            each for each in ledger.outbox if each.fingerprint == routes.fingerprint(each.route)
        ]
        ledger.failures = {
            route: replace(each, at=min(each.at, now))
            for route, each in ledger.failures.items()
            if each.fingerprint == routes.fingerprint(route) and now - each.at < FAILURE_SHOWN_FOR
        }
        for outgoing in list(ledger.outbox):
            outgoing.try_at = min(
                outgoing.try_at, now + RETRY_AFTER[-1]
            )  # the clock may be set back
            if outgoing.try_at <= now and outgoing.route not in self._busy:
                self._host.jobs.start(self._send(routes, outgoing), owner=self)

    def wake_at(self) -> datetime:
        waiting = (each for each in self._ledger.outbox if each.route not in self._busy)
        return min((each.try_at for each in waiting), default=NEVER)

    def close(self) -> None:
        self._host.jobs.cancel(self)

    async def _send(self, routes: Routes, outgoing: Outgoing) -> None:
        self._busy.add(outgoing.route)
        try:
            message = Message(routes.address(outgoing.route), outgoing.title, outgoing.body)
            self._finish(outgoing, await send(message))
        except UserError as error:
            self._finish(outgoing, Receipt(in_full(error.problem)))

    def _finish(self, outgoing: Outgoing, receipt: Receipt) -> None:
        ledger = self._ledger
        self._busy.discard(outgoing.route)
        if receipt.failure and not receipt.may_have_arrived and outgoing.tries < len(RETRY_AFTER):
            log.info("A message for %s will be tried again: %s", outgoing.route, receipt.failure)
            outgoing.try_at = self._host.now + RETRY_AFTER[outgoing.tries]
            outgoing.tries += 1
            return
        ledger.outbox = [each for each in ledger.outbox if each is not outgoing]
        if receipt.failure:
            self._give_up(outgoing, receipt)
        else:
            ledger.failures.pop(outgoing.route, None)

    def _give_up(self, outgoing: Outgoing, receipt: Receipt) -> None:
        self._ledger.failures[outgoing.route] = Failure(
            self._host.now, outgoing.fingerprint, receipt.failure, receipt.may_have_arrived
        )


def failure_line(route: str, failure: Failure) -> Problem:
    if failure.may_have_arrived:
        doubt = _("A message for the route {name} was not confirmed. {reason}")
        return Problem(doubt.format(name=route, reason=failure.reason))
    message = _("A message for the route {name} was not sent. {reason}")
    return Problem(message.format(name=route, reason=failure.reason), f"forward test {route}")
