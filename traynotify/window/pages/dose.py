"""Answering one time of a reminder, on any day, and saying when it was really done."""

import msgspec
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.commands.day import ANSWER_LABELS, ANSWERS, Answer, Mark
from traynotify.app.commands.page import DayPage, DayView, DoseRow
from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence, Status
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_date
from traynotify.i18n import _
from traynotify.store.history.derived import TAKEN
from traynotify.window import dates
from traynotify.window.forms.controls import Date, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import ask, attempt, go_to, name_of, page, run, tell, too_late

routes = Blueprint("dose", __name__, url_prefix="/history/day")

_TONES = {Status.OPEN: "warning", Status.MISSED: "bad", Status.DONE: "good", Status.LATE: "good"}


class TimedRow(Struct, frozen=True):
    occurrence: Occurrence
    time: str
    title: str
    state: str
    tone: str
    answers: dict[Answer, str]
    time_label: str
    """Of the way to say when it was done. Empty for what is still to come."""


def timed_rows(view: DayView) -> list[TimedRow]:
    return [*map(_timed_row, view.doses)]


def _timed_row(row: DoseRow) -> TimedRow:
    dose, state = row.dose, row.dose.state
    answers = {name: _(ANSWER_LABELS[name]) for name in ANSWERS[state]}
    label = _("Change the time") if state in TAKEN else _("Done earlier")
    words = wording.clock(dose.due), name_of(dose.reminder), row.state, _TONES.get(state, "")
    return TimedRow(dose, *words, answers, label * (state is not Status.COMING))


def mark_as_asked() -> None:
    try:
        command = msgspec.convert(
            {name: request.form[name] for name in ("reminder", "day", "slot", "answer")}, Mark
        )
    except msgspec.ValidationError:
        abort(400)
    attempt(command)


def day_named(text: str) -> DayView:
    try:
        day = parse_date(text)
    except UserError:
        abort(404)
    return ask(DayPage(day), DayView)


@routes.post("/<day>/mark")
def mark(day: str) -> ResponseReturnValue:
    mark_as_asked()
    return go_to("day.show", day=day)


@routes.route("/<day>/time", methods=["GET", "POST"])
def set_time(day: str) -> ResponseReturnValue:
    view, named = day_named(day), [request.args[name] for name in ("reminder", "on", "slot")]
    back, where = ("today.show", {}) if "today" in request.args else ("day.show", {"day": view.day})
    for row in view.doses:
        if named == [row.dose.reminder, str(row.dose.day), str(row.dose.slot)]:
            break
    else:
        return too_late(back, **where)
    if (form := _form(row.dose)).is_ready:
        _save(form, row.dose)
    if form.is_ready:
        return go_to(back, **where)
    return page(
        "dose.html",
        form.errors,
        form=form,
        row=_timed_row(row),
        date=dates.named_day(row.dose.due),
        back=back,
        where=where,
    )


def _form(dose: Occurrence) -> Form:
    """The date is asked for too, so that a time near midnight needs no guess."""
    at = dose.answered_at if dose.state in TAKEN else None
    minute = at and at.time().replace(second=0, microsecond=0)
    fields = [
        Field("date", Date(), at and at.date(), _("Day"), missing=_("Choose a day.")),
        Field("time", Time(), minute, _("Time"), missing=_("Choose a time.")),
    ]
    return Form(fields, offered=None if at else {"date": dose.due.date(), "time": dose.due.time()})


def _save(form: Form, dose: Occurrence) -> None:
    if not form.changes:
        tell(_("Nothing was changed."))
        return
    try:
        run(Mark(dose.reminder, dose.day, dose.slot, "done", "{date} {time}".format(**form.values)))
    except UserError as error:
        form.refuse("time" if error.problem.field == "taken" else "", error.problem.cause)
