"""Today: what comes next, the answers to it, and the day so far."""

from collections.abc import Callable, Iterator

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.commands import Command, answering, timers
from traynotify.app.commands.config import IgnoreApp
from traynotify.app.commands.page import TodayPage, TodayView
from traynotify.app.view.menu import PAUSES
from traynotify.app.words import headlines, names
from traynotify.core.clock.localtime import DAY, MINUTE
from traynotify.core.errors import UserError
from traynotify.core.events import Hold
from traynotify.core.holds.keeping import LONGEST_PAUSE
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_duration
from traynotify.core.language.text import plain
from traynotify.core.requests import TIMER
from traynotify.core.settings.schema import WATER
from traynotify.desktop.protocols import Shape
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.charts.timeline import chart_of
from traynotify.window.forms.controls import Control, Duration
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages import dose
from traynotify.window.pages.common import (
    Errors,
    ask,
    attempt,
    frame,
    go_to,
    name_of,
    page,
    run,
    settings,
    status,
    too_late,
)
from traynotify.window.server.freshness import unless_unchanged

routes = Blueprint("today", __name__, url_prefix="/today")

_ANSWERS: dict[str, Callable[[list[str]], Command[None]]] = {
    "done": answering.Done,
    "snooze": answering.Snooze,
    "pause": answering.Pause,
    "resume": answering.Resume,
    "quiet": answering.Quiet,
}
_DIAL_ICONS: dict[str, str] = {
    Shape.WAITING: "drop",
    Shape.DUE: "bell",
    Shape.PAUSED: "pause",
    Shape.QUIET: "quiet",
    Shape.OUTSIDE_HOURS: "sleep",
}
MAX_LINES = 5
MAX_ANSWERS = 4
USUAL_TIMER = 10 * MINUTE


class Dial(Struct, frozen=True):
    icon: str
    percent: int = 0
    """Of the interval that runs out next."""


class Target(Struct, frozen=True):
    """A reminder, and the labels of the buttons that answer it."""

    name: str
    done: str
    snooze: str
    logs_a_glass: bool


@routes.get("")
def show() -> ResponseReturnValue:
    return unless_unchanged(draw)


def draw(errors: Errors | None = None, timer: Form | None = None) -> ResponseReturnValue:
    view, today = ask(TodayPage(), TodayView), frame().today
    return page(
        "today.html",
        errors,
        timer_form=timer or _timer_form(is_sent=False),
        date=dates.named_day(today),
        today=today,
        view=view,
        dial=_dial(view),
        lines=view.lines[1 : 1 + MAX_LINES],
        targets=_targets(view),
        pauses=_pauses(view),
        pause_days=(today + DAY, today + LONGEST_PAUSE),
        standing=list(_standing()),
        timed=dose.timed_rows(view.so_far),
        name_of=name_of,
        timeline=chart_of(view.timeline, today),
    )


@routes.post("/answer")
def answer() -> ResponseReturnValue:
    command, *words = request.form["do"].split() or [""]
    targets = request.form.getlist("target")
    if command in ("done", "snooze") and not all(map(_is_still_meant, targets)):
        return too_late(".show")
    attempt((_ANSWERS.get(command) or abort(400))([*words, *targets]))
    return go_to(".show")


def _is_still_meant(name: str) -> bool:
    """Once a pill was answered elsewhere, Done would go to its next dose."""
    own, coming = settings().reminders.get(name), status()["reminders"].get(name)
    return bool((own and own.every) or (coming and coming["due"]))


@routes.post("/mark")
def mark() -> ResponseReturnValue:
    dose.mark_as_asked()
    return go_to(".show")


@routes.post("/ignore")
def ignore() -> ResponseReturnValue:
    attempt(IgnoreApp(request.form["app"]))
    return go_to(".show")


def _timer_form(*, is_sent: bool) -> Form:
    missing = _("Say how long.")
    length = Field("length", Duration(TIMER.limits), USUAL_TIMER, _("How long"), missing=missing)
    name = Field("name", Control(), None, _("Name"), placeholder=_("Name"))
    return Form([length, name], is_sent=is_sent)


@routes.post("/timer")
def start_timer() -> ResponseReturnValue:
    form = _timer_form(is_sent=True)
    try:
        if form.is_ready:
            run(timers.StartTimer([form.values["length"]], form.values["name"] or ""))
    except UserError as error:
        form.refuse("length", str(error))
    return go_to(".show") if form.is_ready else draw(form.errors, form)


@routes.post("/timer/cancel")
def cancel_timer() -> ResponseReturnValue:
    attempt(timers.CancelTimer(request.form["name"]))
    return go_to(".show")


def _dial(view: TodayView) -> Dial:
    if not status()["running"]:
        return Dial("power")
    percents: dict[str, int] = {Shape.WAITING: max(view.percent, 1), Shape.DUE: 100}
    return Dial(_DIAL_ICONS[view.shape], percents.get(view.shape, 0))


def _targets(view: TodayView) -> list[Target]:
    targets = []
    for name in view.answerable[:MAX_ANSWERS] if status()["running"] else []:
        title = plain(name_of(name), 40)
        done = _("Done: {title}").format(title=title)
        done = names.with_glass(done, settings()) if name == WATER else done
        snooze = _("Snooze: {title}").format(title=title)
        targets.append(Target(name, done, snooze, name == WATER and settings().water.log))
    return targets


def _pauses(view: TodayView) -> dict[str, str]:
    return {
        **{write_duration(each): wording.duration(each) for each in PAUSES},
        "tomorrow": view.until_morning,
        "resumed": _("Until resumed"),
    }


def _standing() -> Iterator[dict[str, str]]:
    for each in status()["standing"]:
        advice, app = headlines.standing_advice(Hold(each["hold"])), each["app"] or ""
        text = f"{wording.sentence(each['text'])} {advice}"
        yield {"text": text, "app": app, "label": headlines.ignore_label(app)}
