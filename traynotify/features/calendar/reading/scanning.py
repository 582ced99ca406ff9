"""Cuts a calendar into its entries, and keeps only the lines that bear on what counts, and when.

icalendar could parse the whole file, but it has no line numbers, and spends seconds on events
long past. This way no title or place ever reaches a library, or one of its messages.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.features.calendar.model import MAX_BYTES, MAX_MIB
from traynotify.i18n import _
from traynotify.store.encoding import decode

MAX_LINES = 750_000
# Our own copy of a calendar says where each entry stood, and what its words were found to mean.
ORIGINAL_LINE = "X-LINE"
DECLINED, TENTATIVE = "X-DECLINED", "X-TENTATIVE"
IGNORED, OBSERVANCE = "X-IGNORED", "X-OBSERVANCE"
MARKS = {DECLINED, TENTATIVE, IGNORED, OBSERVANCE}
APPLE_DAY = "X-APPLE-SPECIAL-DAY"
TEXTS = {"SUMMARY", "DESCRIPTION", "CATEGORIES", APPLE_DAY}
BUSY_STATUS = "X-MICROSOFT-CDO-BUSYSTATUS"
NEXTCLOUD_ABSENCE = "X-NEXTCLOUD-OUT-OF-OFFICE"

_TIMES = {"DTSTART", "DTEND", "RECURRENCE-ID", "EXDATE", "RDATE"}
_KEPT = _TIMES | {
    *("BEGIN", "END", "UID", "SEQUENCE", "DURATION", "RRULE", "FREEBUSY"),
    *("STATUS", "TRANSP", "ATTENDEE", BUSY_STATUS, "X-MICROSOFT-CDO-ALLDAYEVENT"),
    *("TZID", "TZOFFSETFROM", "TZOFFSETTO", "X-WR-CALNAME", "X-WR-TIMEZONE", NEXTCLOUD_ABSENCE),
    *MARKS,
    *TEXTS,
}
_WITH_SPACES = {"UID", "TZID", "X-WR-CALNAME", "X-WR-TIMEZONE", *TEXTS}
_LONGEST_TEXT = 1000
_TOP_LEVEL = {"VEVENT", "VFREEBUSY", "VTIMEZONE", "VTODO", "VJOURNAL"}

_FOLDED_LINE = re.compile(r"^[A-Za-z].*+(?:\n++[ \t].*+)*+", re.MULTILINE)
_PARTS = re.compile(r'([\w-]++)((?:;(?:[^":]++|"[^"]*+"|")*+)?) *:(.*)')
_FOLD_IN_A_CHARACTER = re.compile(rb"(?<=[\x80-\xff])(\r?\n[ \t])([\x80-\xbf]{1,3})")


class Line(Struct, frozen=True, gc=False):
    name: str
    parameters: str
    value: str

    def parameter(self, name: str) -> str:
        found = re.search(rf';{name}=("[^"]*"|[^;]*)', self.parameters, re.IGNORECASE)
        return found[1].strip('" ') if found else ""

    def zone_name(self) -> str | None:
        """It may be empty, and yet the name of a zone that the file defines."""
        return self.parameter("TZID") if ";TZID=" in self.parameters.upper() else None


class Component(Struct):
    """A calendar, or something in one: an event, a zone, a zone's summer time."""

    kind: str
    line_number: int
    lines: list[Line] = []
    parts: "list[Component]" = []

    def all(self, name: str) -> list[Line]:
        return [line for line in self.lines if line.name == name]

    def first(self, name: str) -> Line | None:
        return next((line for line in self.lines if line.name == name), None)

    def value(self, name: str) -> str:
        line = self.first(name)
        return line.value if line else ""

    def series(self) -> "Iterable[list[Component]]":
        """Its events, each together with its changed instances."""
        by_uid: dict[str | int, list[Component]] = {}
        for part in self.parts:
            if part.kind == "VEVENT":
                by_uid.setdefault(part.value("UID") or part.line_number, []).append(part)
        return by_uid.values()


def scan(text: str) -> list[Component]:
    """The calendars in a file, of which there is nearly always one."""
    calendars: list[Component] = []
    inside: list[Component] = []
    for number, line in _lines(text):
        kind = line.value.upper() if line.name in ("BEGIN", "END") else ""
        if (line.name, kind) == ("BEGIN", "VCALENDAR"):
            if inside:
                break
            calendars.append(Component(kind, number))
            inside = calendars[-1:]
        elif not inside:
            continue
        elif line.name == "BEGIN":
            # Nothing nests deeper than this, so a missing END cannot swallow what follows.
            del inside[1 if kind in _TOP_LEVEL else 2 :]
            first_at = line.parameter(ORIGINAL_LINE)[:9]
            inside.append(Component(kind, int(first_at) if first_at.isdecimal() else number))
            inside[-2].parts.append(inside[-1])
        elif line.name != "END":
            inside[-1].lines.append(line)
        elif kind in (kinds := [entry.kind for entry in inside]):
            del inside[kinds.index(kind) :]
        elif kind == "VEVENT":  # its BEGIN is missing, and the reader will name it
            inside[0].parts.append(Component(kind, number))
    if inside:
        raise UserError(_("The calendar is cut off before its end. Export or fetch it again."))
    if not calendars:
        raise UserError(_("This is not a calendar. Use an .ics file, or the address of one."))
    return calendars


def too_many() -> UserError:
    return UserError(_("The calendar has too many events. Use one that covers fewer years."))


def too_large() -> UserError:
    message = _("The calendar is larger than {size} MiB. Use one that covers fewer years.")
    return UserError(message.format(size=MAX_MIB))


def text_of(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise too_large()
    text = decode(_FOLD_IN_A_CHARACTER.sub(rb"\2\1", content, MAX_LINES)).text
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = text.replace("\r", "\n").rstrip("\0\x1a")
    start = text.lstrip()
    if not start:
        raise UserError(_("The calendar is empty. Export or fetch it again."))
    if start.startswith("<"):
        message = _(
            "This is a web page, perhaps one for signing in, and not a calendar. "
            "Use the calendar's secret or published .ics address."
        )
        raise UserError(message)
    return "\n" * text.count("\n", 0, len(text) - len(start)) + start


def _lines(text: str) -> Iterator[tuple[int, Line]]:
    number, counted_to, kept = 1, 0, 0
    for seen, folded in enumerate(_FOLDED_LINE.finditer(text)):
        if kept > MAX_LINES or seen > 4 * MAX_LINES:
            raise too_many()
        whole = folded[0].replace("\n ", "").replace("\n\t", "").replace("\n", "")
        parts = _PARTS.match(whole)
        if not parts or (name := parts[1].upper()) not in _KEPT:
            continue
        parameters, value = parts[2], parts[3]
        if name == "ATTENDEE" and not re.search("DECLINED|TENTATIVE", parameters.upper()):
            continue
        if name in TEXTS:
            value = value[:_LONGEST_TEXT]
        if name in _TIMES:  # some programs do not quote a zone such as (UTC+01:00) Berlin
            parameters, _colon, value = whole[len(name) :].rpartition(":")
        if name not in _WITH_SPACES:  # a space left at a line's end lands inside a folded value
            value = value.replace(" ", "")
        if value := value.strip():
            number += text.count("\n", counted_to, folded.start())
            counted_to, kept = folded.start(), kept + 1
            yield number, Line(name, parameters, value)
