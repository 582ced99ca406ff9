"""Serves all pages under a path that nobody can guess, so that the cookie can be tied to it.

Browsers send a cookie to every port of a host, but only under the cookie's path. The pages know
nothing of this: the path is taken off each request, and put in front of each address in a reply.
A script must take its addresses from the page.
"""

import re
import secrets
from collections.abc import Iterable
from typing import Any

from flask import Flask, Response, request

_KEY = "traynotify.secret_path"
# What the user wrote cannot match, as its quotes are escaped.
_BEFORE_AN_ADDRESS = re.compile(r'\s(?:href|src|action|formaction|data-link|data-preview)="(?=/)')


def serve_under(app: Flask, path: str) -> None:
    answer = app.wsgi_app

    def without_path(environ: Any, start_response: Any) -> Iterable[bytes]:
        asked = environ["PATH_INFO"]
        if secrets.compare_digest(asked[: len(path) + 1].encode(), f"{path}/".encode()):
            environ |= {"PATH_INFO": asked.removeprefix(path), _KEY: path}
        return answer(environ, start_response)

    app.wsgi_app = without_path  # type: ignore[method-assign]
    app.after_request(_with_path)


def knows_the_path() -> bool:
    return _KEY in request.environ


def _with_path(response: Response) -> Response:
    path = request.environ.get(_KEY, "")
    if response.headers.get("Location", "").startswith("/"):
        response.location = path + response.location
    if response.mimetype == "text/html":
        response.set_data(_BEFORE_AN_ADDRESS.sub(rf"\g<0>{path}", response.get_data(as_text=True)))
    return response
