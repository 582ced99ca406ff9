"""What every page shares: the files, the app's status, and the replies to commands.

A page gets these for nothing, or for a line:

- A form acts once, provided that acting ends in `go_to`. See once.py.
- What is typed outlives a refresh and another form's reply. Forms are told apart by their id, or
  else their action, so give an id to each of a list's forms.
- A `forms.form.Form` reads its fields, and says which were changed here and which elsewhere too.
- `look` answers a query from the files that the page has read, so the app is asked only its status.
- `run` and `attempt` show the command's own reply.
- A button with `data-ask="Delete this night?"` asks first.
"""

from datetime import datetime
from typing import Any, Literal, TypeVar

from flask import current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from traynotify.app.client import call, open_files
from traynotify.app.commands import Command, Reply
from traynotify.app.commands.status import Status, StatusData
from traynotify.app.service import Service
from traynotify.app.words.names import label
from traynotify.core import wording
from traynotify.core.errors import Problem, UserError
from traynotify.desktop.advice import in_full
from traynotify.i18n import _
from traynotify.window.once import with_token
from traynotify.window.plain_words import plainly

D = TypeVar("D")

Errors = dict[str, str]
"""By field name. What belongs to no one field stands under the empty name."""


class Notice(Struct, frozen=True):
    text: str
    tone: Literal["good", "warning", "bad"] = "good"


def files() -> Service:
    """As they stood when this request first looked."""
    if "files" not in g:
        g.files = open_files()
    service: Service = g.files
    return service


def status() -> StatusData:
    if "status" not in g:
        g.status = call(Status()).data
    data: StatusData = g.status
    return data


def look(query: Command[D]) -> Reply[D]:
    """For a query that needs only the files. Raises UserError."""
    return files().jobs.finish(query.run(files()))


def moment(iso: str) -> str:
    return wording.moment(datetime.fromisoformat(iso), files().now, files().zone)


def name_of(reminder: str) -> str:
    return label(reminder, files().settings)


def tell(text: str, tone: Literal["good", "warning", "bad"] = "good") -> None:
    """Show a line on the next page. There is one user, so it need not travel in a cookie."""
    if text:
        current_app.extensions["notices"].append(Notice(text, tone))


def too_late(endpoint: str) -> ResponseReturnValue:
    """For a button whose target is no longer what the page showed."""
    tell(_("That has changed meanwhile, so nothing was done."), "warning")
    return go_to(endpoint)


def run(command: Command[D], *, quietly: bool = False) -> Reply[D]:
    """Run a command, and pass on its reply. Raises UserError.

    `quietly` is for a page that itself shows what the command did.
    """
    try:
        reply = call(command)
    except UserError as error:
        raise UserError(_plainly(error.problem.located)) from error
    pass_on(reply, quietly=quietly)
    return reply


def pass_on(reply: Reply[Any], *, quietly: bool = False) -> None:
    if not quietly:
        tell(_plainly(reply.text))
    g.pop("status", None)  # the command may have changed it
    for warning in reply.warnings:
        if in_full(warning) not in (*status()["problems"], *status()["warnings"]):  # the banners
            tell(_plainly(Problem.of(warning).located), "warning")


def _plainly(text: str) -> str:
    # Not files(): a page that is drawn after a command must see what the command did.
    return plainly(text, (g.get("files") or open_files()).settings)


def attempt(command: Command[Any]) -> None:
    """For a button, which has no field for an error to stand beside."""
    try:
        run(command)
    except UserError as error:
        tell(str(error), "bad")


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def page(template: str, errors: Errors | None = None, **values: object) -> ResponseReturnValue:
    files()  # selects the language
    notices = []
    if "X-Refresh" not in request.headers:  # a refresh in the background shows none
        notices, current_app.extensions["notices"] = current_app.extensions["notices"], []
    banners = [Notice(_plainly(text), "bad") for text in status()["problems"]]
    banners += [Notice(_plainly(text), "warning") for text in status()["warnings"]]
    text = render_template(
        template, status=status(), banners=banners, notices=notices, errors=errors or {}, **values
    )
    # A path need not be valid text.
    return with_token(text).encode(errors="replace"), 422 if errors else 200


def periods_back() -> int:
    """How far the user has paged into the past."""
    return min(max(request.args.get("back", 0, type=int), 0), 1000)
