"""sleep: the reminders, and the diary."""

from collections.abc import Callable

import click

from traynotify.app.client import call
from traynotify.cli.common import at_option, has_terminal, json_option, show, time_option
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.core.language.meaning import RISING, TO_BED
from traynotify.features.sleep.cli_plan import shift
from traynotify.features.sleep.cli_setup import setup
from traynotify.features.sleep.commands.diary import (
    CancelGoodnight,
    CancelMorning,
    DeleteNight,
    EditNight,
    Goodnight,
    Morning,
    ShowNight,
    ShowWeek,
)
from traynotify.features.sleep.commands.reminders import (
    KeepBedtime,
    RemindLess,
    SkipNight,
    SleepOff,
    SleepSchedule,
    SwitchDiary,
)
from traynotify.features.sleep.nights import NightData
from traynotify.i18n import _


def _answer_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--rested", metavar="1-5", help=_("How rested you feel.")),
        click.option("--awake", metavar="MIN", help=_("Minutes awake in the night.")),
        click.option(
            "--latency", metavar="MIN", help=_("Minutes from goodnight to falling asleep.")
        ),
    )
    for option in options:
        command = option(command)
    return command


@click.group(commands=[setup, shift], help=_("Wind-down reminders, and an optional sleep diary."))
def sleep() -> None:
    pass


@sleep.command(help=_("Show the sleep reminders' exact times, days and zone."))
@json_option
def status(as_json: bool) -> None:
    show(call(SleepSchedule()), as_json)


@sleep.command(help=_("No sleep reminders tonight, or on NIGHT."))
@click.argument("words", nargs=-1, metavar="[NIGHT]")
def skip(words: tuple[str, ...]) -> None:
    show(call(SkipNight(words=words)))


@sleep.command(help=_("Keep the wind-down reminder alone."))
def fewer() -> None:
    show(call(RemindLess()))


@sleep.command(help=_("Remind every night again, after a skip or after backing off."))
def keep() -> None:
    show(call(KeepBedtime()))


@sleep.command(help=_("Switch every sleep reminder off."))
def off() -> None:
    show(call(SleepOff()))


@sleep.command(help=_("Keep goodnights and mornings on this computer, or stop keeping them."))
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))
def diary(switch: str) -> None:
    show(call(SwitchDiary(on=switch == "on")))


@sleep.command(help=_("Say that you are getting ready for bed. Quiet mode goes on."))
@at_option(TO_BED)
def goodnight(at: str | None) -> None:
    show(call(Goodnight(at=at)))


@sleep.command(help=_("Say that you are up. The night's quiet mode ends."))
@at_option(RISING)
@_answer_options
def morning(**values: str | None) -> None:
    reply = call(Morning(**values))
    show(reply)
    if reply.data and has_terminal():
        _ask_about(reply.data)


def _ask_about(night: NightData) -> None:
    """Two questions at most. The morning is stored already, so leaving loses nothing."""
    questions = (
        ("latency", night["latency_minutes"], _("About how many minutes until you fell asleep?")),
        ("awake", night["awake_minutes"], _("About how many minutes were you awake in the night?")),
        ("rested", night["rested"], _("How rested do you feel, from 1 to 5?")),
    )
    for option, _known, question in [each for each in questions if each[1] is None][:2]:
        prompt = question + " " + _("(Enter skips)")
        if answer := click.prompt(
            prompt, default="", show_default=False, prompt_suffix=" "
        ).strip():
            try:
                call(EditNight(night=night["night"], **{option: answer}))
            except UserError as error:
                printing.warn(error.problem.after(_("That answer was not kept.")))


@sleep.command("show", help=_("Show a night. NIGHT is its evening's date; last night if left out."))
@click.argument("night", default="last")
@json_option
def show_night(night: str, as_json: bool) -> None:
    show(call(ShowNight(night=night)), as_json)


@sleep.command(help=_("Describe the last seven nights."))
@json_option
def week(as_json: bool) -> None:
    show(call(ShowWeek()), as_json)


@sleep.command(help=_('Correct a night, or add one. The value "none" clears a field.'))
@click.argument("night")
@time_option("--goodnight", unlikely=TO_BED, help=_("When you began to get ready for bed."))
@time_option("--morning", unlikely=RISING, help=_("When you woke."))
@_answer_options
def edit(night: str, **values: str | None) -> None:
    show(call(EditNight(night, **values)))


@sleep.command(help=_("Take back the last goodnight."))
@click.option("--morning", "of_morning", is_flag=True, help=_("Take back Good morning instead."))
def cancel(of_morning: bool) -> None:
    show(call(CancelMorning() if of_morning else CancelGoodnight()))


@sleep.command(help=_("Delete a night from the diary."))
@click.argument("night")
@click.option("--others", is_flag=True, help=_("Delete only its other sleeps, such as a nap."))
def delete(night: str, others: bool) -> None:
    show(call(DeleteNight(night, only_others=others)))
