"""The window's process. It serves until no page has been heard from for a few minutes."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
from copy import copy

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from traynotify.store.files import remove_file
from traynotify.store.logs import start_logging
from traynotify.store.paths import Folders
from traynotify.window.app import create_app
from traynotify.window.server.access import LOOPBACK, Access, access_file, publish, published
from traynotify.window.server.browser import redirect_file
from traynotify.window.server.guard import LARGEST_BODY
from traynotify.window.uploads import BACKUP_PATH, LARGEST_WITH_A_BACKUP

log = logging.getLogger(__name__)

IDLE_SECONDS = 180.0
"""An open page calls at least once a minute, even from a background tab."""
NAPS = 18


def serve_until_idle(folders: Folders, idle_seconds: float = IDLE_SECONDS) -> None:
    start_logging(folders.log)
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit())
    visited = threading.Event()
    try:
        access = _start(visited)
        publish(folders, access)
    except Exception:
        log.exception("The window could not start")  # this process has no terminal
        raise
    try:
        wait_for_silence(visited, idle_seconds)
    finally:
        if published(folders) in (access, None):
            remove_file(access_file(folders))
            remove_file(redirect_file(folders))


def _start(visited: threading.Event) -> Access:
    listener = socket.create_server((LOOPBACK, 0))
    access = Access(listener.getsockname()[1], secrets.token_hex(32), os.getpid())
    server = create_server(
        create_app(access, visited.set),
        sockets=[listener],
        threads=4,  # they take turns: see turns.py
        max_request_body_size=LARGEST_BODY + 1,
        inbuf_overflow=LARGEST_BODY + 1,  # as in uploads.py: no temporary file
        ident="traynotify",
    )
    assert isinstance(server, BaseWSGIServer)  # it has one socket
    server.channel_class = _with_room_for_a_backup(access.path + BACKUP_PATH)
    threading.Thread(target=server.run, name="window", daemon=True).start()
    return access


def _with_room_for_a_backup(path: str) -> type[HTTPChannel]:
    """Waitress stores a body before the guard is asked, so only the secret path gets that room."""

    class Parser(HTTPRequestParser):
        path: str

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if secrets.compare_digest(self.path.encode(), path.encode()):
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = LARGEST_WITH_A_BACKUP + 1

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


def wait_for_silence(visited: threading.Event, seconds: float) -> None:
    """Counts naps rather than reading a clock, so that a sleeping laptop uses up only one."""
    naps = 0
    while naps < NAPS:
        naps = 0 if visited.wait(seconds / NAPS) else naps + 1
        visited.clear()
