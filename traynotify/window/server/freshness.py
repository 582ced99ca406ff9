"""Spares a page's refresh the drawing, when nothing that it shows can have changed."""

from collections.abc import Callable

from flask import Response, make_response, request
from flask.typing import ResponseReturnValue

from traynotify.app import clock
from traynotify.app.client import is_running
from traynotify.store.files import stamp_of
from traynotify.store.paths import find_folders

SECONDS_FRESH = 180
"""For what moves with the time alone. It divides a quarter of an hour, so a day ends on time."""


def unless_unchanged(draw: Callable[[], ResponseReturnValue]) -> Response:
    """The app saves each change, so it need not be woken to ask."""
    folders = find_folders()
    # Saving renames a file into place, which changes its folder's stamp.
    stamps = map(stamp_of, (folders.settings_file, folders.state, folders.data / "history"))
    version = str(hash((*stamps, is_running(), clock.utc_now().timestamp() // SECONDS_FRESH)))
    is_known = "X-Refresh" in request.headers and version in request.if_none_match
    response = Response(status=304) if is_known else make_response(draw())
    response.set_etag(version)
    return response
