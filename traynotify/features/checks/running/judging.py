"""From what a command printed to a level and a summary. It runs nothing."""

import re
from enum import Enum, auto

from msgspec import Struct

from traynotify.core.language.text import plain
from traynotify.features.checks.file.conditions import Sample
from traynotify.features.checks.file.fields import parse_json
from traynotify.features.checks.model import Check, Level, Probe, Result
from traynotify.i18n import _

OUTPUT_SHOWN = 200
ERROR_SHOWN = 100
LONGEST_SUMMARY = 500

_TERMINAL_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))"


class Ending(Enum):
    EXITED = auto()
    TIMED_OUT = auto()
    FLOODED = auto()
    NOT_STARTED = auto()


class Ran(Struct, frozen=True):
    ending: Ending
    status: int = 0
    output: str = ""
    errors: str = ""


def judge(check: Check, probe: Probe, ran: Ran, *, changed: bool) -> Result:
    """`probe` is the check's own, or its precheck."""
    if ran.ending is not Ending.EXITED or ran.status:
        return _failed(check, probe, ran)
    document = None
    if probe.is_json or (check.summary and check.summary.reads_json):
        try:
            document = parse_json(ran.output)
        except ValueError:
            if probe.is_json:
                return error(check, _("invalid JSON: {output}").format(output=_shown(ran)))
    sample, lacks_number = Sample(ran.output, document, changed), False
    for level, condition in probe.conditions:
        if fires := condition.test(sample):
            is_change = changed and condition.watches_change
            return Result(check.name, check.type, level, _summary(check, sample), 0, is_change)
        lacks_number |= fires is None
    if lacks_number:
        reason = _("no number to compare: {output}").format(output=_shown(ran))
        return error(
            check, reason, _("Make it print a plain number, such as 1234.5, with no comma.")
        )
    return Result(check.name, check.type)


def error(check: Check, reason: str, hint: str = "") -> Result:
    summary = f"ERROR: {_one_line(reason, ERROR_SHOWN)}"
    return Result(check.name, check.type, Level.ERROR, summary, hint=hint)


def _failed(check: Check, probe: Probe, ran: Ran) -> Result:
    match ran.ending:
        case Ending.TIMED_OUT:
            reason = _("timed out after {seconds} s").format(seconds=f"{probe.timeout:g}")
            return error(check, reason, _("If it needs longer, raise its `timeout`."))
        case Ending.FLOODED:
            return error(check, _("more than 1 MiB of output"), _("Make it print less."))
        case Ending.NOT_STARTED:
            return error(check, _("could not start: {reason}").format(reason=ran.errors))
    hint = _(
        "If it needs a variable that it does not name, list that under `env`, or use `env: all`."
    )
    reason = ran.output or ran.errors or _("exit status {status}").format(status=ran.status)
    return error(check, reason, "" if check.env.everything else hint)


def _shown(ran: Ran) -> str:
    return ran.output[: 10 * ERROR_SHOWN] or _("(no output)")


def _summary(check: Check, sample: Sample) -> str:
    if check.summary:
        return _one_line(check.summary.fill(sample), LONGEST_SUMMARY)
    return _one_line(sample.text, OUTPUT_SHOWN)


def _one_line(text: str, limit: int) -> str:
    return plain(re.sub(_TERMINAL_ESCAPE, "", text[: 10 * limit])[:limit], limit)
