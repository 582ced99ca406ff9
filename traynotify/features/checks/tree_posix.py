"""A command and all that it starts, on Linux and macOS."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

assert sys.platform != "win32"

log = logging.getLogger(__name__)

MAX_SWEEPS = 10


class _Process(NamedTuple):
    pid: int
    parent: int
    session: int
    started: int = 0


class ProcessTree:
    def __init__(self, command: str, **options: Any) -> None:
        # A daemon leaves both its parent and its session, but it inherits this pipe.
        unused, tag = os.pipe()
        try:
            self._tag = f"pipe:[{os.fstat(tag).st_ino}]"
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                command, shell=True, start_new_session=True, pass_fds=[tag], **options
            )
        finally:
            os.close(unused)
            os.close(tag)
        self._started = next((each.started for each in _from_proc([self.process.pid])), 0)

    def end(self) -> None:
        """Freeze them first: a parent that died would take the way to its children with it."""
        frozen: set[int] = set()
        _send(-self.process.pid, signal.SIGSTOP)
        try:
            for _sweep in range(MAX_SWEEPS):
                if not (found := self._members() - frozen):
                    break
                frozen |= found
                for pid in found:
                    _send(pid, signal.SIGSTOP)
        except (OSError, subprocess.SubprocessError) as error:
            log.warning("Processes cannot be listed, so only a check's group is ended: %s", error)
        finally:
            for pid in (*frozen, -self.process.pid):
                _send(pid, signal.SIGKILL)

    def close(self) -> None:
        """There is nothing to let go of here."""

    def _members(self) -> set[int]:
        us = os.getpid()
        if sys.platform == "linux":
            processes = list(_from_proc(map(int, filter(str.isdigit, os.listdir("/proc")))))
        else:
            processes = list(_from_ps())
        members = {
            each.pid
            for each in processes
            if each.session == self.process.pid
            # Another command of ours holds the tag too, for the instant in which it starts.
            or (us not in each[:2] and each.started >= self._started and self._is_tagged(each.pid))
        }
        while children := {each.pid for each in processes if each.parent in members} - members:
            members |= children
        return members

    def _is_tagged(self, pid: int) -> bool:
        with suppress(OSError):  # it has ended, is another user's, or this is macOS
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    if os.readlink(f"/proc/{pid}/fd/{descriptor}") == self._tag:
                        return True
        return False


def _send(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def _from_proc(pids: Iterable[int]) -> Iterator[_Process]:
    for pid in pids:
        with suppress(OSError, IndexError):
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            yield _Process(pid, int(fields[1]), int(fields[3]), int(fields[19]))


def _from_ps() -> Iterator[_Process]:
    command = ["/bin/ps", "-A", "-o", "pid=", "-o", "ppid="]
    listing = subprocess.run(command, capture_output=True, check=True, timeout=5).stdout
    for line in listing.splitlines():
        pid, parent = map(int, line.split())
        with suppress(OSError):
            yield _Process(pid, parent, os.getsid(pid))
