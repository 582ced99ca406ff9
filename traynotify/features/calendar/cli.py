"""calendar add, list, remove, refresh, show, days, tick, untick, leave and rejoin."""

from pathlib import Path

import click

from traynotify.app.client import call
from traynotify.cli.common import confirm, has_terminal, json_option, show
from traynotify.cli.terminal import printing
from traynotify.cli.terminal.secrets import Discreet, read_address
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import parse_date
from traynotify.features.calendar.calendars import checked_name
from traynotify.features.calendar.commands import (
    Leave,
    ListCalendars,
    ListDays,
    Rejoin,
    RemoveCalendar,
    ShowTimes,
    TickDays,
)
from traynotify.features.calendar.model import MAX_DAYS
from traynotify.i18n import _


@click.group(cls=Discreet, help=_("Keep reminders out of your meetings and days off."))
def calendar() -> None:
    pass


@calendar.command(
    help=_(
        "Follow an .ics file, or an address. "
        "With no file it asks for the address, or reads it from standard input."
    )
)
@click.argument("name")
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@click.option("--days-off", is_flag=True, help=_("Holidays or leave: its events are days off"))
@click.option("--system", is_flag=True, help=_("Follow this computer's calendars, as on GNOME"))
def add(name: str, file: Path | None, days_off: bool, system: bool) -> None:
    from traynotify.features.calendar import add_and_refresh

    name, unencrypted = checked_name(name), ""
    if system:
        if file:
            raise UserError(_("Give either a file or --system."))
        source = add_and_refresh.of_the_system(days_off)
    elif file and file != Path("-"):
        source = add_and_refresh.in_file(file, days_off)
    elif address := read_address():
        source, unencrypted = add_and_refresh.at_address(address, days_off)
    else:
        raise UserError(_("No address was given. Pipe it in, or name an .ics file."))
    replacing = add_and_refresh.replacing(name, source) if has_terminal() else ""
    for warning, question in (unencrypted, _("Use it anyway?")), (replacing, _("Replace it?")):
        if warning:
            printing.warn(warning)
            if has_terminal() and not confirm(question):
                printing.say(_("Nothing was changed."))
                return
    if source.is_polled and has_terminal():
        printing.say(_("Asking for the calendar. A slow server can take a minute."))
    show(add_and_refresh.add(name, source))
    if days_off:
        show(call(ListDays(name)))


@calendar.command("list", help=_("List the calendars, without their addresses."))
@json_option
def list_all(as_json: bool) -> None:
    show(call(ListCalendars()), as_json)


@calendar.command(help=_("Forget a calendar, its address and its times. Your file stays."))
@click.argument("name")
def remove(name: str) -> None:
    show(call(RemoveCalendar(name)))


@calendar.command(help=_("Update the calendars now, or only the one that you name."))
@click.argument("name", required=False)
def refresh(name: str | None) -> None:
    from traynotify.features.calendar import add_and_refresh

    show(reply := add_and_refresh.refresh(name))
    if reply.error:
        raise UserError(reply.error)


@calendar.command("show", help=_("List the meetings and days off."))
@click.option("--from", "first", metavar="DATE", help=_("The first day. The default is today."))
@click.option(
    "--days", type=click.IntRange(1, MAX_DAYS), default=7, help=_("How far to look ahead.")
)
@json_option
def show_times(first: str | None, days: int, as_json: bool) -> None:
    show(call(ShowTimes(None if first is None else parse_date(first), days)), as_json)


@calendar.command("days", help=_("List a calendar's coming days off, and which you unticked."))
@click.argument("name")
def list_days(name: str) -> None:
    show(call(ListDays(name)))


@calendar.command(help=_("Say that a calendar's days off on these dates are none for you."))
@click.argument("name")
@click.argument("dates", metavar="DATE...", nargs=-1, required=True)
def untick(name: str, dates: tuple[str, ...]) -> None:
    show(call(TickDays(name, unticked=tuple(map(parse_date, dates)))))


@calendar.command(help=_("Make days that you unticked days off again."))
@click.argument("name")
@click.argument("dates", metavar="DATE...", nargs=-1, required=True)
def tick(name: str, dates: tuple[str, ...]) -> None:
    show(call(TickDays(name, ticked=tuple(map(parse_date, dates)))))


@calendar.command(help=_("Say that you are not in this meeting, so that reminders come again."))
def leave() -> None:
    show(call(Leave()))


@calendar.command(help=_("Say that you are in the meeting that you left, after all."))
def rejoin() -> None:
    show(call(Rejoin()))
