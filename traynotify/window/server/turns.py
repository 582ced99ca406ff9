"""One request runs at a time: the language is process-wide, and loading the settings selects it."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, current_app


def take_turns(app: Flask) -> None:
    turn = app.extensions["turns"] = threading.Condition()
    answer = app.wsgi_app

    def in_turn(environ: Any, start_response: Any) -> Iterable[bytes]:
        with turn:
            try:
                return answer(environ, start_response)
            finally:
                turn.notify_all()

    app.wsgi_app = in_turn  # type: ignore[method-assign]


def turns() -> threading.Condition:
    turn: threading.Condition = current_app.extensions["turns"]
    return turn


@contextmanager
def stepping_aside() -> Iterator[None]:
    """Lets other requests run during a long wait, which must load no settings and send no command."""
    turns().release()
    try:
        yield
    finally:
        turns().acquire()
