"""Watches what waits for an answer, and hands it to the routes that want it."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta

from traynotify.app.loop.inbox import Job
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.core.events import Hold, Outcome, Record
from traynotify.core.localtime import DAY, NEVER, ZERO
from traynotify.core.reminders.base import Reminder
from traynotify.core.settings.schema import CHECK
from traynotify.desktop.protocols import MenuItem
from traynotify.features.forwarding import topics
from traynotify.features.forwarding.ledger import Ledger, Unanswered, ledger_path
from traynotify.features.forwarding.outbox import Outbox, failure_line
from traynotify.features.forwarding.routes import Route, Routes
from traynotify.i18n import _
from traynotify.store.files import stamp_of
from traynotify.store.saved_state import SavedState

_ASKED_FOR_SILENCE = {Hold.PAUSED, Hold.QUIET}


class Forwarder:
    def __init__(self, service: Service, post: Callable[[Job], None]) -> None:
        self._service = service
        self._saved = SavedState(ledger_path(service.folders), Ledger)
        self._ledger = self._saved.value
        self._outbox = Outbox(service, post, self._ledger)
        self._stamp: object = None
        self._routes: Routes | None = None
        self._route_problems: list[str] = []
        self._escalates_at = NEVER

    def turn(self) -> None:
        self._follow_file()
        self._escalates_at = NEVER
        if routes := self._routes:
            self._forward_matters(routes)
            self._forward_reports(routes)
            self._outbox.turn(routes)
        self._saved.save()

    def wake_at(self) -> datetime:
        return min(self._escalates_at, self._outbox.wake_at()) if self._routes else NEVER

    def observe(self, record: Record) -> None:
        item = self._ledger.matters.get(record.reminder)
        reminder = self._service.engine.reminders.get(record.reminder)
        if not item:
            return
        if record.event is Outcome.DONE:
            del self._ledger.matters[record.reminder]
        elif record.event is Outcome.SNOOZED and reminder:
            item.since = item.due_at = reminder.due_at()
        elif record.event is Outcome.SHOWN and not item.due_at:
            item.sent_to = []  # it came round again, and was shown within one wake

    def menu(self) -> list[MenuItem]:
        return []

    def needs_attention(self) -> bool:
        return False

    def problems(self) -> list[str]:
        failures = (failure_line(*each) for each in self._ledger.failures.items())
        return [*self._route_problems, *failures, *filter(None, [self._saved.problem])]

    def close(self) -> None:
        self._outbox.close()

    def _follow_file(self) -> None:
        folders = self._service.folders
        if (stamp := stamp_of(folders.routes_file)) == self._stamp:
            return
        self._stamp = stamp
        try:
            self._routes = routes = Routes(folders)
            self._route_problems = [*filter(None, map(routes.problem, routes.by_name))]
        except UserError as error:
            self._routes, self._route_problems = None, [str(error)]

    def _forward_matters(self, routes: Routes) -> None:
        engine, now, matters = self._service.engine, self._service.now, {}
        for name, reminder in engine.reminders.items():
            wishes = list(self._wishes(routes, name))
            # One that is known stays so, as a check's own route may not be loaded yet.
            is_followed = wishes or name in self._ledger.matters
            if not (is_followed and (item := self._matter_of(reminder))):
                continue
            matters[name] = item
            for route, only_away, delay in wishes:
                if route in item.sent_to or (only_away and Hold.AWAY not in engine.holds.active):
                    continue
                if now - item.since >= delay:
                    item.sent_to.append(route)
                    self._outbox.add(routes, route, item.title, item.body)
                else:
                    self._escalates_at = min(self._escalates_at, item.since + delay)
        self._ledger.matters = matters

    def _wishes(self, routes: Routes, name: str) -> Iterator[tuple[str, bool, timedelta]]:
        """Each route that wants it, whether only in an absence, and after how long."""
        checks = self._service.watchers.checks
        own = checks.route_of(name) if checks and name.startswith(CHECK) else None
        own_route, own_delay = (own[0].lower(), own[1]) if own else (None, None)
        for key, route in routes.by_name.items():
            if key == own_route and own_delay:
                yield key, False, own_delay
            elif key == own_route or topics.covers(route.send, name):
                yield key, route.when == "away", route.delay() or ZERO

    def _matter_of(self, reminder: Reminder) -> Unanswered | None:
        service, name = self._service, reminder.name
        known = self._ledger.matters.get(name)
        due_at = None if reminder.due_at() == NEVER else reminder.due_at()
        if notice := service.state.notices.get(name):
            item = known or Unanswered(due_at or service.now, notice.title, notice.body)
            # Raised again in other words, such as from warn to critical, it is news.
            is_raised = reminder.is_due() and due_at != item.due_at
            if is_raised:
                item.since = min(item.since, service.now)
                if (notice.title, notice.body) != (item.title, item.body):
                    item.sent_to = []
            if is_raised or not item.sent_to:
                item.title, item.body = notice.title, notice.body
            item.due_at = due_at
            return item
        is_silenced = _ASKED_FOR_SILENCE & {*service.engine.holds.on(reminder.passes())}
        if is_silenced or not (reminder.is_due() or reminder.is_open()):
            return None
        title, body = names.title(name, service.settings), names.message(name, service.settings, 0)
        item = known or Unanswered(service.now, title, body)
        if reminder.is_due() and not item.due_at:  # it has come round again
            item.sent_to = []
        item.due_at = due_at if reminder.is_due() else None
        return item

    def _forward_reports(self, routes: Routes) -> None:
        service, reported = self._service, {}
        today = service.today
        if service.now < service.settings.hours.morning(today, service.zone):
            today -= DAY
        monday = today - today.weekday() * DAY
        for name, route in routes.by_name.items():
            for topic, due_on, days in (
                (topics.REPORT, today, 1),
                (topics.WEEKLY_REPORT, monday, 7),
            ):
                if topic in route.send:
                    key = f"{name} {topic}"
                    last = max(self._ledger.reported.get(key, route.added), route.added)
                    reported[key] = max(last, due_on)
                    if due_on > last:
                        text = self._report(route, due_on - days * DAY, due_on - DAY)
                        self._outbox.add(routes, name, _("Your traynotify report"), text)
        self._ledger.reported = reported

    def _report(self, route: Route, first: date, last: date) -> str:
        from traynotify.app.commands.report import sum_up

        return sum_up(self._service, first, last, with_nights=topics.SLEEP in route.send).text
