"""Puts the pages together behind the guard."""

import mimetypes
from collections.abc import Callable

from flask import Flask, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from traynotify.app.feature import features
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.i18n import _, direction, language, ngettext
from traynotify.window import NAVIGATION
from traynotify.window.pages import (
    data,
    day,
    dose,
    history,
    mending,
    reminder,
    settings,
    today,
    welcome,
)
from traynotify.window.server.access import Access
from traynotify.window.server.guard import Guard
from traynotify.window.server.once import Once
from traynotify.window.server.turns import take_turns
from traynotify.window.uploads import InMemoryRequest

# Windows takes these from its registry, where they are often wrong.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(access: Access, on_visit: Callable[[], None] = lambda: None) -> Flask:
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.request_class = InMemoryRequest
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(_=_, ngettext=ngettext, language=language, wording=wording)
    app.jinja_env.globals["direction"] = direction
    Guard(app, access, on_visit)
    take_turns(app)
    Once(app)
    app.jinja_env.globals["navigation"] = NAVIGATION
    app.jinja_env.globals["panels"] = _panels
    of_features = [each.module("page") for each in features() if each.page]
    of_features += (each.module("panels") for each in features() if each.panels)
    of_settings = (settings, reminder, welcome, mending)
    for page in (today, history, day, dose, data, *of_settings, *of_features):
        app.register_blueprint(page.routes)
    app.add_url_rule("/", "home", lambda: redirect(url_for("today.show")))
    app.add_url_rule("/alive", "alive", lambda: ("", 204))
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(UserError, _explain)
    return app


def _panels(page: str, data: dict[str, object], *arguments: object) -> dict[str, Markup]:
    """What each feature adds to a page, which decides where that stands."""
    own = {each.command: each.module("panels") for each in features() if page in each.panels}
    return {name: Markup(getattr(own[name], page)(data.get(name), *arguments)) for name in own}


def _explain(error: Exception) -> ResponseReturnValue:
    status = error.code or 500 if isinstance(error, HTTPException) else 503
    if isinstance(error, UserError):
        reason = str(error)
    elif status == 413:
        reason = _("That is more than 1 MiB of text. Shorten it.")
    elif status < 500:
        reason = _("There is no such page.")
    else:
        reason = _("This is a fault in traynotify. Its log has the details.")
    return render_template("error.html", reason=reason), status
