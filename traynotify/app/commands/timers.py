"""Answering reminders, and silencing them."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from traynotify.app.commands import Reply, Request, run
from traynotify.app.commands.water import logged
from traynotify.app.service import NotLoggedError, Service
from traynotify.app.words import headlines
from traynotify.core import events, wording
from traynotify.core.errors import UserError
from traynotify.core.events import Hold
from traynotify.core.localtime import LONG_AGO, MINUTE
from traynotify.core.requests import event_for
from traynotify.core.settings.schema import TASK, WATER
from traynotify.i18n import _

Answer = events.Done | events.Snooze
TASK_IS_MEANT_FOR = MINUTE


def done(service: Service, words: Sequence[str] = (), or_latest: bool = False) -> Reply:
    event = _event(service, "done", words, or_latest)
    meant = (
        headlines.full_label(each.name, service) for each in service.engine.targets(event.names)
    )
    outcome = _("Done: {title}").format(title=", ".join(meant))
    return _answer(service, event, wording.sentence(outcome))


def snooze(service: Service, words: Sequence[str] = (), or_latest: bool = False) -> Reply:
    return _answer(service, _event(service, "snooze", words, or_latest), _("Snoozed."))


def _event(service: Service, verb: str, words: Sequence[str], or_latest: bool) -> Answer:
    """A key bound to `done` means the pop-up on screen. The menu's Done means what the menu names."""
    event = event_for(verb, words, service.context)
    assert isinstance(event, Answer)
    if or_latest and service.app and not event.names:
        latest = service.engine.latest_unlisted()
        if not any(name.startswith(TASK) for name in latest) or _is_clearly_meant(service):
            return replace(event, names=latest)
    return event


def _is_clearly_meant(service: Service) -> bool:
    """Done edits a task's file, and not every desktop tells that the pop-up was closed instead."""
    shown_at = service.state.last_popup_at or LONG_AGO
    return service.now - shown_at <= TASK_IS_MEANT_FOR and not service.outlook().due


def button(service: Service, names: Sequence[str], answer: Literal["done", "snooze"]) -> Reply:
    """A pop-up's button. It answers only what is still open, so a second click does nothing."""
    reminders = service.engine.reminders
    if still_open := tuple(
        name for name in names if name in reminders and reminders[name].is_open()
    ):
        event = events.Done(still_open) if answer == "done" else events.Snooze(still_open)
        return _answer(service, event, "")
    return Reply()


def button_once(service: Service, name: str, command: str, args: dict[str, Any]) -> Reply:
    """A button that stands for another command, which runs only while its pop-up is open."""
    if name not in service.engine.reminders or not service.engine.reminders[name].is_open():
        return Reply()
    return run(service, Request(command, args))


def _answer(service: Service, event: Answer, outcome: str) -> Reply:
    answered = [each.name for each in service.engine.targets(event.names)]
    if not service.app and service.state.notices.keys() & answered:
        raise UserError(_("traynotify is not running. Start it with `traynotify`."))
    if isinstance(event, events.Done):
        _tick_tasks(service, answered)
    reply, water = Reply(), service.settings.water
    try:
        service.send(event)
    except NotLoggedError as error:
        reply.warnings.append(str(error))
        reply.confirmation = [_("That did not work"), str(error)]
    else:
        if isinstance(event, events.Done) and WATER in answered and water.log:
            reply.confirmation = logged(service, water.glass)
            outcome = " ".join(reply.confirmation)
    outlook = service.outlook()
    coming = (
        each for each in outlook.reminders if each.name in answered and each.next and service.app
    )
    lines = [headlines.coming_line(each, outlook, service.settings) for each in coming]
    reply.text = " ".join([outcome, *map(wording.sentence, lines)])
    return reply


def _tick_tasks(service: Service, answered: list[str]) -> None:
    """Before the notice goes, so that it stays if its file cannot be changed."""
    for name in answered:
        if name.startswith(TASK):
            from traynotify.features.tasks.commands import tick_off

            tick_off(service, name)


def reset(service: Service, words: Sequence[str] = ()) -> Reply:
    service.send(event_for("reset", words, service.context))
    return Reply(_("The timers start from now.") + f" {summary(service)}")


def remind(service: Service, words: Sequence[str] = ()) -> Reply:
    service.send(event_for("remind", words, service.context))
    return Reply(warnings=service.problems(with_desktop=True))


def pause(service: Service, words: Sequence[str] = ()) -> Reply:
    service.send(event_for("pause", words, service.context))
    return Reply(wording.sentence(headlines.hold_line(Hold.PAUSED, service.outlook(), {})))


def resume(service: Service, words: Sequence[str] = ()) -> Reply:
    was_paused = Hold.PAUSED in service.engine.holds.active
    service.send(event_for("resume", words, service.context))
    return Reply(
        (_("Resumed.") if was_paused else _("It was not paused.")) + f" {summary(service)}"
    )


def quiet(service: Service, words: Sequence[str]) -> Reply:
    service.send(event_for("quiet", words, service.context))
    if Hold.QUIET in service.engine.holds.active:
        return Reply(wording.sentence(headlines.hold_line(Hold.QUIET, service.outlook(), {})))
    return Reply(_("Quiet mode is off.") + f" {summary(service)}")


def summary(service: Service) -> str:
    return wording.sentence(
        headlines.headlines(service.outlook(), service.settings, service.readings)[0]
    )
