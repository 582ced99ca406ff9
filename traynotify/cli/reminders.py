"""reminder add, edit, rename, list, remove, enable and disable."""

from functools import reduce
from typing import Any

import click

from traynotify.app.client import call
from traynotify.app.commands.reminders import (
    AddReminder,
    EditReminder,
    ListReminders,
    RemoveReminder,
    RenameReminder,
    SwitchReminder,
)
from traynotify.cli.common import F, json_option, meant, show
from traynotify.core.settings.schema import ICONS
from traynotify.i18n import _

_OPTIONS = (
    click.option("--every", metavar="DURATION", help=_("How often it comes, such as 30m.")),
    click.option(
        "--at",
        metavar="TIMES",
        multiple=True,
        help=_("The times of day at which it comes, such as 09:30 or 8am,8pm."),
    ),
    click.option("--date", metavar="DATE", help=_("With --at: its only day, or its first.")),
    click.option(
        "--repeat", metavar="REPEAT", help=_("With --at: such as '2 weeks' or 'last fri'.")
    ),
    click.option("--until", metavar="DATE", help=_("With --at: its last day.")),
    click.option("--days", metavar="DAYS", help=_("Only on these days, such as mon-fri.")),
    click.option("--hours", metavar="HOURS", help=_("Its own hours, such as 09:00-17:00.")),
    click.option("--late", metavar="DURATION", help=_("With --at: how late it may still come.")),
    click.option(
        "--important/--no-important",
        default=None,
        help=_("Let it through quiet mode, a pause and fullscreen."),
    ),
    click.option(
        "--again", metavar="DURATION", help=_("Bring it back this often until it is answered.")
    ),
    click.option(
        "--phone/--no-phone",
        default=None,
        help=_("With --at: ring your phone if it gets no answer."),
    ),
    click.option("--break", metavar="DURATION", help=_("The length of its guided break.")),
    click.option("--title", help=_("The pop-up's title.")),
    click.option("--message", help=_("The pop-up's text.")),
    click.option("--sound", metavar="on|off|FILE", help=_("Its own sound.")),
    click.option("--icon", metavar="|".join(ICONS), help=_("Its own icon.")),
)


def _with_options(command: F) -> F:
    return reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)


def _given(name: str, values: dict[str, Any]) -> dict[str, Any]:
    values["at"] = ", ".join(values["at"]) if values["at"] else None
    given = {key: value for key, value in values.items() if value is not None}
    return {key: meant(("reminders", name, key), value) for key, value in given.items()}


@click.group(help=_("Add reminders of your own, or the presets eyes, stretch and posture."))
def reminder() -> None:
    pass


@reminder.command(help=_("Add a reminder. A preset needs only its NAME."))
@click.argument("name")
@_with_options
def add(name: str, **values: Any) -> None:
    show(call(AddReminder(name=name, values=_given(name, values))))


@reminder.command(help=_("Change a reminder. The value none unsets an option."))
@click.argument("name")
@_with_options
def edit(name: str, **values: Any) -> None:
    if not (given := _given(name, values)):
        raise click.UsageError(_("Say what to change, such as --at 09:30."))
    show(call(EditReminder(name=name, values=given)))


@reminder.command(help=_("Give a reminder another name. It keeps its answers."))
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    show(call(RenameReminder(name, new_name)))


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
