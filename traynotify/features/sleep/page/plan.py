"""The bedtime plan's forms, on the Sleep page."""

from collections.abc import Callable
from typing import get_args

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.core.errors import UserError
from traynotify.core.sleep.plan import Move
from traynotify.features.sleep.commands.plan import MovePlan, PreviewPlan, StartPlan
from traynotify.features.sleep.page import overview
from traynotify.window.pages.common import attempt, files, go_to, look, run, too_late

routes = Blueprint("plan", __name__, url_prefix="/sleep/shift")


def _with_the_form(act: Callable[[str, str, int], ResponseReturnValue]) -> ResponseReturnValue:
    form = overview.plan_form(is_sent=True)
    if form.is_ready:
        try:
            return act(form.values["target"], form.values["origin"], int(form.values["step"]))
        except UserError as error:
            form.refuse("target", str(error))
    return overview.show(form)


@routes.post("/preview")
def preview() -> ResponseReturnValue:
    return _with_the_form(lambda *asked: overview.show(proposal=look(PreviewPlan(*asked)).data))


@routes.post("/start")
def start() -> ResponseReturnValue:
    def begin(target: str, origin: str, step: int) -> ResponseReturnValue:
        run(StartPlan(target, origin, step))
        return go_to("sleep.show")

    if files().state.bedtime_plan:  # the page has no field left for an error to stand beside
        return too_late("sleep.show")
    return _with_the_form(begin)


@routes.post("/move")
def move() -> ResponseReturnValue:
    moves: dict[str, Move] = {each: each for each in get_args(Move)}
    plan, shown = files().state.bedtime_plan, request.form.get("stage", type=int)
    if shown and not (plan and plan.stage + 1 == shown):
        return too_late("sleep.show")
    attempt(MovePlan(moves.get(request.form["do"]) or abort(400)))
    return go_to("sleep.show")
