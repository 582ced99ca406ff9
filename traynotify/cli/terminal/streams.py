"""Writes safely: users' text carries no escape codes, and any terminal encoding will do."""

import io
import os
import re
import sys

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(text: str, *, aside: bool = False) -> None:
    stream = sys.stderr if aside else sys.stdout
    if text and stream:  # a Windows program with no console has no streams
        print(re.sub(_CONTROLS, " ", text), file=stream, flush=True)


def drop_the_rest() -> None:
    """After a BrokenPipeError, which Python would otherwise meet again on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
