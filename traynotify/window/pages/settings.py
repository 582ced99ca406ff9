"""Settings: one form, with the common few first. A reminder has a form of its own."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from traynotify.app.commands.config import UndoConfig
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.core.settings.schema import PRESETS
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.charts.geometry import ClockAxis, Tick
from traynotify.window.forms import starting
from traynotify.window.forms.controls import WEEKDAYS
from traynotify.window.forms.differences import differences, tell_saved
from traynotify.window.forms.draft import Draft
from traynotify.window.forms.fields import fields_of
from traynotify.window.forms.form import Field
from traynotify.window.labels import COMMON, SECTIONS
from traynotify.window.pages.common import files, go_to, page, run, tell, tell_of

routes = Blueprint("settings", __name__, url_prefix="/settings")


@routes.app_template_global()
def day_ticks() -> list[Tick]:
    return ClockAxis(0, 24).ticks()


@routes.app_template_global()
def week_fields() -> list[tuple[int, str]]:
    return [(day, f"hours.{WEEKDAYS[day]}") for day in dates.week_order()]


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    settings, fields, switches = files().settings, _fields(), starting.switches()
    draft = Draft([*fields, *switches])
    if starting.save(draft, draft.save):
        tell_saved([*differences(), *starting.lines(draft)], or_else=_("Nothing was changed."))
        return go_to(".show")
    rest = [field for field in fields if field.name not in (*COMMON, "hours", "days_off")]
    return page(
        "settings.html",
        draft.errors,
        form=draft,
        reminders=[
            (name, names.label(name, settings), names.timing(reminder))
            for name, reminder in settings.reminders.items()
        ],
        presets={
            name: names.label(name, settings) for name in PRESETS if name not in settings.reminders
        },
        common=[*COMMON, *(each.name for each in switches)],
        sections=[
            (name, _(title), [field.name for field in rest if _section(field) == name])
            for name, title in SECTIONS.items()
        ],
        preview=draft.preview(),
    )


@routes.post("/undo")
def undo() -> ResponseReturnValue:
    files()  # as they are before
    try:
        run(UndoConfig(), quietly=True)
    except UserError as error:
        tell_of(error.problem)
    else:
        lines = differences()
        tell("\n".join([_("The previous settings are back."), *lines]))
    return go_to(".show")


@routes.post("/preview")
def preview() -> str:
    return render_template("preview.html", preview=Draft(_fields()).preview())


def _section(field: Field) -> str:
    return field.path[0] if len(field.path) > 1 else "general"


def _fields() -> list[Field]:
    fields = fields_of(files().settings)
    return [each for each in fields if _section(each) != "reminders" or each.path[-1] == "enabled"]
