"""The buttons under the troubles that head every page."""

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import is_running
from traynotify.app.remedies import REMEDIES
from traynotify.core.errors import UserError
from traynotify.desktop.advice import command_line
from traynotify.window import NAVIGATION
from traynotify.window.pages.common import attempt, files, tell
from traynotify.window.server.launcher import start_app

routes = Blueprint("mending", __name__, url_prefix="/mend")
routes.add_app_template_global(command_line)


@routes.app_template_global()
def remedy_label(name: str) -> str:
    return REMEDIES[name].label


@routes.post("/<name>")
def mend(name: str) -> ResponseReturnValue:
    if name not in REMEDIES:
        abort(404)
    attempt(REMEDIES[name].command)
    return _back(request.form.get("page"))


@routes.post("/start")
def start() -> ResponseReturnValue:
    page = request.form["page"]
    try:
        if not is_running():
            start_app(files().folders)
    except UserError as error:
        tell(str(error), "bad")
    return _back(page)


def _back(page: str | None) -> ResponseReturnValue:
    return redirect(f"/{page}" if page in NAVIGATION else "/", 303)
