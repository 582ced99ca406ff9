"""The shift plan's forms, on the Sleep page."""

from typing import get_args

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import call
from traynotify.app.commands.shift import MoveShift, PreviewShift, StartShift
from traynotify.core.errors import UserError
from traynotify.core.parsing import parse_time
from traynotify.core.sleep.shift import STEPS, Move
from traynotify.window import sleep
from traynotify.window.pages import attempt, field_errors, go_to

routes = Blueprint("shift", __name__, url_prefix="/sleep/shift")


def _asked() -> tuple[str, str, int]:
    form = request.form
    return form["target"], form["origin"], form.get("step", STEPS[0], type=int)


@routes.post("/preview")
def preview() -> ResponseReturnValue:
    asked = _asked()
    if errors := field_errors(request.form, {"origin": parse_time, "target": parse_time}):
        return sleep.show(errors)
    try:
        proposal = call(PreviewShift(*asked))
    except UserError as error:
        return sleep.show({"target": str(error)})
    return sleep.show(proposal=proposal.data)


@routes.post("/start")
def start() -> ResponseReturnValue:
    attempt(StartShift(*_asked()))
    return go_to("sleep.show")


@routes.post("/move")
def move() -> ResponseReturnValue:
    moves: dict[str, Move] = {each: each for each in get_args(Move)}
    attempt(MoveShift(moves.get(request.form["do"]) or abort(400)))
    return go_to("sleep.show")
