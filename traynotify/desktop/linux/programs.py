"""Runs the desktop's own programs. subprocess is imported on use, since it is not small."""

import logging
import os
import threading
from collections.abc import Sequence

from traynotify.desktop.launch import is_frozen

log = logging.getLogger(__name__)

# Becomes the program, beside a watcher that ends their process group once its input closes.
_TETHER = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) 2>/dev/null & exec "$@" </dev/null 3<&-'


def environment() -> dict[str, str]:
    """Ours, less a frozen build's library path, which would break the system's programs."""
    variables = dict(os.environ)
    if is_frozen():
        variables.pop("LD_LIBRARY_PATH", None)
        if original := variables.pop("LD_LIBRARY_PATH_ORIG", ""):
            variables["LD_LIBRARY_PATH"] = original
    return variables


def installed(program: str) -> bool:
    return any(os.access(f"{folder}/{program}", os.X_OK) for folder in os.get_exec_path())


def run(command: Sequence[str], timeout: float) -> bytes:
    """Return a program's output. Raise OSError if it is missing, fails or takes too long."""
    import subprocess

    try:
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment(),
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"{command[0]} did not end within {timeout:g} s") from None
    if result.returncode:
        raise _failure(command, result.returncode, result.stderr)
    return result.stdout


def run_tethered(command: Sequence[str], timeout: float) -> str:
    """Like `run`, but the program and its children end with the app, even if that is killed.

    Return the last line that it wrote to its standard error.
    """
    import subprocess

    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHER, "sh", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=environment(),
        start_new_session=True,
    ) as child:
        try:
            child.wait(timeout)
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{command[0]} did not end within {timeout:g} s") from None
        complaints = child.communicate()[1]
    if child.returncode:
        raise _failure(command, child.returncode, complaints)
    return _last_line(complaints)


def _failure(command: Sequence[str], status: int, complaints: bytes) -> OSError:
    return OSError(_last_line(complaints) or f"{command[0]} ended with status {status}")


def _last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def start(command: Sequence[str], *, watch: float = 0) -> None:
    """Leave a program running, and reap it when it ends.

    Raise OSError if it cannot start, or fails within `watch` seconds. A later failure is logged.
    """
    import subprocess

    nothing = subprocess.DEVNULL
    child = subprocess.Popen(
        command,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        env=environment(),
        start_new_session=True,  # so that Ctrl+C on the app spares the user's editor
    )

    def reap() -> None:
        if child.wait():
            log.warning("%s ended with status %s", command[0], child.returncode)

    reaper = threading.Thread(target=reap, name=command[0], daemon=True)
    reaper.start()
    reaper.join(watch)
    if watch and child.returncode:
        raise OSError(f"{command[0]} ended with status {child.returncode}")
