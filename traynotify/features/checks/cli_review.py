"""check trust and check lint: looking a file over."""

from collections.abc import Iterator
from pathlib import Path

from traynotify.app.client import call
from traynotify.app.commands import Reply
from traynotify.cli.common import confirm, has_terminal, show
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.features.checks.cli_run import NoFileError, find_file, read_aloud
from traynotify.features.checks.commands import Trust
from traynotify.features.checks.file.lint import Remark, lint
from traynotify.features.checks.file.reader import at_line, parse_heartbeat, read_content
from traynotify.features.checks.model import Check, Heartbeat
from traynotify.features.checks.output import summary_path, visible
from traynotify.features.checks.running.environment import named_in
from traynotify.features.checks.trust import Terms, TrustStore, full_path
from traynotify.features.checks.trusted import present_terms
from traynotify.i18n import _
from traynotify.store.paths import find_folders
from traynotify.store.versioned import DamagedError


def file_to_review(config: Path | None) -> Path:
    """As for running it, or else the trusted one: the tray's message may be read in any folder."""
    try:
        return find_file(config)[0]
    except NoFileError:
        if before := _terms_before():
            return Path(before.path)
        raise


def _terms_before() -> Terms | None:
    try:
        trust = TrustStore(find_folders()).load()
    except DamagedError:
        return None  # trusting anew is the cure
    return trust.terms if trust else None


def ask_for_trust(config: Path | None, yes: bool) -> None:
    heartbeat = read_aloud(full_path(file_to_review(config)))
    terms = present_terms(find_folders(), heartbeat)
    printing.say("\n".join(_terms_in_words(heartbeat, terms, _terms_before())))
    if not yes:
        if not has_terminal():
            raise UserError(_("Nothing was trusted. To trust these commands, add --yes."))
        if not confirm(_("May the app run these commands unattended?")):
            printing.say(_("Nothing was changed."))
            return
    show(call(Trust(terms.path, terms.digest)))


def _terms_in_words(heartbeat: Heartbeat, terms: Terms, before: Terms | None) -> Iterator[str]:
    folder = heartbeat.path.parent
    yield _("These commands would run as you, in {folder}:").format(folder=visible(str(folder)))
    for check in heartbeat.checks:
        notes = [] if check.enabled else [_("switched off")]
        if (
            before
            and before.path == terms.path
            and before.seals.get(check.name) != terms.seals[check.name]
        ):
            notes.append(_("changed") if check.name in before.seals else _("new"))
        yield f"\n  {visible(check.name)}" + "".join(f" ({note})" for note in notes)
        yield from (f"    {line}" for line in _check_in_words(check))
    yield ""
    if output := summary_path(heartbeat, folder):
        yield _("The app would keep rewriting {path}.").format(path=visible(str(output)))
    if before and before.path != terms.path:
        yield _("It would no longer run {path}.").format(path=visible(before.path))


def _check_in_words(check: Check) -> Iterator[str]:
    for probe in check.probes:
        prompt = "precheck $" if probe is check.precheck else "$"
        yield from (f"{prompt} {visible(line)}" for line in probe.command.split("\n"))
    env = check.env
    names = {*env.names, *(name for probe in check.probes for name in named_in(probe.command))}
    variables = [*sorted(names), *map("=".join, env.values)]
    if env.everything:
        yield _("It sees all of your variables, secrets included.")
    elif variables:
        yield _("Variables: {names}").format(names=visible(", ".join(variables)))
    if check.route:
        where = _describe_route(check.route) or _("no such route yet, so nothing is sent")
        yield _("Its alerts go to {route}: {where}").format(route=check.route, where=visible(where))


def _describe_route(name: str) -> str | None:
    from traynotify.features.forwarding import routes

    return routes.describe(find_folders(), name)


def show_lint(config: Path | None, as_json: bool) -> bool:
    """True if it found anything."""
    path = file_to_review(config)
    heartbeat = parse_heartbeat(read_content(path), path)
    findings: list[Remark] = lint(heartbeat, lambda name: _describe_route(name) is not None)
    lines = [*heartbeat.warnings, *(at_line(path, each.line, each.text) for each in findings)]
    text = "\n".join(lines) or _("Nothing to point out in {path}.").format(path=path)
    show(Reply(text, {"findings": findings, "warnings": heartbeat.warnings}), as_json)
    return bool(lines)
