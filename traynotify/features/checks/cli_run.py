"""`traynotify check` itself: find the file, run it once, and print."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from traynotify.app.client import open_files
from traynotify.cli.common import print_json
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.desktop.advice import in_full
from traynotify.features.checks import output
from traynotify.features.checks.file.reader import parse_heartbeat, read_content
from traynotify.features.checks.model import FILE_NAME, Check, Heartbeat, Level, Probe, Result
from traynotify.features.checks.running.runner import run_all
from traynotify.i18n import _
from traynotify.store.paths import find_folders


class NoFileError(UserError):
    pass


def find_file(config: Path | None) -> tuple[Path, Path]:
    """The file, and the folder that its commands and relative paths use."""
    here, config_folder = Path(os.curdir), find_folders().config
    if config:
        return config.expanduser(), here
    for folder in (here, config_folder):
        if os.path.lexists(folder / FILE_NAME):
            return folder / FILE_NAME, folder
    message = _("There is no {file} here or in {folder}.")
    raise NoFileError(message.format(file=FILE_NAME, folder=config_folder), "check init")


def read_aloud(path: Path) -> Heartbeat:
    heartbeat = parse_heartbeat(read_content(path), path)
    for warning in heartbeat.warnings:
        printing.warn(warning)
    return heartbeat


def select(checks: list[Check], only: str | None) -> list[Check]:
    if only is None:
        return checks
    if chosen := [check for check in checks if check.name == only]:
        return chosen
    from traynotify.features.checks.simulation import no_such_check

    raise no_such_check(only, [check.name for check in checks])


def run(config: Path | None, only: str | None, mode: str) -> bool:
    """True if something needs attention."""
    settings = open_files().settings
    try:
        path, folder = find_file(config)
        heartbeat = read_aloud(path)
    except NoFileError:
        if not settings.tasks.folder:
            raise
        heartbeat, folder = Heartbeat(Path(FILE_NAME), output=None), Path()
    tasks = _tasks_check(heartbeat, settings.tasks.folder)
    checks = select(sorted([*heartbeat.enabled, *tasks], key=lambda check: check.type), only)
    if mode == "dry_run":
        printing.say(output.dry_run(checks))
        return False
    started = time.monotonic()
    with _signals_as_interrupts():
        own = iter(run_all(heartbeat, [check for check in checks if check not in tasks], folder))
    results = [_count_tasks(check) if check in tasks else next(own) for check in checks]
    total_ms = round((time.monotonic() - started) * 1000)
    if summary := output.summary_path(heartbeat, folder):
        try:
            output.write_summary(summary, results, datetime.now().astimezone(settings.zone))
        except UserError as error:
            printing.warn(str(error))  # the checks did run, and the exit status is about them
    _print(results, total_ms, mode)
    return any(result.triggered for result in results)


def _print(results: list[Result], total_ms: int, mode: str) -> None:
    if mode == "quiet":
        return
    if mode == "as_json":
        print_json(output.as_json(results, total_ms))
    else:
        printing.say(output.brief(results) if mode == "brief" else output.full(results, total_ms))
    for result in results:
        if result.hint:  # apart, since scripts know a failure's summary to the letter
            printing.warn(_("{name} failed. {hint}").format(name=result.name, hint=result.hint))


def _tasks_check(heartbeat: Heartbeat, folder: str | None) -> list[Check]:
    """The task files count as one more collector. A check of the user's own keeps its name."""
    name = "tasks"
    while any(check.name == name for check in heartbeat.enabled):
        name += "_"
    return [Check(name, "collector", Probe(f"(reads {folder})"))] if folder else []


def _count_tasks(check: Check) -> Result:
    from traynotify.features.tasks.commands import task_attention

    started, level = time.monotonic(), Level.ACTION
    try:
        summary = task_attention(open_files())
    except UserError as error:
        level, summary = Level.ERROR, f"ERROR: {in_full(error.problem)}"
    ms = round((time.monotonic() - started) * 1000)
    if summary is None:
        return Result(check.name, check.type, ms=ms)
    return Result(check.name, check.type, level, plain(summary, 500), ms)


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """The commands have sessions of their own, so a signal to us would leave them running."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
