"""Carries pop-ups to the desktop on a thread of its own, so a slow desktop stalls nothing."""

import logging
import threading
from collections.abc import Callable
from queue import SimpleQueue

from traynotify.desktop.protocols import Notification, Notifier, UndeliveredError

log = logging.getLogger(__name__)


class NotifierThread:
    def __init__(self, notifier: Notifier) -> None:
        self._notifier = notifier
        self._calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._last_failure = ""
        self._thread = threading.Thread(target=self._run, name="notifier", daemon=True)
        self._thread.start()

    def show(self, compose: Callable[[], Notification], report: Callable[[bool], None]) -> None:
        """`report` is told, on the notifier's thread, whether a backend took the pop-up."""

        def call() -> None:
            taken = False
            try:
                self._notifier.show(compose())
                taken, self._last_failure = True, ""
            except UndeliveredError as error:
                if str(error) != self._last_failure:
                    log.warning("No backend took a notification: %s", error)
                self._last_failure = str(error)
            finally:
                report(taken)

        self._calls.put(call)

    def reword(self, notification: Notification, failed: Callable[[], None]) -> None:
        """If that fails, the pop-up is withdrawn, since its old words must not stay."""

        def call() -> None:
            try:
                self._notifier.reword(notification)
            except UndeliveredError as error:
                log.warning("A notification could not be reworded: %s", error)
                self._notifier.withdraw(notification.key)
                failed()

        self._calls.put(call)

    def withdraw(self, key: str) -> None:
        self._calls.put(lambda: self._notifier.withdraw(key))

    def finish(self, timeout: float) -> None:
        self._calls.put(None)
        self._thread.join(timeout)

    def _run(self) -> None:
        while call := self._calls.get():
            try:
                call()
            except Exception:
                log.exception("The notification backend failed")
