"""calendars.json, which holds the secret addresses, and meetings.json, what is known of each."""

import os
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from traynotify.app.feature import Host
from traynotify.core.clock.localtime import DAY, LONG_AGO, MINUTE
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language.text import matching_name, plain
from traynotify.features.calendar import copy_path, known_path, sources_path
from traynotify.features.calendar.model import (
    Bookings,
    Copy,
    Instant,
    Query,
    Validators,
    combined,
    name_of_zone,
)
from traynotify.i18n import _
from traynotify.store.files import is_exposed, remove_file, stamp_of
from traynotify.store.paths import Folders
from traynotify.store.saved_state import SavedState
from traynotify.store.versioned import DamagedError, VersionedFile

MAX_CALENDARS = 20
DAYS_AHEAD = 60
YEAR_AHEAD = 366
"""For a calendar of days off, so that the user can untick any of its days."""
MEETING_DAYS = 7
"""Meetings are many, so the tray holds them for fewer days than it holds days off."""
TOLD_AFTER = DAY
WAIT_FOR_NETWORK = 3 * MINUTE
"""After a weekend asleep, a first try may fail only as the network is not back yet."""


class Source(Struct, frozen=True, omit_defaults=True):
    """Where a calendar comes from."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    address: str = ""
    host: str = ""
    """The part of the address that is safe to show."""
    file: str = ""
    days_off: bool = False
    system: bool = False
    """It stands for those that Evolution Data Server has."""
    unticked: tuple[date, ...] = ()
    """Days that are not off, whatever it says."""

    @property
    def is_polled(self) -> bool:
        return bool(self.address or self.system)

    @property
    def is_read_once(self) -> bool:
        """It was chosen in a browser, and its copy is all there is."""
        return not (self.is_polled or self.file)

    def ticked(self, reading: Bookings) -> Bookings:
        return replace(reading, days_off=tuple(sorted({*reading.days_off} - {*self.unticked})))

    def __repr__(self) -> str:
        return f"<Source {self.id}>"

    def where(self) -> str:
        if self.system:
            return _("this computer's calendars")
        return plain(self.host or self.file, 300) or _("a copy of a file")


def new_id() -> str:
    return os.urandom(8).hex()


class Attempt(Struct, frozen=True):
    """When a calendar is read, and all that its times depend on besides its content."""

    at: Instant = LONG_AGO
    zone: str = ""
    owner: str = ""
    ignored: tuple[str, ...] = ()
    tentative: bool = True

    @classmethod
    def now(cls, host: Host) -> "Attempt":
        zone, chosen = name_of_zone(host.zone, host.now), host.settings.calendar
        return cls(host.now, zone, chosen.owner or "", chosen.ignore, chosen.tentative)

    @property
    def marking(self) -> tuple[str, tuple[str, ...]]:
        """What needs the whole calendar, as the copy has no title and no guest."""
        return self.owner, self.ignored

    @property
    def judging(self) -> tuple[str, bool]:
        """What needs only the copy."""
        return self.zone, self.tentative

    def query(self, source: Source, first: date, days: int) -> Query:
        return Query(first, days, self.zone, source.days_off, self.tentative)


class Known(Struct, frozen=True, omit_defaults=True):
    reading: Bookings = Bookings()
    """From yesterday on, as of `worked_out`."""
    worked_out: Attempt = Attempt()
    tried: Attempt = Attempt()
    succeeded: Attempt = Attempt()
    failure: str = ""
    failing_since: Instant | None = None
    # Four ways to see that nothing has changed, the cheapest first.
    stamp: str = ""
    validators: Validators = Validators()
    checksum: str = ""
    digest: str = ""
    refused: str = ""
    """The checksum of what `failure` is about."""

    def is_outdated(self, attempt: Attempt) -> bool:
        last = self.worked_out
        return last.judging != attempt.judging or abs(attempt.at - last.at) >= DAY

    def failed(self, attempt: Attempt, reason: str, refused: str = "") -> "Known":
        since = min(self.failing_since or attempt.at, attempt.at)
        return replace(self, tried=attempt, failure=reason, failing_since=since, refused=refused)

    def failing_for(self) -> timedelta:
        """Up to the last try, so that time in which nobody tried tells nothing."""
        return self.tried.at - (self.failing_since or self.tried.at)

    def is_stale(self) -> bool:
        return (
            self.failing_for() >= WAIT_FOR_NETWORK
            and self.tried.at - self.succeeded.at >= TOLD_AFTER
        )


class _Sources(Struct):
    calendars: dict[str, Source] = {}


class _AllKnown(Struct):
    calendars: dict[str, Known] = {}
    """By their sources' ids."""


def _only_new_keys(_document: dict[str, Any]) -> None:
    """Format 2 adds keys and marks, and changes none."""


def _to_be_read_anew(document: dict[str, Any]) -> None:
    """Format 1 was worked out from copies that have no marks for observances and the like."""
    calendars = document.get("calendars")
    for known in calendars.values() if isinstance(calendars, dict) else ():
        if isinstance(known, dict):
            known |= {"stamp": "", "digest": "", "refused": ""}


def copy_file(folders: Folders, source: Source) -> VersionedFile[Copy]:
    return VersionedFile(copy_path(folders, source.id), Copy, [_only_new_keys])


def stamps(folders: Folders) -> object:
    return stamp_of(sources_path(folders)), stamp_of(known_path(folders))


class Calendars:
    """Raises UserError if calendars.json cannot be read."""

    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._file = VersionedFile(sources_path(folders), _Sources, [_only_new_keys])
        try:
            self._sources = self._file.load() or _Sources()
        except DamagedError as error:
            # From None, as the cause may quote the file.
            raise UserError(f"{error} " + _("Remove it, and add your calendars again.")) from None
        self.by_name = self._sources.calendars
        self._saved = SavedState(known_path(folders), _AllKnown, [_to_be_read_anew])
        has_secret = any(each.address for each in self.by_name.values())
        self._is_exposed = has_secret and is_exposed(self._file.path)

    def find(self, typed: str) -> str:
        if name := matching_name(checked_name(typed), self.by_name):
            return name
        raise UserError(_("There is no calendar {name}.").format(name=typed), "calendar list")

    def known(self, source: Source) -> Known:
        return self._saved.value.calendars.get(source.id, Known())

    def reading(self) -> Bookings:
        return combined(each.ticked(self.known(each).reading) for each in self.by_name.values())

    def tickable(self, source: Source, today: date) -> dict[date, bool]:
        """Its coming days off, and whether each counts."""
        days = self.known(source).reading.days_off
        return {day: day not in source.unticked for day in days if day >= today}

    def untick(self, name: str, days: Iterable[date]) -> None:
        """These, and no others."""
        self.by_name[name] = replace(self.by_name[name], unticked=tuple(sorted(days)))
        self._file.save(self._sources)

    def displaced_by(self, name: str, address: str) -> str | None:
        """The calendar that a new one would replace. Raises UserError if it may not be added."""
        old = matching_name(name, self.by_name)
        if old and self.by_name[old].address not in ("", address):  # it cannot be looked up again
            message = _("There is a calendar {name} already. Remove it, or choose another name.")
            raise UserError(message.format(name=old))
        if not old and len(self.by_name) >= MAX_CALENDARS:
            message = _("There are {limit} calendars already. Remove one first.")
            raise UserError(message.format(limit=MAX_CALENDARS))
        return old

    def put(self, name: str, source: Source, known: Known) -> None:
        old = self.by_name.pop(self.displaced_by(name, source.address) or name, None)
        self.by_name[name] = replace(source, unticked=old.unticked) if old else source
        self._file.save(self._sources)
        self.keep(source.id, known)
        if old and old.id != source.id:
            remove_file(copy_path(self._folders, old.id))

    def keep(self, source_id: str, known: Known) -> None:
        """The result of an update, during which its calendar may have been removed."""
        all_known = self._saved.value.calendars | {source_id: known}
        ids = [each.id for each in self.by_name.values()]
        self._saved.value.calendars = {each: all_known[each] for each in ids if each in all_known}
        self._saved.save()
        if source_id not in ids:
            remove_file(copy_path(self._folders, source_id))

    def remove(self, name: str) -> None:
        """With the last calendar every file goes, and so the feature is off."""
        source = self.by_name.pop(name)
        if self.by_name:
            self._file.save(self._sources)
            self.keep(source.id, Known())
            return
        copies = copy_path(self._folders, "*")
        for path in (self._file.path, known_path(self._folders), *copies.parent.glob(copies.name)):
            remove_file(path)

    def problems(self) -> Problems:
        """Each is told once, so it leaves out the reason, which may change from try to try."""
        late = _(
            "The calendar {name} could not be updated for a day, and its last times stay in use."
        )
        found = [
            Problem(late.format(name=plain(name)), "calendar list")
            for name, source in self.by_name.items()
            if self.known(source).is_stale()
        ]
        if self._is_exposed:
            message = _("Other users can read the addresses in {path}. Run `chmod 600` on it.")
            found.append(Problem(message.format(path=self._file.path)))
        return [*found, *filter(None, [self._saved.problem])]


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not re.fullmatch(r"\w[\w -]{0,39}", name):  # not quoted: it may be a misplaced address
        raise UserError(_("A calendar's name is up to 40 letters, digits or spaces, such as work."))
    return name
