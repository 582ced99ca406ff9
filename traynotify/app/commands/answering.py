"""Answering reminders, and silencing them."""

from collections.abc import Sequence
from typing import Any, Literal

from traynotify.app.commands import AppCommand, Command, Reply, StateChange
from traynotify.app.feature import Todo, todo_of
from traynotify.app.record import doses
from traynotify.app.service import NotLoggedError, Service
from traynotify.app.words import headlines
from traynotify.app.words.water import logged
from traynotify.core import events
from traynotify.core.clock.localtime import LONG_AGO, MINUTE, NEVER, day_of
from traynotify.core.errors import START, UserError
from traynotify.core.events import Hold
from traynotify.core.language import wording
from traynotify.core.outlook import Outlook
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.long_interval import LongInterval
from traynotify.core.reminders.own_clock import OwnClockReminder
from traynotify.core.requests import Answer, comes_to_nothing, event_for, for_the_latest
from traynotify.core.settings.schema import WATER
from traynotify.i18n import _

EDIT_IS_MEANT_FOR = MINUTE


class Done(StateChange[None], frozen=True, tag="done"):
    words: Sequence[str] = ()
    or_latest: bool = False

    async def run(self, service: Service) -> Reply[None]:
        event = _event(service, "done", self.words, self.or_latest)
        meant = (_what_done_answers(each, service) for each in service.engine.targets(event.names))
        outcome = _("Done: {title}").format(title=", ".join(meant))
        return await _answer(service, event, wording.sentence(outcome))


def _what_done_answers(reminder: Reminder, service: Service) -> str:
    if isinstance(reminder, OwnClockReminder) and (due := reminder.done_would_answer()):
        return headlines.dose(reminder.name, due, service)
    label = headlines.full_label(reminder.name, service)
    if isinstance(reminder, LongInterval) and (
        last := doses.last_done(service.history, reminder.name, service.settings.reminders)
    ):
        when = wording.dated(last, service.now, service.zone)
        return _("{title} (last done: {time})").format(title=label, time=when)
    return label


class Snooze(StateChange[None], frozen=True, tag="snooze"):
    words: Sequence[str] = ()
    or_latest: bool = False

    async def run(self, service: Service) -> Reply[None]:
        event = _event(service, "snooze", self.words, self.or_latest)
        if comes_to_nothing(event, service.engine):
            return Reply(_("There is nothing to snooze now.") + f" {summary(service)}")
        return await _answer(service, event, _("Snoozed."))


def _event(service: Service, verb: str, words: Sequence[str], or_latest: bool) -> Answer:
    """The menu's Done means what the menu names, and so never the latest."""
    event = event_for(verb, words, service.context)
    assert isinstance(event, Answer)
    latest = for_the_latest(event, service.engine) if or_latest else event
    may_surprise = latest != event and _todos(service, latest.names)
    return event if may_surprise and not _is_clearly_meant(service) else latest


def _is_clearly_meant(service: Service) -> bool:
    """Done may edit a user's file, and not every desktop tells that the pop-up was closed instead."""
    shown_at = service.state.last_popup_at or LONG_AGO
    return service.now - shown_at <= EDIT_IS_MEANT_FOR and not service.outlook().due


class Press(AppCommand[None], frozen=True, tag="button"):
    """A pop-up's button. It answers only what is still open, so a second click does nothing."""

    names: Sequence[str]
    answer: Literal["done", "snooze"]
    with_glass: bool = True

    async def run(self, service: Service) -> Reply[None]:
        reminders = service.engine.reminders
        if still_open := tuple(
            name for name in self.names if name in reminders and reminders[name].is_open()
        ):
            done = events.Done(still_open, self.with_glass)
            event = done if self.answer == "done" else events.Snooze(still_open)
            return await _answer(service, event, "")
        return Reply()


class WhileOpen(AppCommand[Any], frozen=True):
    """A button that stands for another command, which runs only while its pop-up is open."""

    name: str
    command: Command[Any]

    async def run(self, service: Service) -> Reply[Any]:
        reminder = service.engine.reminders.get(self.name)
        return await self.command.run(service) if reminder and reminder.is_open() else Reply()


async def _answer(service: Service, event: Answer, outcome: str) -> Reply[None]:
    answered = [each.name for each in service.engine.targets(event.names)]
    if not service.app and service.state.notices.keys() & answered:
        raise UserError(_("traynotify is not running."), START)
    if isinstance(event, events.Done):
        for name, todo in _todos(service, answered).items():
            await todo.finish()  # first, so that a failure leaves the notice
            if name not in service.state.notices:  # a second click was quicker
                return Reply(outcome)
    reply, water = Reply[None](), service.settings.water
    try:
        service.send(event)
    except NotLoggedError as error:
        reply.warnings = [error.problem]
        reply.confirmation = [_("That did not work"), str(error)]
    else:
        if isinstance(event, events.Done) and event.with_glass and WATER in answered and water.log:
            reply.confirmation = logged(service, water.glass)
            names_a_dose = outcome and service.settings.reminders[WATER].at
            outcome = " ".join([outcome] * bool(names_a_dose) + reply.confirmation)
    outlook = service.outlook()
    lines = {
        each.name: headlines.coming_line(each, outlook, service.settings)
        for each in outlook.reminders
        if each.name in answered and each.next and service.app
    }
    if isinstance(event, events.Snooze):
        lines = _put_off_to_another_day(service, answered, outlook) | lines
    reply.text = " ".join([outcome, *map(wording.sentence, lines.values())])
    return reply


def _put_off_to_another_day(
    service: Service, names: Sequence[str], outlook: Outlook
) -> dict[str, str]:
    """Said also with the app stopped, and of what the menu does not list."""
    now, zone, reminders = service.now, service.zone, service.engine.reminders
    ends = {name: reminders[name].snooze_ends_at() for name in names if name in reminders}
    ends |= {each.name: each.next for each in outlook.reminders if each.name in ends and each.next}
    return {
        name: _("{name} at {time}").format(
            name=headlines.full_label(name, service), time=wording.moment(end, now, zone)
        )
        for name, end in ends.items()
        if now < end < NEVER and day_of(end, zone) != day_of(now, zone)
    }


def _todos(service: Service, names: Sequence[str]) -> dict[str, Todo]:
    reminders = service.engine.reminders
    return {name: todo for name in names if (todo := todo_of(service, reminders[name].subject))}


class Reset(StateChange[None], frozen=True, tag="reset"):
    words: Sequence[str] = ()
    long_too: bool = True

    async def run(self, service: Service) -> Reply[None]:
        event = event_for("reset", self.words, service.context)
        service.send(event if self.long_too else events.Reset(long_too=False))
        return Reply(_("The timers start from now.") + f" {summary(service)}")


class Remind(AppCommand[None], frozen=True, tag="remind"):
    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[None]:
        service.send(event_for("remind", self.words, service.context))
        return Reply(warnings=service.problems(with_desktop=True))


class Pause(StateChange[None], frozen=True, tag="pause"):
    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[None]:
        service.send(event_for("pause", self.words, service.context))
        return Reply(wording.sentence(headlines.hold_line(Hold.PAUSED, service.outlook(), {})))


class Resume(StateChange[None], frozen=True, tag="resume"):
    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[None]:
        was_paused = Hold.PAUSED in service.engine.holds.active
        service.send(event_for("resume", self.words, service.context))
        return Reply(
            (_("Resumed.") if was_paused else _("It was not paused.")) + f" {summary(service)}"
        )


class Quiet(StateChange[None], frozen=True, tag="quiet"):
    words: Sequence[str]

    async def run(self, service: Service) -> Reply[None]:
        service.send(event_for("quiet", self.words, service.context))
        if Hold.QUIET in service.engine.holds.active:
            return Reply(wording.sentence(headlines.hold_line(Hold.QUIET, service.outlook(), {})))
        return Reply(_("Quiet mode is off.") + f" {summary(service)}")


def summary(service: Service) -> str:
    return wording.sentence(
        headlines.headlines(service.outlook(), service.settings, service.readings)[0]
    )
