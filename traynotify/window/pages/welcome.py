"""The set-up: reminders, hours, perhaps a bedtime, and starting. Skipping a step changes nothing."""

import json

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.running import EndSetUp
from traynotify.app.commands.sleep import SleepSchedule, SwitchDiary
from traynotify.app.view.welcome import OFFERED_BEDTIME
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.window.forms import starting
from traynotify.window.forms.controls import Time
from traynotify.window.forms.differences import differences, tell_saved
from traynotify.window.forms.draft import Draft
from traynotify.window.forms.fields import fields_of
from traynotify.window.forms.first_reminders import FirstReminders
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    attempt,
    files,
    frame,
    go_to,
    look,
    not_in_a_banner,
    page,
    run,
    tell,
    worded,
)

routes = Blueprint("welcome", __name__, url_prefix="/welcome")


@routes.app_template_global()
def invites_to_set_up() -> bool:
    """Whoever has chosen more than the welcome offers has found their way."""
    chosen = json.loads(frame().settings).keys() - {"version", "language", "clock", "sleep"}
    return not (chosen or frame().is_set_up)


@routes.post("/dismiss")
def dismiss() -> ResponseReturnValue:
    attempt(EndSetUp())
    tell(_("You can find the set-up again at the end of Settings."))
    return go_to("today.show")


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    # A bedtime is saved only two steps on, so its tick is kept here for whoever goes back.
    kept = current_app.extensions
    draft = FirstReminders(wants_bedtime=kept.get("wants_bedtime", False))
    if not draft.save():
        return page("welcome_reminders.html", draft.errors, step=1, form=draft)
    attempt(EndSetUp())
    tell_saved(differences())
    kept["wants_bedtime"] = "bedtime" in request.form
    return go_to(".hours", then="bedtime" if kept["wants_bedtime"] else None)


@routes.route("/hours", methods=["GET", "POST"])
def hours() -> ResponseReturnValue:
    draft = Draft(field for field in fields_of(files().settings) if field.name == "hours")
    if draft.save():
        tell_saved(differences())
        wants_bedtime = request.args.get("then") == "bedtime"
        return go_to(".bedtime", then="start") if wants_bedtime else go_to(".start")
    is_suggested = "hours" not in files().settings_file.document and not draft.changes
    return page("welcome_hours.html", draft.errors, step=2, form=draft, is_suggested=is_suggested)


def _is_in_set_up() -> bool:
    """The Sleep page leads to the bedtime too, and then only these steps are taken."""
    return request.args.get("then") == "start"


def _bedtime_form() -> Form:
    stored = files().settings.sleep.bedtime
    field = Field("bedtime", Time(), stored, _("Bedtime"), missing=_("Choose a time."))
    return Form([field], offered={"bedtime": stored or OFFERED_BEDTIME})


@routes.route("/bedtime", methods=["GET", "POST"])
def bedtime() -> ResponseReturnValue:
    form = _bedtime_form()
    # A yes counts only for times that the user has seen.
    if form.is_ready and form.values["bedtime"] == request.form.get("seen"):
        try:
            run(SetConfig({"sleep.bedtime": form.values["bedtime"]}), quietly=True)
        except UserError as error:
            form.refuse("bedtime", str(error))
        else:
            tell_saved(differences())
            if files().settings.sleep.diary:
                return _after_the_diary()
            return go_to(".diary", then=request.args.get("then"))
    return page(
        "welcome_bedtime.html",
        form.errors,
        step=3 if _is_in_set_up() else None,
        form=form,
        offer=_offer(form),
        limits=names.limits_of_the_coach(),
    )


@routes.post("/bedtime/times")
def times() -> str:
    return render_template("offer.html", offer=_offer(_bedtime_form()))


def _offer(form: Form) -> dict[str, object]:
    if not (chosen := form.values["bedtime"]):
        return {}
    reply = look(SleepSchedule(changes={"sleep.bedtime": chosen}))
    problems = [*map(worded, not_in_a_banner(reply.warnings))]
    return {"seen": chosen, "lines": reply.text.splitlines(), "problems": problems}


@routes.route("/diary", methods=["GET", "POST"])
def diary() -> ResponseReturnValue:
    if request.method == "GET":
        return page("welcome_diary.html", step=3 if _is_in_set_up() else None)
    attempt(SwitchDiary(on=True))
    return _after_the_diary()


def _after_the_diary() -> ResponseReturnValue:
    return go_to(".start" if _is_in_set_up() else "sleep.show")


@routes.route("/start", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    form = Form(starting.switches())
    if not starting.save(form):
        return page("welcome_start.html", form.errors, step=4, form=form)
    current_app.extensions.pop("wants_bedtime", None)
    attempt(EndSetUp())
    tell("\n".join([_("You are all set."), *starting.lines(form)]))
    return go_to("today.show")
