"""Sleep: the nights on a clock axis, the week in figures, and the evening's reminders."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct
from msgspec.structs import replace

from traynotify.app.commands import Command
from traynotify.app.words import headlines
from traynotify.core.clock.localtime import DAY, HOUR, MINUTE
from traynotify.core.language import wording
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night, Sleep, Week
from traynotify.core.sleep.plan import STEPS
from traynotify.features.sleep import nights, words
from traynotify.features.sleep.commands.diary import (
    CancelGoodnight,
    CancelMorning,
    Goodnight,
    Morning,
    latest_sleep,
    noted_goodnight,
)
from traynotify.features.sleep.commands.plan import PlanData, PlanStatus, terms
from traynotify.features.sleep.commands.reminders import (
    KeepBedtime,
    SkipNight,
    SwitchDiary,
    schedule_lines,
)
from traynotify.features.sleep.page import staircase
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.charts.geometry import Chart, ClockAxis, Dot, Tick
from traynotify.window.forms.controls import Choice, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import attempt, files, go_to, look, page, periods_back, too_late

routes = Blueprint("sleep", __name__, template_folder="../templates")

NIGHTS_SHOWN = 14
ROW = 26
ROOM_FOR_A_LABEL = 25
_TAKE_BACKS: dict[str, Command[None]] = {"goodnight": CancelGoodnight(), "morning": CancelMorning()}
_BUTTONS: dict[str, Command[Any]] = {
    "goodnight": Goodnight(),
    "morning": Morning(),
    "skip": SkipNight(),
    "keep": KeepBedtime(),
}


class Figure(Struct, frozen=True):
    label: str
    value: str
    nights: int
    spread: str = ""


@routes.get("/sleep")
def show(form: Form | None = None, proposal: PlanData | None = None) -> ResponseReturnValue:
    service, back = files(), periods_back()
    week_days, week = nights.last_week(service)
    last = week_days[-1] - back * NIGHTS_SHOWN * DAY
    days = dates.days_from(last - (NIGHTS_SHOWN - 1) * DAY, last)
    entries = service.history.nights(days[0], last)
    plan = look(PlanStatus())
    outline = plan.data if plan.data["state"] != "none" else proposal
    form = form or plan_form(is_sent=proposal is not None)
    return page(
        "sleep.html",
        form.errors,
        form=form,
        has_diary=service.settings.sleep.diary,
        is_night=service.state.is_night,
        take_backs=_take_backs(),
        title=dates.span(days[0], last, service.today),
        back=back,
        has_earlier=min(service.history.first_days(), default=last) < days[0],
        chart=_nights_chart(days, entries) if entries else None,
        links=[url_for("sleep.night.correct", night=day) for day in reversed(entries)],
        nights_with_data=len(week),
        figures=list(_figures(diary.describe(list(week.values())))),
        schedule=schedule_lines(service),
        leaves_nights_out=headlines.rate_line(service.engine.coach.rate)
        or service.state.coaching.skipped,
        plan=plan,
        outline=outline,
        staircase=staircase.chart(outline) if outline else None,
        terms=proposal and terms(proposal, service),
        next_bedtime=_next_bedtime(),
        limits=words.limits_of_the_coach(),
    )


def plan_form(*, is_sent: bool) -> Form:
    missing = _("Choose a time.")
    steps = Choice({str(step): wording.duration(step * MINUTE) for step in STEPS})
    fields = [
        Field("origin", Time(), None, _("Bedtime now"), missing=missing),
        Field("target", Time(), None, _("Target"), missing=missing),
        Field("step", steps, STEPS[0], _("Step")),
    ]
    return Form(fields, is_sent=is_sent, offered={"origin": files().settings.sleep.bedtime})


@routes.post("/sleep/answer")
def answer() -> ResponseReturnValue:
    attempt(_BUTTONS.get(request.form["do"]) or abort(400))
    return go_to(".show")


@routes.post("/sleep/take-back")
def take_back() -> ResponseReturnValue:
    """A page left open must not reach for an earlier night than the one it named."""
    which = request.form["which"]
    if _take_backs().get(which) != request.form["named"]:
        return too_late(".show")
    attempt(_TAKE_BACKS[which])
    return go_to(".show")


def _take_backs() -> dict[str, str]:
    """The last of the two that was said, and its button's label."""
    service = files()
    night = latest_sleep(service)[1] if service.settings.sleep.diary else Sleep()

    def when(at: datetime) -> str:
        return wording.moment(at, service.now, service.zone)

    if (
        night.goodnight
        and night == noted_goodnight(service)[1]
        and (not night.morning or night.is_a_slip)
    ):
        return {"goodnight": _("Take back Goodnight at {time}").format(time=when(night.goodnight))}
    if service.state.is_night:
        return {"goodnight": _("Take goodnight back")}
    if night.morning and service.now - night.morning < DAY / 2:
        return {"morning": _("Take back Good morning at {time}").format(time=when(night.morning))}
    return {}


def _next_bedtime() -> str:
    plan = files().state.bedtime_plan
    return wording.clock(plan.stages[plan.stage + 1]) if plan and not plan.is_at_target else ""


@routes.post("/sleep/diary")
def switch_diary() -> ResponseReturnValue:
    attempt(SwitchDiary(on=request.form.get("switch") != "off"))
    return go_to(".show")


def _hours(day: date, at: datetime) -> float:
    """As the clock read where the user was, counted from the midnight before that evening."""
    return (at.replace(tzinfo=None) - datetime.combine(day, time())) / HOUR


def _nights_chart(days: list[date], entries: dict[date, Night]) -> Chart:
    def ends(day: date, sleep: Sleep) -> list[float]:
        return [_hours(day, at) for at in (sleep.goodnight, sleep.morning) if at]

    sleeps = [(day, sleep) for day, night in entries.items() for sleep in night.sleeps]
    known = [hour for day, sleep in sleeps for hour in ends(day, sleep)]
    axis = ClockAxis(math.floor(min([22, *known])) - 1, math.ceil(max([32, *known])) + 1)
    chart = Chart(
        title=_("Nights"),
        height=ROW * len(days),
        columns=[
            _("Night"),
            _("Goodnight"),
            _("Morning"),
            _("Length"),
            _("Estimated sleep"),
            _("Rested"),
        ],
        across=axis.ticks(),
        verticals=axis.ticks(),
    )
    for index, day in enumerate(reversed(days)):
        y = ROW * (index + 0.5)
        chart.down.append(Tick(y, f"{wording.weekday(day.weekday())} {day.day}"))
        if night := entries.get(day):
            chart.rows.append([dates.named_day(day), *_cells(night)])
        for sleep in night.sleeps if night else ():
            bed, up, how_long, *_rest = _cells(sleep)
            link = url_for("sleep.night.correct", night=day)
            style = "night", f"{dates.named_day(day)} · {bed} – {up}", link
            if len(hours := ends(day, sleep)) == 2:
                bar = axis.bar(hours[0], hours[1], y - 9, 18, *style)
                has_room = bar.width > ROOM_FOR_A_LABEL
                chart.bars.append(replace(bar, label=how_long) if has_room else bar)
            else:  # the other end is unknown, and is not guessed
                chart.dots += (Dot(axis.x(hour), y, *style) for hour in hours)
    return chart


def _cells(night: Sleep) -> list[str]:
    minutes = night.window_minutes, night.estimated_sleep_minutes
    cells = (
        night.goodnight and wording.clock(night.goodnight),
        night.morning and wording.clock(night.morning),
        *(None if each is None else length(each) for each in minutes),
        night.rested and _rested(night.rested),
    )
    return [cell or "–" for cell in cells]


def length(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return wording.duration(rest * MINUTE)
    return _("{hours} h {minutes} min").format(hours=hours, minutes=rest)


def _rested(value: float) -> str:
    return _("{number} of 5").format(number=wording.number(value))


def _figures(week: Week) -> Iterator[Figure]:
    for label, times in ((_("Goodnight"), week.goodnight), (_("Morning"), week.morning)):
        if times.typical and times.earliest and times.latest:
            spread = f"{wording.clock(times.earliest)}–{wording.clock(times.latest)}"
            yield Figure(
                label, wording.clock(times.typical), times.count, spread * (times.count > 1)
            )
    for label, figure, in_words in (
        (_("Goodnight to morning"), week.window_minutes, length),
        (_("Estimated sleep"), week.estimated_sleep_minutes, length),
        (_("Falling asleep"), week.latency_minutes, length),
        (_("Awake in the night"), week.awake_minutes, length),
        (_("Rested"), week.rested, _rested),
    ):
        if figure.average is not None:
            yield Figure(label, in_words(figure.average), figure.count)
