"""A file that the user chose. The page packs it, so that a large one fits into a request."""

import gzip
import io
import zlib

from flask import Request
from werkzeug.datastructures import FileStorage

from traynotify.app.transfer.importing import LARGEST_EXPORT
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import MIB

BACKUP_PATH = "/history/import"
LARGEST_WITH_A_BACKUP = LARGEST_EXPORT + MIB
"""The one request that may be large."""


class InMemoryRequest(Request):
    """Keeps an upload out of a temporary file: a calendar's titles may never reach the disk."""

    def _get_file_stream(self, *_arguments: object, **_keywords: object) -> io.BytesIO:
        return io.BytesIO()


def unpacked(upload: FileStorage, limit: int) -> bytes:
    """At most one byte past `limit`, for the reader to refuse."""
    if upload.mimetype != "application/gzip":
        return upload.stream.read()
    try:
        with gzip.open(upload.stream) as file:
            return file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(_("The file arrived damaged. Choose it again.")) from error
