"""One day of the history: what became of its reminders with a time, and what features add."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from traynotify.core.clock.localtime import DAY
from traynotify.window import dates
from traynotify.window.pages.common import (
    Errors,
    frame,
    go_to,
    page,
)
from traynotify.window.pages.dose import day_named, timed_rows

routes = Blueprint("day", __name__, url_prefix="/history/day")


@routes.post("")
def choose() -> ResponseReturnValue:
    return go_to(".show", day=day_named(request.form["day"]).day)


@routes.get("/<day>")
def show(day: str, errors: Errors | None = None) -> ResponseReturnValue:
    view = day_named(day)
    shown, today = view.day, frame().today
    return page(
        "day.html",
        errors,
        day=shown,
        today=today,
        title=dates.named_day(shown),
        before=shown - DAY,
        after=shown + DAY if shown < today else None,
        added=view.panels,
        timed=timed_rows(view),
    )
