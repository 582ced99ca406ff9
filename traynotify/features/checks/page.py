"""Checks: the last result of each, and the tasks that are due. It edits and trusts nothing."""

from datetime import date
from typing import TypeVar

from flask import Blueprint
from flask.typing import ResponseReturnValue

from traynotify.app.client import call
from traynotify.app.commands import Command, Reply
from traynotify.core.errors import UserError
from traynotify.features.checks.commands import CheckData, CheckNow, CheckStatus
from traynotify.features.tasks.agenda import NOTEWORTHY, State
from traynotify.features.tasks.commands import ListTasks
from traynotify.features.tasks.words import TaskData, heading
from traynotify.i18n import N_, _
from traynotify.window import dates
from traynotify.window.pages import attempt, go_to, moment, page

D = TypeVar("D")

routes = Blueprint("checks", __name__, url_prefix="/checks", template_folder="templates")

_LEVELS = {
    "ok": (N_("All clear"), "good"),
    "warn": (N_("Warning"), "warning"),
    "action": (N_("Needs you"), "warning"),
    "critical": (N_("Critical"), "bad"),
    "error": (N_("Failed"), "bad"),
}
_NO_RESULT = (N_("Not run yet"), "")
_TASK_TONES = {State.OVERDUE: "bad", State.DUE: "warning", State.STALLED: "warning"}


@routes.get("")
def show() -> ResponseReturnValue:
    checks, tasks = _ask(CheckStatus()), _ask(ListTasks())
    open_tasks = tasks.data["tasks"] if tasks.data else []
    return page(
        "checks.html",
        checks=checks,
        listed=[_check(each) for each in checks.data["checks"]] if checks.data else [],
        tasks=tasks,
        due=[_task(each) for each in open_tasks if each["state"] in NOTEWORTHY],
    )


@routes.post("/run")
def run_now() -> ResponseReturnValue:
    attempt(CheckNow())
    return go_to(".show")


def _ask(command: Command[D]) -> Reply[D]:
    """A fault in the checks' file must not hide the tasks, nor the other way round."""
    try:
        return call(command)
    except UserError as error:
        return Reply(error=str(error))


def _check(check: CheckData) -> dict[str, str]:
    label, tone = _LEVELS.get(check["level"] or "", _NO_RESULT)
    runs = {
        "last_run": _when(check["last_run"]) or "–",
        "next_run": _when(check["next_run"]) or "–",
    }
    words = {"name": check["name"], "summary": check["summary"] or ""}
    return {"label": _(label), "tone": tone, **words, **runs}


def _task(task: TaskData) -> dict[str, object]:
    state = State(task["state"])
    look = {"label": heading(state), "tone": _TASK_TONES.get(state, "")}
    return {**task, **look, "due": _when(task["due"])}


def _when(iso: str | None) -> str:
    if not iso:
        return ""
    return moment(iso) if "T" in iso else dates.named_day(date.fromisoformat(iso))
