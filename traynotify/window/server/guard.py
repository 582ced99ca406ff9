"""Lets in the user's own browser, and nobody else."""

import secrets
from collections.abc import Callable

from flask import Flask, Response, abort, g, make_response, render_template, request

from traynotify.store.files import MIB
from traynotify.window import PAGES
from traynotify.window.server.access import COOKIE_NAME, Access
from traynotify.window.server.secret_path import knows_the_path, serve_under
from traynotify.window.uploads import BACKUP_PATH, LARGEST_WITH_A_BACKUP

LARGEST_BODY = MIB

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src {style}; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, our own forms would send no Origin
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: Flask, access: Access, on_visit: Callable[[], None]) -> None:
        self._access, self._on_visit = access, on_visit
        self._spent: set[str] = set()
        app.config.update(MAX_CONTENT_LENGTH=LARGEST_BODY, MAX_FORM_MEMORY_SIZE=LARGEST_BODY)
        serve_under(app, access.path)
        app.before_request(self._check)
        app.after_request(_with_headers)
        app.add_url_rule("/enter", "enter", self._enter)

    def _check(self) -> Response | None:
        if not (self._is_addressed_to_us() and self._is_admitted()):
            return _refusal()
        if (request.method, request.path) == ("POST", BACKUP_PATH):
            request.max_content_length = LARGEST_WITH_A_BACKUP
        if (request.content_length or 0) > (request.max_content_length or 0):
            abort(413)
        self._on_visit()
        return None

    def _is_addressed_to_us(self) -> bool:
        # Browsers name the origin of every request that may change something.
        unnamed = self._access.origin if request.method in ("GET", "HEAD") else None
        return (
            knows_the_path()
            and request.headers.get("Host") == self._access.host
            and request.headers.get("Origin", unnamed) == self._access.origin
        )

    def _is_admitted(self) -> bool:
        if request.endpoint == "enter" and self._spend(request.args.get("token", "")):
            return True
        # A page on another port is the same site, so SameSite does not keep it out.
        sender = request.headers.get("Sec-Fetch-Site", "none")
        cookie = request.cookies.get(COOKIE_NAME, "")
        return sender in ("none", "same-origin") and self._access.accepts_cookie(cookie)

    def _spend(self, token: str) -> bool:
        if token in self._spent or not self._access.accepts_token(token):
            return False
        self._spent.add(token)
        return True

    def _enter(self) -> Response:
        """A redirect would still count as coming from the file, and go without a strict cookie."""
        page = request.args.get("page")
        address = f"{self._access.path}/{page if page in PAGES else PAGES[0]}"
        response = make_response(render_template("enter.html", address=address))
        response.set_cookie(
            COOKIE_NAME,
            self._access.cookie,
            path=self._access.path,
            httponly=True,
            samesite="Strict",
        )
        return response


def _refusal() -> Response:
    """The stylesheet is refused too, so this page brings its own few rules."""
    g.style_nonce = secrets.token_urlsafe()
    return make_response(render_template("refused.html"), 403)


def _with_headers(response: Response) -> Response:
    style = f"'nonce-{g.style_nonce}'" if "style_nonce" in g else "'self'"
    response.headers.update({**_HEADERS, "Content-Security-Policy": _POLICY.format(style=style)})
    if request.endpoint == "static" and response.status_code in (200, 304):
        # Else the icons blink at each redraw. Each process has a port, and so a cache, of its own.
        response.headers["Cache-Control"] = "private, max-age=3600"
    return response
