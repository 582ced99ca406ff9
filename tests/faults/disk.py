"""A disk that fails at a chosen step. It cannot be taken out again, so use it in a child.

The steps are whatever Python reports to audit hooks, plus each write and sync, so a new way of
writing a file is caught without a change here.
"""

import builtins
import errno
import io
import os
import signal
import sys
import threading

FULL, BROKEN, KILL = FAULTS = ("full disk", "I/O error", "kill")
_CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.truncate")
_NEED_NO_SPACE = ("read", "os.remove", "os.rmdir", "os.chmod")


class Disk:
    """A full disk stays full. An I/O error comes once, and may hit a read too."""

    def __init__(self, folder, fault, step):
        self._folder, self._fault, self._steps_left = str(folder), fault, step
        self.is_armed = False
        self._spared = set()
        self.on_failure = lambda step: None
        sys.addaudithook(self._audit)
        self._open, self._fsync = builtins.open, os.fsync
        builtins.open = io.open = self._open_file
        os.fsync = self._sync

    def spare(self, function, *arguments):
        """Calls it as a helper process would, which has a sound disk, but with none to start."""
        self._spared.add(threading.current_thread())
        try:
            return function(*arguments)
        finally:
            self._spared.remove(threading.current_thread())

    def _step(self, name, path, before=lambda: None):
        if threading.current_thread() in self._spared:
            return
        if not (self.is_armed and str(path).startswith(self._folder)):
            return
        if (self._fault == KILL and name == "read") or (
            self._fault == FULL and name in _NEED_NO_SPACE
        ):
            return
        self._steps_left -= 1
        if self._steps_left == -1:
            self.on_failure(f"{name} {os.path.relpath(path, self._folder)}")
            before()
        elif self._steps_left >= 0 or self._fault != FULL:
            return
        if self._fault == KILL:
            os.kill(os.getpid(), signal.SIGKILL)
        number = errno.ENOSPC if self._fault == FULL else errno.EIO
        raise OSError(number, os.strerror(number), str(path))

    def _audit(self, event, arguments):
        if event == "open" and arguments[1] not in ("w", "x", "a"):  # an opener reports those again
            self._step(
                "create" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "read", arguments[0]
            )
        elif event in _CHANGES:
            self._step(event, arguments[0])

    def _sync(self, descriptor):
        self._step("sync", os.readlink(f"/proc/self/fd/{descriptor}"))
        self._fsync(descriptor)

    def _open_file(self, path, mode="r", *more, **options):
        if mode not in ("wb", "xb", "ab", "w", "x", "a"):
            return self._open(path, mode, *more, **options)
        step = self._step

        class Torn(io.FileIO):
            def write(self, data):
                whole = super().write
                step("write", path, before=lambda: whole(data[: len(data) // 2]))
                return whole(data)

        opener = options.pop("opener", lambda name, flags: os.open(name, flags, 0o666))
        file = io.BufferedWriter(Torn(path, mode[0], opener=opener))
        return file if "b" in mode else io.TextIOWrapper(file, **options)
