"""What an event's title, description and guests mean. The copy keeps these marks in their place."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from traynotify.features.calendar.reading.scanning import (
    APPLE_DAY,
    BUSY_STATUS,
    DECLINED,
    IGNORED,
    OBSERVANCE,
    TENTATIVE,
    Component,
)

# Of the scripts that put spaces between words: not Thai, Lao, Chinese, Japanese or Korean.
# India's vowel signs are no letters to `re`.
_LETTER = r"(?:[^\W_\u0e00-\u0eff\u2e80-\ud7ff]|[\u0900-\u0963\u0966-\u0dff])"
# Google tells an observance from a holiday only in the description, which it translates. In any
# language, its last line gives the way through Google's settings to hiding them.
_OBSERVANCE = re.compile(
    r"(local )?(observance|gedenktag|祭日|기념일)( in | ?[-–,.:;(\n]|$)"
    r"|(.{0,200}\n){1,3}(?=.*google)(?!.*(://|<)).*(>|&gt;).*$"
)


class Marker:
    def __init__(self, calendar: Component, owner: str, ignored: Sequence[str]) -> None:
        """With no `owner`, it is the mail address in the calendar's name."""
        named = re.search(r"[\w.+'%-]+@[\w.-]*\w", calendar.value("X-WR-CALNAME")[:500])
        self._owner = _mailbox(owner or (named[0] if named else ""))
        self._ignored = [_as_whole_words(each) for each in map(_folded, ignored) if each]
        self._marks_holidays = any(each.first(APPLE_DAY) for each in calendar.parts)

    def marks(self, event: Component, series: Sequence[Component]) -> Iterator[str]:
        answers = self._owners_answers(event)
        if "DECLINED" in answers:
            yield DECLINED
        if "TENTATIVE" in (*answers, *(event.value(e).upper() for e in ("STATUS", BUSY_STATUS))):
            yield TENTATIVE
        if self._is_observance(event):
            yield OBSERVANCE
        if self._ignored:  # a changed instance need not repeat its series' title
            usual = (each for each in series if not each.first("RECURRENCE-ID"))
            title = _text(event if event.first("SUMMARY") else next(usual, event), "SUMMARY")
            if any(words.search(title) for words in self._ignored):
                yield IGNORED

    def _is_observance(self, event: Component) -> bool:
        if self._marks_holidays:  # Apple's for China also lists the weekends that are worked
            return _text(event, APPLE_DAY) != "work-holiday"
        categories = [e for line in event.all("CATEGORIES") for e in line.value.split(",")]
        if any(_folded(each) in ("observance", "observances") for each in categories):
            return True
        return bool(_OBSERVANCE.match(_text(event, "DESCRIPTION")))

    def _owners_answers(self, event: Component) -> list[str]:
        # iCloud puts an id in the address's place, and the address in a parameter.
        return [
            each.parameter("PARTSTAT").upper()
            for each in event.all("ATTENDEE")
            if self._owner and self._owner in map(_mailbox, (each.value, each.parameter("EMAIL")))
        ]


def _text(event: Component, name: str) -> str:
    return _folded(re.sub(r"\\(.)", lambda e: "\n" if e[1] in "nN" else e[1], event.value(name)))


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return text.replace("i\u0307", "i").replace("\u0131", "i").strip()  # Turkish has two


def _as_whole_words(words: str) -> re.Pattern[str]:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, words[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, words[-1]) else ""
    parts = re.split(r"\s+|\b-\b", words)
    return re.compile(before + r"[\s_-]+".join(map(re.escape, parts)) + after)


def _mailbox(address: str) -> str:
    return unquote(address).strip().casefold().removeprefix("mailto:")
