"""The set-up's steps about a bedtime and the diary."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.config import SetConfig
from traynotify.app.view.welcome import OFFERED_BEDTIME
from traynotify.core.errors import UserError
from traynotify.features.sleep import words
from traynotify.features.sleep.commands.reminders import INSISTING, SleepSchedule, SwitchDiary
from traynotify.features.sleep.labels import LABELS
from traynotify.i18n import _
from traynotify.window.forms.controls import Switch, Time
from traynotify.window.forms.differences import differences, tell_saved
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    attempt,
    files,
    go_to,
    look,
    not_in_a_banner,
    page,
    run,
    worded,
)

routes = Blueprint("set_up", __name__, url_prefix="/welcome")


def _is_in_set_up() -> bool:
    """The Sleep page leads to the bedtime too, and then only these steps are taken."""
    return request.args.get("then") == "start"


def _bedtime_form() -> Form:
    sleep = files().settings.sleep
    stored = sleep.bedtime
    field = Field("bedtime", Time(), stored, _("Bedtime"), missing=_("Choose a time."))
    label, hint = map(_, LABELS["sleep.insist"])
    insist = Field("insist", Switch(), sleep.insists, label, hint)
    return Form([field, insist], offered={"bedtime": stored or OFFERED_BEDTIME})


def _changes(form: Form) -> dict[str, object]:
    changes: dict[str, object] = {"sleep.bedtime": form.values["bedtime"]}
    if "insist" in form.changes:
        changes |= INSISTING if form.changes["insist"] else {"sleep.insist": None}
    return changes


@routes.route("/bedtime", methods=["GET", "POST"])
def bedtime() -> ResponseReturnValue:
    form = _bedtime_form()
    # A yes counts only for times that the user has seen.
    if form.is_ready and form.values["bedtime"] == request.form.get("seen"):
        try:
            run(SetConfig(_changes(form)), quietly=True)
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
        limits=words.limits_of_the_coach(),
    )


@routes.post("/bedtime/times")
def times() -> str:
    return render_template("offer.html", offer=_offer(_bedtime_form()))


def _offer(form: Form) -> dict[str, object]:
    if not (chosen := form.values["bedtime"]):
        return {}
    reply = look(SleepSchedule(changes=_changes(form)))
    problems = [*map(worded, not_in_a_banner(reply.warnings))]
    return {"seen": chosen, "lines": reply.text.splitlines(), "problems": problems}


@routes.route("/diary", methods=["GET", "POST"])
def diary() -> ResponseReturnValue:
    if request.method == "GET":
        return page("welcome_diary.html", step=3 if _is_in_set_up() else None)
    attempt(SwitchDiary(on=True))
    return _after_the_diary()


def _after_the_diary() -> ResponseReturnValue:
    return go_to("welcome.start" if _is_in_set_up() else "sleep.show")
