"""One day of the history: its drinks, and what became of its reminders with a time."""

from datetime import date
from functools import partial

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
from traynotify.store.history import Drink
from traynotify.window import dates, typed
from traynotify.window.edit import Edit
from traynotify.window.pages import Errors, attempt, field_errors, files, go_to, page, tell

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
    edit: Edit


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
        fields = {name: request.form[name] for name in Mark.__struct_fields__}
        command = msgspec.convert(fields, Mark)
    except msgspec.ValidationError:
        abort(400)
    attempt(command)


def drink_name(drink: Drink) -> str:
    amount = show_amount(drink.ml, files().settings.water.unit)
    return _("{amount} at {time}").format(amount=amount, time=wording.clock(drink.at))


def amount_words(text: str) -> list[str]:
    """An empty field has none, and so stands for a glass."""
    if not text.strip():
        return []
    water = files().settings.water
    return typed.amount_within(text, water.unit, DRINK_LIMITS, water.glass).split()


def _day(text: str) -> date:
    try:
        return min(parse_date(text), files().today)
    except UserError:
        abort(404)


@routes.post("")
def choose() -> ResponseReturnValue:
    return go_to(".show", day=_day(request.form["day"]))


@routes.get("/<day>")
def show(day: str, errors: Errors | None = None, sent: str = "") -> ResponseReturnValue:
    """`errors` are about the drink with the id `sent`, or else about a new one."""
    service, shown = files(), _day(day)
    listed, water = drinks.of_day(service, shown), service.settings.water
    return page(
        "day.html",
        errors,
        day=shown,
        today=service.today,
        title=dates.named_day(shown),
        before=shown - DAY,
        after=shown + DAY if shown < service.today else None,
        sent=sent,
        drinks=[_row(each, is_sent=each.id == sent) for each in listed],
        total=show_amount(sum(each.ml for each in listed), water.unit),
        glass=show_amount(water.glass, water.unit),
        is_logging=water.log,
        timed=timed_rows(shown),
        troubles=service.history.troubles(),
    )


def _row(drink: Drink, *, is_sent: bool) -> DrinkRow:
    stored = {
        "at": dates.typed_time(drink.at.time().replace(second=0, microsecond=0)),
        "amount": show_amount(drink.ml, files().settings.water.unit),
    }
    return DrinkRow(drink.id, drink_name(drink), Edit(stored, None if is_sent else stored))


def _moment(day: date, text: str) -> str:
    """A bare time is within `day`. `3` is the afternoon's, unless that is the less likely."""
    if "-" in text:  # it has a date
        return read_moment(files(), typed.with_clocks(text), day).isoformat()
    service, readings = files(), [typed.clock(text)]
    later = typed.afternoon(text)
    if later and (int(readings[0][:2]) < 10 or text.strip().isdigit()):  # 10:30 is as printed
        readings.append(later)
    past, refusals = [], []
    for reading in readings:
        try:
            past.append(read_moment(service, reading, day))
        except UserError as error:
            refusals.append(error)
    if not past:
        raise refusals[0]
    in_hours = (at for at in past if service.settings.hours.span_at(at, service.zone))
    return next(in_hours, past[0]).isoformat()


def _mistakes(day: date, values: dict[str, str]) -> Errors:
    return field_errors(values, {"at": partial(_moment, day), "amount": amount_words})


@routes.post("/<day>/drinks")
def add_drink(day: str) -> ResponseReturnValue:
    at, amount = request.form["at"], request.form["amount"]
    if errors := _mistakes(_day(day), {"at": at, "amount": amount}):
        return show(day, errors)
    attempt(AddDrink(_moment(_day(day), at), amount_words(amount)))
    return go_to(".show", day=day)


@routes.post("/<day>/drinks/<drink_id>")
def correct_drink(day: str, drink_id: str) -> ResponseReturnValue:
    try:
        drink = drinks.find(files(), drink_id)
    except UserError:
        tell(_("That drink was deleted meanwhile."), "bad")
        return go_to(".show", day=day)
    edit = _row(drink, is_sent=True).edit
    changes = edit.changes
    if errors := edit.conflicts | _mistakes(drink.day, changes):
        return show(drink.day.isoformat(), errors, drink.id)
    if changes:
        at = _moment(drink.day, changes["at"]) if "at" in changes else None
        words = amount_words(changes["amount"] or "1 glass") if "amount" in changes else []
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
