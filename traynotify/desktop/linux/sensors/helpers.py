"""Short-lived helper programs. The subprocess module would stay in memory all day for them."""

import contextlib
import os
import threading
import time

from traynotify.desktop.linux import kernel, programs
from traynotify.desktop.linux.sensors.source import UnreadableError
from traynotify.i18n import _

_MAX_OUTPUT_BYTES = 16 << 20
_UNTRANSLATED = {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}


class HelperPrograms:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[int] = set()
        self._closed = False

    def output(self, *command: str, package: str, timeout: float) -> bytes:
        """Return what `command` prints. One that hangs is ended, with all that it started."""
        deadline = time.monotonic() + timeout
        ours, theirs = os.pipe()
        with open(ours, "rb", buffering=0):
            try:
                pid = self._spawn(command, theirs)
            except FileNotFoundError:
                advice = _("{program} is missing. Install {package}.")
                raise UnreadableError(advice.format(program=command[0], package=package)) from None
            finally:
                os.close(theirs)
            try:
                output = _read_all(ours, deadline)
                _await_exit(pid, deadline)
            finally:
                status = self._end(pid)
        if status:
            problem = _("{program} failed with status {status}.")
            raise UnreadableError(problem.format(program=command[0], status=status))
        return output

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for pid in self._running:
                _kill(pid)

    def _spawn(self, command: tuple[str, ...], stdout: int) -> int:
        with self._lock:
            if self._closed:
                raise ConnectionAbortedError("the app is closing")
            pid: int = kernel.posix_spawnp(
                command[0],
                command,
                programs.environment() | _UNTRANSLATED,
                file_actions=[
                    (kernel.POSIX_SPAWN_DUP2, stdout, 1),
                    (kernel.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                    (kernel.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
                ],
                setpgroup=0,
            )
            self._running.add(pid)
            return pid

    def _end(self, pid: int) -> int:
        with self._lock:
            self._running.remove(pid)
            _kill(pid)  # it is not yet reaped, so the id is still its own
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _read_all(pipe: int, deadline: float) -> bytes:
    poller = kernel.poll()
    poller.register(pipe, kernel.POLLIN)
    output = bytearray()
    while (left := deadline - time.monotonic()) > 0 and poller.poll(left * 1000):
        if not (data := os.read(pipe, 1 << 16)):
            return bytes(output)
        output += data
        if len(output) > _MAX_OUTPUT_BYTES:
            raise ValueError("endless output")
    raise TimeoutError


def _await_exit(pid: int, deadline: float) -> None:
    """A program closes its output a moment before it ends."""
    while not kernel.waitid(kernel.P_PID, pid, kernel.WEXITED | kernel.WNOHANG | kernel.WNOWAIT):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


def _kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        kernel.killpg(pid, kernel.SIGKILL)
