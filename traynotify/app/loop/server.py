"""Takes requests on the control channel's threads, and waits for the scheduler's replies."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import msgspec

from traynotify import __version__
from traynotify.app.commands import Reply, Request, not_a_request
from traynotify.app.commands.feed import EVENTS, Cursor
from traynotify.app.loop.scheduler import Scheduler
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.channel.serving import Server
from traynotify.store.channel.transport import WHICH_VERSION

POLL_SECONDS = 5.0
"""How soon the thread of a client that has left is free again."""


class CommandServer:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._waiting: set[SimpleQueue[Reply[Any]]] = set()
        self._closed = False

    @contextmanager
    def listening(self, state_folder: Path) -> Iterator[Server]:
        try:
            server = Server(state_folder, self.answer)
        except OSError as error:
            message = _(
                "Commands cannot reach the app: {reason}. Check the temporary folder's permissions."
            )
            raise UserError(message.format(reason=error)) from error
        try:
            yield server
        finally:
            self._turn_away()
            server.close()

    def answer(self, message: bytes, is_waiting: Callable[[], bool]) -> bytes:
        """Once `is_waiting` says that the client has given up, its command goes no further."""
        if message == WHICH_VERSION:
            return __version__.encode()
        try:
            request = msgspec.json.decode(message, type=Request)
            if request.command == EVENTS:
                return self._events_since(msgspec.convert(request.args, Cursor), is_waiting)
        except (ValueError, msgspec.MsgspecError, RecursionError) as error:
            return _encoded(Reply(error=str(not_a_request(error))))
        replies: SimpleQueue[Reply[Any]] = SimpleQueue()
        self._waiting.add(replies)
        try:
            self._scheduler.ask(request, replies.put, is_waiting)
            if self._closed:
                replies.put(Reply(closed=True))
            while is_waiting():
                with suppress(Empty):
                    reply = replies.get(timeout=POLL_SECONDS)
                    return json.dumps(reply.data).encode() if request.bare else _encoded(reply)
            return b""
        finally:
            self._waiting.discard(replies)

    def _events_since(self, cursor: Cursor, is_waiting: Callable[[], bool]) -> bytes:
        try:
            return _encoded(Reply(data=self._scheduler.feed.fetch(cursor, is_waiting)))
        except UserError as error:
            return _encoded(Reply(error=error.problem))

    def _turn_away(self) -> None:
        """Requests that the scheduler never saw go back, to be run on the files."""
        self._closed = True
        for replies in list(self._waiting):
            replies.put(Reply(closed=True))


def _encoded(reply: Reply[Any]) -> bytes:
    # A file's name need not be valid text.
    return json.dumps(msgspec.to_builtins(reply), ensure_ascii=False).encode(errors="replace")
