"""Has waitress serve the pages, on a thread."""

import secrets
import socket
import threading
from collections.abc import Callable
from copy import copy

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from traynotify.window.app import create_app
from traynotify.window.server.access import Access
from traynotify.window.server.guard import LARGEST_BODY
from traynotify.window.uploads import BACKUP_PATH, LARGEST_WITH_A_BACKUP


def start(listener: socket.socket, access: Access, on_visit: Callable[[], None]) -> None:
    server = create_server(
        create_app(access, on_visit),
        sockets=[listener],
        threads=4,  # they take turns: see turns.py
        max_request_body_size=LARGEST_BODY + 1,
        inbuf_overflow=LARGEST_BODY + 1,  # as in uploads.py: no temporary file
        ident="traynotify",
    )
    assert isinstance(server, BaseWSGIServer)  # it has one socket
    server.channel_class = _with_room_for_a_backup(access.path + BACKUP_PATH)
    threading.Thread(target=server.run, name="window", daemon=True).start()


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
