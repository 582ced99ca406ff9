"""Settings: one form, saved as one change, so that Undo takes all of it back."""

from itertools import groupby
from zoneinfo import available_timezones

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import call, is_running
from traynotify.app.commands.config import SetConfig, UndoConfig
from traynotify.app.commands.reminders import RemoveReminder
from traynotify.app.commands.running import StartAtLogin
from traynotify.app.words import names
from traynotify.core import events, simulation, wording
from traynotify.core.errors import UserError
from traynotify.core.settings.schema import PRESETS, ReminderSettings
from traynotify.desktop.autostart import AutostartState
from traynotify.i18n import _
from traynotify.window import dates, hours_grid
from traynotify.window.draft import Draft
from traynotify.window.labels import SECTIONS
from traynotify.window.pages import files, go_to, page, run, tell

routes = Blueprint("settings", __name__, url_prefix="/settings")

MAX_PREVIEWED = 10


@routes.get("")
def show() -> ResponseReturnValue:
    return _form(Draft(files(), request.form))


@routes.post("")
def save() -> ResponseReturnValue:
    draft, form = Draft(files(), request.form), request.form
    if draft.errors:
        return _form(draft)
    try:
        if draft.changes:
            changes = {".".join(path): value for path, value in draft.changes.items()}
            run(SetConfig(changes=changes), quietly=True)
        if "remove" in form:
            run(RemoveReminder(name=form["remove"]), quietly=True)
    except UserError as error:
        draft.errors[""] = str(error)
        return _form(draft)
    try:
        _switch_autostart()
    except UserError as error:
        tell(str(error), "bad")
    else:
        files().settings_file.refresh()  # the language may be a new one
        tell(_("Saved."))
    return go_to(".show")


@routes.post("/undo")
def undo() -> ResponseReturnValue:
    try:
        run(UndoConfig(), quietly=True)
    except UserError as error:
        tell(str(error), "bad")
    else:
        files()  # selects the language that is back
        tell(_("The previous settings are back."))
    return go_to(".show")


@routes.post("/preview")
def preview() -> str:
    return render_template("preview.html", preview=_preview(Draft(files(), request.form)))


@routes.post("/hours")
def read_hours() -> ResponseReturnValue:
    """The grid draws what the app's own parser makes of the text."""
    return jsonify(hours_grid.ranges(request.form))


def _switch_autostart() -> None:
    wanted = "on" if request.form.get("autostart") else "off"
    if wanted != request.form.get("was:autostart", wanted):
        call(StartAtLogin(wanted == "on"))


def _form(draft: Draft) -> ResponseReturnValue:
    settings, login = files().settings, call(StartAtLogin()).data
    starts_at_login = login.state is AutostartState.ON
    own = (field for field in draft.fields if field.section == "reminders")
    reminders = [
        (name, names.label(name, settings), _timing(settings.reminders[name]), list(fields))
        for name, fields in groupby(own, lambda field: field.path[1])
    ]
    return page(
        "settings.html",
        draft.errors,
        sections={name: _(title) for name, title in SECTIONS.items()},
        draft=draft,
        grid=hours_grid.grid(draft.hours),
        reminders=reminders,
        presets={
            name: names.label(name, settings) for name in PRESETS if name not in settings.reminders
        },
        zones=sorted(available_timezones()),
        autostart_was=starts_at_login,
        autostart=bool(request.form.get("autostart")) if request.form else starts_at_login,
        autostart_problem=login.problem,
        preview=_preview(draft),
    )


def _timing(reminder: ReminderSettings) -> str:
    if not reminder.enabled:
        return _("switched off")
    if reminder.at:
        return _("at {time}").format(time=wording.times(reminder.at))
    assert reminder.every
    return _("every {duration}").format(duration=wording.duration(reminder.every))


def _preview(draft: Draft) -> dict[str, object]:
    """Plays the draft through a copy of the app's own rules."""
    if draft.errors:
        return {"problems": list(draft.errors.values())}
    service = files()
    service.send(events.SettingsChanged(draft.settings))
    try:
        coming = simulation.preview(service.engine, 7, MAX_PREVIEWED, running=is_running())
    except UserError as error:
        return {"problems": [str(error)]}
    days = [
        (
            dates.named_day(day),
            [
                (wording.clock(each.at), names.label(each.reminder, draft.settings))
                for each in shown
            ],
        )
        for day, shown in groupby(coming, lambda each: each.at.date())
    ]
    standing = service.settings_file.warnings
    return {"days": days, "problems": [each for each in draft.warnings if each not in standing]}
