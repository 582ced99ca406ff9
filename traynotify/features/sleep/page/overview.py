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
from traynotify.core.clock.localtime import HOUR, MINUTE, days_from
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_time
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night, Sleep, Week
from traynotify.core.sleep.plan import STEPS
from traynotify.features.sleep import words
from traynotify.features.sleep.commands.diary import (
    CancelGoodnight,
    CancelMorning,
    Goodnight,
    Morning,
)
from traynotify.features.sleep.commands.plan import PlanData, terms
from traynotify.features.sleep.commands.reminders import KeepBedtime, SkipNight, SwitchDiary
from traynotify.features.sleep.page import staircase
from traynotify.features.sleep.view import SleepPage, SleepView
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.charts.geometry import Chart, ClockAxis, Dot, Tick
from traynotify.window.forms.controls import Choice, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    ask,
    attempt,
    frame,
    go_to,
    page,
    periods_back,
    settings,
    too_late,
)

routes = Blueprint("sleep", __name__, template_folder="../templates")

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
    view = ask(SleepPage(periods_back()), SleepView)
    days, entries, plan = days_from(view.first, view.last), view.nights, view.plan
    outline = plan.data if plan.data["state"] != "none" else proposal
    form = form or plan_form(is_sent=proposal is not None)
    return page(
        "sleep.html",
        form.errors,
        form=form,
        view=view,
        has_diary=settings().sleep.diary,
        title=dates.span(view.first, view.last, frame().today),
        back=periods_back(),
        chart=_nights_chart(days, entries) if entries else None,
        links=[url_for("sleep.night.correct", night=day) for day in reversed(entries)],
        figures=list(_figures(diary.describe(view.week))),
        plan=plan,
        outline=outline,
        staircase=staircase.chart(outline) if outline else None,
        terms=proposal and terms(proposal, view.zone),
        next_bedtime=_next_bedtime(plan.data),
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
    return Form(fields, is_sent=is_sent, offered={"origin": settings().sleep.bedtime})


@routes.post("/sleep/answer")
def answer() -> ResponseReturnValue:
    attempt(_BUTTONS.get(request.form["do"]) or abort(400))
    return go_to(".show")


@routes.post("/sleep/take-back")
def take_back() -> ResponseReturnValue:
    """A page left open must not reach for an earlier night than the one it named."""
    which = request.form["which"]
    if ask(SleepPage(), SleepView).take_backs.get(which) != request.form["named"]:
        return too_late(".show")
    attempt(_TAKE_BACKS[which])
    return go_to(".show")


def _next_bedtime(plan: PlanData) -> str:
    later = plan["stages"][plan["stage"] :] if "stage" in plan else []
    return wording.clock(parse_time(later[0]["bedtime"])) if later else ""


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
