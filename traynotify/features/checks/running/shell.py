"""Runs shell lines, within a time and a size. Nothing of a command outlives its timeout."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import IO

from traynotify.features.checks.model import Env, Probe
from traynotify.features.checks.running.environment import environment_for
from traynotify.features.checks.running.judging import Ending, Ran
from traynotify.store.files import MIB

if sys.platform == "win32":
    from traynotify.features.checks.running.tree_windows import ProcessTree
else:
    from traynotify.features.checks.running.tree_posix import ProcessTree

LARGEST_OUTPUT = MIB
OUTPUT_ENCODING = "oem" if sys.platform == "win32" else "utf-8"
"""What console programs write."""
LINGER = 1.0
"""Seconds for which a job left in the background may go on printing after its shell has ended."""


class Shell:
    """Any number of threads may call `run`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: set[ProcessTree] = set()
        self._stopped = False

    def stop(self) -> None:
        """End what runs, and start nothing more."""
        self._stopped = True
        for tree in list(self._running):
            tree.end()

    def run(self, probe: Probe, env: Env) -> Ran:
        if self._stopped:
            return Ran(Ending.NOT_STARTED)
        try:
            tree = ProcessTree(
                probe.command,
                cwd=self._folder,
                env=environment_for(probe.command, env, _our_environment()),
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
            )
        except (OSError, ValueError) as error:
            return Ran(Ending.NOT_STARTED, errors=str(getattr(error, "strerror", "") or error))
        self._running.add(tree)
        try:
            if self._stopped:  # while it was starting
                tree.end()
            return _follow(tree, probe.timeout)
        finally:
            self._running.discard(tree)
            tree.close()


def _follow(tree: ProcessTree, timeout: float) -> Ran:
    process, ending = tree.process, Ending.EXITED
    assert process.stdout is not None
    assert process.stderr is not None
    output, errors = _Drain(process.stdout, tree.end), _Drain(process.stderr, tree.end)
    try:
        process.wait(timeout)
    except TimeoutExpired:
        ending = Ending.TIMED_OUT
        tree.end()
        with suppress(TimeoutExpired):  # it may be root's, or be stuck in the kernel
            process.wait(LINGER)
    deadline = time.monotonic() + LINGER
    for drain in (output, errors):
        drain.join(max(0, deadline - time.monotonic()))
    if output.is_alive() or errors.is_alive():
        tree.end()
    if output.flooded or errors.flooded:
        ending = Ending.FLOODED
    return Ran(ending, process.returncode or 0, output.text(), errors.text())


class _Drain(threading.Thread):
    """A thread for each pipe, since Windows cannot wait on several."""

    def __init__(self, pipe: IO[bytes], on_flood: Callable[[], None]) -> None:
        super().__init__(name="check output", daemon=True)
        self._pipe, self._on_flood = pipe, on_flood
        self._content = bytearray()
        self.start()

    @property
    def flooded(self) -> bool:
        return len(self._content) > LARGEST_OUTPUT

    def run(self) -> None:
        with self._pipe:
            while not self.flooded and (chunk := os.read(self._pipe.fileno(), 65536)):
                self._content += chunk
            if self.flooded:
                self._on_flood()

    def text(self) -> str:
        return as_output(self._content[:LARGEST_OUTPUT].decode(OUTPUT_ENCODING, "replace"))


def as_output(text: str) -> str:
    """Trimmed, with the same line ends on every system."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").strip()


def _our_environment() -> dict[str, str]:
    if sys.platform == "linux":
        from traynotify.desktop.linux.programs import environment

        return environment()
    else:  # noqa: RET505 - mypy skips other systems' code by these branches
        return dict(os.environ)
