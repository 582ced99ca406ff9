"""What the window's pages show. Each asks one of these, so all its parts are of one moment."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from traynotify.app.commands import Query, Reply, Request, day, reply_to, status, timeline, timers
from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.app.words import headlines
from traynotify.core.clock.localtime import DAY
from traynotify.core.events import Occurrence, Status
from traynotify.core.outlook import Outlook
from traynotify.core.user_day import lived_day
from traynotify.i18n import conventions
from traynotify.store.history import derived
from traynotify.store.history.facts import Tally

V = TypeVar("V")

Length = Literal["week", "month", "year"]
FURTHEST_BACK = 1000


class Frame(Struct, frozen=True):
    """What any page may need."""

    status: Reply[dict[str, Any]]
    settings: str
    """Those in force, as JSON."""
    today: date
    is_set_up: bool


class Page(Query[tuple[Frame, V]], Generic[V], frozen=True):
    def view(self, service: Service, outlook: Outlook, /) -> V:
        raise NotImplementedError

    async def run(self, service: Service) -> Reply[tuple[Frame, V]]:
        outlook = status.look_out(service)
        with service.history.in_passing():
            view = self.view(service, outlook)
        return _framed(service, outlook, view)


class AnyPage(Query[tuple[Frame, list[Reply[Any]]]], frozen=True, tag="page"):
    """For a page that other queries' replies make up. One that fails does not hide the rest."""

    parts: tuple[Request, ...] = ()

    async def run(self, service: Service) -> Reply[tuple[Frame, list[Reply[Any]]]]:
        replies = [await reply_to(each.as_command(Query), service) for each in self.parts]
        return _framed(service, status.look_out(service), replies)


def _framed(service: Service, outlook: Outlook, view: V) -> Reply[tuple[Frame, V]]:
    told: Reply[Any] = status.described(service, outlook)  # last, to name a damaged month
    settings = json.dumps(service.settings_file.document)
    frame = Frame(told, settings, service.today, service.state.set_up)
    return Reply(data=(frame, view), warnings=service.history.problems())


class DoseRow(Struct, frozen=True):
    dose: Occurrence
    """In local time."""
    state: str
    """In words."""


class DayView(Struct, frozen=True):
    day: date
    doses: list[DoseRow]
    panels: dict[str, Any]


class DayPage(Page[DayView], frozen=True, tag="page.day"):
    day: date

    def view(self, service: Service, _outlook: Outlook) -> DayView:
        shown = min(self.day, service.today)
        return _day_view(service, "day", shown, day.of_day(service, shown))


def _day_view(service: Service, page: str, shown: date, doses: list[Occurrence]) -> DayView:
    rows = [DoseRow(day.local(each, service), day.state_words(each, service)) for each in doses]
    return DayView(shown, rows, _panels(service, page, shown, shown))


class TodayView(Struct, frozen=True):
    so_far: DayView
    shape: str
    percent: int
    """Of the interval that runs out next."""
    lines: list[str]
    answerable: list[str]
    """The reminders that are due, or else the interval that the headline names."""
    until_morning: str
    left_a_meeting: bool
    timers: dict[str, str]
    timeline: timeline.Timeline


class TodayPage(Page[TodayView], frozen=True, tag="page.today"):
    def view(self, service: Service, outlook: Outlook) -> TodayView:
        today, settings = service.today, service.settings
        lines = [*status.top_lines(service, outlook), *headlines.missed_lines(outlook, service)]
        lines += headlines.coming_lines(outlook, settings) if service.app else []
        meant = [each.name for each in outlook.due]
        is_silent = outlook.holds or outlook.outside_hours
        if not (meant or is_silent) and outlook.next and outlook.next.every:
            meant = [outlook.next.name]
        doses = day.of_today(service)
        return TodayView(
            _day_view(service, "today", today, doses),
            headlines.shape(outlook),
            round(100 * outlook.progress),
            list(dict.fromkeys(lines)),
            meant,
            headlines.until_morning(settings, service.now, service.zone),
            service.engine.holds.meetings.was_left(),
            {each.name: timers.line(each, service) for each in outlook.timers},
            timeline.of_today(service, outlook, doses),
        )


class HistoryView(Struct):
    first: date
    last: date
    has_earlier: bool
    panels: dict[str, Any] = {}
    by_day: dict[date, Tally] = {}
    by_name: dict[str, Tally] = {}
    doses: dict[str, dict[Status, int]] = {}
    missed: list[tuple[date, datetime, str]] = []
    """Each one's day, its time and its reminder, oldest first."""


class HistoryPage(Page[HistoryView], frozen=True, tag="page.history"):
    length: Length = "week"
    back: Annotated[int, Meta(ge=0, le=FURTHEST_BACK)] = 0

    def view(self, service: Service, _outlook: Outlook) -> HistoryView:
        first, last = self._period(service.today)
        view = HistoryView(first, last, min(service.history.first_days(), default=first) < first)
        with service.history.in_passing() as let_go:
            for start, end in _months(first, last):
                _add_counts(view, service, start, end)
                _add_doses(view, service, start, min(end, service.today))
                for name, days in _panels(service, "history", start, end).items():
                    view.panels.setdefault(name, {}).update(days)
                let_go(start)  # so that the tray never holds a year
        return view

    def _period(self, today: date) -> tuple[date, date]:
        if self.length == "week":
            into_week = (today.weekday() - conventions().first_weekday) % 7
            first = today - (into_week + 7 * self.back) * DAY
            return first, first + 6 * DAY
        if self.length == "month":
            year, month = divmod(today.year * 12 + today.month - 1 - self.back, 12)
            return next(_months(date(year, month + 1, 1), date.max))
        return date(today.year - self.back, 1, 1), date(today.year - self.back, 12, 31)


def _months(first: date, last: date) -> Iterator[tuple[date, date]]:
    while first <= last:
        following = (first.replace(day=1) + 31 * DAY).replace(day=1)
        yield first, min(following - DAY, last)
        first = following


def _add_counts(view: HistoryView, service: Service, first: date, last: date) -> None:
    facts = service.history.facts(first - DAY, last + DAY)
    tallies = derived.tallies(facts, lambda e: lived_day(e.due, service.settings, service.zone))
    for on in (each for each in tallies if first <= each <= last):
        view.by_day[on] = derived.added(*tallies[on].values())
        for name, tally in tallies[on].items():
            view.by_name[name] = derived.added(view.by_name.get(name, Tally()), tally)


def _add_doses(view: HistoryView, service: Service, first: date, last: date) -> None:
    for each in day.lived(service, first, last):
        if each.state.is_final:
            counts = view.doses.setdefault(each.reminder, {})
            counts[each.state] = counts.get(each.state, 0) + 1
        if each.state is Status.MISSED:
            on = lived_day(each.due, service.settings, service.zone)
            view.missed.append((on, day.local(each, service).due, each.reminder))


def _panels(service: Service, page: str, first: date, last: date) -> dict[str, Any]:
    wanted = (each for each in features() if page in each.panels)
    return {each.command: each.panel(service, page, first, last) for each in wanted}
