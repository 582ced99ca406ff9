"""Checks: the last result of each, and the open tasks. It edits and trusts no check."""

from datetime import date
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands import Reply
from traynotify.app.commands.answering import Done, Snooze
from traynotify.app.commands.config import SetConfig
from traynotify.core.errors import UserError
from traynotify.core.events import Subject
from traynotify.features.checks import CHECK
from traynotify.features.checks.commands import CheckData, CheckNow, CheckStatus
from traynotify.features.tasks.agenda import NOTEWORTHY, State
from traynotify.features.tasks.commands import (
    AddTask,
    FinishedToday,
    FinishTask,
    ListTasks,
    ReopenTask,
)
from traynotify.features.tasks.words import TaskData, and_more, heading
from traynotify.i18n import N_, _
from traynotify.store.files import CannotWriteError, make_folder
from traynotify.window import dates
from traynotify.window.pages.common import (
    Errors,
    attempt,
    files,
    go_to,
    moment,
    not_in_a_banner,
    page,
    replies,
    run,
    status,
    too_late,
    worded,
)

routes = Blueprint("checks", __name__, url_prefix="/checks", template_folder="templates")

_LEVELS = {
    "ok": (N_("All clear"), "good"),
    "warn": (N_("Warning"), "warning"),
    "action": (N_("Needs you"), "warning"),
    "critical": (N_("Critical"), "bad"),
    "error": (N_("Failed"), "bad"),
}
_UNDER_WAY = (N_("Running…"), "")
_ANSWERS = {"done": Done, "snooze": Snooze}
MAX_TASKS = 100
"""Of each list, until the user asks for more."""
NEW_FOLDER = Path("~/tasks")
_NO_RESULT = (N_("Not run yet"), "")
_TASK_TONES = {State.OVERDUE: "bad", State.DUE: "warning", State.STALLED: "warning"}


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    parts = CheckStatus(detailed=True), ListTasks(everything=True), FinishedToday()
    checks, tasks, finished = replies(*parts)
    open_tasks = tasks.data["tasks"] if tasks.data else []
    return page(
        "checks.html",
        errors,
        checks=checks,
        listed=[_check(each) for each in checks.data["checks"]] if checks.data else [],
        tasks=tasks,
        troubles=_troubles,
        finished=finished.data or [],
        new_folder=NEW_FOLDER.expanduser(),
        due=[each for each in open_tasks if each["state"] in NOTEWORTHY],
        others=[each for each in open_tasks if each["state"] == State.OPEN],
        later=[each for each in open_tasks if each["state"] == State.LATER],
        described=_task,
        and_more=and_more,
        shown=_shown() or MAX_TASKS,
        kept=f"?shown={_shown()}" if _shown() else "",
    )


@routes.post("/run")
def run_now() -> ResponseReturnValue:
    attempt(CheckNow())
    return go_to(".show")


@routes.post("/answer")
def answer() -> ResponseReturnValue:
    notice = Subject(CHECK, request.form["check"]).name
    command = _ANSWERS.get(request.form["do"]) or abort(400)
    if notice not in files().state.notices:
        return too_late(".show")
    attempt(command([notice]))
    return go_to(".show")


@routes.post("/tasks")
def add_task() -> ResponseReturnValue:
    try:
        run(AddTask(request.form["task"], request.form.get("due") or None))
    except UserError as error:
        return show({"task": str(error)})
    return go_to(".show", shown=_shown())


@routes.post("/tasks/done")
def finish_task() -> ResponseReturnValue:
    attempt(FinishTask(request.form["id"]))
    return go_to(".show", shown=_shown())


@routes.post("/tasks/undo")
def reopen_task() -> ResponseReturnValue:
    attempt(ReopenTask(request.form["id"]))
    return go_to(".show", shown=_shown())


@routes.post("/tasks/folder")
def start_a_list() -> ResponseReturnValue:
    folder = NEW_FOLDER.expanduser()
    if request.form["folder"] != str(folder) or files().settings.tasks.folder:
        return too_late(".show")
    try:
        make_folder(folder)
    except OSError as error:
        raise CannotWriteError(folder, error) from error
    run(SetConfig(changes={"tasks.folder": NEW_FOLDER.as_posix()}), quietly=True)
    return go_to(".show")


def _shown() -> int | None:
    """How many tasks of each list the user has asked to see."""
    asked = request.args.get("shown", 0, int)
    return asked if asked > MAX_TASKS else None


def _troubles(reply: Reply[Any]) -> list[str]:
    return [*map(worded, not_in_a_banner([reply.error, *reply.warnings]))]


def _check(check: CheckData) -> dict[str, object]:
    details = check["details"]
    label, tone = _LEVELS.get(check["level"] or "", _NO_RESULT)
    summary = details["failure"] or check["summary"] or ""
    notice = files().state.notices.get(Subject(CHECK, check["name"]).name)
    answer = _("Answered") if details["is_answered"] else ""
    if notice and notice.due_at and notice.due_at > files().now:
        answer = _("Snoozed until {time}").format(time=moment(notice.due_at.isoformat()))
    if details["under_way"]:
        (label, tone), summary, answer = _UNDER_WAY, "", ""
    return {
        "name": check["name"],
        "label": _(label),
        "tone": tone,
        "summary": summary,
        "answer": answer,
        "under_way": details["under_way"],
        "may_answer": notice and status()["running"] and not details["under_way"],
        "conditions": [(_(_LEVELS[level][0]), text) for level, text in details["conditions"]],
        "last_run": _when(check["last_run"]) or "–",
        "next_run": _when(check["next_run"]) or "–",
    }


def _task(task: TaskData) -> dict[str, object]:
    state = State(task["state"])
    look = {"label": heading(state), "tone": _TASK_TONES.get(state, "")}
    return {**task, **look, "due": _when(task["due"])}


def _when(iso: str | None) -> str:
    if not iso:
        return ""
    return moment(iso) if "T" in iso else dates.named_day(date.fromisoformat(iso))
