"""phone connect, test, status and disconnect."""

import io

import click
import segno

from traynotify.app.client import call, open_current_files, open_files
from traynotify.cli.common import confirm, has_terminal, json_option, print_json, show
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.features.phone import connecting
from traynotify.features.phone.commands import Disconnect, PhoneStatus
from traynotify.i18n import _


@click.group(help=_("Ring your phone for what no computer answered, even with the computer off."))
def phone() -> None:
    pass


@phone.command(help=_("Connect a phone through ntfy, or show the address again."))
@click.option("--server", metavar="URL", help=_("An ntfy server other than ntfy.sh."))
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
@json_option
def connect(server: str | None, yes: bool, as_json: bool) -> None:
    service = open_current_files()  # another computer may have offered its topics
    proposal = connecting.propose(service, server)
    if proposal.terms:
        click.echo("\n".join(proposal.terms), err=as_json)
        if not (yes or has_terminal()):
            raise UserError(_("Nothing was sent. To connect, add --yes."))
        if not (yes or confirm(_("Let this leave your computer?"), err=as_json)):
            raise UserError(_("Nothing was changed."))
        for warning in connecting.connect(service, proposal).warnings:
            printing.warn(warning)
    own, status = proposal.connection, call(PhoneStatus())
    if as_json:
        print_json({**status.data, "subscribe": own.subscribe})
        return
    printing.say(connecting.how_to_subscribe())
    _draw(connecting.code_of(own))
    printing.say(own.subscribe)
    show(status)


def _draw(code: segno.QRCode) -> None:
    """In its own colours, since a light terminal would turn it into a negative."""
    code.terminal(drawing := io.StringIO(), compact=True)
    for line in drawing.getvalue().splitlines():
        click.secho(line, fg=231, bg=16)


@phone.command("test", help=_("Send one test message to your phone."))
def try_out() -> None:
    printing.say(connecting.send_test(open_files()))


@phone.command(help=_("Say what is scheduled, and whether that is up to date."))
@json_option
def status(as_json: bool) -> None:
    show(call(PhoneStatus()), as_json)


@phone.command(help=_("Cancel what is scheduled, and forget the connection."))
def disconnect() -> None:
    show(call(Disconnect()))
