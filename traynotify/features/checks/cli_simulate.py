"""check simulate."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from traynotify.app import clock
from traynotify.app.client import open_files
from traynotify.app.commands import Reply
from traynotify.app.commands.why import describe
from traynotify.cli.common import show
from traynotify.core.clock.localtime import day_of
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_date
from traynotify.features.checks.cli_review import file_to_review
from traynotify.features.checks.cli_run import read_aloud, select
from traynotify.features.checks.file.reader import at_line
from traynotify.features.checks.simulation import Moment, Step, parse_step, play, usual_steps
from traynotify.i18n import _
from traynotify.store.encoding import decode
from traynotify.store.files import read_file


def show_day(
    config: Path | None,
    steps: Sequence[str],
    samples: Path | None,
    only: str | None,
    day: str | None,
    as_json: bool,
) -> None:
    enabled = read_aloud(file_to_review(config)).enabled
    checks, names = select(enabled, only), [check.name for check in enabled]
    given = [
        *(_read_steps(samples, names) if samples else ()),
        *(parse_step(step, names) for step in steps),
    ]
    settings = open_files().settings
    zone = settings.zone or clock.SystemZone().current()
    date = parse_date(day) if day else day_of(clock.utc_now(), zone)
    played = play(checks, given or list(usual_steps(checks)), settings, date, zone)
    lines = [] if given else [_("No samples were given, so each check fires from 10:00 to 12:00.")]
    lines.append(wording.calendar_day(date))
    lines += [f"  {_line(each)}" for each in played.moments] or ["  " + _("No alert would come.")]
    counts = ", ".join(f"{name} {count}" for name, count in played.runs.items())
    lines.append(_("Runs: {counts}").format(counts=counts or 0))
    show(Reply("\n".join(lines), {"events": played.moments, "runs": played.runs}), as_json)


def _read_steps(path: Path, names: Sequence[str]) -> Iterator[Step]:
    if (content := read_file(path)) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=path))
    for number, line in enumerate(decode(content).text.splitlines(), 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                yield parse_step(line, names)
        except UserError as error:
            raise UserError(at_line(path, number, str(error)), error.problem.remedy) from None


def _line(moment: Moment) -> str:
    if moment.level:
        what = ": ".join(filter(None, (moment.level, moment.summary)))
    else:
        what = _("cleared") if moment.event == "cleared" else describe(moment.event, moment.reason)
    return f"{wording.clock(moment.at)}  {moment.check}  {what}"
