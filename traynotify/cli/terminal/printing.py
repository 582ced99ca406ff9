"""Prints safely: users' text carries no escape codes, and any terminal encoding will do."""

import io
import re
import sys
from typing import TextIO

from traynotify.core.errors import Problem
from traynotify.desktop.advice import in_full
from traynotify.i18n import _

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(text: str) -> None:
    _write(text, sys.stdout)


def warn(problem: Problem | str) -> None:
    _write(_("Warning: {text}").format(text=in_full(problem)), sys.stderr)


def complain(problem: Problem | str) -> None:
    _write(_("Error: {text}").format(text=in_full(problem)), sys.stderr)


def _write(text: str, stream: TextIO | None) -> None:
    if text and stream:  # a Windows program with no console has no streams
        print(re.sub(_CONTROLS, " ", text), file=stream, flush=True)
