"""preview and simulate: the app's own rules, played ahead of time."""

from datetime import UTC
from itertools import groupby
from pathlib import Path

import click

from traynotify.app.client import is_running, open_files
from traynotify.app.clock import SystemZone, utc_now
from traynotify.app.commands import Reply
from traynotify.app.commands.why import describe, was_due
from traynotify.app.words import names
from traynotify.cli.common import json_option, show
from traynotify.core import scenario, simulation, wording
from traynotify.core.errors import UserError
from traynotify.core.simulation import Happening
from traynotify.i18n import _
from traynotify.store.encoding import decode, not_utf8
from traynotify.store.files import read_file
from traynotify.store.loose_json import parse_object

MAX_PREVIEWED = 20_000


@click.command(help=_("List the coming reminders, if you stay at the keyboard and answer none."))
@click.option("--days", type=click.IntRange(1, 366), default=1, help=_("How far to look ahead."))
@json_option
def preview(days: int, as_json: bool) -> None:
    service = open_files()
    coming = simulation.preview(service.engine, days, MAX_PREVIEWED, running=is_running())
    warnings = [*service.problems(), *service.warnings()]
    if len(coming) == MAX_PREVIEWED:
        warnings.append(_("Only the first {count} are listed.").format(count=MAX_PREVIEWED))
    texts = [names.label(each.reminder, service.settings) for each in coming]
    text = _by_day(coming, texts) or _(
        "No reminder comes in that time. `traynotify status` says why."
    )
    show(Reply(text, _as_json(coming), warnings), as_json)


@click.command(help=_("Play a scenario file through the rules. It touches none of your files."))
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
def simulate(file: Path, as_json: bool) -> None:
    if (content := read_file(file)) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=file))
    decoded = decode(content)
    document, warnings = parse_object(decoded.text, file), [not_utf8(file)] * decoded.guessed
    try:
        happenings, doubts = scenario.play(document, SystemZone().current(), utc_now())
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
    texts = [f"{each.reminder}  {_outcome(each)}" for each in happenings]
    text = _by_day(happenings, texts) or _("No reminder appears.")
    show(Reply(text, _as_json(happenings), warnings + doubts), as_json)


def _outcome(happening: Happening) -> str:
    at = happening.at
    return describe(happening.event, happening.reason) + was_due(
        happening.due, at, at.tzinfo or UTC
    )


def _by_day(happenings: list[Happening], texts: list[str]) -> str:
    lines = []
    for day, pairs in groupby(zip(happenings, texts, strict=True), lambda pair: pair[0].at.date()):
        lines.append(wording.calendar_day(day))
        lines += (f"  {wording.clock(each.at)}  {text}" for each, text in pairs)
    return "\n".join(lines)


def _as_json(happenings: list[Happening]) -> list[dict[str, str]]:
    return [
        {
            "at": each.at.isoformat(timespec="seconds"),
            "event": each.event,
            "reminder": each.reminder,
        }
        | ({"reason": each.reason} if each.reason else {})
        | ({"due": each.due.isoformat(timespec="seconds")} if each.due else {})
        for each in happenings
    ]
