"""drink."""

import click

from traynotify.app.client import call
from traynotify.app.commands.water import Drink, UndoDrink
from traynotify.cli.common import json_option, show
from traynotify.i18n import _


@click.command(
    help=_(
        "Log a drink, and restart the interval. AMOUNT is one glass, or such as 330, 0.5 l or 12 oz."
    ),
    context_settings={"ignore_unknown_options": True},
)
@click.argument("words", nargs=-1, metavar="[AMOUNT]")
@click.option("--undo", is_flag=True, help=_("Take the last drink back."))
@json_option
def drink(words: tuple[str, ...], undo: bool, as_json: bool) -> None:
    if undo and words:
        raise click.UsageError(_("--undo takes back the last drink, so it takes no amount."))
    show(call(UndoDrink()) if undo else call(Drink(words=words)), as_json)
