"""The window's process. It serves until no page has been heard from for a few minutes."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading

from traynotify.store.files import remove_file
from traynotify.store.logs import start_logging
from traynotify.store.paths import Folders
from traynotify.window.server.access import LOOPBACK, Access, access_file, publish, published
from traynotify.window.server.browser import redirect_file

log = logging.getLogger(__name__)

IDLE_SECONDS = 180.0
"""An open page calls at least once a minute, even from a background tab."""
NAPS = 18


def serve_until_idle(folders: Folders, idle_seconds: float = IDLE_SECONDS) -> None:
    start_logging(folders.log)
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit())
    visited, access = threading.Event(), None
    try:
        listener = socket.create_server((LOOPBACK, 0))
        access = Access(listener.getsockname()[1], secrets.token_hex(32), os.getpid())
        publish(folders, access)
        # Only now, so that the browser starts while the pages load. Its call waits at the socket.
        from traynotify.window.server import serving

        serving.start(listener, access, visited.set)
        wait_for_silence(visited, idle_seconds)
    except Exception:
        log.exception("The window could not start")  # this process has no terminal
        raise
    finally:
        if published(folders) in (access, None):
            remove_file(access_file(folders))
            remove_file(redirect_file(folders))


def wait_for_silence(visited: threading.Event, seconds: float) -> None:
    """Counts naps rather than reading a clock, so that a sleeping laptop uses up only one."""
    naps = 0
    while naps < NAPS:
        naps = 0 if visited.wait(seconds / NAPS) else naps + 1
        visited.clear()
