"""A small rotating log. It names no window, app or night."""

import logging
import os
from pathlib import Path

from traynotify.store.drives import NoAnswerError, refuse_if_hanging
from traynotify.store.files import make_folder

LOG_NAMES = ("traynotify.log", "traynotify.log.1")
LARGEST = 128 * 1024


class _RotatingFile(logging.Handler):
    """Opens the file for each line: lines are rare, and `erase` can then remove it anywhere.

    The standard rotating handler holds its file open, and brings pickle into the tray process.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._path, self._previous = (folder / name for name in LOG_NAMES)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            refuse_if_hanging(self._path)
            make_folder(self._path.parent)
            with open(self._path, "ab", opener=lambda name, how: os.open(name, how, 0o600)) as file:
                file.write(f"{self.format(record)}\n".encode(errors="backslashreplace"))
                size = file.tell()
            if size > LARGEST:
                os.replace(self._path, self._previous)
        except (OSError, NoAnswerError):
            if logging.lastResort and record.levelno >= logging.WARNING:
                logging.lastResort.emit(record)


def start_logging(folder: Path) -> None:
    handler = _RotatingFile(folder)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logger = logging.getLogger("traynotify")
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)
