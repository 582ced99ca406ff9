"""What the command files share."""

import json
import os
import sys
from typing import Any

import click
import msgspec

from traynotify.app.commands import Reply
from traynotify.cli import terminal
from traynotify.core.settings.kinds import names_a_file
from traynotify.core.text import plain
from traynotify.desktop.advice import advice
from traynotify.i18n import _

NOT_RUNNING = 3

json_option = click.option("--json", "as_json", is_flag=True, help=_("Print JSON."))
at_option = click.option("--at", metavar='"YYYY-MM-DD HH:MM"', help=_("When it was, if not now."))


def show(reply: Reply[Any], as_json: bool = False) -> None:
    for warning in reply.warnings:
        terminal.warn(warning)
    if as_json:
        print_json(reply.data)
    else:
        gap = "\n" if "\n" in reply.text else " "
        terminal.say(gap.join(filter(None, [reply.text, advice(reply.remedy)])))


def print_json(data: object) -> None:
    terminal.say(json.dumps(msgspec.to_builtins(data)))


def located(sound: str) -> str:
    """A sound file's path is meant from here, and the app runs in another folder."""
    if not names_a_file(sound := sound.strip()) or sound.startswith('"'):  # or is JSON
        return sound
    if not os.path.isfile(os.path.expanduser(sound)):
        terminal.warn(_("There is no file {path}. Check the name.").format(path=plain(sound)))
    return sound if sound.startswith("~") else os.path.abspath(sound)


def has_terminal() -> bool:
    """Whether there is someone to ask."""
    return sys.stdin is not None and sys.stdin.isatty()


def confirm(question: str, *, default: bool = False, err: bool = False) -> bool:
    """click's own takes English answers only."""
    yes, no = _("y/n").split("/")
    letters = f"{yes.upper()}/{no}" if default else f"{yes}/{no.upper()}"
    answers = dict.fromkeys((yes, _("yes"), "y", "yes"), True)
    answers |= dict.fromkeys((no, _("no"), "n", "no"), False) | {"": default}
    while True:
        typed = click.prompt(f"{question} [{letters}]", default="", show_default=False, err=err)
        if (answer := answers.get(typed.strip().lower())) is not None:
            return answer
