"""reminder add, list, remove, enable and disable."""

import click

from traynotify.app.client import call
from traynotify.app.commands.reminders import (
    AddReminder,
    ListReminders,
    RemoveReminder,
    SwitchReminder,
)
from traynotify.cli.common import json_option, show
from traynotify.i18n import _


@click.group(help=_("Add reminders of your own, or the presets eyes, stretch and posture."))
def reminder() -> None:
    pass


@reminder.command(help=_("Add a reminder. A preset needs only its NAME."))
@click.argument("name")
@click.option("--every", metavar="DURATION", help=_("How often it comes, such as 30m."))
@click.option("--at", metavar="TIME", help=_("The time of day at which it comes, such as 09:30."))
@click.option("--days", metavar="DAYS", help=_("Only on these days, such as mon-fri."))
@click.option("--hours", metavar="HOURS", help=_("Its own hours, such as 09:00-17:00."))
@click.option("--late", metavar="DURATION", help=_("With --at: how late it may still come."))
@click.option("--title", help=_("The pop-up's title."))
@click.option("--message", help=_("The pop-up's text."))
def add(name: str, **values: str | None) -> None:
    given = {key: value for key, value in values.items() if value is not None}
    show(call(AddReminder(name=name, values=given)))


@reminder.command("list", help=_("List the reminders."))
@json_option
def list_all(as_json: bool) -> None:
    show(call(ListReminders()), as_json)


@reminder.command(help=_("Remove a reminder."))
@click.argument("name")
def remove(name: str) -> None:
    show(call(RemoveReminder(name=name)))


@reminder.command(help=_("Switch a reminder on."))
@click.argument("name")
def enable(name: str) -> None:
    show(call(SwitchReminder(name=name, on=True)))


@reminder.command(help=_("Switch a reminder off, and keep its settings."))
@click.argument("name")
def disable(name: str) -> None:
    show(call(SwitchReminder(name=name, on=False)))
