"""The right to write the files. The system takes it back when its holder ends, however it ends."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from traynotify.store.channel.address import channel_name
from traynotify.store.files import CannotWriteError, make_folder


class Lock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._descriptor: int | None = None

    def acquire(self) -> bool:
        """False if another process has it. Never waits."""
        try:
            make_folder(self._folder)
            return self._take(self._folder)
        except OSError as error:
            # A read-only disk, or a network one that cannot lock, must not stop the reminders.
            with suppress(OSError):
                return self._take(_spare_folder(self._folder))
            raise CannotWriteError(self._folder, error) from error

    def _take(self, folder: Path) -> bool:
        if sys.platform == "win32":
            import msvcrt

            descriptor = os.open(folder / "traynotify.lock", os.O_RDWR | os.O_CREAT)
            is_taken: type[OSError] = PermissionError
        else:
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)  # the folder itself: nothing is left behind
            is_taken = BlockingIOError
        try:
            if sys.platform == "win32":
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            if isinstance(error, is_taken):
                return False
            raise
        self._descriptor = descriptor
        return True

    def release(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)


def _spare_folder(folder: Path) -> Path:
    if sys.platform == "win32":
        import tempfile

        parent = tempfile.gettempdir()
    else:
        from traynotify.store.channel.unix_server import private_folder

        parent = private_folder(folder)
    spare = Path(parent, f"traynotify-{channel_name(str(folder))}.lock")
    make_folder(spare)
    return spare
