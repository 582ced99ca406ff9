"""Runs checks: the precheck, the command, and the memory that `changed` needs."""

import os
import re
import time
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from traynotify.core.errors import UserError
from traynotify.features.checks.model import Check, Heartbeat, Level, Probe, Result
from traynotify.features.checks.running.judging import Ending, error, judge
from traynotify.features.checks.running.shell import LARGEST_OUTPUT, Shell, as_output
from traynotify.i18n import _
from traynotify.store.files import read_file, write_file

COMMAND, PRECHECK = "command", "precheck"
NEVER_RAN = (126, 127, 9009)
"""How sh, and a batch file, say that a program is missing or cannot be started."""


class Memory(Protocol):
    """The last outputs of one check. `part` is COMMAND or PRECHECK. Both may raise UserError."""

    def differs(self, part: str, output: str) -> bool:
        """False if nothing was stored yet."""

    def store(self, part: str, output: str) -> None: ...


class Digests:
    """The app's own memory, so that it and `traynotify check` never take a change from each other."""

    def __init__(self, known: dict[str, str]) -> None:
        self.known = dict(known)

    def differs(self, part: str, output: str) -> bool:
        return part in self.known and self.known[part] != _digest(output)

    def store(self, part: str, output: str) -> None:
        self.known[part] = _digest(output)


class CacheFiles:
    def __init__(self, heartbeat: Heartbeat, check: Check, folder: Path) -> None:
        cache = folder / os.path.expanduser(heartbeat.cache_dir)
        # The digest parts names that a file system would not, and two files in one folder.
        slug = re.sub("[^A-Za-z0-9]+", "-", check.name)[:40]
        stem = f"{slug}-{_digest(f'{heartbeat.path.name}/{check.name}')[:8]}"
        self._paths = {
            COMMAND: cache / (check.cache or f"{stem}.txt"),
            PRECHECK: cache / f"{stem}.precheck.txt",
        }

    def _stored(self, part: str) -> str | None:
        content = read_file(self._paths[part], 4 * LARGEST_OUTPUT)
        return None if content is None else as_output(content.decode(errors="replace"))

    def differs(self, part: str, output: str) -> bool:
        return self._stored(part) not in (None, output)

    def store(self, part: str, output: str) -> None:
        if self._stored(part) != output:
            write_file(self._paths[part], output.encode(), alone=False)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def run_check(check: Check, shell: Shell, memory: Memory) -> Result:
    started, seen = time.monotonic(), dict[str, str]()
    try:
        result = _run(check, shell, memory, seen)
        if result.level is not Level.ERROR:  # or recovery would look like a change
            for part, output in seen.items():
                memory.store(part, output)
    except UserError as problem:
        result = error(check, _("its cache file cannot be used"), str(problem))
    return replace(result, ms=round((time.monotonic() - started) * 1000))


def _run(check: Check, shell: Shell, memory: Memory, seen: dict[str, str]) -> Result:
    def attempt(part: str, probe: Probe) -> Result:
        ran = shell.run(probe, check.env)
        has_answered = ran.ending is Ending.EXITED and ran.status not in NEVER_RAN
        if part == PRECHECK and not probe.conditions and has_answered:
            return Result(check.name, check.type, Level.OK if ran.status else Level.ACTION)
        if probe.watches_change:
            seen[part] = ran.output
        return judge(check, probe, ran, changed=part in seen and memory.differs(part, ran.output))

    gate = attempt(PRECHECK, check.precheck) if check.precheck else None
    if gate and gate.level is not Level.ACTION:
        return gate
    result = attempt(COMMAND, check.probe)
    if gate and gate.is_change and result.level not in (Level.OK, Level.ERROR):
        return replace(result, is_change=True)
    return result


def run_all(heartbeat: Heartbeat, checks: Sequence[Check], folder: Path) -> list[Result]:
    """Results are in the order of `checks`. An interrupt ends every command."""
    from concurrent.futures import ThreadPoolExecutor, wait

    shell = Shell(folder)
    with ThreadPoolExecutor(heartbeat.width) as pool:
        try:
            runs = [
                pool.submit(run_check, check, shell, CacheFiles(heartbeat, check, folder))
                for check in checks
            ]
            while wait(runs, timeout=0.5).not_done:
                pass  # on Windows, Ctrl+C cannot break an endless wait
            return [run.result() for run in runs]
        finally:
            shell.stop()
