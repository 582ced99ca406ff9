"""Takes requests on the control channel's threads, and waits for the scheduler's replies."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

import msgspec

from traynotify.app.commands import Reply, Request
from traynotify.app.loop.scheduler import Scheduler
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.channel import transport

REPLY_TIMEOUT = 30.0


class CommandServer:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._waiting: set[SimpleQueue[Reply]] = set()
        self._closed = False

    @contextmanager
    def listening(self, state_folder: Path) -> Iterator[transport.Server]:
        try:
            server = transport.Server(state_folder, self.answer)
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

    def answer(self, message: bytes) -> bytes:
        try:
            request = msgspec.json.decode(message, type=Request)
        except (ValueError, msgspec.MsgspecError, RecursionError) as error:
            return Reply(error=_("That is not a request: {reason}").format(reason=error)).encode()
        replies: SimpleQueue[Reply] = SimpleQueue()
        self._waiting.add(replies)
        try:
            self._scheduler.ask(request, replies.put)
            reply = Reply(closed=True) if self._closed else replies.get(timeout=REPLY_TIMEOUT)
            return json.dumps(reply.data).encode() if request.bare else reply.encode()
        except Empty:
            return Reply(error=_("The app is busy. Try again in a moment.")).encode()
        finally:
            self._waiting.discard(replies)

    def _turn_away(self) -> None:
        """Requests that the scheduler never saw go back, to be run on the files."""
        self._closed = True
        for replies in list(self._waiting):
            replies.put(Reply(closed=True))
