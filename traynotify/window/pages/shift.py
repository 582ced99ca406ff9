"""The shift plan's forms, on the Sleep page."""

from collections.abc import Callable
from typing import get_args

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.shift import MoveShift, PreviewShift, StartShift
from traynotify.core.errors import UserError
from traynotify.core.sleep.shift import Move
from traynotify.window.pages import sleep
from traynotify.window.pages.common import attempt, files, go_to, look, run, too_late

routes = Blueprint("shift", __name__, url_prefix="/sleep/shift")


def _with_the_form(act: Callable[[str, str, int], ResponseReturnValue]) -> ResponseReturnValue:
    form = sleep.plan_form(is_sent=True)
    if form.is_ready:
        try:
            return act(form.values["target"], form.values["origin"], int(form.values["step"]))
        except UserError as error:
            form.refuse("target", str(error))
    return sleep.show(form)


@routes.post("/preview")
def preview() -> ResponseReturnValue:
    return _with_the_form(lambda *asked: sleep.show(proposal=look(PreviewShift(*asked)).data))


@routes.post("/start")
def start() -> ResponseReturnValue:
    def begin(target: str, origin: str, step: int) -> ResponseReturnValue:
        run(StartShift(target, origin, step))
        return go_to("sleep.show")

    if files().state.shift:  # the page has no field left for an error to stand beside
        return too_late("sleep.show")
    return _with_the_form(begin)


@routes.post("/move")
def move() -> ResponseReturnValue:
    moves: dict[str, Move] = {each: each for each in get_args(Move)}
    plan, shown = files().state.shift, request.form.get("stage", type=int)
    if shown and not (plan and plan.stage + 1 == shown):
        return too_late("sleep.show")
    attempt(MoveShift(moves.get(request.form["do"]) or abort(400)))
    return go_to("sleep.show")
