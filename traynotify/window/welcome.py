"""Welcome: hours, bedtime and the diary. Skipping a step changes nothing."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import call
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.sleep import SleepSchedule, SwitchDiary
from traynotify.app.view.welcome import OFFERED_BEDTIME
from traynotify.app.words import names
from traynotify.core.errors import UserError
from traynotify.core.parsing import parse_time
from traynotify.window import dates, hours_grid
from traynotify.window.pages import Errors, attempt, files, go_to, page, run

routes = Blueprint("welcome", __name__, url_prefix="/welcome")


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    typed = hours_grid.as_typed(files().settings.hours) | request.form.to_dict()
    return page("welcome_hours.html", errors, step=1, grid=hours_grid.grid(typed))


@routes.post("")
def save_hours() -> ResponseReturnValue:
    if errors := hours_grid.errors(request.form):
        return show(errors)
    try:
        run(SetConfig(changes={"hours": hours_grid.as_setting(request.form)}), quietly=True)
    except UserError as error:
        return show({"": str(error)})
    return go_to(".bedtime")


@routes.get("/bedtime")
def bedtime(errors: Errors | None = None) -> ResponseReturnValue:
    offered = dates.typed_time(files().settings.sleep.bedtime or OFFERED_BEDTIME)
    typed = request.form.get("bedtime", offered)
    return page(
        "welcome_bedtime.html",
        errors,
        step=2,
        typed=typed,
        offer=_offer(typed),
        limits=names.limits_of_the_coach(),
    )


@routes.post("/bedtime/times")
def times() -> str:
    files()  # selects the language
    return render_template("offer.html", offer=_offer(request.form["bedtime"]))


@routes.post("/bedtime")
def accept_bedtime() -> ResponseReturnValue:
    typed = request.form["bedtime"]
    try:
        parse_time(typed)
        if typed != request.form.get("seen"):
            return bedtime()  # a yes counts only for times that the user has seen
        run(SetConfig(changes={"sleep.bedtime": typed}), quietly=True)
    except UserError as error:
        return bedtime({"bedtime": str(error)})
    return go_to(".diary")


def _offer(typed: str) -> dict[str, object]:
    try:
        parse_time(typed)
        reply = call(SleepSchedule(changes={"sleep.bedtime": typed}))
    except UserError as error:
        return {"problems": [str(error)]}
    return {"seen": typed, "lines": reply.text.splitlines(), "problems": reply.warnings}


@routes.get("/diary")
def diary() -> ResponseReturnValue:
    return page("welcome_diary.html", step=3)


@routes.post("/diary")
def accept_diary() -> ResponseReturnValue:
    attempt(SwitchDiary(on=True))
    return go_to("today.show")
