"""preview and simulate: the app's own rules, played ahead of time."""

from collections.abc import Iterator
from datetime import UTC, datetime, time
from itertools import groupby
from pathlib import Path

import click

from traynotify.app import clock
from traynotify.app.client import is_running, open_current_files
from traynotify.app.commands import Reply
from traynotify.app.commands.why import describe, was_due
from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.cli.common import json_option, show
from traynotify.core.clock.localtime import DAY, day_of, on_day
from traynotify.core.errors import Problem, UserError
from traynotify.core.language import wording
from traynotify.core.simulation import playing, scenario
from traynotify.core.simulation.playing import Happening
from traynotify.desktop.advice import in_full
from traynotify.i18n import _
from traynotify.store.encoding import decode, not_utf8
from traynotify.store.files import read_file
from traynotify.store.loose_json import parse_object

MAX_PREVIEWED = 20_000

Row = tuple[datetime, str]


@click.command(help=_("List the coming reminders, if you stay at the keyboard and answer none."))
@click.option("--days", type=click.IntRange(1, 366), default=1, help=_("How far to look ahead."))
@json_option
def preview(days: int, as_json: bool) -> None:
    service = open_current_files()
    foreseen = [warning for each in features() for warning in each.foresee(service, days)]
    coming = playing.preview(service.engine, days, MAX_PREVIEWED, running=is_running())
    warnings = [*service.problems(), *service.warnings(), *foreseen]
    if len(coming) == MAX_PREVIEWED:
        warnings.append(_("Only the first {count} are listed.").format(count=MAX_PREVIEWED))
    rows = [_row(each.at, names.label(each.reminder, service.settings)) for each in coming]
    nothing = "" if rows else in_full(Problem(_("No reminder comes in that time."), "status"))
    rows = sorted([*_from_calendar(service, days), *rows], key=lambda row: row[0])
    text = "\n".join(filter(None, [_by_day(rows), nothing]))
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
        happenings, doubts = scenario.play(document, clock.SystemZone().current(), clock.utc_now())
    except UserError as error:
        raise UserError(f"{file}: {error}", error.problem.remedy) from None
    rows = [_row(each.at, f"{each.reminder}  {_outcome(each)}") for each in happenings]
    text = _by_day(rows) or _("No reminder appears.")
    show(Reply(text, _as_json(happenings), [*warnings, *doubts]), as_json)


def _outcome(happening: Happening) -> str:
    at = happening.at
    return describe(happening.event, happening.reason) + was_due(
        happening.due, at, at.tzinfo or UTC
    )


def _from_calendar(service: Service, days: int) -> Iterator[Row]:
    now, end, zone = service.now, service.now + days * DAY, service.zone
    for day in service.context.days_off:
        if day_of(now, zone) <= day <= day_of(end, zone):
            yield on_day(day, time(), zone).astimezone(zone), _("Day off")
    for each in service.engine.holds.meetings.spans:
        if now < each.end and each.start < end:
            until = wording.moment(each.end, each.start, zone)
            yield _row(
                each.start.astimezone(zone), _("In a meeting until {time}").format(time=until)
            )


def _row(at: datetime, text: str) -> Row:
    return at, f"{wording.clock(at)}  {text}"


def _by_day(rows: list[Row]) -> str:
    lines = []
    for day, of_that_day in groupby(rows, lambda row: row[0].date()):
        lines.append(wording.calendar_day(day))
        lines += (f"  {text}" for _at, text in of_that_day)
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
