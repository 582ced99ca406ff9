"""status, why and report."""

import click

from traynotify.app.client import call
from traynotify.app.commands import Reply
from traynotify.app.commands.report import Report
from traynotify.app.commands.status import Status
from traynotify.app.commands.why import Why
from traynotify.cli import NOT_RUNNING
from traynotify.cli.common import json_option, show
from traynotify.i18n import _


@click.command(help=_("Say what is next, or why it is silent. Exits 3 if the app is not running."))
@json_option
def status(as_json: bool) -> int:
    reply = call(Status())
    show(Reply(reply.text, reply.data), as_json)  # its warnings are part of its text
    return 0 if reply.data["running"] else NOT_RUNNING


@click.command(help=_("Tell what happened to each of today's reminders."))
@json_option
def why(as_json: bool) -> None:
    show(call(Why()), as_json)


@click.command(help=_("Sum up today, or the week."))
@click.option("--week", is_flag=True, help=_("Sum up the last seven days."))
@json_option
def report(week: bool, as_json: bool) -> None:
    show(call(Report(week)), as_json)
