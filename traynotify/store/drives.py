"""The settings and the app's folders may be on a drive that hangs, and the app must not hang with it.

These are needed at once, so they cannot be left to a job. They get a moment, and while a call has
not come back, nothing else at or under its path is tried.
"""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

from traynotify.core.errors import UserError
from traynotify.i18n import _

T = TypeVar("T")

PATIENCE = 2.0
"""Seconds."""

_stuck: dict[Path, threading.Thread] = {}


class CannotReadError(UserError):
    """The file is there, and nothing is known to be wrong with what is in it."""


class NoAnswerError(CannotReadError):
    def __init__(self, path: Path) -> None:
        message = _("{path} does not answer. Check its drive, or the network.")
        super().__init__(message.format(path=path))


def hanging() -> list[Path]:
    """Where a call has not come back. Asking touches no drive."""
    return [path for path, call in _stuck.copy().items() if call.is_alive()]


def hanging_at(path: Path) -> Path | None:
    return next(filter(path.is_relative_to, hanging()), None)


def probe(folder: Path) -> bool | None:
    """Whether it is there. None if it hangs, which `hanging` tells from now on."""
    try:
        return promptly(folder, lambda: os.path.isdir(folder))
    except NoAnswerError:
        return None


def refuse_if_hanging(path: Path) -> None:
    if place := hanging_at(path):
        raise NoAnswerError(place)


def promptly(path: Path, work: Callable[[], T], steps: int = 1) -> T:
    """The result of `work`, which touches `path` in so many `steps`, or NoAnswerError."""
    refuse_if_hanging(path)
    outcome: SimpleQueue[tuple[T] | BaseException] = SimpleQueue()

    def attempt() -> None:
        try:
            outcome.put((work(),))
        except BaseException as error:  # noqa: BLE001 - raised again below
            outcome.put(error)

    (call := threading.Thread(target=attempt, name="drive", daemon=True)).start()
    try:
        result = outcome.get(timeout=steps * PATIENCE)
    except Empty:
        _stuck[path] = call
        raise NoAnswerError(path) from None
    if isinstance(result, BaseException):
        raise result
    return result[0]
