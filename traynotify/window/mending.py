"""The buttons under the troubles that head every page."""

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from traynotify.app import archive
from traynotify.app.remedies import REMEDIES
from traynotify.window import NAVIGATION
from traynotify.window.pages import attempt, files, status, without_terminal

routes = Blueprint("mending", __name__, url_prefix="/mend")
routes.add_app_template_filter(without_terminal)


@routes.app_template_global()
def remedy_label(name: str) -> str:
    return REMEDIES[name].label


@routes.app_template_global()
def left_out_of_export() -> list[str]:
    """Those that do not head the page already."""
    standing = [*status()["problems"], *status()["warnings"]]
    return [without_terminal(each) for each in archive.gather(files())[1] if each not in standing]


@routes.post("/<name>")
def mend(name: str) -> ResponseReturnValue:
    if name not in REMEDIES:
        abort(404)
    attempt(REMEDIES[name].command)
    page = request.form.get("page")
    return redirect(f"/{page}" if page in NAVIGATION else "/", 303)
