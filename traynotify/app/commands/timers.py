"""Timers, as in `timer 20m tea`."""

from collections.abc import Sequence
from typing import TypedDict

from traynotify.app.commands import Query, Reply, StateChange
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.core import events, requests
from traynotify.core.clock.localtime import SECOND, iso
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.text import matching_name
from traynotify.core.outlook import RunningTimer
from traynotify.core.reminders.timer import name_for
from traynotify.i18n import _


class TimerData(TypedDict):
    name: str
    ends_at: str
    seconds: int
    """Its whole length."""


def line(timer: RunningTimer, service: Service) -> str:
    is_over = timer.ends_at <= service.now
    text = _("{name} ran out at {time}") if is_over else _("{name} runs out at {time}")
    return text.format(
        name=names.label(timer.name, service.settings),
        time=wording.moment(timer.ends_at, service.now, service.zone),
    )


def _described(timer: RunningTimer, service: Service) -> TimerData:
    ends_at = str(iso(timer.ends_at, service.zone))
    return {"name": timer.name, "ends_at": ends_at, "seconds": timer.length // SECOND}


class ListTimers(Query[list[TimerData]], frozen=True, tag="timer.list"):
    async def run(self, service: Service) -> Reply[list[TimerData]]:
        timers = service.outlook().timers
        text = "\n".join(line(each, service) for each in timers) or _no_timer()
        return Reply(text, [_described(each, service) for each in timers])


class StartTimer(StateChange[list[TimerData]], frozen=True, tag="timer.start"):
    words: Sequence[str]
    name: str = ""
    """From a field of its own, so that no part of it is taken for the length."""

    async def run(self, service: Service) -> Reply[list[TimerData]]:
        event = requests.timer(self.words, service.context)
        event = events.StartTimer(event.duration, self.name or event.name)
        name = name_for(event.name, service.context)
        service.send(event)
        timer = next(each for each in service.outlook().timers if each.name == name)
        text = wording.sentence(line(timer, service))
        silent = _("traynotify is not running, so the timer cannot ring. Start it in time.")
        warnings = [] if service.app else [silent]
        return Reply(text, [_described(timer, service)], warnings, confirmation=[text])


class CancelTimer(StateChange[list[TimerData]], frozen=True, tag="timer.cancel"):
    name: str = ""
    """It may be left out while there is only one."""

    async def run(self, service: Service) -> Reply[list[TimerData]]:
        timers = {each.name: each for each in service.outlook().timers}
        if not timers:
            raise UserError(_no_timer())
        if not self.name and len(timers) > 1:
            raise UserError(_("Say which timer: {names}.").format(names=", ".join(timers)))
        name = matching_name(self.name, timers) or self.name or next(iter(timers))
        service.send(events.CancelTimer(name))
        text = _("Cancelled {name}.").format(name=names.label(name, service.settings))
        return Reply(text, [_described(timers[name], service)])


def _no_timer() -> str:
    return _("No timer is running.")
