"""Commands that tell the system how to start the app."""

import click

from traynotify.app.client import call
from traynotify.app.commands.running import ListAmongApplications, StartAtLogin
from traynotify.cli.common import json_option, show
from traynotify.i18n import _


@click.command(help=_("Start the app when you log in, or stop doing so, or say which it is."))
@click.argument(
    "switch", type=click.Choice(["on", "off", "status"], case_sensitive=False), default="status"
)
@json_option
def autostart(switch: str, as_json: bool) -> None:
    show(call(StartAtLogin({"on": True, "off": False}.get(switch))), as_json)


@click.command(help=_("Add the app to a Linux desktop's list of applications, or take it out."))
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))
def launcher(switch: str) -> None:
    show(call(ListAmongApplications(switch == "on")))
