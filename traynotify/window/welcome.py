"""The set-up: reminders, hours, perhaps a bedtime, and starting. Skipping a step changes nothing."""

from datetime import time

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import call
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.running import EndSetUp
from traynotify.app.commands.sleep import SleepSchedule, SwitchDiary
from traynotify.app.view.welcome import OFFERED_BEDTIME
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.window import dates, hours_grid, starting, typed
from traynotify.window.differences import differences
from traynotify.window.draft import Draft
from traynotify.window.edit import Edit
from traynotify.window.first_reminders import FirstReminders
from traynotify.window.pages import Errors, attempt, files, go_to, page, run, tell
from traynotify.window.plain_words import without_keys, without_terminal

routes = Blueprint("welcome", __name__, url_prefix="/welcome")


@routes.app_template_global()
def invites_to_set_up() -> bool:
    """Whoever has chosen more than the welcome offers has found their way."""
    chosen = files().settings_file.document.keys() - {"version", "language", "clock", "sleep"}
    return not (chosen or files().state.set_up)


@routes.post("/dismiss")
def dismiss() -> ResponseReturnValue:
    attempt(EndSetUp())
    tell(_("You can find the set-up again at the end of Settings."))
    return go_to("today.show")


def _tell_saved() -> None:
    if lines := differences():
        tell("\n".join([_("Saved."), *lines]))


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    # A bedtime is saved only two steps on, so its tick is kept here for whoever goes back.
    kept = current_app.extensions
    draft = FirstReminders(wants_bedtime=request.method == "GET" and "wants_bedtime" in kept)
    if request.method == "POST" and draft.save():
        attempt(EndSetUp())
        _tell_saved()
        kept.pop("wants_bedtime", None)
        if not draft.edit.shown["bedtime"]:
            return go_to(".hours")
        kept["wants_bedtime"] = True
        return go_to(".hours", then="bedtime")
    example = ", ".join(dates.typed_time(time(hour)) for hour in (8, 20))
    return page("welcome_reminders.html", draft.objections, step=1, draft=draft, example=example)


@routes.route("/hours", methods=["GET", "POST"])
def hours() -> ResponseReturnValue:
    draft = Draft([], hours_grid.as_typed(files().settings.hours))
    draft.take_hours()
    wants_bedtime = request.args.get("then") == "bedtime"
    if request.method == "POST" and draft.save():
        _tell_saved()
        return go_to(".bedtime", then="start") if wants_bedtime else go_to(".start")
    return page(
        "welcome_hours.html",
        draft.objections,
        step=2,
        edit=draft.edit,
        grid=hours_grid.grid(draft.edit.shown),
        is_suggested="hours" not in files().settings_file.document and not draft.edit.changes,
    )


def _is_in_set_up() -> bool:
    """The Sleep page leads to the bedtime too, and then only these steps are taken."""
    return request.args.get("then") == "start"


@routes.get("/bedtime")
def bedtime(errors: Errors | None = None) -> ResponseReturnValue:
    offered = typed.shown_bedtime(files().settings.sleep.bedtime or OFFERED_BEDTIME)
    text = request.form.get("bedtime", offered)
    return page(
        "welcome_bedtime.html",
        errors,
        step=3 if _is_in_set_up() else None,
        typed=text,
        offer=_offer(text),
        limits=names.limits_of_the_coach(),
    )


@routes.post("/bedtime/times")
def times() -> str:
    return render_template("offer.html", offer=_offer(request.form["bedtime"]))


@routes.post("/bedtime")
def accept_bedtime() -> ResponseReturnValue:
    files()  # selects the language
    try:
        meant = typed.bedtime(request.form["bedtime"])
        if meant != request.form.get("seen"):
            return bedtime()  # a yes counts only for times that the user has seen
        run(SetConfig(changes={"sleep.bedtime": meant}), quietly=True)
    except UserError as error:
        return bedtime({"bedtime": str(error)})
    _tell_saved()
    if files().settings.sleep.diary:
        return _after_the_diary()
    return go_to(".diary", then=request.args.get("then"))


def _offer(text: str) -> dict[str, object]:
    settings = files().settings
    try:
        meant = typed.bedtime(text)
        reply = call(SleepSchedule(changes={"sleep.bedtime": meant}))
    except UserError as error:
        return {"problems": [without_terminal(str(error))]}
    problems = [without_terminal(without_keys(str(each), settings)) for each in reply.warnings]
    return {"seen": meant, "lines": reply.text.splitlines(), "problems": problems}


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
    files()  # selects the language
    switches = starting.switches()
    stored = starting.stored(switches)
    if request.method == "GET":
        return page("welcome_start.html", step=4, switches=switches, edit=Edit(stored))
    edit = Edit(stored, {name: request.form.get(name, "") for name in stored})
    current_app.extensions.pop("wants_bedtime", None)
    attempt(EndSetUp())
    tell("\n".join([_("You are all set."), *starting.apply(switches, edit.changes)]))
    return go_to("today.show")
