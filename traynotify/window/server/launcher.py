"""Finds the window's server, or starts one that outlives this command. Or starts the app."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from traynotify.core.errors import UserError
from traynotify.desktop.launch import own_command, unnoticed
from traynotify.i18n import _
from traynotify.store.channel import transport
from traynotify.store.files import CannotWriteError, make_folder
from traynotify.store.paths import Folders, for_others
from traynotify.window.server.access import LOOPBACK, Access, published

T = TypeVar("T")

TIMEOUT = 30.0


@contextmanager
def running_server(folders: Folders) -> Iterator[Access]:
    """A new one is handed over once it listens. Leaving waits until it has answered."""
    known = published(folders)
    if known and _answers(known):
        yield known
        return
    server, deadline = _start(folders, "open", "--serve"), time.monotonic() + TIMEOUT

    def wait_for(found: Callable[[], T | None]) -> T:
        while time.monotonic() < deadline:
            has_ended = server.poll() is not None
            if result := found():
                return result
            if has_ended:
                break
            time.sleep(0.01)
        message = _("The window could not start. The log in {folder} says why.")
        raise UserError(message.format(folder=for_others(folders.log)))

    access = wait_for(lambda: new if (new := published(folders)) != known else None)
    yield access
    wait_for(lambda: _answers(access))


def start_app(folders: Folders) -> "subprocess.Popen[bytes]":
    app, deadline = _start(folders), time.monotonic() + TIMEOUT
    while not transport.is_listening(folders.state):
        if app.poll() or time.monotonic() > deadline:  # with 0 it has left the field to another
            message = _("traynotify could not start. The log in {folder} says why.")
            raise UserError(message.format(folder=for_others(folders.log)))
        time.sleep(0.05)
    return app


def _answers(access: Access) -> bool:
    """Another program may have the port by now, but only ours can give the right cookie."""
    import http.client  # only now, so that a new server need not wait for it

    try:
        with closing(http.client.HTTPConnection(LOOPBACK, access.port, timeout=5)) as connection:
            connection.request("GET", access.link("today").removeprefix(access.origin))
            return access.cookie in connection.getresponse().getheader("Set-Cookie", "")
    except (OSError, OverflowError, http.client.HTTPException):
        return False


def _start(folders: Folders, *arguments: str) -> "subprocess.Popen[bytes]":
    try:
        make_folder(folders.state)
    except OSError as error:
        raise CannotWriteError(folders.state, error) from error
    return subprocess.Popen(
        [*own_command(), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Tells a frozen build that the child is a program of its own, which will outlive us.
        env=os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"},
        **unnoticed(own_group=True),
    )
