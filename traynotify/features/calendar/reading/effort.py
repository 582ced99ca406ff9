"""Bounds the work that a calendar can cause."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from traynotify.core.errors import UserError
from traynotify.i18n import _

SECONDS = 30


class EndlessError(BaseException):
    """A rule repeats too often, or looks too long for its next date.

    It is no Exception, so that no library can catch it and carry on uncounted.
    """


class Deadline:
    """For a whole calendar, which may have any number of costly rules."""

    def __init__(self) -> None:
        self._end = time.monotonic() + SECONDS

    def check(self) -> None:
        if time.monotonic() > self._end:
            message = _("The calendar takes too long to read. Use one with fewer repeating events.")
            raise UserError(message)


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """Raises EndlessError once the block has run that many lines of Python.

    Asked for the next 30 February, dateutil searches up to the year 9999 without returning, and
    no look at a rule tells all such cases apart. Counting lines stops them all, on every system,
    and at the same point however busy the machine is.
    """

    def count(_frame: FrameType, event: str, _argument: object) -> Any:
        nonlocal steps
        steps -= 1
        if steps < 0 and event == "line":
            raise EndlessError
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)
