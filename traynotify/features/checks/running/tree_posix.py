"""A command and all that it starts, on Linux and macOS."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

assert sys.platform != "win32"

log = logging.getLogger(__name__)

MAX_SWEEPS = 10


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
        except OSError as error:
            log.warning("Processes cannot be listed, so only a check's group is ended: %s", error)
        finally:
            for pid in (*frozen, -self.process.pid):
                _send(pid, signal.SIGKILL)

    def close(self) -> None:
        """There is nothing to let go of here."""

    def _members(self) -> set[int]:
        import psutil  # only now: most commands end by themselves, and it takes over a megabyte

        us = psutil.Process()
        parents, members = {}, set()
        for pid in psutil.pids():  # process_iter would remember a former owner of an id
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                parents[pid] = process.ppid()
                # Another command of ours holds the tag too, for the instant in which it starts.
                suspect = (
                    us.pid not in (pid, parents[pid]) and process.create_time() >= us.create_time()
                )
                if os.getsid(pid) == self.process.pid or (suspect and self._is_tagged(pid)):
                    members.add(pid)
        while children := {pid for pid, parent in parents.items() if parent in members} - members:
            members |= children
        return members

    def _is_tagged(self, pid: int) -> bool:
        """psutil lists no pipes among the files that a process has open."""
        with suppress(OSError):  # it has ended, is another user's, or this is macOS
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    if os.readlink(f"/proc/{pid}/fd/{descriptor}") == self._tag:
                        return True
        return False


def _send(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)
