"""Did I take it? A day's clock reminders, and answering them early or late."""

from datetime import UTC, date, datetime, time
from typing import Literal, TypedDict

from msgspec.structs import replace

from traynotify.app.commands import Query, Reply, StateChange
from traynotify.app.record import doses
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.core import events
from traynotify.core.clock.localtime import (
    DAY,
    HOUR,
    SECOND,
    day_of,
    days_from,
    iso,
    on_day,
    with_fixed_offset,
)
from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence, Status
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_moment
from traynotify.core.language.text import matching_name, plain
from traynotify.core.reminders.answers import no_such_time
from traynotify.core.reminders.day_list import occurrences_on
from traynotify.core.reminders.long_interval import done_at
from traynotify.core.reminders.occurrences import LOOKS_BACK
from traynotify.core.settings.schema import WATER
from traynotify.core.sleep.diary import as_recorded
from traynotify.core.user_day import day_starts_at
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
    slot: str
    due: str
    state: Status
    answered_at: str | None


def between(service: Service, first: date, last: date) -> list[Occurrence]:
    """The history has those that have ended. The engine knows what is open, and what is ahead."""
    recorded = doses.between(service.history, first, last, service.settings.reminders)
    entries = (each for memory in service.state.own_clocks.values() for each in memory.entries)
    start = max(first, min([service.today - DAY, *(each.day for each in entries)]))
    live = [each for day in days_from(start, last) for each in occurrences_on(day, service.engine)]
    # The engine has an answer under its own time, if that is not the one in the history.
    mirrored = {(each.reminder, each.due, each.answered_at) for each in live if each.answered_at}
    known = (*(e for e in recorded if (e.reminder, e.due, e.answered_at) not in mirrored), *live)
    latest = {(each.reminder, each.day, each.slot): each for each in known}
    return sorted(latest.values(), key=lambda each: (each.due, each.reminder, each.slot))


def on_date(service: Service, day: date) -> list[Occurrence]:
    return between(service, day, day)


def lived(service: Service, first: date, last: date) -> list[Occurrence]:
    """Of the user's days: one at 00:30 belongs to the evening before."""
    return _within(between(service, first - DAY, last + DAY), service, first, last)


def of_today(service: Service) -> list[Occurrence]:
    """Of the day that the user is living, and any earlier one that still waits for an answer."""
    today = service.today
    near = between(service, today - DAY, today + DAY)
    own = set(_within(near, service, today, today))
    return [each for each in near if each.state is Status.OPEN or each in own]


def of_day(service: Service, day: date) -> list[Occurrence]:
    return of_today(service) if day == service.today else lived(service, day, day)


def _within(some: list[Occurrence], service: Service, first: date, last: date) -> list[Occurrence]:
    start, end = (day_starts_at(day, service.settings, service.zone) for day in (first, last + DAY))
    return [each for each in some if start <= each.due < end]


def local(each: Occurrence, service: Service) -> Occurrence:
    def here(at: datetime) -> datetime:
        return with_fixed_offset(at.astimezone(service.zone))

    return replace(
        each, due=here(each.due), answered_at=each.answered_at and here(each.answered_at)
    )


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
        "slot": each.slot.isoformat(),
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
            service.past_problems(),
        )


class Mark(StateChange[list[OccurrenceData]], frozen=True, tag="day.mark"):
    """Answer the one occurrence that a list showed, or take its answer back."""

    reminder: str
    day: date
    slot: time
    answer: Answer
    taken: str | None = None
    """When it was really taken, as typed. That also corrects an answer."""

    async def run(self, service: Service) -> Reply[list[OccurrenceData]]:
        if not (dose := next((e for e in self._own(service) if e.slot == self.slot), None)):
            raise _not_found(self.reminder, self.day, service)
        event = self._event(dose, service)
        if isinstance(event, events.Mark) and dose in occurrences_on(self.day, service.engine):
            service.send(event)  # the state carries it until the history can be written
        else:
            with service.history.writing():
                service.send(event)
        if dose.answered_at and self.answer != "done":
            service.journal.remove_done(dose.reminder, dose.answered_at)
        changed = [each for each in self._own(service) if each.slot == self.slot]
        lines = [wording.sentence(dated_line(each, service)) for each in changed]
        lines = lines or [_("Took the answer back.")]
        return Reply(" ".join(lines), [described(e, service) for e in changed], confirmation=lines)

    def _own(self, service: Service) -> list[Occurrence]:
        return [each for each in on_date(service, self.day) if each.reminder == self.reminder]

    def _event(self, dose: Occurrence, service: Service) -> events.Mark | events.Unmark:
        if self.answer == "undo" and not dose.answered_at:
            raise UserError(_("{name} has no answer to take back.").format(name=dose.reminder))
        if self.answer == "undo":
            return events.Unmark(dose)
        taken_at = _taken_at(self.taken, dose, service) if self.taken else None
        return events.Mark(dose, self.answer == "skip", taken_at)


def _not_found(name: str, day: date, service: Service) -> UserError:
    """It may stand in a file that could not be read."""
    problems = service.history.month(day).problems()
    return UserError(problems[0]) if problems else no_such_time(plain(name, 40))


def _taken_at(text: str, dose: Occurrence, service: Service) -> datetime:
    """A bare time is its passing that is nearest to the dose, of those that are over."""
    try:
        at = parse_moment(text, dose.due + DAY / 2, service.zone)
        if (at > service.now and at - dose.due > HOUR * 6) or dose.due > service.now:
            at = parse_moment(text, service.now, service.zone)
        if dose.due - at > LOOKS_BACK:
            raise UserError(_("That is more than a week before it was due. Check the date."))
        return as_recorded(at, service.now).astimezone(UTC)
    except UserError as error:
        raise UserError(error.problem, field="taken") from None


class MarkByName(StateChange[list[OccurrenceData]], frozen=True, tag="day.mark_by_name"):
    """It never guesses between two times, since the wrong dose would then not be asked for."""

    name: str
    answer: Answer
    day: date | None = None
    at: time | None = None
    taken: str | None = None

    async def run(self, service: Service) -> Reply[list[OccurrenceData]]:
        listed = _listed(service, self.day)
        name = matching_name(self.name, [each.reminder for each in listed])
        own = [each for each in listed if each.reminder == name]
        at_that_time = [e for e in own if self.at in (None, _minute(e.slot))] or [
            e for e in own if self.at == _minute(e.due.astimezone(service.zone).time())
        ]
        meant = [each for each in at_that_time if self.answer in ANSWERS[each.state]]
        if self.taken:  # it may be a correction, and is not for what has yet to come
            meant = [each for each in at_that_time if each.state is not Status.COMING] or meant
        elif self.answer != "undo":
            meant = [each for each in meant if each.state is Status.OPEN] or meant
        if not at_that_time:
            return self._add(service)
        if len(meant) > 1:
            times = wording.times(each.slot for each in meant)
            message = _("{name} has several times that day: {times}. Choose one with --at.")
            raise UserError(message.format(name=name, times=times))
        each = (meant or at_that_time)[-1]
        return await Mark(each.reminder, each.day, each.slot, self.answer, self.taken).run(service)

    def _add(self, service: Service) -> Reply[list[OccurrenceData]]:
        """A long interval has no time to answer. Its Done stands where it was really done."""
        long = [name for name, each in service.settings.reminders.items() if each.is_long]
        name = matching_name(self.name, [each for each in long if each != WATER])
        if not (name and self.taken and self.answer == "done") or self.at:
            raise _not_found(self.name, self.day or service.today, service)
        ends = on_day(self.day + DAY, time(), service.zone) - SECOND if self.day else service.now
        at = as_recorded(
            parse_moment(self.taken, min(ends, service.now), service.zone), service.now
        )
        done = done_at(name, at.astimezone(UTC), service.zone)
        with service.history.writing():
            service.send(events.Mark(done, False, done.answered_at))
        lines = [wording.sentence(dated_line(done, service))]
        return Reply(lines[0], [described(done, service)], confirmation=lines)


def _minute(at: time) -> time:
    return at.replace(second=0, microsecond=0)
