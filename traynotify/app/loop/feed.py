"""What `traynotify events` reads. Readers come to fetch it, so one that stalls holds nothing up."""

import os
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from traynotify.app.commands.feed import Batch, Cursor, status_line
from traynotify.app.service import Service
from traynotify.core.clock.localtime import iso
from traynotify.core.errors import UserError
from traynotify.i18n import _

KEPT = 500
MAX_READERS = 16
"""Each takes one of the channel's places, and commands need the rest."""
LOOKS_PER_ASK = 12
SECONDS_PER_LOOK = 5.0
"""How soon the place of a reader that has left is free again."""


class Feed:
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._run = os.urandom(8).hex()
        self._news = threading.Condition()
        self._lines: deque[dict[str, Any]] = deque(maxlen=KEPT)
        self._count = 0
        self._readers = 0
        self._status: object = None
        """As last told. It is worked out only while someone reads."""

    def publish(self, service: Service) -> None:
        """On the scheduler's thread, once all that happened is on disk."""
        records, service.unpublished = service.unpublished, []
        lines: list[dict[str, Any]] = [
            {
                "at": iso(each.at, service.zone),
                "event": each.event,
                "reminder": each.reminder or None,
            }
            | ({"reason": each.reason} if each.reason else {})
            | ({"due": iso(each.due, service.zone)} if each.due else {})
            for each in records
        ]
        with self._news:
            line = status_line(service) if self._readers else {}
            status = line and {**line, "at": None}
            lines += [line] if status and status != self._status else []
            self._status = status
            self._lines += lines
            self._count += len(lines)
            if lines:
                self._news.notify_all()

    def fetch(self, cursor: Cursor, is_waiting: Callable[[], bool]) -> Batch:
        """On a reader's thread: what has come since `cursor`, once there is any or a minute is over."""
        with self._news:
            if self._readers >= MAX_READERS:
                message = _("{n} programs are following the events already. End one of them.")
                raise UserError(message.format(n=MAX_READERS))
            seen = cursor.seen if cursor.run == self._run else 0 if cursor.run else self._count
            if cursor.run != self._run or not self._status:
                self._status = None
                self._wake()
            self._readers += 1
            try:
                for _look in range(LOOKS_PER_ASK):
                    if self._news.wait_for(lambda: self._count > seen, SECONDS_PER_LOOK):
                        break
                    if not is_waiting():
                        break
            finally:
                self._readers -= 1
            new = max(self._count - seen, 0)
            lines = list(self._lines)[-new:] if new else []
            return Batch(Cursor(self._run, self._count), lines, lost=new - len(lines))
