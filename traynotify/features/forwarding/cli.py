"""forward add, list, remove and test."""

import os

import click
import msgspec

from traynotify.app.client import call, open_files
from traynotify.app.jobs import Jobs
from traynotify.cli.common import confirm, has_terminal, json_option, show
from traynotify.cli.terminal import printing
from traynotify.cli.terminal.secrets import Discreet, read_address
from traynotify.core.errors import UserError
from traynotify.features.forwarding import outbox, services
from traynotify.features.forwarding.commands import AddRoute, ListRoutes, RemoveRoute, draft
from traynotify.features.forwarding.message import Message
from traynotify.features.forwarding.routes import Routes, When, checked_name
from traynotify.i18n import _
from traynotify.store.paths import find_folders


@click.group(cls=Discreet, help=_("Send alerts, reminders or reports to your phone or inbox."))
def forward() -> None:
    pass


@forward.command(
    help=_("Add a route, or replace one. It asks for the address, or reads it from standard input.")
)
@click.argument("name")
@click.option(
    "--send",
    multiple=True,
    metavar="WHAT",
    help=_(
        "alerts (the default), check:NAME, routed, tasks, reminders, a reminder's name, "
        "report, weekly-report or sleep. Separate several with commas."
    ),
)
@click.option(
    "--when",
    type=click.Choice(["always", "away", "unanswered"], case_sensitive=False),
    help=_("When to send. The default is always."),
)
@click.option("--escalate-after", metavar="DURATION", help=_("Send once unanswered for this long."))
@click.option("--env", "variable", default="", metavar="VARIABLE", help=_("It holds the address."))
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
def add(
    name: str,
    send: tuple[str, ...],
    when: When | None,
    escalate_after: str | None,
    variable: str,
    yes: bool,
) -> None:
    name, service = checked_name(name), open_files()
    route = draft(service, send, when, escalate_after, variable)
    is_known = name in Routes(service.folders).by_name
    services.require_apprise()
    address = _address(variable)
    destination = services.examine(address)
    lines = msgspec.structs.replace(route, where=destination.where).lines()
    if destination.recipients:
        lines.insert(1, _("Recipients: {names}").format(names=", ".join(destination.recipients)))
    heading = _("This replaces the route {name}:") if is_known else _("The new route {name}:")
    printing.say("\n  ".join([heading.format(name=name), *lines]))
    if not yes:
        if not has_terminal():
            raise UserError(_("Nothing was added. To add this route, add --yes."))
        if not confirm(_("Let this leave your computer?")):
            printing.say(_("Nothing was changed."))
            return
    show(call(AddRoute(name, address, destination.where, send, when, escalate_after, variable)))


def _address(variable: str) -> str:
    if variable:
        if address := os.environ.get(variable, "").strip():
            return address
        message = _("The variable {variable} is not set. Set it to the address first.")
        raise UserError(message.format(variable=variable))
    if address := read_address():
        return address
    raise UserError(_("No address was given. Pipe it in, or name its variable with --env."))


@forward.command("list", help=_("List the routes, without their addresses."))
@json_option
def list_all(as_json: bool) -> None:
    show(call(ListRoutes()), as_json)


@forward.command(help=_("Remove a route, and its address."))
@click.argument("name")
def remove(name: str) -> None:
    show(call(RemoveRoute(name)))


@forward.command("test", help=_("Send one test message along a route."))
@click.argument("name")
def try_out(name: str) -> None:
    address = Routes(find_folders()).address(name)
    message = Message(address, _("A test from traynotify"), _("This route works."))
    receipt = Jobs().finish(outbox.send(message))
    if receipt.may_have_arrived:
        raise UserError(receipt.failure)
    if failure := receipt.failure:
        advice = _("The test was not sent. {reason} Check the address and the network.")
        raise UserError(advice.format(reason=failure))
    printing.say(_("The test was sent."))
