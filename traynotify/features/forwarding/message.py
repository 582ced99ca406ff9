"""One message on its way, as the sending process receives it."""

import re

from msgspec import Struct

from traynotify.core.language.text import plain

MAX_LINES = 40
ZERO_WIDTH_SPACE = "\u200b"


class Message(Struct, frozen=True):
    address: str
    title: str
    body: str

    def __repr__(self) -> str:
        return "<Message>"


class Receipt(Struct, frozen=True):
    failure: str = ""
    """Why it was not sent, in our own words. Empty if it was."""
    may_have_arrived: bool = False
    """All of it went out, so sending it again could double it."""


def safe_title(text: str) -> str:
    """One line, so that it cannot start another mail header."""
    return _without_mentions(plain(text, 150))


def safe_body(text: str) -> str:
    lines = (plain(line, 500) for line in text.split("\n", MAX_LINES)[:MAX_LINES])
    return _without_mentions("\n".join(lines).strip())


def _without_mentions(text: str) -> str:
    """Chat services ping on `@everyone`, `<@123>` and `<!channel>`. Split, they look the same."""
    return re.sub(r"@|<(?=[!#])", rf"\g<0>{ZERO_WIDTH_SPACE}", text)
