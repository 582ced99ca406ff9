"""What is allowed in a heartbeat file, but probably not meant."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from traynotify.core.language.parsing import quoted
from traynotify.features.checks.model import Check, Heartbeat
from traynotify.i18n import _

_SECRET_WORD = r"(?:password|passwd|secret|token|api[-_]?key|access[-_]?key)"
# Not a variable, a substitution or a file's name.
_LITERAL = r"""\\?["']?+(?![$%`@<(/~-])[^\s"'&;|]{4}"""
_SECRETS = (
    rf"{_SECRET_WORD}\\?[\"']? ?[=:] ?{_LITERAL}",
    rf"--{_SECRET_WORD} {_LITERAL}",
    rf"[?&](?:key|sig|auth)={_LITERAL}",
    rf"\b(?:bearer|authorization: ?(?:basic|token)) {_LITERAL}",
    rf"(?:://|\s-u ?|--user[ =])[\"']?[^\s:/\"']{{1,100}}:(?![0-9]+(?:[/\s\"']|$)){_LITERAL}",
    r"(?-i:\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk-|sk_live_|AKIA)[A-Za-z0-9_-]{16})",
    r"hooks\.slack\.com/services/\w|discord(?:app)?\.com/api/webhooks/[0-9]+/\w|/bot[0-9]+:\w",
)


class Remark(Struct, frozen=True):
    line: int
    name: str
    kind: str
    text: str


def lint(heartbeat: Heartbeat, has_route: Callable[[str], bool]) -> list[Remark]:
    """No finding repeats the secret that it is about."""
    return [
        Remark(check.line, check.name, kind, text.format(name=quoted(check.name)))
        for check in heartbeat.checks
        for kind, text in _warnings(check, has_route)
    ]


def has_secret(text: str) -> bool:
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in _SECRETS)


def _warnings(check: Check, has_route: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    texts = [*(probe.command for probe in check.probes), *map("=".join, check.env.values)]
    warnings = {
        "no_condition": not check.probe.conditions
        and _(
            "{name} has no condition, so it speaks only if it fails. Add alert, warn or critical."
        ),
        "inline_secret": any(map(has_secret, texts))
        and _("{name} seems to hold a secret. Keep that in a variable, and write $NAME here."),
        "no_cooldown": check.cooldown is None
        and _(
            "{name} has no cooldown, so it may repeat every 30 minutes. Set one here or in settings."
        ),
        "unknown_route": bool(check.route and not has_route(check.route))
        and _("{name} names a route that does not exist. Add it first."),
        "no_route": bool(check.escalate_after and not check.route)
        and _("{name} has escalate_after, but no route to send it by. Add `route`."),
    }
    return ((kind, text) for kind, text in warnings.items() if text)
