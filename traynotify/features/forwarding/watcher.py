"""Watches what waits for an answer, and hands it to the routes that want it."""

import zlib
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Protocol, runtime_checkable

from msgspec.structs import replace

from traynotify.app.feature import Host, Watcher
from traynotify.app.words import names
from traynotify.core.clock import hindsight
from traynotify.core.clock.localtime import DAY, NEVER, ZERO
from traynotify.core.errors import Problems, UserError
from traynotify.core.events import Hold, Outcome, Record, Subject
from traynotify.core.reminders.base import Reminder
from traynotify.core.state import move_times
from traynotify.features.forwarding import ledger_path, routes_path, topics
from traynotify.features.forwarding.ledger import Ledger, Unanswered
from traynotify.features.forwarding.outbox import Outbox, failure_line
from traynotify.features.forwarding.routes import Route, Routes
from traynotify.i18n import _
from traynotify.store.files import stamp_of
from traynotify.store.saved_state import SavedState

_ASKED_FOR_SILENCE = {Hold.PAUSED, Hold.QUIET}
_REPORTS_REMEMBERED = 31


@runtime_checkable
class Router(Protocol):
    """A watcher whose notices may name a route of their own."""

    def route_of(self, subject: Subject) -> tuple[str, timedelta | None] | None: ...


class Forwarder(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._saved = SavedState(ledger_path(host.folders), Ledger)
        self._ledger = self._saved.value
        self._outbox = Outbox(host, self._ledger)
        self._stamp: object = None
        self._routes: Routes | None = None
        self._route_problems: Problems = []
        self._escalates_at = NEVER
        self._clock_set_at = host.now

    async def look(self) -> None:
        self._follow_file()
        if self._routes:
            await self._forward_reports(self._routes)

    def turn(self) -> None:
        self._follow_file()
        self._escalates_at = NEVER
        if routes := self._routes:
            self._forward_unanswered(routes)
            self._outbox.turn(routes)
        self._saved.save()

    def wake_at(self) -> datetime:
        if not self._routes:
            return NEVER
        host, hours = self._host, self._host.settings.hours
        reports_at = hours.morning(hours.next_morning(host.now, host.zone), host.zone)
        return min(self._escalates_at, self._outbox.wake_at(), reports_at)

    def observe(self, record: Record) -> None:
        item = self._ledger.unanswered.get(record.reminder)
        reminder = self._host.engine.reminders.get(record.reminder)
        if not item:
            return
        if record.event is Outcome.DONE:
            del self._ledger.unanswered[record.reminder]
        elif record.event is Outcome.SNOOZED and reminder:
            item.since = item.due_at = reminder.due_at()
        elif record.event is Outcome.SHOWN and not item.due_at:
            item.sent_to = []  # it came round again, and was shown within one wake

    def clock_jumped(self, by: timedelta) -> None:
        ledger, self._clock_set_at = self._ledger, self._host.now
        move_times([ledger.unanswered, ledger.outbox], by)
        ledger.failures = {
            route: replace(each, at=each.at + by) for route, each in ledger.failures.items()
        }

    def problems(self) -> Problems:
        failures = (failure_line(*each) for each in self._ledger.failures.items())
        return [*self._route_problems, *failures, *filter(None, [self._saved.problem])]

    def close(self) -> None:
        self._outbox.close()

    def _follow_file(self) -> None:
        folders = self._host.folders
        if (stamp := stamp_of(routes_path(folders))) == self._stamp:
            return
        self._stamp = stamp
        try:
            self._routes = routes = Routes(folders)
            self._route_problems = [*filter(None, map(routes.problem, routes.by_name))]
        except UserError as error:
            self._routes, self._route_problems = None, [error.problem]

    def _forward_unanswered(self, routes: Routes) -> None:
        engine, now, unanswered = self._host.engine, self._host.now, {}
        for name, reminder in engine.reminders.items():
            wishes = list(self._wishes(routes, reminder))
            # One that is known stays so, as a check's own route may not be loaded yet.
            is_followed = wishes or name in self._ledger.unanswered
            if not (is_followed and (item := self._unanswered(reminder))):
                continue
            unanswered[name] = item
            item.since = min(item.since, max(now, item.due_at or now))
            for route, only_away, delay in wishes:
                if route in item.sent_to or (only_away and Hold.AWAY not in engine.holds.active):
                    continue
                if now - item.since >= delay:
                    item.sent_to.append(route)
                    self._outbox.add(routes, route, item.title, item.body)
                else:
                    self._escalates_at = min(self._escalates_at, item.since + delay)
        self._ledger.unanswered = unanswered

    def _wishes(self, routes: Routes, reminder: Reminder) -> Iterator[tuple[str, bool, timedelta]]:
        """Each route that wants it, whether only in an absence, and after how long."""
        router, subject = self._host.watcher(Router), reminder.subject  # type: ignore[type-abstract]
        own = router.route_of(subject) if router and subject else None
        own_route, own_delay = (own[0].lower(), own[1]) if own else (None, None)
        for key, route in routes.by_name.items():
            if key == own_route and own_delay:
                yield key, False, own_delay
            elif key == own_route or topics.covers(route.send, reminder.name, subject):
                yield key, route.when == "away", route.delay() or ZERO

    def _unanswered(self, reminder: Reminder) -> Unanswered | None:
        host, name = self._host, reminder.name
        known = self._ledger.unanswered.get(name)
        due_at = None if reminder.due_at() == NEVER else reminder.due_at()
        if notice := host.state.notices.get(name):
            item = known or Unanswered(due_at or host.now, notice.title, notice.body)
            # Raised again in other words, such as from warn to critical, it is news.
            is_raised = reminder.is_due() and due_at != item.due_at
            if is_raised:
                item.since = min(item.since, host.now)
                if (notice.title, notice.body) != (item.title, item.body):
                    item.sent_to = []
            if is_raised or not item.sent_to:
                item.title, item.body = notice.title, notice.body
            item.due_at = due_at
            return item
        is_silenced = _ASKED_FOR_SILENCE & {*host.engine.holds.on(reminder.passes())}
        if is_silenced or reminder.is_question or not (reminder.is_due() or reminder.is_open()):
            return None
        title, body = names.title(name, host.settings), names.message(name, host.settings, 0)
        item = known or Unanswered(host.now, title, body)
        if reminder.is_due() and not item.due_at:  # it has come round again
            item.sent_to = []
        item.due_at = due_at if reminder.is_due() else None
        return item

    async def _forward_reports(self, routes: Routes) -> None:
        host, reported, wanted = self._host, self._ledger.reported, set()
        today, sent = host.today, self._ledger.report_checksums
        if host.now < host.settings.hours.morning(today, host.zone):
            today -= DAY
        is_new_clock = host.now - self._clock_set_at < hindsight.LASTS
        monday = today - today.weekday() * DAY
        for name, route in routes.by_name.items():
            for topic, due_on, days in (
                (topics.REPORT, today, 1),
                (topics.WEEKLY_REPORT, monday, 7),
            ):
                if topic in route.send:
                    wanted.add(key := f"{name} {topic}")
                    last = max(reported.get(key, route.added), route.added)
                    if due_on > last:
                        text = await self._report(route, due_on - days * DAY, due_on - DAY)
                        self._follow_file()
                        if self._routes is not routes:  # it may no longer be wanted, or not all
                            return
                        if (checksum := zlib.crc32(text.encode())) not in sent.get(key, ()):
                            sent[key] = [*sent.get(key, ()), checksum][-_REPORTS_REMEMBERED:]
                            self._outbox.add(routes, name, _("Your traynotify report"), text)
                    # A last day that is still to come is from a clock that was ahead, unless it is
                    # this clock that is wrong: one just set, or from before the route was added.
                    is_doubtful = is_new_clock or host.today < route.added
                    reported[key] = max(due_on, last if is_doubtful else route.added)
        self._ledger.reported = {key: reported[key] for key in wanted}
        self._ledger.report_checksums = {key: sent[key] for key in sent if key in wanted}

    async def _report(self, route: Route, first: date, last: date) -> str:
        from traynotify.app.commands.report import sum_up

        return (await sum_up(self._host, first, last, only=topics.report_sections(route.send))).text
