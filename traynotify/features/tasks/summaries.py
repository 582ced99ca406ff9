"""What `check`, `report` and `why` say about tasks."""

from collections import Counter
from datetime import date

from traynotify.app.feature import Host, Section
from traynotify.core.language.text import plain
from traynotify.features.tasks import words
from traynotify.features.tasks.agenda import NOTEWORTHY, PRESSING
from traynotify.features.tasks.board import open_board
from traynotify.i18n import _


def task_attention(host: Host) -> str | None:
    """One line, if tasks are due, overdue or stalled. A file that cannot be read is not all clear."""
    if host.settings.tasks.folder is None:
        return None
    board = host.jobs.finish(open_board(host))
    pressing = words.counts(item for item in board.agenda() if item.state in PRESSING)
    return plain(". ".join(filter(None, [pressing, *board.contents.problems[:1]])), 300) or None


async def report(host: Host, first: date, last: date) -> Section:
    board = await open_board(host)
    agenda = board.agenda()
    states = Counter(item.state for item in agenda)
    done = sum(count for day, count in board.memory.finished.items() if first <= day <= last)
    data = {"done": done, "open": len(agenda)} | {each.value: states[each] for each in NOTEWORTHY}
    line, counts = _("Tasks: {done} done, {open} open").format_map(data), words.counts(agenda)
    return Section(data, [f"{line} ({counts})" if counts else line], board.contents.problems)
