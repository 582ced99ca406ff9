"""Goodnight and morning, and the diary that keeps them if the user wants one."""

from datetime import date, datetime
from typing import Any, TypedDict

import msgspec
from msgspec.structs import replace

from traynotify.app.commands import FileChange, Query, Reply, StateChange
from traynotify.app.record.forgetting import forget
from traynotify.app.service import Service
from traynotify.app.words import headlines
from traynotify.core import events
from traynotify.core.clock.localtime import (
    DAY,
    HOUR,
    MINUTE,
    NOON,
    day_of,
    night_of,
    on_day,
    on_night,
)
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Hold
from traynotify.core.language import wording
from traynotify.core.language.meaning import check_length
from traynotify.core.language.parsing import (
    normalise,
    parse_date,
    parse_duration,
    parse_moment,
    parse_time,
    quoted,
)
from traynotify.core.settings.schema import BEDTIME, CHECK_IN, SLEEP_REMINDERS
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night, Sleep
from traynotify.core.sleep.evening import InsistentBedtime
from traynotify.features.sleep import nights
from traynotify.features.sleep.nights import NightData
from traynotify.i18n import _

Typed = str | int | None
"""A value as typed. None leaves it as it is, and "none" clears it."""


class WeekData(TypedDict):
    """And the week's figures."""

    first: str
    last: str
    nights: list[NightData]


class Goodnight(StateChange[None], frozen=True, tag="sleep.goodnight"):
    at: str | None = None

    async def run(self, service: Service) -> Reply[None]:
        moment, lines = _moment(service, self.at), [_("Goodnight.")]
        if service.settings.sleep.diary:
            lines += self._note(service, moment)
        else:
            service.send(events.Goodnight(moment))
        if Hold.QUIET in service.engine.holds.active:
            lines.append(wording.sentence(headlines.hold_line(Hold.QUIET, service.outlook(), {})))
        bedtime = service.engine.reminders.get(BEDTIME)
        if isinstance(bedtime, InsistentBedtime) and (due := bedtime.due_at()) - moment < DAY / 2:
            again = _("If you are still here, bedtime comes at {time}.")
            lines.append(again.format(time=wording.clock(due.astimezone(service.zone))))
        return Reply(" ".join(lines), confirmation=lines)

    def _note(self, service: Service, moment: datetime) -> list[str]:
        day = night_of(moment, moment.tzinfo or service.zone)
        bedtime = service.engine.reminders.get(BEDTIME)
        stayed_up = isinstance(bedtime, InsistentBedtime) and bedtime.is_open()
        night, sleep = diary.with_goodnight(
            day, service.history.night(day) or Night(), moment, corrects=bool(self.at or stayed_up)
        )
        if self.at:
            diary.checked(sleep)
        # First, so that no fault in the diary leaves pop-ups on.
        service.send(events.Goodnight(moment, day, sleep.goodnight, is_over=bool(sleep.morning)))
        diary.checked(sleep)
        _store(service, day, night)
        noted = wording.moment(sleep.goodnight or moment, service.now, service.zone)
        return [_("Noted for {time}.").format(time=noted)]


class Morning(StateChange[NightData | None], frozen=True, tag="sleep.morning"):
    at: str | None = None
    latency: Typed = None
    awake: Typed = None
    rested: Typed = None

    async def run(self, service: Service) -> Reply[NightData | None]:
        moment = _moment(service, self.at)
        answers = _answers(self.latency, self.awake, self.rested)
        rising = events.Morning(moment, checked_in="rested" in answers)
        if not service.settings.sleep.diary:
            diary.checked(Night(**answers))
            service.send(rising)
            unkept = [
                Problem(_("The diary is off, so your answers were not kept."), "sleep diary on")
            ]
            return Reply(_("Good morning."), warnings=unkept if answers else [])
        try:
            reply = self._note(service, moment, answers)
        except UserError:
            if not self.at:  # the user is up, whatever is wrong with the entry
                service.send(rising)
            raise
        service.send(rising)
        if reply.warnings:  # a click would otherwise look as if it had been noted
            reply.confirmation = [_("Good morning."), *map(str, reply.warnings)]
        return reply

    def _note(
        self, service: Service, moment: datetime, answers: dict[str, Any]
    ) -> Reply[NightData | None]:
        today = day_of(moment, service.zone)
        around = service.history.nights(today - 2 * DAY, today + DAY)
        day = diary.night_ended_by(moment, around, moment.tzinfo or service.zone)
        night, sleep = diary.with_morning(
            day, around.get(day, Night()), moment, corrects=bool(self.at)
        )
        if self.at:
            diary.checked(sleep)
        if not diary.can_end(sleep, moment):
            cause = _("{time} is in the evening, and ends no night in the diary. It is not noted.")
            unnoted = Problem(cause.format(time=wording.clock(moment)), "sleep edit")
            if self.at or answers:
                raise UserError(unnoted.cause, unnoted.remedy)
            return Reply(_("Good morning."), warnings=[unnoted])
        warnings = []
        if sleep.morning and sleep.morning != moment:
            kept = _("The morning stays at {time}.").format(time=wording.clock(sleep.morning))
            warnings.append(Problem(kept, "sleep morning --at TIME"))
        night = diary.with_changed(day, night, sleep, diary.checked(replace(sleep, **answers)))
        _store(service, day, night)
        text = _("Good morning. Noted for the night of {night}.")
        return Reply(
            text.format(night=wording.calendar_day(day)), nights.as_json(day, night), warnings
        )


class CheckIn(FileChange[NightData], frozen=True, tag="sleep.check_in"):
    """The check-in's button. When it was pressed says nothing of when the user woke."""

    rested: int

    async def run(self, service: Service) -> Reply[NightData]:
        reminder = service.engine.reminders.get(CHECK_IN)
        if reminder and reminder.is_open():
            service.send(events.Done((CHECK_IN,)))
        day = _night(service, "yesterday")
        known = service.history.night(day) or Night()
        if service.settings.sleep.diary and diary.is_a_nap_by_day(day, known):
            # The answer is about the night, of which the diary knows nothing else.
            night = diary.night_from(day, [*known.sleeps, diary.checked(Sleep(rested=self.rested))])
            _store(service, day, night)
            return Reply(nights.night_text(day, night), nights.as_json(day, night))
        return await EditNight(str(day), rested=self.rested).run(service)


class ShowNight(Query[NightData], frozen=True, tag="sleep.show"):
    night: str = "last"

    async def run(self, service: Service) -> Reply[NightData]:
        day = _night(service, self.night)
        entry = _existing(service, day)
        return Reply(
            nights.night_text(day, entry), nights.as_json(day, entry), service.past_problems()
        )


class ShowWeek(Query[WeekData], frozen=True, tag="sleep.week"):
    async def run(self, service: Service) -> Reply[WeekData]:
        days, entries = nights.last_week(service)
        summary = diary.describe(list(entries.values()))
        data: Any = {
            "first": days[0].isoformat(),
            "last": days[-1].isoformat(),
            **nights.week_json(summary),
            "nights": [nights.as_json(day, night) for day, night in entries.items()],
        }
        lines = nights.week_lines(summary)
        if not service.settings.sleep.diary:
            lines.append(_("The diary is off."))
        remedy = "" if service.settings.sleep.diary else "sleep diary on"
        return Reply("\n".join(lines), data, service.past_problems(), remedy=remedy)


class EditNight(FileChange[NightData], frozen=True, tag="sleep.edit"):
    """Correct a night, or add one."""

    night: str
    goodnight: str | None = None
    morning: str | None = None
    latency: Typed = None
    awake: Typed = None
    rested: Typed = None

    async def run(self, service: Service) -> Reply[NightData]:
        if not service.settings.sleep.diary:
            raise UserError(_("The diary is off."), "sleep diary on")
        day = _night(service, self.night)
        if day > night_of(service.now, service.zone):
            raise UserError(
                _("{time} is in the future. Give a time that has passed.").format(time=day)
            )
        changes = _answers(self.latency, self.awake, self.rested)
        for key, text in (("goodnight", self.goodnight), ("morning", self.morning)):
            if text is not None:
                changes[key] = None if _clears(text) else _moment_in(service, day, text, key)
        if not changes:
            raise UserError(_("Say what to change, such as --goodnight 23:10 or --rested 4."))
        entry = diary.checked(replace(service.history.night(day) or Night(), **changes))
        entry = diary.night_from(day, entry.sleeps)
        _store(service, day, entry)
        return Reply(nights.night_text(day, entry), nights.as_json(day, entry))


class CancelGoodnight(StateChange[None], frozen=True, tag="sleep.cancel"):
    """Take back the last goodnight: its entry, its quiet mode, and its skipping of the reminders."""

    async def run(self, service: Service) -> Reply[None]:
        noted, sleep = noted_goodnight(service)
        if not (service.state.is_night or sleep.goodnight):
            raise UserError(_("There is no goodnight to take back."))
        day = noted or night_of(service.now, service.zone)
        if sleep.goodnight:
            rest = Sleep() if sleep.is_a_slip else replace(sleep, goodnight=None)
            _change(service, day, sleep, rest)
        service.send(events.Unskip(day))
        # The time is named, so that `sleep edit` can put it back.
        what = wording.calendar_day(day) + (
            f" ({wording.clock(sleep.goodnight)})" if sleep.goodnight else ""
        )
        text = _("Took back the goodnight of {night}.").format(night=what)
        return Reply(text, confirmation=[_("Sleep"), text])


class CancelMorning(StateChange[None], frozen=True, tag="sleep.cancel_morning"):
    """Take back the last Good morning. If its night is not over, that goes on."""

    async def run(self, service: Service) -> Reply[None]:
        if not service.settings.sleep.diary:  # then the last one is not the diary's
            raise UserError(_("The diary is off."), "sleep diary on")
        day, sleep = latest_sleep(service)
        if not sleep.morning or service.now - sleep.morning > diary.LONGEST_WINDOW:
            raise UserError(_("There is no Good morning to take back."))
        _change(service, day, sleep, replace(sleep, morning=None))
        lines = [
            _("Took back the Good morning of {time}.").format(time=wording.clock(sleep.morning))
        ]
        if sleep.goodnight:
            service.send(events.Goodnight(sleep.goodnight, day, sleep.goodnight))
        if service.state.is_night:
            lines.append(wording.sentence(headlines.hold_line(Hold.QUIET, service.outlook(), {})))
        return Reply(" ".join(lines), confirmation=lines)


def noted_goodnight(service: Service) -> tuple[date | None, Sleep]:
    """The one sleep that taking the last goodnight back may touch."""
    day, at = service.state.coaching.noted, service.state.coaching.noted_at
    night = (day and service.history.night(day)) or Night()
    same = [each for each in night.sleeps if at and each.goodnight == at]
    corrected = [night.main] if service.state.is_night and not night.morning else []
    return day, next(iter(same + corrected), Sleep())


def latest_sleep(service: Service) -> tuple[date, Sleep]:
    """Of tonight or last night. It is empty if neither has one."""
    today = day_of(service.now, service.zone)
    recent = service.history.nights(night_of(service.now, service.zone) - DAY, today)
    sleeps = [(day, each) for day, night in recent.items() for each in night.sleeps]
    timed = [(day, each) for day, each in sleeps if each.goodnight or each.morning]
    return timed[-1] if timed else (today, Sleep())


class DeleteNight(StateChange[None], frozen=True, tag="sleep.delete"):
    night: str
    only_others: bool = False

    async def run(self, service: Service) -> Reply[None]:
        day = _night(service, self.night)
        night = _existing(service, day)
        noted, sleep = noted_goodnight(service)
        if noted == day and not (self.only_others and sleep == night.main):
            service.send(events.GoodnightDeleted())
        if self.only_others:
            _store(service, day, night := replace(night, other_sleeps=msgspec.UNSET))
            return Reply(nights.night_text(day, night))
        remains = forget(service, service.history.night_entries(day))
        service.journal.remove(
            lambda record: (
                record.reminder in SLEEP_REMINDERS and night_of(record.at, service.zone) == day
            )
        )
        text = _("Deleted the night of {night}.").format(night=wording.calendar_day(day))
        return Reply(text, warnings=remains)


def _store(service: Service, day: date, night: Night) -> None:
    with service.history.writing():
        service.history.set_night(day, night)


def _change(service: Service, day: date, old: Sleep, new: Sleep) -> None:
    _store(service, day, diary.with_changed(day, _existing(service, day), old, new))


def _existing(service: Service, day: date) -> Night:
    if (night := service.history.night(day)) is None:
        message = _(
            "The diary has nothing for the night of {night}. A night carries its evening's date."
        )
        raise UserError(
            " ".join(
                [
                    message.format(night=wording.calendar_day(day)),
                    *map(str, service.past_problems()),
                ]
            )
        )
    return night


def _night(service: Service, text: str) -> date:
    today = day_of(service.now, service.zone)
    named = {"last": today - DAY, "last night": today - DAY, "yesterday": today - DAY}
    return (named | {"tonight": night_of(service.now, service.zone)}).get(
        normalise(text)
    ) or parse_date(text)


def _moment(service: Service, text: str | None) -> datetime:
    at = (
        parse_moment(text, service.now, service.zone)
        if text
        else service.now.astimezone(service.zone)
    )
    return diary.as_recorded(at, service.now)


def _moment_in(service: Service, day: date, text: str, key: str) -> datetime:
    """A bare time is read as belonging to that night."""
    try:
        clock = parse_time(text)
    except UserError:
        at = parse_moment(text, service.now, service.zone)
    else:
        at = (
            on_night(day, clock, service.zone)
            if key == "goodnight"
            else on_day(day + DAY, clock, service.zone)
        )
        at = at.astimezone(service.zone)
    recorded = diary.as_recorded(at, service.now)
    hours_in = (recorded.replace(tzinfo=None) - datetime.combine(day, NOON)) / HOUR
    if not 0 <= hours_in < (24 if key == "goodnight" else 44):
        message = _(
            "{value} is outside the night of {night}, which starts at noon that day. Check the date."
        )
        raise UserError(message.format(value=quoted(text), night=wording.calendar_day(day)))
    return recorded


def _clears(value: str | int) -> bool:
    return normalise(str(value)) in ("", "none", "null")


def _answers(latency: Typed, awake: Typed, rested: Typed) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for key, value in (("latency_minutes", latency), ("awake_minutes", awake)):
        if value is not None:
            check_length(str(value))
            answers[key] = None if _clears(value) else round(parse_duration(str(value)) / MINUTE)
    if rested is not None:
        try:
            answers["rested"] = (
                None if _clears(rested) else msgspec.convert(rested, int, strict=False)
            )
        except msgspec.ValidationError:
            raise UserError(_("Rested is a number from 1 to 5.")) from None
    return answers
