"""Goodnight and morning, and the diary that keeps them if the user wants one."""

from datetime import UTC, date, datetime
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
    with_fixed_offset,
)
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Hold
from traynotify.core.language import wording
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
from traynotify.core.sleep.diary import Night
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
        day, lines = night_of(moment, moment.tzinfo or service.zone), []
        known = service.history.night(day) or Night()
        if diary.gives_way(day, known, moment):
            if not known.is_a_slip:
                lines.append(_("It takes the place of {times}.").format(times=nights.span(known)))
            known = Night()
        elif known.morning and known.morning <= moment and not self.at:
            since = service.state.coaching.back_in_bed or moment.astimezone(UTC)
            service.send(events.Goodnight(moment, back_in_bed=since))
            return [_("The diary keeps {times} for now.").format(times=nights.span(known))]
        bedtime = service.engine.reminders.get(BEDTIME)
        stayed_up = isinstance(bedtime, InsistentBedtime) and bedtime.is_open()
        goodnight = moment if self.at or stayed_up else known.goodnight or moment
        night = replace(known, goodnight=goodnight)
        if self.at:
            diary.checked(night)
        # First, so that no fault in the diary leaves pop-ups on.
        service.send(events.Goodnight(moment, noted=day))
        _store(service, day, diary.checked(night))
        noted = wording.moment(goodnight, service.now, service.zone)
        return [_("Noted for {time}.").format(time=noted), *lines]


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
        today, in_bed = day_of(moment, service.zone), service.state.coaching.back_in_bed
        around = service.history.nights(today - 2 * DAY, today + DAY)
        warnings: list[Problem] = []
        if in_bed and in_bed <= moment and (day := night_of(in_bed, service.zone)) in around:
            in_bed = with_fixed_offset(in_bed.astimezone(service.zone))
            night, other = diary.of_two_sleeps(around[day], in_bed, moment)
            if other:
                left_out = _("The diary has one sleep for each night, so {times} is left out.")
                warnings.append(Problem(left_out.format(times=nights.span(other)), "sleep edit"))
        else:
            day = diary.night_ended_by(moment, around, moment.tzinfo or service.zone)
            night = diary.with_morning(
                day, around.get(day, Night()), moment, corrects=bool(self.at)
            )
            if self.at:
                diary.checked(night)
            if not diary.can_end(night, moment):
                cause = _(
                    "{time} is in the evening, and ends no night in the diary. It is not noted."
                )
                unnoted = Problem(cause.format(time=wording.clock(moment)), "sleep edit")
                if self.at or answers:
                    raise UserError(unnoted.cause, unnoted.remedy)
                return Reply(_("Good morning."), warnings=[unnoted])
            if night.morning and night.morning != moment:
                kept = _("The morning stays at {time}.").format(time=wording.clock(night.morning))
                warnings.append(Problem(kept, "sleep morning --at TIME"))
        night = diary.checked(replace(night, **answers))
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
        return await EditNight("yesterday", rested=self.rested).run(service)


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
        _store(service, day, entry)
        return Reply(nights.night_text(day, entry), nights.as_json(day, entry))


class CancelGoodnight(StateChange[None], frozen=True, tag="sleep.cancel"):
    """Take back the last goodnight: its entry, its quiet mode, and its skipping of the reminders."""

    async def run(self, service: Service) -> Reply[None]:
        noted, night = noted_goodnight(service)
        if not (service.state.is_night or night.goodnight or service.state.coaching.back_in_bed):
            raise UserError(_("There is no goodnight to take back."))
        day = noted or night_of(service.now, service.zone)
        if night.goodnight:
            _store(service, day, Night() if night.is_a_slip else replace(night, goodnight=None))
        service.send(events.Unskip(day))
        # The time is named, so that `sleep edit` can put it back.
        what = wording.calendar_day(day) + (
            f" ({wording.clock(night.goodnight)})" if night.goodnight else ""
        )
        text = _("Took back the goodnight of {night}.").format(night=what)
        return Reply(text, confirmation=[_("Sleep"), text])


class CancelMorning(StateChange[None], frozen=True, tag="sleep.cancel_morning"):
    """Take back the last Good morning. If its night is not over, that goes on."""

    async def run(self, service: Service) -> Reply[None]:
        if not service.settings.sleep.diary:  # then the last one is not the diary's
            raise UserError(_("The diary is off."), "sleep diary on")
        day, night = latest_night(service)
        if not night.morning or service.now - night.morning > diary.LONGEST_WINDOW:
            raise UserError(_("There is no Good morning to take back."))
        _store(service, day, replace(night, morning=None))
        lines = [
            _("Took back the Good morning of {time}.").format(time=wording.clock(night.morning))
        ]
        if night.goodnight:
            service.send(events.Goodnight(night.goodnight, noted=day))
        if service.state.is_night:
            lines.append(wording.sentence(headlines.hold_line(Hold.QUIET, service.outlook(), {})))
        return Reply(" ".join(lines), confirmation=lines)


def noted_goodnight(service: Service) -> tuple[date | None, Night]:
    """The one entry that taking the last goodnight back may touch."""
    day = service.state.coaching.noted
    return day, (day and service.history.night(day)) or Night()


def latest_night(service: Service) -> tuple[date, Night]:
    """Tonight or last night, whichever has the latest entry. It is empty if neither has one."""
    today = day_of(service.now, service.zone)
    recent = service.history.nights(night_of(service.now, service.zone) - DAY, today)
    timed = {day: night for day, night in recent.items() if night.goodnight or night.morning}
    return max(timed.items(), default=(today, Night()), key=lambda pair: pair[0])


class DeleteNight(FileChange[None], frozen=True, tag="sleep.delete"):
    night: str

    async def run(self, service: Service) -> Reply[None]:
        day = _night(service, self.night)
        _existing(service, day)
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
            answers[key] = None if _clears(value) else round(parse_duration(str(value)) / MINUTE)
    if rested is not None:
        try:
            answers["rested"] = (
                None if _clears(rested) else msgspec.convert(rested, int, strict=False)
            )
        except msgspec.ValidationError:
            raise UserError(_("Rested is a number from 1 to 5.")) from None
    return answers
