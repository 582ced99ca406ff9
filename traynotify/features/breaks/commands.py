"""Taking a break, leaving one, and asking for the time at the computer."""

from collections.abc import Sequence
from datetime import date
from typing import TypedDict

from traynotify.app.commands import AppCommand, Reply
from traynotify.app.feature import Host, Section
from traynotify.app.service import Service
from traynotify.core import events, requests
from traynotify.core.clock.localtime import MINUTE
from traynotify.core.language import wording
from traynotify.features.breaks.screen_log import KeepsScreenLog
from traynotify.features.breaks.words import break_line, choices
from traynotify.i18n import _
from traynotify.store.history.facts import ScreenDay


class Break(AppCommand[None], frozen=True, tag="break"):
    """Its words are a name, a length or both; or `skip`; or `later`."""

    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[None]:
        event, breaks = requests.guided_break(self.words, service.context), service.engine.breaks
        before = breaks.current
        was_running = before is not None and before.phase != "warning"
        if service.app:
            service.app.read_sensors()  # so that a call which is on already does not end it
        service.send(event)
        if not breaks.current:
            return Reply(_("The break has ended.") if before else _("No break is under way."))
        if was_running:
            return Reply(_("A break is under way already. You can end it."), remedy="break skip")
        return Reply(wording.sentence(break_line(breaks.current)))


class StartFromPopup(AppCommand[None], frozen=True):
    name: str

    async def run(self, service: Service) -> Reply[None]:
        if (reminder := service.engine.reminders.get(self.name)) and reminder.is_open():
            service.send(events.StartBreak(self.name))
        return Reply()


class Totals(TypedDict):
    minutes: int
    longest_minutes: int
    breaks: int


class SoFar(TypedDict):
    minutes_since_break: int
    totals: Totals
    choices: dict[str, list[str]]


def so_far(host: Host) -> SoFar:
    return {
        "minutes_since_break": host.engine.sitting.stretch // MINUTE,
        "totals": _totals(list(_days(host, host.today, host.today).values())),
        "choices": choices(host),
    }


def by_day(host: Host, first: date, last: date) -> dict[str, Totals]:
    return {day.isoformat(): _totals([each]) for day, each in _days(host, first, last).items()}


def report(host: Host, first: date, last: date) -> Section:
    totals = _totals(list(_days(host, first, last).values()))
    line = _("At the computer: {total}. Longest stretch: {longest}. Breaks: {breaks}").format(
        total=wording.duration(totals["minutes"] * MINUTE),
        longest=wording.duration(totals["longest_minutes"] * MINUTE),
        breaks=totals["breaks"],
    )
    return Section(totals, [line] if totals["minutes"] else [])


def _days(host: Host, first: date, last: date) -> dict[date, ScreenDay]:
    if not (keeper := host.watcher(KeepsScreenLog)):
        return host.history.screen(first, last)
    keeper.log.gather()
    return keeper.log.days(first, last)


def _totals(days: list[ScreenDay]) -> Totals:
    return {
        "minutes": sum(day.seconds for day in days) // 60,
        "longest_minutes": max((day.longest_seconds for day in days), default=0) // 60,
        "breaks": sum(day.breaks for day in days),
    }
