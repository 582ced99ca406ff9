"""Adding, correcting and deleting one night of the diary."""

from datetime import date, datetime

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.core.clock.localtime import DAY, MINUTE
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_date
from traynotify.core.sleep.diary import Night
from traynotify.features.sleep.commands.diary import DeleteNight, EditNight
from traynotify.features.sleep.nights import NightData, others_line, others_times
from traynotify.features.sleep.page import overview
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.forms.controls import Chips, Date, Duration, Time
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import attempt, files, go_to, page, run, tell

routes = Blueprint("night", __name__, url_prefix="/sleep/night")


@routes.route("", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    day = files().today - DAY
    label, missing = _("Date of the evening"), _("Choose a day.")
    # Yesterday is only offered, so that a form left open past midnight keeps its date.
    evening = Field("night", Date(), None, label, missing=missing)
    form = Form([evening, *_fields(Night())], offered={"night": day})
    if chosen := form.values["night"]:
        day = parse_date(chosen)
        if files().history.night(day):
            form.refuse("night", _("This night is in the diary. Correct it there."))
    return _save_or_show(form, day, None)


@routes.route("/<night>", methods=["GET", "POST"])
def correct(night: str) -> ResponseReturnValue:
    try:
        day = parse_date(night)
    except UserError:
        abort(404)
    entry = files().history.night(day)
    if not entry and request.method == "GET":  # if it was deleted meanwhile, the typing counts
        abort(404)
    return _save_or_show(Form(_fields(entry or Night())), day, entry)


@routes.post("/<night>/delete")
def delete(night: str) -> ResponseReturnValue:
    attempt(DeleteNight(night, only_others="others" in request.form))
    return go_to("sleep.show")


def _fields(night: Night) -> list[Field]:
    ends = [at and at.time().replace(second=0) for at in (night.goodnight, night.morning)]
    spells = [n if n is None else n * MINUTE for n in (night.latency_minutes, night.awake_minutes)]
    length = Duration(("0m", "23h"))
    marks = Chips({str(n): str(n) for n in range(1, 6)} | {"": _("not recorded")})
    return [
        Field("goodnight", Time(), ends[0], _("Goodnight")),
        Field("morning", Time(), ends[1], _("Morning")),
        Field("latency", length, spells[0], _("Falling asleep")),
        Field("awake", length, spells[1], _("Awake in the night")),
        Field("rested", marks, night.rested, _("Rested")),
    ]


def _save_or_show(form: Form, day: date, entry: Night | None) -> ResponseReturnValue:
    """Sends only what changed, so that a time recorded abroad keeps its offset."""
    values = {name: value for name, value in form.values.items() if name != "night"}
    changes = {name: values[name] or "" for name in values.keys() & form.changes.keys()}
    if not (any(values.values()) or form.mistakes):
        emptied = _("That would leave nothing. To remove the night, use Delete.")
        form.refuse("goodnight", emptied if entry else _("Fill in what you remember."))
    if "12:00" <= (values["goodnight"] or "") < changes.get("morning", ""):
        changes["morning"] = f"{day} {changes['morning']}"  # it ended before midnight
    if form.is_ready and not changes:
        tell(_("Nothing was changed."))
    elif form.is_ready:
        try:
            tell(_saved_line(day, run(EditNight(str(day), **changes), quietly=True).data))
        except UserError as error:
            form.refuse(next(iter(changes)) if len(changes) == 1 else "", str(error))
    if form.is_ready:
        return go_to("sleep.show")
    minutes = entry.window_minutes if entry else None
    return page(
        "night.html",
        form.errors,
        form=form,
        day=day,
        name=dates.named_day(day),
        exists=entry is not None,
        others=entry and others_line(entry),
        other_times=entry and others_times(entry),
        has_diary=files().settings.sleep.diary,
        length=overview.length(minutes) if minutes is not None else "",
    )


def _saved_line(day: date, night: NightData) -> str:
    """It names the times as they were understood."""
    ends = (night["goodnight"], night["morning"])
    times = " – ".join(wording.clock(datetime.fromisoformat(at)) for at in ends if at)
    length = night["window_minutes"] and overview.length(night["window_minutes"] or 0)
    parts = [part for part in (dates.named_day(day), times, length) if part]
    return _("Saved.") + " " + " · ".join(parts)
