"""The set-up: reminders, hours, perhaps a bedtime, and starting. Skipping a step changes nothing."""

import json

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.running import EndSetUp, LeaveLogin
from traynotify.i18n import _
from traynotify.window.forms import starting
from traynotify.window.forms.differences import differences, tell_saved
from traynotify.window.forms.draft import Draft
from traynotify.window.forms.fields import fields_of
from traynotify.window.forms.first_reminders import FirstReminders
from traynotify.window.forms.form import Form
from traynotify.window.pages.common import (
    attempt,
    files,
    frame,
    go_to,
    memory,
    page,
    tell,
)

routes = Blueprint("welcome", __name__, url_prefix="/welcome")


@routes.app_template_global()
def invites_to_set_up() -> bool:
    """Whoever has chosen more than the welcome offers has found their way."""
    chosen = json.loads(frame().settings).keys() - {"version", "language", "clock", "sleep"}
    return not (chosen or frame().is_set_up)


@routes.post("/dismiss")
def dismiss() -> ResponseReturnValue:
    memory().wants_bedtime = False
    attempt(EndSetUp())
    tell(_("You can find the set-up again at the end of Settings."))
    return go_to("today.show")


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    draft = FirstReminders(wants_bedtime=memory().wants_bedtime)
    if not draft.save():
        return page("welcome_reminders.html", draft.errors, step=1, form=draft)
    attempt(EndSetUp())
    tell_saved(differences())
    memory().wants_bedtime = "bedtime" in request.form
    return go_to(".hours", then="bedtime" if memory().wants_bedtime else None)


@routes.route("/hours", methods=["GET", "POST"])
def hours() -> ResponseReturnValue:
    draft = Draft(field for field in fields_of(files().settings) if field.name == "hours")
    if draft.save():
        tell_saved(differences())
        wants_bedtime = request.args.get("then") == "bedtime"
        return go_to("sleep.set_up.bedtime", then="start") if wants_bedtime else go_to(".start")
    is_suggested = "hours" not in files().settings_file.document and not draft.changes
    return page("welcome_hours.html", draft.errors, step=2, form=draft, is_suggested=is_suggested)


@routes.route("/start", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    form = Form(starting.switches())
    if not starting.save(form):
        return page("welcome_start.html", form.errors, step=4, form=form)
    memory().wants_bedtime = False
    attempt(LeaveLogin())
    attempt(EndSetUp())
    tell("\n".join([_("You are all set."), *starting.lines(form)]))
    return go_to("today.show")
