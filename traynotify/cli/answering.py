"""Commands that answer reminders, silence them, or end the app."""

import click

from traynotify.app.client import call, end_by_signal, wait_until_gone
from traynotify.app.commands.answering import Done, Pause, Quiet, Remind, Reset, Resume, Snooze
from traynotify.app.commands.running import Quit
from traynotify.cli.common import show
from traynotify.cli.terminal import printing
from traynotify.core.errors import NotRunningError, UserError
from traynotify.core.language import wording
from traynotify.core.requests import NO_GLASS
from traynotify.i18n import _

Words = tuple[str, ...]


@click.command(help=_("Answer a reminder. With no NAME: the latest pop-up, or else the next."))
@click.argument("words", nargs=-1, metavar="[NAME]")
@click.option(NO_GLASS, is_flag=True, help=_("Answer water without logging a drink."))
def done(words: Words, no_glass: bool) -> None:
    show(call(Done(words=(*words, NO_GLASS) if no_glass else words, or_latest=True)))


@click.command(help=_("Put a reminder off, by 10 minutes unless you say otherwise."))
@click.argument("words", nargs=-1, metavar="[NAME] [DURATION|until TIME]")
def snooze(words: Words) -> None:
    show(call(Snooze(words=words, or_latest=True)))


@click.command(help=_("Start every interval afresh."))
def reset() -> None:
    show(call(Reset()))


@click.command(help=_("Show a reminder now. With no NAME: water."))
@click.argument("words", nargs=-1, metavar="[NAME]")
def remind(words: Words) -> None:
    show(call(Remind(words=words)))


@click.command(
    help=_("Pause all but important reminders: for a while, until a day, or until you resume.")
)
@click.argument("words", nargs=-1, metavar="[DURATION|until TIME|until DAY|tomorrow]")
def pause(words: Words) -> None:
    show(call(Pause(words=words)))


@click.command(help=_("End a pause."))
def resume() -> None:
    show(call(Resume()))


@click.command(
    help=_("Hold pop-ups and sounds until the morning. The icon still shows what is due.")
)
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))
def quiet(switch: str) -> None:
    show(call(Quiet(words=[switch])))


@click.command("quit", help=_("End the app."))
def quit_app() -> None:
    try:
        call(Quit())
    except NotRunningError:
        printing.say(wording.sentence(_("traynotify is not running")))
    except UserError:
        if not end_by_signal():
            raise
        wait_until_gone()
    else:
        wait_until_gone()
