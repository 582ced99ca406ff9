"""day and timer."""

from datetime import date

import click

from traynotify.app.client import call, open_files
from traynotify.app.commands.day import ANSWER_LABELS, Day, MarkByName
from traynotify.app.commands.timers import CancelTimer, ListTimers, StartTimer
from traynotify.cli.common import json_option, show
from traynotify.core.clock.localtime import DAY
from traynotify.core.language.parsing import normalise, parse_date, parse_time
from traynotify.i18n import _

_NEAR_DAYS = {"yesterday": -DAY, "tomorrow": DAY}


@click.command(help=_("List a day's reminders that have a time, and what became of each."))
@click.argument("text", default="today", metavar="[DATE]")
@click.option("--done", metavar="NAME", help=_("Mark one as done, early or late."))
@click.option("--skip", metavar="NAME", help=_("Skip one."))
@click.option("--undo", metavar="NAME", help=_("Take an answer back."))
@click.option("--at", metavar="TIME", help=_("Which of its times, if it has several."))
@click.option("--taken", metavar="TIME", help=_("With --done: when it was really taken."))
@json_option
def day(text: str, at: str | None, taken: str | None, as_json: bool, **names: str | None) -> None:
    marks = [(name, answer) for answer in ANSWER_LABELS if (name := names[answer]) is not None]
    if len(marks) > 1 or (at and not marks):
        raise click.UsageError(_("Give one of --done, --skip and --undo."))
    if taken and names["done"] is None:
        raise click.UsageError(_("--taken goes with --done."))
    chosen, time = _day(normalise(text)), parse_time(at) if at else None
    show(call(MarkByName(*marks[0], chosen, time, taken) if marks else Day(chosen)), as_json)


def _day(text: str) -> date | None:
    if text in _NEAR_DAYS:
        return open_files().today + _NEAR_DAYS[text]
    return None if text == "today" else parse_date(text)


@click.command(help=_("Start a timer, as in `timer 20m tea`. It comes through quiet mode."))
@click.argument(
    "words", nargs=-1, metavar="[DURATION [NAME] | until TIME [NAME] | list | cancel [NAME]]"
)
@json_option
def timer(words: tuple[str, ...], as_json: bool) -> None:
    match words:
        case () | ("list",):
            show(call(ListTimers()), as_json)
        case ("cancel", *name):
            show(call(CancelTimer(" ".join(name))), as_json)
        case _:
            show(call(StartTimer(words)), as_json)
