"""Keeps users' text harmless and short wherever it is shown."""

import re
from collections.abc import Collection, Iterable

# C0 and C1 controls, line separators, direction overrides, surrogates and non-characters.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def plain(text: str, limit: int = 200) -> str:
    """Return `text` as one line of at most `limit` printable characters."""
    text = text[: limit * 8]
    if not text.isprintable():
        text = re.sub(_UNPRINTABLE, " ", text)
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def matching_name(typed: str, known: Collection[str]) -> str | None:
    """The reminder that `typed` names: as spelt, or else in any case, or else with - for _."""
    for fold in (str, str.casefold, lambda name: name.casefold().replace("-", "_")):
        if found := next((each for each in known if fold(each) == fold(typed)), None):
            return found
    return None


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    from difflib import get_close_matches  # needed only once something is wrong

    return next(iter(get_close_matches(word[:100].lower(), list(known), n=1)), None)
