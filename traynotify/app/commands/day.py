"""Did I take it? A day's clock reminders, and answering them early or late."""

from datetime import date, datetime, time
from typing import Literal, TypedDict

from msgspec.structs import astuple

from traynotify.app.commands import Query, Reply, StateChange
from traynotify.app.service import Service
from traynotify.app.uncounting import uncount_done
from traynotify.app.words import names
from traynotify.core import events, wording
from traynotify.core.day import occurrences_on
from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence, Status
from traynotify.core.localtime import DAY, day_of, iso
from traynotify.core.text import matching_name, plain
from traynotify.core.water import lived_day
from traynotify.i18n import N_, _

Answer = Literal["done", "skip", "undo"]

ANSWERS: dict[Status, tuple[Answer, ...]] = {
    Status.COMING: ("done", "skip"),
    Status.OPEN: ("done", "skip"),
    Status.MISSED: ("done", "skip"),
    Status.DONE: ("undo",),
    Status.LATE: ("undo",),
    Status.SKIPPED: ("undo",),
}
"""What a list offers beside an occurrence."""
ANSWER_LABELS: dict[Answer, str] = {
    "done": N_("Done"),
    "skip": N_("Skip"),
    "undo": N_("Take back"),
}
_STATES = {
    Status.COMING: N_("still to come"),
    Status.OPEN: N_("due now"),
    Status.DONE: N_("done at {time}"),
    Status.LATE: N_("done late, at {time}"),
    Status.SKIPPED: N_("skipped"),
    Status.MISSED: N_("missed"),
}


class OccurrenceData(TypedDict):
    reminder: str
    title: str
    day: str
    due: str
    state: Status
    answered_at: str | None


def on_date(service: Service, day: date) -> list[Occurrence]:
    """The engine knows the last week and what is ahead. The history knows the rest."""
    known = (*service.occurrences.between(day, day), *occurrences_on(day, service.engine))
    return [each for _key, each in sorted({(e.due, e.reminder): e for e in known}.items())]


def of_today(service: Service) -> list[Occurrence]:
    """Of the day that the user is living, and any earlier one that still waits for an answer."""
    today = service.today
    near = (each for day in (today - DAY, today, today + DAY) for each in on_date(service, day))
    return [
        each
        for each in near
        if each.state is Status.OPEN or lived_day(each.due, service.settings, service.zone) == today
    ]


def state_words(each: Occurrence, service: Service) -> str:
    at, zone = each.answered_at, service.zone
    seen_from = each.due if at and day_of(at, zone) == day_of(each.due, zone) else service.now
    return _(_STATES[each.state]).format(time=at and wording.moment(at, seen_from, zone))


def line(each: Occurrence, service: Service) -> str:
    return _("{time} {name}: {state}").format(
        time=wording.clock(each.due.astimezone(service.zone)),
        name=plain(names.label(each.reminder, service.settings), 40),
        state=state_words(each, service),
    )


def dated_line(each: Occurrence, service: Service) -> str:
    """With its date, if that is not today."""
    day, text = day_of(each.due, service.zone), line(each, service)
    return (
        text if day == day_of(service.now, service.zone) else f"{wording.calendar_day(day)} {text}"
    )


def described(each: Occurrence, service: Service) -> OccurrenceData:
    return {
        "reminder": each.reminder,
        "title": names.label(each.reminder, service.settings),
        "day": each.day.isoformat(),
        "due": str(iso(each.due, service.zone)),
        "state": each.state,
        "answered_at": iso(each.answered_at, service.zone),
    }


def _listed(service: Service, day: date | None) -> list[Occurrence]:
    return on_date(service, day) if day else of_today(service)


class Day(Query[list[OccurrenceData]], frozen=True, tag="day"):
    day: date | None = None

    async def run(self, service: Service) -> Reply[list[OccurrenceData]]:
        listed = _listed(service, self.day)
        nothing = _("No reminder has a time on {day}.").format(
            day=wording.calendar_day(self.day or service.today)
        )
        return Reply(
            "\n".join(line(each, service) for each in listed) or nothing,
            [described(each, service) for each in listed],
            service.news(),
        )


class Mark(StateChange[list[OccurrenceData]], frozen=True, tag="day.mark"):
    """Answer the one occurrence that a list showed, or take its answer back."""

    reminder: str
    day: date
    due: datetime
    answer: Answer

    async def run(self, service: Service) -> Reply[list[OccurrenceData]]:
        which = self.reminder, self.day, self.due
        undo = self.answer == "undo"
        was = next((e for e in on_date(service, self.day) if astuple(e)[:3] == which), None)
        service.send(events.Unmark(*which) if undo else events.Mark(*which, self.answer == "skip"))
        if was and was.answered_at and was.state in (Status.DONE, Status.LATE):
            counted_on = lived_day(was.answered_at, service.settings, service.zone)
            uncount_done(
                service.history, service.journal, was.reminder, was.answered_at, counted_on
            )
        own = [each for each in on_date(service, self.day) if each.reminder == self.reminder]
        # One whose time was moved goes to the new time when its answer is taken back.
        changed = [each for each in own if each.due == self.due] or own
        lines = [wording.sentence(dated_line(each, service)) for each in changed]
        return Reply(" ".join(lines), [described(e, service) for e in changed], confirmation=lines)


class MarkByName(StateChange[list[OccurrenceData]], frozen=True, tag="day.mark_by_name"):
    """It never guesses between two times, since the wrong dose would then not be asked for."""

    name: str
    answer: Answer
    day: date | None = None
    at: time | None = None

    async def run(self, service: Service) -> Reply[list[OccurrenceData]]:
        listed = _listed(service, self.day)
        name = matching_name(self.name, [each.reminder for each in listed])
        own = [each for each in listed if each.reminder == name]
        at_that_time = [e for e in own if self.at in (None, e.due.astimezone(service.zone).time())]
        meant = [each for each in at_that_time if self.answer in ANSWERS[each.state]]
        if self.answer != "undo":
            meant = [each for each in meant if each.state is Status.OPEN] or meant
        if not at_that_time:
            message = _("{name} has no such time to change. `traynotify day` lists its times.")
            raise UserError(message.format(name=plain(self.name, 40)))
        if len(meant) > 1:
            times = wording.times(each.due.astimezone(service.zone).time() for each in meant)
            message = _("{name} has several times that day: {times}. Choose one with --at.")
            raise UserError(message.format(name=name, times=times))
        each = (meant or at_that_time)[-1]
        return await Mark(each.reminder, each.day, each.due, self.answer).run(service)
