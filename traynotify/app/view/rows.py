"""Text as rows of a menu."""

from collections.abc import Iterable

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
