"""Commands that tell the system how to start the app."""

import sys

import click

from traynotify.cli import terminal
from traynotify.cli.common import json_option, print_json
from traynotify.core.errors import UserError
from traynotify.desktop import system_autostart
from traynotify.desktop.autostart import AutostartState
from traynotify.i18n import _


@click.command(help=_("Start the app when you log in, or stop doing so, or say which it is."))
@click.argument(
    "switch", type=click.Choice(["on", "off", "status"], case_sensitive=False), default="status"
)
@json_option
def autostart(switch: str, as_json: bool) -> None:
    entry = system_autostart()
    if switch == "on":
        entry.enable()
    elif switch == "off":
        entry.disable()
    status = entry.status()
    if as_json:
        print_json(status)
    elif status.state is AutostartState.OFF:
        terminal.say(_("Start at login is off."))
    else:
        terminal.say(status.problem or _("Start at login is on."))
        terminal.say(_("Entry: {location}").format(location=status.location))


@click.command(help=_("Add the app to a Linux desktop's list of applications, or take it out."))
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))
def launcher(switch: str) -> None:
    if sys.platform in ("win32", "darwin"):
        raise UserError(_("This command is for Linux. Here, the installer adds the app."))
    from traynotify.desktop.linux.launcher import add_launcher, remove_launcher

    if switch == "on":
        location = add_launcher()
        terminal.say(_("traynotify is now among your applications."))
        terminal.say(_("Entry: {location}").format(location=location))
    else:
        remove_launcher()
        terminal.say(_("Your launcher entry for traynotify is gone."))
