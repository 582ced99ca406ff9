"""What the command files share."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click
import msgspec

from traynotify.app.client import open_files
from traynotify.app.commands import Reply
from traynotify.cli.terminal import printing
from traynotify.core.language.meaning import check_time, for_setting
from traynotify.core.language.text import plain
from traynotify.core.settings.kinds import names_a_file
from traynotify.desktop.advice import advice
from traynotify.i18n import _

F = TypeVar("F", bound=Callable[..., None])

json_option = click.option("--json", "as_json", is_flag=True, help=_("Print JSON."))


def time_option(*names: str, unlikely: range, **details: Any) -> Callable[[F], F]:
    """An option that refuses a time such as `11` if it is `unlikely` to be meant as written."""

    def checked(ctx: click.Context, option: click.Parameter, text: str | None) -> str | None:
        check_time(text or "", unlikely)
        return text

    return click.option(*names, callback=checked, **{"metavar": "TIME", **details})


def at_option(unlikely: range = range(0)) -> Callable[[F], F]:
    details = {"metavar": '"YYYY-MM-DD HH:MM"', "help": _("When it was, if not now.")}
    return time_option("--at", unlikely=unlikely, **details)


def show(reply: Reply[Any], as_json: bool = False) -> None:
    for warning in reply.warnings:
        printing.warn(warning)
    if as_json:
        print_json(reply.data)
    else:
        gap = "\n" if "\n" in reply.text else " "
        printing.say(gap.join(filter(None, [reply.text, advice(reply.remedy)])))


def print_json(data: object) -> None:
    printing.say(json.dumps(msgspec.to_builtins(data)))


def meant(path: tuple[str, ...], value: object) -> object:
    """A setting's value as it was typed here, in a form that means the same to the app."""
    if path[-1] == "sound" and isinstance(value, str):
        return _located(value)
    return for_setting(path, value, lambda: open_files().settings.water.unit)


def _located(sound: str) -> str:
    """A sound file's path is meant from here, and the app runs in another folder."""
    if not names_a_file(sound := sound.strip()) or sound.startswith('"'):  # or is JSON
        return sound
    if not os.path.isfile(os.path.expanduser(sound)):
        printing.warn(_("There is no file {path}. Check the name.").format(path=plain(sound)))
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
