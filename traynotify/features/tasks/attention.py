"""What `check` says about tasks."""

from traynotify.app.service import Service
from traynotify.core.text import plain
from traynotify.features.tasks import words
from traynotify.features.tasks.agenda import PRESSING
from traynotify.features.tasks.board import open_board


def task_attention(service: Service) -> str | None:
    """One line, if tasks are due, overdue or stalled. A file that cannot be read is not all clear."""
    if service.settings.tasks.folder is None:
        return None
    board = open_board(service)
    pressing = words.counts(item for item in board.agenda() if item.state in PRESSING)
    return plain(". ".join(filter(None, [pressing, *board.contents.problems[:1]])), 300) or None
