"""Makes a form act once, however often the browser sends it.

Each drawing of a page has a token, which all its forms carry. A form that acted ends in a redirect,
and the same form from the same drawing gets that redirect again. The server has one thread, so the
second never overtakes the first.
"""

import secrets
from collections import OrderedDict

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import escape

REMEMBERED = 200


class Once:
    def __init__(self, app: Flask) -> None:
        self._redirects: OrderedDict[int, str] = OrderedDict()
        app.before_request(self._replay)
        app.after_request(self._remember)

    def _replay(self) -> ResponseReturnValue | None:
        if request.method == "POST" and (location := self._redirects.get(_submission())):
            return redirect(location, 303)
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
