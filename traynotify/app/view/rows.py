"""What the menu and the features' rows in it share."""

from collections.abc import Iterable

from traynotify.app.feature import Host
from traynotify.core.language.text import plain
from traynotify.desktop.protocols import Action, MenuItem

LINE_WIDTH = 70


def notes(lines: Iterable[str]) -> list[MenuItem]:
    return [MenuItem(plain(line, LINE_WIDTH)) for line in lines]


def wrapped(message: str) -> list[MenuItem]:
    """A menu cannot wrap a line, so a long message becomes several."""
    import textwrap

    lines = textwrap.wrap(
        plain(message, 600), LINE_WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return [MenuItem(line) for line in lines]


def option(text: str, action: Action, chosen: bool) -> MenuItem:
    return MenuItem(text, action, checked=chosen, radio=True)


def awaiting_done(host: Host) -> list[str]:
    """The reminders for which the menu has a Done: those that are due, or else left unanswered."""
    engine = host.engine
    due = [e.name for e in engine.reminders.values() if e.is_listed() and e.wants_answer()]
    return due or [each.name for each in engine.intervals if each.is_open()]
