"""sleep setup: asks for what is missing, shows the exact times, and saves only after a yes."""

from typing import Any

import click

from traynotify.app.client import call
from traynotify.app.commands.config import GetConfig, SetConfig
from traynotify.cli.common import confirm, has_terminal, meant, show
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.core.language.meaning import TO_BED, check_time
from traynotify.core.language.parsing import parse_time
from traynotify.features.sleep.commands.reminders import INSISTING, SleepSchedule
from traynotify.features.sleep.words import limits_of_the_coach
from traynotify.i18n import _


@click.command(help=_("Set up the sleep reminders. It asks for what the flags leave out."))
@click.option("--bedtime", metavar="TIME", help=_("When you want to be in bed."))
@click.option("--weekend-bedtime", metavar="TIME", help=_("For Friday and Saturday nights."))
@click.option("--wind-down", metavar="DURATION", help=_("How long before bedtime to wind down."))
@click.option("--nights", metavar="DAYS", help=_("Only on these nights, such as sun-thu."))
@click.option(
    "--bedtime-reminder/--no-bedtime-reminder", default=None, help=_("A reminder at bedtime.")
)
@click.option("--insist/--no-insist", default=None, help=_("Bedtime comes again every 15 minutes."))
@click.option(
    "--last-glass", metavar="DURATION", help=_("A last-glass reminder, this long before bed.")
)
@click.option("--wake-time", metavar="TIME", help=_("A wake-time reminder. It is no alarm."))
@click.option("--weekend-wake-time", metavar="TIME", help=_("For Saturday and Sunday mornings."))
@click.option("--check-in/--no-check-in", default=None, help=_("A morning check-in."))
@click.option("--weekly-summary/--no-weekly-summary", default=None, help=_("A summary on Sundays."))
@click.option("--diary/--no-diary", default=None, help=_("Keep goodnights and mornings."))
@click.option(
    "--yes", "--confirm", "yes", is_flag=True, help=_("Accept the times without being asked.")
)
def setup(yes: bool, diary: bool | None, **given: Any) -> None:
    current, may_ask = call(GetConfig(key="sleep")).data, has_terminal() and not yes
    chosen = {key: value for key, value in given.items() if value is not None}
    if "bedtime" not in chosen and current["bedtime"] is None:
        if not has_terminal():
            raise UserError(_("Say when you want to be in bed, with --bedtime 23:00."))
        chosen["bedtime"] = _ask_time(_("When do you want to be in bed?"), required=True)
        if may_ask and "weekend_bedtime" not in chosen:
            question = _("And on Friday and Saturday nights? (Enter for the same)")
            chosen["weekend_bedtime"] = _ask_time(question, required=False)
    changes = {f"sleep.{key}": meant(("sleep", key), value) for key, value in chosen.items()}
    if chosen.get("insist") and not current["bedtime_reminder"]:
        changes = INSISTING | changes
    show(call(SleepSchedule(changes=changes)))
    printing.say(f"\n{limits_of_the_coach()}\n")
    if changes and not yes and not _agrees():
        printing.say(_("Nothing was changed."))
        return
    if diary is None and may_ask and not current["diary"]:
        question = _("Keep a diary of your goodnights and mornings, on this computer only?")
        diary = confirm(question) or None
    if diary is not None:
        changes["sleep.diary"] = diary
    if changes:
        call(SetConfig(changes=changes))
        printing.say(_("Saved."))
    if current["bedtime"] is None and not chosen.keys() & {"insist", "bedtime_reminder"}:
        printing.say(_("With --insist, bedtime comes again every 15 minutes until you go."))


def _agrees() -> bool:
    if not has_terminal():
        raise UserError(_("Nothing was changed. To accept these times, add --yes."))
    return confirm(_("Remind you at these times?"))


def _ask_time(question: str, *, required: bool) -> str | None:
    while True:
        answer: str = click.prompt(
            question, default=None if required else "", show_default=False, prompt_suffix=" "
        )
        try:
            check_time(answer, TO_BED)
            return answer if answer.strip() and parse_time(answer) else None
        except UserError as error:
            printing.complain(error.problem)
