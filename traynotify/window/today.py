"""Today: what comes next, the answers to it, and the water so far."""

from collections.abc import Callable

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.client import call
from traynotify.app.commands import Command, timers
from traynotify.app.commands.status import Overview, OverviewData
from traynotify.app.commands.water import Drink, UndoDrink
from traynotify.app.view.menu import PAUSES
from traynotify.core import wording
from traynotify.core.amounts import show_amount
from traynotify.core.errors import UserError
from traynotify.core.parsing import write_duration
from traynotify.desktop.protocols import Shape
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.pages import Errors, attempt, files, go_to, page, run, status
from traynotify.window.timeline import timeline

routes = Blueprint("today", __name__, url_prefix="/today")

_ANSWERS: dict[str, Callable[[list[str]], Command[None]]] = {
    "done": timers.Done,
    "snooze": timers.Snooze,
    "pause": timers.Pause,
    "resume": timers.Resume,
    "quiet": timers.Quiet,
}
_DIAL_ICONS: dict[str, str] = {
    Shape.WAITING: "drop",
    Shape.DUE: "bell",
    Shape.PAUSED: "pause",
    Shape.QUIET: "quiet",
    Shape.OUTSIDE_HOURS: "sleep",
}
MAX_LINES = 5
MAX_GLASSES = 24


class Dial(Struct, frozen=True):
    icon: str
    percent: int = 0
    """Of the interval that runs out next."""


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    service, overview = files(), call(Overview()).data
    return page(
        "today.html",
        errors,
        date=dates.named_day(service.now.astimezone(service.zone).date()),
        is_new=not service.settings_file.document.keys() - {"version", "language", "clock"},
        dial=_dial(overview),
        lines=[line for line in overview["lines"] if line != status()["summary"]][:MAX_LINES],
        pauses=_pauses(),
        water=_water() if service.settings.water.log else None,
        timeline=timeline(),
    )


@routes.post("/answer")
def answer() -> ResponseReturnValue:
    command, *words = request.form["do"].split() or [""]
    attempt((_ANSWERS.get(command) or abort(400))(words))
    return go_to(".show")


@routes.post("/drink")
def drink() -> ResponseReturnValue:
    try:
        run(Drink(words=request.form.get("amount", "").split()))
    except UserError as error:
        return show({"amount": str(error)})
    return go_to(".show")


@routes.post("/drink/undo")
def undo_drink() -> ResponseReturnValue:
    attempt(UndoDrink())
    return go_to(".show")


def _dial(overview: OverviewData) -> Dial:
    if not status()["running"]:
        return Dial("power")
    percents: dict[str, int] = {Shape.WAITING: max(overview["percent"], 1), Shape.DUE: 100}
    return Dial(_DIAL_ICONS[overview["shape"]], percents.get(overview["shape"], 0))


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
