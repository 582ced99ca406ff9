"""Words a problem for a terminal, with commands spelt the way this user starts the program."""

import os
import sys
from pathlib import Path

from traynotify.core.errors import START, Problem
from traynotify.i18n import _

_ONLY_LOOK = {"status", "list", "get", "day", "drinks", "preview", "--all", "--dry-run", "--help"}


def command_line(words: str = "") -> str:
    """run.py says how it was called. A copy that the system started looks for run.py's stamp."""
    program = os.environ.get("TRAYNOTIFY_PROGRAM")
    is_by_name = Path(sys.argv[0]).stem == "traynotify"
    if not (program or is_by_name) and any(Path(sys.prefix).glob("installed-*")):
        program = "py run.py" if sys.platform == "win32" else "python3 run.py"
    words = words.replace("'", '"') if sys.platform == "win32" else words
    return f"{program or 'traynotify'} {words}".strip()


def advice(remedy: str) -> str:
    if remedy == START:
        return _("Start it with `{command}`.").format(command=command_line())
    if remedy == "config undo":
        sentence = _("`{command}` takes that back.")
    elif _ONLY_LOOK.intersection(remedy.split()):
        sentence = _("See `{command}`.")
    else:
        sentence = _("Use `{command}`.")
    return sentence.format(command=command_line(remedy)) if remedy else ""


def in_full(given: Problem | str) -> str:
    problem = Problem.of(given)
    return f"{problem.located} {advice(problem.remedy)}".strip()


def how_to_answer() -> str:
    sentence = _("Answer reminders with `{done}` or `{snooze}`.")
    return sentence.format(done=command_line("done"), snooze=command_line("snooze"))
