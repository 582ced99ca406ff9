"""In the window: the water on Today, on a day's page, and in History."""

import math
from datetime import date
from typing import cast

import msgspec
from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.amounts import DRINK_LIMITS, ML_PER_OUNCE, show_amount
from traynotify.core.settings.schema import WaterSettings
from traynotify.features.water import commands
from traynotify.features.water.commands import AddDrink, DeleteDrink, EditDrink, UndoDrink
from traynotify.i18n import _
from traynotify.store.history.facts import Drink
from traynotify.window import dates
from traynotify.window.charts import geometry
from traynotify.window.charts.geometry import Chart, Tick
from traynotify.window.forms.controls import Amount, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages import day as day_page
from traynotify.window.pages import today as today_page
from traynotify.window.pages.common import (
    Errors,
    attempt,
    frame,
    go_to,
    periods_back,
    run,
    settings,
    tell,
    too_late,
)
from traynotify.window.pages.dose import day_named
from traynotify.window.pages.history import Period, chart_by_day

routes = Blueprint("water", __name__, template_folder="templates")

MAX_GLASSES = 24


class DrinkRow(Struct, frozen=True):
    id: str
    name: str
    form: Form


def _name(drink: Drink) -> str:
    amount = show_amount(drink.ml, settings().water.unit)
    return _("{amount} at {time}").format(amount=amount, time=wording.clock(drink.at))


def _amount_field(ml: float | None = None) -> Field:
    """Left empty, it stands for a glass."""
    water = settings().water
    control = Amount(water.unit, DRINK_LIMITS, water.glass)
    return Field("amount", control, ml, _("Amount"), placeholder=control.parts(water.glass)[0])


def _drinks(data: dict[str, object]) -> list[Drink]:
    return msgspec.convert(data["drinks"], list[Drink])


def _refuse(form: Form) -> Errors:
    """The page that is drawn next shows this form as it was sent."""
    g.refused_drink = form
    return form.errors


def today(data: dict[str, object]) -> str:
    return render_template(
        "water_today.html",
        today=frame().today,
        drink_form=g.get("refused_drink") or Form([_amount_field()], is_sent=False),
        water=_so_far(_drinks(data)) if settings().water.log else None,
    )


def _so_far(listed: list[Drink]) -> dict[str, object]:
    water = settings().water
    total, goal = sum(each.ml for each in listed), water.goal_ml
    last = max(listed, key=lambda each: each.logged_at or each.at, default=None)
    return {
        "total": show_amount(total, water.unit),
        "goal": goal and show_amount(goal, water.unit),
        "glasses": _glasses(total, goal, water.glass),
        "last": last and {"id": last.id, "name": _name(last)},
    }


def _glasses(total: float, goal: float | None, glass: float) -> list[str]:
    """Each one's style. The last is full only once the goal is reached."""
    count = min(math.ceil(round(max(total, goal or 1) / glass, 2)), MAX_GLASSES)
    filled = round(min(total / goal, 1) * count if goal else total / glass, 2)
    return ["full" if n + 1 <= filled else "part" if n < filled else "" for n in range(count)]


@routes.post("/today/drink")
def drink() -> ResponseReturnValue:
    form = Form([_amount_field()])
    try:
        if form.is_ready:
            run(commands.Drink(words=(form.values["amount"] or "").split()))
    except UserError as error:
        form.refuse("amount", str(error))
    return go_to("today.show") if form.is_ready else today_page.draw(_refuse(form))


@routes.post("/today/drink/undo")
def undo_drink() -> ResponseReturnValue:
    named = request.form.get("drink")
    attempt(DeleteDrink(named) if named else UndoDrink())
    return go_to("today.show")


def day(data: dict[str, object], shown: date) -> str:
    listed, water = _drinks(data), settings().water
    return render_template(
        "water_day.html",
        day=shown,
        new=_form(None),
        drinks=[DrinkRow(each.id, _name(each), _form(each)) for each in listed],
        total=show_amount(sum(each.ml for each in listed), water.unit),
        is_logging=water.log,
    )


def _form(drink: Drink | None, *, is_sent: bool = False) -> Form:
    prefix = f"{drink.id if drink else 'new'}-"
    if (refused := g.get("refused_drink")) and refused.prefix == prefix:
        return cast(Form, refused)
    at = drink.at.time().replace(second=0, microsecond=0) if drink else None
    when = Field("at", Time(), at, _("Time"), missing=_("Choose a time."))
    return Form([when, _amount_field(drink.ml if drink else None)], is_sent=is_sent, prefix=prefix)


def _save(form: Form, command: AddDrink | EditDrink, day: str) -> ResponseReturnValue:
    try:
        if form.is_ready:
            run(command)
    except UserError as error:
        form.refuse("at" if command.at else "amount", str(error))
    return go_to("day.show", day=day) if form.is_ready else day_page.show(day, _refuse(form))


@routes.post("/history/day/<day>/drinks")
def add_drink(day: str) -> ResponseReturnValue:
    shown, form = day_named(day).day, _form(None, is_sent=True)
    return _save(
        form, AddDrink(form.values["at"], (form.values["amount"] or "").split(), shown), day
    )


@routes.post("/history/day/<day>/drinks/<drink_id>")
def correct_drink(day: str, drink_id: str) -> ResponseReturnValue:
    if not (
        drink := next(
            (e for e in _drinks(day_named(day).panels["drink"]) if e.id == drink_id), None
        )
    ):
        return too_late("day.show", day=day)
    form = _form(drink, is_sent=True)
    if form.is_ready and not form.changes:
        tell(_("Nothing was changed."))
        return go_to("day.show", day=day)
    words = (form.values["amount"] or "1 glass").split() if "amount" in form.changes else []
    return _save(form, EditDrink(drink.id, words, form.changes.get("at")), day)


@routes.post("/history/day/<day>/drinks/<drink_id>/delete")
def delete_drink(day: str, drink_id: str) -> ResponseReturnValue:
    attempt(DeleteDrink(drink_id))
    return go_to("day.show", day=day)


def history(totals: dict[str, float], period: Period) -> str:
    drunk, water = {date.fromisoformat(day): ml for day, ml in totals.items()}, settings().water
    return render_template(
        "water_history.html",
        water=_water_chart(period, drunk, water) if drunk else None,
        average=show_amount(round(sum(drunk.values()) / max(len(drunk), 1)), water.unit),
        days_logged=len(drunk),
        goal=water.goal_ml and show_amount(water.goal_ml, water.unit),
        is_logging=water.log,
        water_links=[url_for("day.show", day=day) for day in sorted(drunk)],
        today=frame().today,
        back=periods_back(),
    )


def _water_chart(period: Period, drunk: dict[date, float], water: WaterSettings) -> Chart:
    size, unit = (ML_PER_OUNCE, _("{amount} oz")) if water.unit == "oz" else (1, _("{amount} ml"))
    steps = geometry.round_steps(max(*drunk.values(), water.goal_ml or 0) / size)
    chart = chart_by_day(_("Water"), [_("Amount")], period, steps, unit)
    for index, day in enumerate(period.days):
        if day in drunk:
            row = dates.named_day(day), show_amount(drunk[day], water.unit)
            y = geometry.level(drunk[day] / size, steps[-1])
            look = "water", " · ".join(row), url_for("day.show", day=day)
            chart.bars.append(geometry.column(index, len(period.days), y, *look))
            chart.rows.append(row)
    if water.goal_ml:
        chart.horizontals.append(Tick(geometry.level(water.goal_ml / size, steps[-1]), "", "goal"))
    return chart
