"""The `break` command."""

import click

from traynotify.app.client import call
from traynotify.cli.common import show
from traynotify.features.breaks.commands import Break
from traynotify.i18n import _


@click.command(
    "break",
    help=_(
        "Take a guided break now. With no NAME: that of the reminder that is due, or else of the next. "
        "`break skip` and `break later` end it."
    ),
)
@click.argument("words", nargs=-1, metavar="[NAME] [DURATION] | skip | later")
def take_a_break(words: tuple[str, ...]) -> None:
    show(call(Break(words)))
