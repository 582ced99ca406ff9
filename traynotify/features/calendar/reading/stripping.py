"""Makes the copy of a calendar that may be stored: no title, place, attendee or id is in it.

With the repeats at hand, any dates can be worked out later, with no network and no file.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

from traynotify.features.calendar.model import Copy
from traynotify.features.calendar.reading.marks import Marker
from traynotify.features.calendar.reading.scanning import (
    MARKS,
    NEXTCLOUD_ABSENCE,
    ORIGINAL_LINE,
    TEXTS,
    Component,
    Line,
    scan,
    text_of,
    too_many,
)
from traynotify.store.versioned import LARGEST_FILE

_PERSONAL = {"UID", "ATTENDEE", "X-WR-CALNAME", *TEXTS, *MARKS}
_ZONE_NAMES = {"TZID", "X-WR-TIMEZONE"}
_KEYWORD = re.compile(
    "[TZPWDHMS]{1,2}|MO|TU|WE|TH|FR|SA|SU|FREQ|UNTIL|COUNT|INTERVAL|WKST|DAILY"
    "|(SECOND|MINUTE|HOUR|WEEK|MONTH|YEAR)LY|BY(SECOND|MINUTE|HOUR|(MONTH|YEAR)?DAY|WEEKNO|MONTH|SETPOS)"
    "|RSCALE|GREGORIAN|SKIP|OMIT|CANCELL?ED|TRANSPARENT|FREE|BUSY|UNAVAILABLE|OOF|WORKINGELSEWHERE"
    "|TENTATIVE|TRUE|THISANDFUTURE|VCALENDAR|VEVENT|VFREEBUSY|VTIMEZONE|STANDARD|DAYLIGHT",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^0-9,;:=/+-]+")
_JSON_PER_LINE = 8


def only_times(content: bytes, owner: str, ignored: Sequence[str] = ()) -> Copy:
    """An event with any of the `ignored` words in its title is marked. Raises UserError."""
    lines, digests = [], []
    for calendar in scan(text_of(content)):
        marker = Marker(calendar, owner, ignored)
        others = ([each] for each in calendar.parts if each.kind in ("VTIMEZONE", "VFREEBUSY"))
        own = list(_own_lines(calendar))
        lines += ["BEGIN:VCALENDAR", *own]
        digests.append(_digest(own))
        for number, series in enumerate([*others, *calendar.series()]):
            bodies = [list(_body(entry, marker.marks(entry, series))) for entry in series]
            digests.append(_digest(map(_digest, bodies)))
            for entry, body in zip(series, bodies, strict=True):
                lines.append(f"BEGIN;{ORIGINAL_LINE}={entry.line_number}:{entry.kind}")
                lines += [f"UID:{number}", *body] if len(series) > 1 else body
        lines.append("END:VCALENDAR")
    if sum(len(line.encode()) + _JSON_PER_LINE for line in lines) > LARGEST_FILE:
        raise too_many()
    return Copy(_digest(digests), lines)


def _body(entry: Component, marks: Iterable[str] = ()) -> Iterator[str]:
    """All that follows its BEGIN."""
    yield from _own_lines(entry)
    yield from (f"{mark}:TRUE" for mark in marks)
    for part in entry.parts if entry.kind == "VTIMEZONE" else ():
        yield f"BEGIN:{_keywords(part.kind)}"
        yield from _body(part)
    yield f"END:{_keywords(entry.kind)}"


def _own_lines(entry: Component) -> Iterator[str]:
    for line in entry.lines:
        if line.name in _ZONE_NAMES:
            yield f"{line.name}:{_storable(line.value)}"
        elif line.name == NEXTCLOUD_ABSENCE:  # its value is an id
            yield f"{line.name}:TRUE"
        elif line.name not in _PERSONAL:
            yield f"{line.name}{_parameters(line)}:{_keywords(line.value)}"


def _parameters(line: Line) -> str:
    if not line.parameters:
        return ""
    kept = {name: _keywords(text) for name in ("RANGE", "FBTYPE") if (text := line.parameter(name))}
    if (zone := line.zone_name()) is not None:
        kept["TZID"] = _storable(zone).replace('"', "")
    return "".join(f';{name}="{value}"' for name, value in kept.items())


def _keywords(value: str) -> str:
    """In a broken file, a title can end up in any line. So each word that is not known goes."""
    return _WORD.sub(lambda word: word[0] if _KEYWORD.fullmatch(word[0]) else "X", value)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _digest(pieces: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(pieces)).encode()).hexdigest()
