"""What every page shares: the files, the app's status, and the replies to commands.

A page gets these for nothing, or for a line:

- A form acts once, provided that acting ends in `go_to`. See once.py.
- What is typed outlives a refresh and another form's reply. Forms are told apart by their id, or
  else their action, so give an id to each of a list's forms.
- A `forms.form.Form` reads its fields, and says which were changed here and which elsewhere too.
- `ask` or `replies` gets a page's data and its frame in one query. Else the frame is asked alone.
- `look` answers a query from the files that the page has read, so the app is asked only its status.
- `run` and `attempt` show the command's own reply.
- A button with `data-ask="Delete this night?"` asks first.
"""

import json
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, TypeVar, cast

import msgspec
from flask import current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct, field

from traynotify.app.client import call, open_files
from traynotify.app.commands import Command, Query, Reply, Request
from traynotify.app.commands.page import FURTHEST_BACK, AnyPage, Frame
from traynotify.app.commands.status import StatusData
from traynotify.app.remedies import page_for
from traynotify.app.service import Service
from traynotify.app.words.names import label
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language import wording
from traynotify.core.settings.editing import split_key
from traynotify.core.settings.reading import read_settings
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _
from traynotify.store.settings_file import speak
from traynotify.window.labels import label_of
from traynotify.window.server.once import with_token

D = TypeVar("D")

Errors = dict[str, str]
"""By field name. What belongs to no one field stands under the empty name."""


class Notice(Struct, frozen=True):
    text: str
    tone: Literal["good", "warning", "bad"] = "good"
    link: str = ""
    """The page on which it can be put right."""


class Memory(Struct):
    """All that one request leaves for a later one. There is one user, so it needs no cookie."""

    notices: list[Notice] = field(default_factory=list)
    wants_bedtime: bool = False
    """The set-up's tick, for whoever goes back: the bedtime itself is saved only two steps on."""


def memory() -> Memory:
    return cast(Memory, current_app.extensions.setdefault("memory", Memory()))


def files() -> Service:
    """As they stood when this request first looked."""
    if "files" not in g:
        g.files = open_files()
    return cast(Service, g.files)


def ask(query: Query[tuple[Frame, D]], kind: type[D]) -> D:
    """It also selects the language."""
    told, view = call(query).data
    g.frame = msgspec.convert(told, Frame)
    speak(json.loads(g.frame.settings))
    return msgspec.convert(view, kind)


def replies(*queries: Query[Any]) -> list[Reply[Any]]:
    return ask(AnyPage(tuple(map(Request.of, queries))), list[Reply[Any]])


def frame() -> Frame:
    if "frame" not in g:
        replies()
    return cast(Frame, g.frame)


def status() -> StatusData:
    return cast(StatusData, frame().status.data)


def settings() -> Settings:
    return files().settings if "files" in g else _read(frame().settings)


@lru_cache(maxsize=1)
def _read(document: str) -> Settings:
    return read_settings(json.loads(document))[0]


def not_in_a_banner(problems: Problems) -> list[Problem]:
    """The app's own problems and warnings head every page."""
    told = frame().status if problems else Reply()
    known = [*map(Problem.of, (*told.problems, *told.warnings))]
    return [each for each in map(Problem.of, problems) if each.cause and each not in known]


def worded(given: Problem | str) -> str:
    """For a place away from the field that it is about."""
    problem = Problem.of(given)
    label = problem.field and label_of(problem.field, settings())
    return line(label, problem.cause) if label else problem.cause


def line(label: str, value: str) -> str:
    return _("{label}: {value}").format(label=label, value=value)


def _notice(given: Problem | str, tone: Literal["warning", "bad"]) -> Notice:
    problem = Problem.of(given)
    path, link = split_key(problem.field), page_for(problem) and f"/{page_for(problem)}"
    if len(path) > 1 and path[0] == "reminders" and path[1] in settings().reminders:
        link = url_for("reminder.show", name=path[1])
    elif label_of(problem.field, settings()):
        link = url_for("settings.show", _anchor=f"field-{problem.field}")
    return Notice(worded(problem), tone, link)


def look(query: Command[D]) -> Reply[D]:
    """For a query that needs only the files. Raises UserError."""
    return files().jobs.finish(query.run(files()))


def moment(iso: str) -> str:
    return wording.moment(datetime.fromisoformat(iso), files().now, files().zone)


def name_of(reminder: str) -> str:
    return label(reminder, settings())


def tell(text: str, tone: Literal["good", "warning", "bad"] = "good") -> None:
    """Show a line on the next page."""
    if text:
        memory().notices.append(Notice(text, tone))


def too_late(endpoint: str, **values: Any) -> ResponseReturnValue:
    """For a button whose target is no longer what the page showed."""
    tell(_("That has changed meanwhile, so nothing was done."), "warning")
    return go_to(endpoint, **values)


def run(command: Command[D], *, quietly: bool = False) -> Reply[D]:
    """Run a command, and pass on its reply. Raises UserError.

    `quietly` is for a page that itself shows what the command did.
    """
    reply = call(command)
    pass_on(reply, quietly=quietly)
    return reply


def pass_on(reply: Reply[Any], *, quietly: bool = False) -> None:
    if not quietly:
        tell(reply.text)
    g.pop("frame", None)  # the command may have changed it
    for warning in not_in_a_banner(reply.warnings):
        tell_of(warning, "warning")


def tell_of(problem: Problem, tone: Literal["warning", "bad"] = "bad") -> None:
    memory().notices.append(_notice(problem, tone))


def attempt(command: Command[Any]) -> None:
    """For a button, which has no field for an error to stand beside."""
    try:
        run(command)
    except UserError as error:
        tell_of(error.problem)


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def page(template: str, errors: Errors | None = None, **values: object) -> ResponseReturnValue:
    notices = []
    if "X-Refresh" not in request.headers:  # a refresh in the background shows none
        notices, memory().notices = memory().notices, []
    banners = [_notice(each, "bad") for each in frame().status.problems]
    banners += [_notice(each, "warning") for each in frame().status.warnings]
    text = render_template(
        template, status=status(), banners=banners, notices=notices, errors=errors or {}, **values
    )
    # A path need not be valid text.
    return with_token(text).encode(errors="replace"), 422 if errors else 200


def periods_back() -> int:
    """How far the user has paged into the past."""
    return min(max(request.args.get("back", 0, type=int), 0), FURTHEST_BACK)
