"""Settings: one form, with the common few first. A reminder has a form of its own."""

from zoneinfo import available_timezones

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.config import UndoConfig
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.core.settings.schema import PRESETS
from traynotify.i18n import _
from traynotify.window import hours_grid, starting
from traynotify.window.differences import differences
from traynotify.window.draft import Draft
from traynotify.window.fields import fields_of
from traynotify.window.labels import COMMON, SECTIONS
from traynotify.window.pages import files, go_to, page, run, tell

routes = Blueprint("settings", __name__, url_prefix="/settings")


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    settings, switches = files().settings, starting.switches()
    draft = _draft(starting.stored(switches))
    if request.method == "POST" and draft.save():
        tell_saved([*differences(), *starting.apply(switches, draft.edit.changes)])
        return go_to(".show")
    rest = [field for name, field in draft.fields.items() if name not in (*COMMON, "days_off")]
    return page(
        "settings.html",
        draft.objections,
        edit=draft.edit,
        fields=draft.fields,
        reminders=[
            (name, names.label(name, settings), names.timing(reminder))
            for name, reminder in settings.reminders.items()
        ],
        presets={
            name: names.label(name, settings) for name in PRESETS if name not in settings.reminders
        },
        grid=hours_grid.grid(draft.edit.shown),
        common=COMMON,
        switches=switches,
        sections=[
            (name, _(title), [field for field in rest if field.section == name])
            for name, title in SECTIONS.items()
        ],
        zones=sorted(available_timezones()),
        preview=draft.preview(),
    )


def tell_saved(lines: list[str]) -> None:
    tell("\n".join([_("Saved."), *lines]) if lines else _("Nothing was changed."))


@routes.post("/undo")
def undo() -> ResponseReturnValue:
    files()  # as they are before
    try:
        run(UndoConfig(), quietly=True)
    except UserError as error:
        tell(str(error), "bad")
    else:
        lines = differences()
        tell("\n".join([_("The previous settings are back."), *lines]))
    return go_to(".show")


@routes.post("/preview")
def preview() -> str:
    return render_template("preview.html", preview=_draft({}).preview())


@routes.post("/hours")
def read_hours() -> ResponseReturnValue:
    """The grid draws what the app's own parser makes of the text."""
    files()  # selects the language
    return jsonify(hours_grid.ranges(request.form))


def _draft(switches: dict[str, str]) -> Draft:
    fields = (
        field
        for field in fields_of(files().settings_file.document)
        if field.name != "hours" and (field.section != "reminders" or field.path[-1] == "enabled")
    )
    draft = Draft(fields, hours_grid.as_typed(files().settings.hours) | switches)
    draft.take_hours()
    draft.take_fields()
    draft.check()
    return draft
