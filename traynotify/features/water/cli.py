"""drink and drinks."""

import click

from traynotify.app.client import call, open_files
from traynotify.cli.common import at_option, json_option, show, time_option
from traynotify.core.language.meaning import AWAKE, check_past_time
from traynotify.features.water.commands import (
    AddDrink,
    DeleteDrink,
    Drink,
    EditDrink,
    ListDrinks,
    UndoDrink,
)
from traynotify.i18n import _


@click.command(
    help=_(
        "Log a drink, and restart the interval. AMOUNT is one glass, or such as 330, 0.5 l or 12 oz."
    ),
    context_settings={"ignore_unknown_options": True},
)
@click.argument("words", nargs=-1, metavar="[AMOUNT]")
@at_option()
@click.option("--undo", is_flag=True, help=_("Take the last drink back."))
@json_option
def drink(words: tuple[str, ...], at: str | None, undo: bool, as_json: bool) -> None:
    if undo and (words or at is not None):
        raise click.UsageError(_("--undo takes back the last drink, so it takes no amount."))
    if at:
        service = open_files()
        check_past_time(at, service.now.astimezone(service.zone))
    logging = Drink(words) if at is None else AddDrink(at, words)
    show(call(UndoDrink() if undo else logging), as_json)


@click.group(invoke_without_command=True, help=_("List a day's drinks, or correct one."))
@click.option("--day", default="today", metavar="DATE", help=_("Which day, if not today."))
@json_option
@click.pass_context
def drinks(context: click.Context, day: str, as_json: bool) -> None:
    if not context.invoked_subcommand:
        show(call(ListDrinks(day)), as_json)


@drinks.command(help=_("Correct a drink's amount or time."))
@click.argument("drink_id", metavar="ID")
@click.argument("words", nargs=-1, metavar="[AMOUNT]")
@time_option("--at", unlikely=AWAKE, help=_("When it was."))
def edit(drink_id: str, words: tuple[str, ...], at: str | None) -> None:
    show(call(EditDrink(drink_id, words, at)))


@drinks.command(help=_("Delete a drink."))
@click.argument("drink_id", metavar="ID")
def delete(drink_id: str) -> None:
    show(call(DeleteDrink(drink_id)))
