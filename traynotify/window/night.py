"""Adding, correcting and deleting one night of the diary."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.diary import DeleteNight, EditNight
from traynotify.app.words.nights import NightData
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY, night_of
from traynotify.core.parsing import parse_date, parse_moment
from traynotify.core.sleep.diary import Night
from traynotify.i18n import _
from traynotify.window import dates, sleep, typed
from traynotify.window.edit import Edit
from traynotify.window.pages import Errors, attempt, field_errors, files, go_to, page, run, tell

routes = Blueprint("night", __name__, url_prefix="/sleep/night")


@routes.route("", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    service = files()
    if request.method == "GET":
        return _form(service.today - DAY, None)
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
    except UserError:
        abort(404)
    entry = files().history.month(day).nights.get(day)
    if request.method == "POST":  # it may have been deleted meanwhile, and the typing still counts
        return _save(day, entry)
    return _form(day, entry or abort(404))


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
        shown = dates.typed_time if is_morning else typed.shown_bedtime
        return f"{at.date()} " * needs_date + shown(at.time().replace(second=0))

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
    minutes = entry.window_minutes if entry else None
    return page(
        "night.html",
        errors,
        day=day,
        name=dates.named_day(day),
        exists=entry is not None,
        has_diary=files().settings.sleep.diary,
        length=sleep.length(minutes) if minutes is not None else "",
        latest=night_of(files().now, files().zone),
        edit=Edit(_as_typed(day, entry or Night())),
    )


def _moment(read_clock: Callable[[str], str], text: str) -> str:
    if "-" not in text:
        return read_clock(text)
    parse_moment(dated := typed.with_clocks(text), files().now, files().zone)
    return dated


_READERS: dict[str, Callable[[str], str]] = {
    "goodnight": partial(_moment, typed.bedtime),
    "morning": partial(_moment, typed.clock),
    "latency": typed.duration,
    "awake": typed.duration,
    "rested": str,
}


def _save(day: date, entry: Night | None) -> ResponseReturnValue:
    """Sends only what changed, so that a time recorded abroad keeps its offset."""
    edit = Edit(_as_typed(day, entry or Night()))
    filled = {name: text for name, text in edit.changes.items() if text}
    errors = edit.conflicts | field_errors(filled, _READERS)
    if not any(edit.shown.values()):
        emptied = _("That would leave nothing. To remove the night, use Delete.")
        errors["goodnight"] = emptied if entry else _("Fill in what you remember.")
    if errors:
        return _form(day, entry, errors)
    if not edit.changes:
        tell(_("Nothing was changed."))
        return go_to("sleep.show")
    changes = edit.changes | {name: _READERS[name](text) for name, text in filled.items()}
    try:
        saved = run(EditNight(night=day.isoformat(), **changes), quietly=True).data
    except UserError as error:
        return _form(day, entry, {next(iter(changes)) if len(changes) == 1 else "": str(error)})
    tell(_saved_line(day, saved))
    return go_to("sleep.show")


def _saved_line(day: date, night: NightData) -> str:
    """It names the times as they were understood."""
    ends = (night["goodnight"], night["morning"])
    times = " – ".join(wording.clock(datetime.fromisoformat(at)) for at in ends if at)
    length = night["window_minutes"] and sleep.length(night["window_minutes"] or 0)
    parts = [part for part in (dates.named_day(day), times, length) if part]
    return _("Saved.") + " " + " · ".join(parts)
