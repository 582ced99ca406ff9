"""One day of the history: its drinks, and what became of its reminders with a time."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.commands.water import AddDrink, DeleteDrink, EditDrink
from traynotify.core.clock.localtime import DAY
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.amounts import DRINK_LIMITS, show_amount
from traynotify.i18n import _
from traynotify.store.history.facts import Drink
from traynotify.window import dates
from traynotify.window.forms.controls import Amount, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    attempt,
    frame,
    go_to,
    page,
    run,
    settings,
    tell,
    too_late,
)
from traynotify.window.pages.dose import day_named, timed_rows

routes = Blueprint("day", __name__, url_prefix="/history/day")


class DrinkRow(Struct, frozen=True):
    id: str
    name: str
    form: Form


def drink_name(drink: Drink) -> str:
    amount = show_amount(drink.ml, settings().water.unit)
    return _("{amount} at {time}").format(amount=amount, time=wording.clock(drink.at))


def amount_field(ml: float | None = None) -> Field:
    """Left empty, it stands for a glass."""
    water = settings().water
    control = Amount(water.unit, DRINK_LIMITS, water.glass)
    return Field("amount", control, ml, _("Amount"), placeholder=control.parts(water.glass)[0])


@routes.post("")
def choose() -> ResponseReturnValue:
    return go_to(".show", day=day_named(request.form["day"]).day)


@routes.get("/<day>")
def show(day: str, refused: Form | None = None) -> ResponseReturnValue:
    view = day_named(day)
    shown, listed, today, water = view.day, view.drinks, frame().today, settings().water
    return page(
        "day.html",
        refused.errors if refused else None,
        day=shown,
        today=today,
        title=dates.named_day(shown),
        before=shown - DAY,
        after=shown + DAY if shown < today else None,
        new=_form(None, refused),
        drinks=[DrinkRow(each.id, drink_name(each), _form(each, refused)) for each in listed],
        total=show_amount(sum(each.ml for each in listed), water.unit),
        is_logging=water.log,
        timed=timed_rows(view),
    )


def _form(drink: Drink | None, refused: Form | None = None, *, is_sent: bool = False) -> Form:
    prefix = f"{drink.id if drink else 'new'}-"
    if refused and refused.prefix == prefix:
        return refused
    at = drink.at.time().replace(second=0, microsecond=0) if drink else None
    when = Field("at", Time(), at, _("Time"), missing=_("Choose a time."))
    return Form([when, amount_field(drink.ml if drink else None)], is_sent=is_sent, prefix=prefix)


def _save(form: Form, command: AddDrink | EditDrink, day: str) -> ResponseReturnValue:
    try:
        if form.is_ready:
            run(command)
    except UserError as error:
        form.refuse("at" if command.at else "amount", str(error))
    return go_to(".show", day=day) if form.is_ready else show(day, form)


@routes.post("/<day>/drinks")
def add_drink(day: str) -> ResponseReturnValue:
    shown, form = day_named(day).day, _form(None, is_sent=True)
    return _save(
        form, AddDrink(form.values["at"], (form.values["amount"] or "").split(), shown), day
    )


@routes.post("/<day>/drinks/<drink_id>")
def correct_drink(day: str, drink_id: str) -> ResponseReturnValue:
    if not (drink := next((e for e in day_named(day).drinks if e.id == drink_id), None)):
        return too_late(".show", day=day)
    form = _form(drink, is_sent=True)
    if form.is_ready and not form.changes:
        tell(_("Nothing was changed."))
        return go_to(".show", day=day)
    words = (form.values["amount"] or "1 glass").split() if "amount" in form.changes else []
    return _save(form, EditDrink(drink.id, words, form.changes.get("at")), day)


@routes.post("/<day>/drinks/<drink_id>/delete")
def delete_drink(day: str, drink_id: str) -> ResponseReturnValue:
    attempt(DeleteDrink(drink_id))
    return go_to(".show", day=day)
