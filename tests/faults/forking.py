"""Commands and apps forked from a warm process, so that thousands can be started and killed."""

import importlib
import io
import os
import pkgutil
import shlex
import shutil
import signal
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from datetime import UTC, datetime
from pathlib import Path

from tests.running import Result, without_desktop
from traynotify.app import clock
from traynotify.app.client import is_running
from traynotify.cli.launch import launch
from traynotify.cli.main import run
from traynotify.store.channel.address import socket_paths

CRASHED = 99
NOW = datetime(2026, 3, 20, 12, tzinfo=UTC)


@contextmanager
def scratch_home():
    """A home with no desktop, in a folder that goes afterwards. This process must have no threads."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        home.mkdir()
        os.environ["TRAYNOTIFY_HOME"] = str(home)
        environment = without_desktop(
            XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, TZ="UTC", LC_ALL="C.UTF-8", LANGUAGE=""
        )
        os.environ.clear()
        os.environ.update(environment)
        try:
            yield home
        finally:
            for path in socket_paths(str(home)):
                Path(path).unlink(missing_ok=True)


def import_commands():
    for package in ("traynotify.cli", "traynotify.app", "traynotify.features"):
        path = importlib.import_module(package).__path__
        for module in pkgutil.walk_packages(path, f"{package}."):
            if not module.name.endswith(("windows", "macos", ".page")):
                importlib.import_module(module.name)


def warm_up():
    import_commands()
    command("status")


def stop_the_clock():
    """Two runs of a command then write the same, and no run straddles the end of a day."""
    clock.utc_now = lambda: NOW


def refill(home, source=None):
    shutil.rmtree(home)
    if source:
        shutil.copytree(source, home)
    else:
        home.mkdir()


def command(line, typing=""):
    """Run a command line, or a list of its words, in this process."""
    sys.stdin = io.TextIOWrapper(io.BytesIO(typing.encode()))
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run(shlex.split(line) if isinstance(line, str) else line)
    return Result(code, out.getvalue(), err.getvalue())


def fork(work):
    """Return the id of a child that exits with what `work` returns."""
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    code = CRASHED
    try:
        code = work()
    except BaseException:  # noqa: BLE001 - a child must never return into its parent's code
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(code)


def wait(pid):
    """The exit code, which is negative after a signal."""
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def kill(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    return wait(pid)


def be_the_app():
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return launch([])


def wait_for_the_app():
    deadline = time.monotonic() + 60
    while not is_running():
        assert time.monotonic() < deadline, "the app did not start"
        time.sleep(0.005)
