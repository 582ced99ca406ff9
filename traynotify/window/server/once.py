"""Makes a form act once, however often the browser sends it.

Each drawing of a page has a token, which all its forms carry. A form that acted ends in a redirect,
and the same form from the same drawing gets that redirect again. Requests take turns, and the second
waits even while the first has stepped aside, so it never overtakes.
"""

import secrets
from collections import OrderedDict

from flask import Flask, Response, g, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import escape

from traynotify.window.server.turns import turns

REMEMBERED = 200


class Once:
    def __init__(self, app: Flask) -> None:
        self._redirects: OrderedDict[int, str] = OrderedDict()
        self._under_way: set[int] = set()
        app.before_request(self._replay)
        app.after_request(self._remember)
        app.teardown_request(lambda _error: self._under_way.discard(g.get("submission")))

    def _replay(self) -> ResponseReturnValue | None:
        if request.method != "POST":
            return None
        submission = _submission()
        turns().wait_for(lambda: submission not in self._under_way)
        if location := self._redirects.get(submission):
            return redirect(location, 303)
        g.submission = submission
        self._under_way.add(submission)
        return None

    def _remember(self, response: Response) -> Response:
        if response.status_code == 303 and "once" in request.form:
            self._redirects[_submission()] = response.location
            if len(self._redirects) > REMEMBERED:
                self._redirects.popitem(last=False)
        return response


def _submission() -> int:
    return hash((request.full_path, *request.form.items(multi=True)))


def with_token(markup: str) -> str:
    """A refresh names its page's token, so that an unchanged form has unchanged markup."""
    token = escape(request.headers.get("X-Refresh") or secrets.token_hex(8))
    return markup.replace("</form>", f'<input type="hidden" name="once" value="{token}"></form>')
