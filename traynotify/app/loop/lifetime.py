"""Starts the app, once for each user, and ends it cleanly."""

import logging
import os
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from traynotify.app.loop import memory
from traynotify.app.loop.inbox import Inbox
from traynotify.core.errors import UserError
from traynotify.desktop import open_desktop, system_alarm
from traynotify.desktop.protocols import Desktop, Tray
from traynotify.store.channel import transport
from traynotify.store.lock import Lock
from traynotify.store.logs import start_logging
from traynotify.store.paths import Folders

log = logging.getLogger(__name__)

LOCK_TIMEOUT = 15.0


def run_app(folders: Folders, on_start: Callable[[], object]) -> bool:
    """Run until told to quit. False, at once, if this user's app is running already."""
    lock, inbox = Lock(folders.state), Inbox()
    if not _become_the_app(lock, folders):
        return False
    try:
        start_logging(folders.log)
        memory.keep_one_heap()
        signals = _Signals(inbox.stop)
        with closing(open_desktop(inbox, folders.cache)) as desktop:
            signals.tray = desktop.tray
            _serve(folders, inbox, desktop, on_start)
    finally:
        lock.release()
    return True


def _serve(
    folders: Folders, inbox: Inbox, desktop: Desktop, on_start: Callable[[], object]
) -> None:
    # Most of the app loads only here, so that the icon need not wait for it.
    from traynotify.app.clock import SystemZone
    from traynotify.app.loop.scheduler import Scheduler
    from traynotify.app.loop.server import CommandServer

    try:
        inbox.alarm = system_alarm()
    except OSError as error:
        log.info("The files and the clock will be polled: %s", error)
    scheduler = Scheduler(folders, inbox, desktop, SystemZone())
    with CommandServer(scheduler).listening(folders.state) as server:
        thread = threading.Thread(
            target=scheduler.run, args=[server], name="scheduler", daemon=True
        )
        on_start()
        thread.start()
        try:
            desktop.tray.run()
        finally:
            inbox.stop()
            thread.join(1.5)
    if scheduler.failure:
        raise UserError(scheduler.failure)


class _Signals:
    """Each ends the app, but for a closing terminal while there is a tray to quit it from."""

    def __init__(self, stop: Callable[[], None]) -> None:
        self._stop = stop
        self.tray: Tray | None = None
        for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
                signal.signal(number, lambda number, _frame: self._react(number))
        if sys.platform == "linux":
            # Handlers run on the main thread, which sleeps on if the kernel picked another one.
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            signal.set_wakeup_fd(writer)
            threading.Thread(target=self._wait, args=[reader], name="signals", daemon=True).start()

    def _wait(self, reader: int) -> None:
        while number := os.read(reader, 1):
            self._react(number[0])

    def _react(self, number: int) -> None:
        if number == getattr(signal, "SIGHUP", None) and self.tray and self.tray.health().works:
            _let_go_of_the_terminal()
        else:
            self._stop()


def _let_go_of_the_terminal() -> None:
    """Writing to it would fail from now on."""
    with open(os.devnull, "r+b") as nothing:
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError, ValueError):  # it is closed already
                if stat.S_ISCHR(os.fstat(stream.fileno()).st_mode):  # a log file stays
                    os.dup2(nothing.fileno(), stream.fileno())


def _become_the_app(lock: Lock, folders: Folders) -> bool:
    """The lock's holder is an app, which listens, or a command, which is soon gone."""
    deadline = time.monotonic() + LOCK_TIMEOUT
    while not transport.is_listening(folders.state):
        if lock.acquire():
            return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return False
