"""Today: what comes next, the answers to it, and the water so far."""

from datetime import datetime
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.view.menu import PAUSES
from traynotify.core import wording
from traynotify.core.amounts import show_amount
from traynotify.core.errors import UserError
from traynotify.core.parsing import write_duration
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.pages import Errors, attempt, files, go_to, moment, page, run, status
from traynotify.window.timeline import timeline

routes = Blueprint("today", __name__, url_prefix="/today")

_ANSWERS = ("done", "snooze", "pause", "resume", "quiet")
MAX_COMING = 4
MAX_GLASSES = 24


class Dial(Struct, frozen=True):
    icon: str
    percent: int = 0
    """Of the interval that runs out next."""


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    service = files()
    coming = [each for each in status()["reminders"].items() if each[1]["next"]]
    coming.sort(key=lambda each: datetime.fromisoformat(each[1]["next"]))
    lines = [reason["text"] for reason in status()["reasons"]]
    lines += (
        _("{name} at {time}").format(name=each["title"], time=moment(each["next"]))
        for _name, each in coming[:MAX_COMING]
    )
    return page(
        "today.html",
        errors,
        date=dates.named_day(service.now.astimezone(service.zone).date()),
        is_new=not service.settings_file.document.keys() - {"version", "language", "clock"},
        dial=_dial(coming),
        lines=[line for line in lines if line != status()["summary"]],
        pauses=_pauses(),
        water=_water() if service.settings.water.log else None,
        timeline=timeline(),
    )


@routes.post("/answer")
def answer() -> ResponseReturnValue:
    command, *words = request.form["do"].split() or [""]
    if command not in _ANSWERS:
        abort(400)
    attempt(command, words=words)
    return go_to(".show")


@routes.post("/drink")
def drink() -> ResponseReturnValue:
    try:
        run("drink", words=request.form.get("amount", "").split())
    except UserError as error:
        return show({"amount": str(error)})
    return go_to(".show")


@routes.post("/drink/undo")
def undo_drink() -> ResponseReturnValue:
    attempt("drink.undo")
    return go_to(".show")


def _dial(coming: list[tuple[str, Any]]) -> Dial:
    holds = status()["holds"]
    if not status()["running"]:
        return Dial("power")
    if holds:
        return Dial("quiet" if holds[0] == "quiet" else "pause")
    if any(each["due"] for each in status()["reminders"].values()):
        return Dial("bell", 100)
    if status()["outside_hours"] or not coming:
        return Dial("sleep")
    name, soonest = coming[0]
    own = files().settings.reminders.get(name)
    left = datetime.fromisoformat(soonest["next"]) - files().now
    percent = round(100 * (1 - left / own.every)) if own and own.every else 0
    return Dial("drop", min(max(percent, 1), 100))


def _pauses() -> dict[str, str]:
    service = files()
    hours, zone = service.settings.hours, service.zone
    morning = hours.morning(hours.next_morning(service.now, zone), zone).astimezone(zone)
    return {
        **{write_duration(each): wording.duration(each) for each in PAUSES},
        "tomorrow": _("Until tomorrow ({time})").format(time=wording.clock(morning)),
        "resumed": _("Until resumed"),
    }


def _water() -> dict[str, object]:
    service = files()
    water, total = service.settings.water, service.drunk_today()
    goal = water.goal_ml
    full = round(total / water.glass)
    return {
        "total": show_amount(total, water.unit),
        "goal": goal and show_amount(goal, water.unit),
        "glasses": [
            number < full
            for number in range(min(max(full, round((goal or 0) / water.glass)), MAX_GLASSES))
        ],
        "glass": show_amount(water.glass, water.unit),
        "may_undo": total > 0,
    }
