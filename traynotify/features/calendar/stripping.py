"""Makes the copy of a calendar that may be stored: no title, place, attendee or id is in it.

With the repeats at hand, any dates can be worked out later, with no network and no file.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from traynotify.features.calendar.model import Copy
from traynotify.features.calendar.scanning import (
    DECLINED,
    NEXTCLOUD_ABSENCE,
    ORIGINAL_LINE,
    Entry,
    Line,
    scan,
    text_of,
    too_many,
)
from traynotify.store.versioned import LARGEST_FILE

_PERSONAL = {"UID", "ATTENDEE", "X-WR-CALNAME", DECLINED}
_ZONE_NAMES = {"TZID", "X-WR-TIMEZONE"}
_KEYWORD = re.compile(
    "[TZPWDHMS]{1,2}|MO|TU|WE|TH|FR|SA|SU|FREQ|UNTIL|COUNT|INTERVAL|WKST|DAILY"
    "|(SECOND|MINUTE|HOUR|WEEK|MONTH|YEAR)LY|BY(SECOND|MINUTE|HOUR|(MONTH|YEAR)?DAY|WEEKNO|MONTH|SETPOS)"
    "|RSCALE|GREGORIAN|SKIP|OMIT|CANCELL?ED|TRANSPARENT|FREE|BUSY|UNAVAILABLE|OOF|WORKINGELSEWHERE"
    "|TRUE|THISANDFUTURE|VCALENDAR|VEVENT|VFREEBUSY|VTIMEZONE|STANDARD|DAYLIGHT",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^0-9,;:=/+-]+")
_JSON_PER_LINE = 8


def only_times(content: bytes, owner: str) -> Copy:
    """With no `owner`, it is the mail address in the calendar's name. Raises UserError."""
    lines, digests = [], []
    for calendar in scan(text_of(content)):
        named = re.search(r"[\w.+'%-]+@[\w.-]*\w", calendar.value("X-WR-CALNAME")[:500])
        mailbox = _mailbox(owner or (named[0] if named else ""))
        others = ([each] for each in calendar.parts if each.kind in ("VTIMEZONE", "VFREEBUSY"))
        own = list(_own_lines(calendar, mailbox))
        lines += ["BEGIN:VCALENDAR", *own]
        digests.append(_digest(own))
        for number, series in enumerate([*others, *calendar.series()]):
            bodies = [list(_body(entry, mailbox)) for entry in series]
            digests.append(_digest(map(_digest, bodies)))
            for entry, body in zip(series, bodies, strict=True):
                lines.append(f"BEGIN;{ORIGINAL_LINE}={entry.line_number}:{entry.kind}")
                lines += [f"UID:{number}", *body] if len(series) > 1 else body
        lines.append("END:VCALENDAR")
    if sum(len(line.encode()) + _JSON_PER_LINE for line in lines) > LARGEST_FILE:
        raise too_many()
    return Copy(_digest(digests), lines)


def _body(entry: Entry, owner: str) -> Iterator[str]:
    """All that follows its BEGIN."""
    yield from _own_lines(entry, owner)
    for part in entry.parts if entry.kind == "VTIMEZONE" else ():
        yield f"BEGIN:{_keywords(part.kind)}"
        yield from _body(part, owner)
    yield f"END:{_keywords(entry.kind)}"


def _own_lines(entry: Entry, owner: str) -> Iterator[str]:
    for line in entry.lines:
        if line.name in _ZONE_NAMES:
            yield f"{line.name}:{_storable(line.value)}"
        elif line.name == NEXTCLOUD_ABSENCE:  # its value is an id
            yield f"{line.name}:TRUE"
        elif line.name not in _PERSONAL:
            yield f"{line.name}{_parameters(line)}:{_keywords(line.value)}"
        elif line.name == "ATTENDEE" and owner and _is_refusal_by(owner, line):
            yield f"{DECLINED}:TRUE"


def _parameters(line: Line) -> str:
    if not line.parameters:
        return ""
    kept = {name: _keywords(line.parameter(name)) for name in ("RANGE", "FBTYPE")}
    kept["TZID"] = _storable(line.parameter("TZID")).replace('"', "")
    return "".join(f';{name}="{value}"' for name, value in kept.items() if value)


def _keywords(value: str) -> str:
    """In a broken file, a title can end up in any line. So each word that is not known goes."""
    return _WORD.sub(lambda word: word[0] if _KEYWORD.fullmatch(word[0]) else "X", value)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _is_refusal_by(owner: str, attendee: Line) -> bool:
    # iCloud puts an id in the address's place, and the address in a parameter.
    addresses = _mailbox(attendee.value), _mailbox(attendee.parameter("EMAIL"))
    return attendee.parameter("PARTSTAT").upper() == "DECLINED" and owner in addresses


def _mailbox(address: str) -> str:
    return unquote(address).strip().casefold().removeprefix("mailto:")


def _digest(pieces: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(pieces)).encode()).hexdigest()
