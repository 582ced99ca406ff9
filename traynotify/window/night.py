"""Adding, correcting and deleting one night of the diary."""

from datetime import date, datetime

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.diary import DeleteNight, EditNight
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY, day_of, night_of
from traynotify.core.parsing import parse_date, parse_duration, parse_moment
from traynotify.core.sleep.diary import Night
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.pages import Errors, attempt, field_errors, files, go_to, page, run

routes = Blueprint("night", __name__, url_prefix="/sleep/night")


@routes.route("", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    service = files()
    if request.method == "GET":
        return _form(day_of(service.now, service.zone) - DAY, None)
    try:
        day = parse_date(request.form["night"])
    except UserError as error:
        return _form(service.today, None, {"night": str(error)})
    if day in service.history.month(day).nights:
        return _form(day, None, {"night": _("This night is in the diary. Correct it there.")})
    return _save(day, None)


@routes.route("/<night>", methods=["GET", "POST"])
def correct(night: str) -> ResponseReturnValue:
    try:
        day = parse_date(night)
        entry = files().history.month(day).nights[day]
    except (UserError, KeyError):
        abort(404)
    return _save(day, entry) if request.method == "POST" else _form(day, entry)


@routes.post("/<night>/delete")
def delete(night: str) -> ResponseReturnValue:
    attempt(DeleteNight(night=night))
    return go_to("sleep.show")


def _as_typed(day: date, night: Night) -> dict[str, str]:
    def moment(at: datetime | None, is_morning: bool) -> str:
        if at is None:
            return ""
        # A bare time would put a morning before midnight on the wrong day.
        needs_date = is_morning and at.date() != day + DAY
        return f"{at.date()} " * needs_date + dates.typed_time(at.time().replace(second=0))

    numbers = {
        "latency": night.latency_minutes,
        "awake": night.awake_minutes,
        "rested": night.rested,
    }
    return {
        "goodnight": moment(night.goodnight, False),
        "morning": moment(night.morning, True),
        **{name: "" if value is None else str(value) for name, value in numbers.items()},
    }


def _form(day: date, entry: Night | None, errors: Errors | None = None) -> ResponseReturnValue:
    shown = {"night": day.isoformat(), **_as_typed(day, entry or Night())}
    return page(
        "night.html",
        errors,
        day=day,
        name=dates.named_day(day),
        exists=entry is not None,
        latest=night_of(files().now, files().zone),
        typed=shown | request.form.to_dict(),
    )


def _save(day: date, entry: Night | None) -> ResponseReturnValue:
    """Sends only what changed, so that a time recorded abroad keeps its offset."""
    service = files()
    changes = {
        name: typed
        for name, was in _as_typed(day, entry or Night()).items()
        if (typed := request.form.get(name, was).strip()) != was
    }

    def read_moment(text: str) -> datetime:
        return parse_moment(text, service.now, service.zone)

    errors = field_errors(
        {name: text for name, text in changes.items() if text},
        dict.fromkeys(("goodnight", "morning"), read_moment)
        | dict.fromkeys(("latency", "awake"), parse_duration),
    )
    if not changes and entry is None:
        errors["goodnight"] = _("Fill in what you remember.")
    if changes and not errors:
        try:
            run(EditNight(night=day.isoformat(), **changes))
        except UserError as error:
            errors[next(iter(changes)) if len(changes) == 1 else ""] = str(error)
    return _form(day, entry, errors) if errors else go_to("sleep.show")
