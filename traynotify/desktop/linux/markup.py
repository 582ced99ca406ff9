"""Makes plain text safe to send. A NUL in any string would cost us the bus."""

from traynotify.core.language.text import plain

_MAX_LINES = 8


def lines(text: str, limit: int) -> str:
    """Like `plain`, but keeps a few line breaks."""
    kept = [plain(line, limit) for line in text[: limit * 8].split("\n", _MAX_LINES - 1)]
    text = "\n".join(kept).strip()
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def escape(text: str) -> str:
    """As html.escape does, whose module costs half a megabyte."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
