"""Calls a function in a process that ends, so that a heavy library never stays in the tray."""

import logging
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from traynotify.app.jobs import when_abandoned
from traynotify.core.errors import UserError
from traynotify.desktop.launch import own_command, unnoticed
from traynotify.i18n import _, language, use_language
from traynotify.store.files import CannotReadError

log = logging.getLogger(__name__)

T = TypeVar("T")
Args = TypeVarTuple("Args")

LONGEST_LIFE = 120.0
"""Seconds. The job's own timeout is shorter."""


class ChildError(CannotReadError):
    """No fault of the input's, so another try may go better."""


def in_child(function: Callable[[*Args], T], *args: *Args) -> T:
    """Blocks, so it is for a Job's work. The arguments travel on a pipe, which keeps a secret."""
    try:
        child = subprocess.Popen(
            [*own_command(), "--child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a library's warning may quote a secret
            **unnoticed(),
        )
        with child:
            try:
                when_abandoned(child.kill)
                call = pickle.dumps((language(), function, args))
                result: T
                result, refusal, fault = pickle.loads(child.communicate(call, LONGEST_LIFE)[0])
            finally:
                child.kill()
    except (OSError, EOFError, pickle.PickleError, subprocess.TimeoutExpired) as error:
        refusal, fault = "", repr(error)
    if fault:
        log.warning("%s failed in its process: %s", function.__name__, fault)
        raise ChildError(
            _("A helper process failed, and the log says how. Quit traynotify and start it again.")
        )
    if refusal:
        raise UserError(refusal)
    return result


def serve() -> None:
    """The child's side."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        spoken, function, args = pickle.load(sys.stdin.buffer)
        use_language(spoken)
        answer: object = function(*args), "", ""
    except UserError as error:
        answer = None, error.problem, ""
    except Exception as error:  # noqa: BLE001 - logged without its words, which may hold a secret
        answer = None, "", "".join([f"{type(error)}\n", *traceback.format_tb(error.__traceback__)])
    pickle.dump(answer, answers)
    answers.flush()
