"""Lets a thread sleep until its time, a ring, a change of the clock, or an edit to a file."""

import math
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from traynotify.desktop.linux import kernel, libc
from traynotify.desktop.linux.file_watch import MOUNTS, FileWatch

SETTLING_TIME = 3.0
"""Seconds of quiet after an edit. A save can take several steps, and some editors save as you type."""
LONGEST_SETTLING = 20.0


class LinuxAlarm:
    """Its descriptors last as long as the process. Making one may raise OSError."""

    def __init__(self) -> None:
        flags = kernel.O_CLOEXEC | kernel.O_NONBLOCK
        self._files = FileWatch()
        self._bell = kernel.eventfd(0, flags)
        self._clock = libc.watch_clock(flags)
        self._mounts = os.open(MOUNTS, flags)
        self._poller = kernel.poll()
        self._poller.register(self._mounts, kernel.POLLPRI)
        for descriptor in (self._bell, self._clock, self._files.descriptor):
            self._poller.register(descriptor, kernel.POLLIN)
        self._paths: Collection[Path] | None = None
        """None once their watches may be out of date."""
        self.heard_a_change = False
        self._rings_at = self._settles_at = self._settles_by = math.inf

    def ring(self) -> None:
        kernel.eventfd_write(self._bell, 1)

    def follow(self, paths: Collection[Path]) -> bool:
        if paths != self._paths or not self._files.hears_all:
            self._paths = paths
            if self._files.follow(paths):  # it may have changed between its reading and now
                self._let_settle()
        return self._files.hears_all

    def set(self, seconds: float) -> None:
        self._rings_at, self.heard_a_change = time.monotonic() + seconds, False

    def wait(self) -> bool:
        left = min(self._rings_at, self._settles_at) - time.monotonic()
        ready = dict(self._poller.poll(max(left, 0) * 1000))
        if self._bell in ready:
            kernel.eventfd_read(self._bell)
        if self._mounts in ready or (self._files.descriptor in ready and self._files.has_news()):
            self._paths = None
            self._let_settle()
        if self._clock in ready:
            with suppress(OSError):  # ECANCELED is its way to say that the clock has moved
                os.read(self._clock, 8)
            self.heard_a_change = True
        if self._settles_at <= time.monotonic():
            self._settles_at = self._settles_by = math.inf
            self.heard_a_change = True
        return self.heard_a_change or self._rings_at <= time.monotonic()

    def _let_settle(self) -> None:
        now = time.monotonic()
        self._settles_by = min(self._settles_by, now + LONGEST_SETTLING)
        self._settles_at = min(self._settles_by, now + SETTLING_TIME)
