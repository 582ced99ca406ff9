"""One day of the history: its drinks, and what became of its reminders with a time."""

from datetime import date

import msgspec
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app import drinks
from traynotify.app.client import call
from traynotify.app.commands.day import ANSWER_LABELS, ANSWERS, Answer, Day, Mark, state_words
from traynotify.app.commands.water import AddDrink, DeleteDrink, EditDrink, read_moment
from traynotify.core import wording
from traynotify.core.amounts import DRINK_LIMITS, show_amount
from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence, Status
from traynotify.core.localtime import DAY
from traynotify.core.parsing import parse_date
from traynotify.core.reminders.occurrences import KEPT_FOR
from traynotify.core.water import lived_day
from traynotify.i18n import _
from traynotify.store.history.facts import Drink
from traynotify.window import dates
from traynotify.window.forms.controls import Amount, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages import attempt, files, go_to, page, tell

routes = Blueprint("day", __name__, url_prefix="/history/day")

_TONES = {Status.OPEN: "warning", Status.MISSED: "bad", Status.DONE: "good", Status.LATE: "good"}


class TimedRow(Struct, frozen=True):
    occurrence: Occurrence
    time: str
    title: str
    state: str
    tone: str
    answers: dict[Answer, str]


class DrinkRow(Struct, frozen=True):
    id: str
    name: str
    form: Form


def timed_rows(day: date) -> list[TimedRow]:
    """Those of the user's day, which may reach into the next date."""
    service = files()
    is_today = day == service.today
    asked = [Day()] if is_today else [Day(day), Day(day + DAY)]
    rows = []
    for data in (each for command in asked for each in call(command).data):
        each = msgspec.convert(data, Occurrence)
        if is_today or lived_day(each.due, service.settings, service.zone) == day:
            is_recent = service.today - each.day < KEPT_FOR
            answers = {name: _(ANSWER_LABELS[name]) for name in ANSWERS[each.state] if is_recent}
            look = state_words(each, service), _TONES.get(each.state, "")
            rows.append(TimedRow(each, wording.clock(each.due), data["title"], *look, answers))
    return rows


def mark_as_asked() -> None:
    try:
        fields = {
            name: request.form[name] for name in Mark.__struct_fields__ if name in request.form
        }
        command = msgspec.convert(fields, Mark)
    except msgspec.ValidationError:
        abort(400)
    attempt(command)


def drink_name(drink: Drink) -> str:
    amount = show_amount(drink.ml, files().settings.water.unit)
    return _("{amount} at {time}").format(amount=amount, time=wording.clock(drink.at))


def amount_field(ml: float | None = None) -> Field:
    """Left empty, it stands for a glass."""
    water = files().settings.water
    control = Amount(water.unit, DRINK_LIMITS, water.glass)
    return Field("amount", control, ml, _("Amount"), placeholder=control.parts(water.glass)[0])


def _day(text: str) -> date:
    try:
        return min(parse_date(text), files().today)
    except UserError:
        abort(404)


@routes.post("")
def choose() -> ResponseReturnValue:
    return go_to(".show", day=_day(request.form["day"]))


@routes.get("/<day>")
def show(day: str, refused: Form | None = None) -> ResponseReturnValue:
    service, shown = files(), _day(day)
    listed, water = drinks.of_day(service, shown), service.settings.water
    return page(
        "day.html",
        refused.errors if refused else None,
        day=shown,
        today=service.today,
        title=dates.named_day(shown),
        before=shown - DAY,
        after=shown + DAY if shown < service.today else None,
        new=_form(None, refused),
        drinks=[DrinkRow(each.id, drink_name(each), _form(each, refused)) for each in listed],
        total=show_amount(sum(each.ml for each in listed), water.unit),
        is_logging=water.log,
        timed=timed_rows(shown),
        troubles=service.history.problems(),
    )


def _form(drink: Drink | None, refused: Form | None = None, *, is_sent: bool = False) -> Form:
    prefix = f"{drink.id if drink else 'new'}-"
    if refused and refused.prefix == prefix:
        return refused
    at = drink.at.time().replace(second=0, microsecond=0) if drink else None
    when = Field("at", Time(), at, _("Time"), missing=_("Choose a time."))
    return Form([when, amount_field(drink.ml if drink else None)], is_sent=is_sent, prefix=prefix)


def _moment(form: Form, day: date) -> str | None:
    """The time within `day`, if one was chosen."""
    try:
        chosen = form.changes.get("at")
        return read_moment(files(), chosen, day).isoformat() if chosen else None
    except UserError as error:
        form.refuse("at", str(error))
        return None


@routes.post("/<day>/drinks")
def add_drink(day: str) -> ResponseReturnValue:
    form = _form(None, is_sent=True)
    if not (at := _moment(form, _day(day))) or form.errors:
        return show(day, form)
    attempt(AddDrink(at, (form.values["amount"] or "").split()))
    return go_to(".show", day=day)


@routes.post("/<day>/drinks/<drink_id>")
def correct_drink(day: str, drink_id: str) -> ResponseReturnValue:
    try:
        drink = drinks.find(files(), drink_id)
    except UserError:
        tell(_("That drink was deleted meanwhile."), "bad")
        return go_to(".show", day=day)
    form = _form(drink, is_sent=True)
    at = _moment(form, drink.day)
    if form.errors:
        return show(drink.day.isoformat(), form)
    if form.changes:
        words = (form.values["amount"] or "1 glass").split() if "amount" in form.changes else []
        attempt(EditDrink(drink.id, words, at))
    else:
        tell(_("Nothing was changed."))
    return go_to(".show", day=day)


@routes.post("/<day>/drinks/<drink_id>/delete")
def delete_drink(day: str, drink_id: str) -> ResponseReturnValue:
    attempt(DeleteDrink(drink_id))
    return go_to(".show", day=day)


@routes.post("/<day>/mark")
def mark(day: str) -> ResponseReturnValue:
    mark_as_asked()
    return go_to(".show", day=day)
