"""The calendars in a backup. A file's comes back with its times. No address is in it."""

from datetime import date
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from traynotify.app.client import call
from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.clock.localtime import LONG_AGO
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language.text import matching_name, plain
from traynotify.features.calendar import copy_path
from traynotify.features.calendar.calendars import (
    MAX_CALENDARS,
    Attempt,
    Calendars,
    Known,
    Source,
    checked_name,
    copy_file,
    new_id,
)
from traynotify.features.calendar.model import Copy
from traynotify.features.calendar.summaries import MeetingData, times_data
from traynotify.features.calendar.updating import load_copy, update
from traynotify.i18n import _
from traynotify.store.files import remove_file


class Stored(Struct):
    """What it takes to add the calendar again."""

    copy: Copy
    read: Attempt
    file: Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]{0,4096}\Z")] = ""
    stamp: str = ""


class Exported(Struct):
    name: str
    source: str = ""
    all_day_events_are_off: bool = False
    unticked_days: tuple[date, ...] = ()
    meetings: list[MeetingData] = []
    days_off: list[str] = []
    stored: Stored | None = None
    """None for one that follows an address, or this computer's calendars."""


class Calendar(Part[list[Exported]]):
    key = "calendars"
    shape = Annotated[list[Exported], Meta(max_length=MAX_CALENDARS)]

    def export(self, host: Host, missing: list[str]) -> list[Exported]:
        try:
            calendars = Calendars(host.folders)
        except UserError as error:
            missing.append(str(error))
            return []
        found = []
        for name, source in calendars.by_name.items():
            known = calendars.known(source)
            times = times_data(source.ticked(known.reading), host.zone)
            found.append(Exported(name, source.where(), source.days_off, source.unticked, **times))
            try:
                if not source.is_polled:
                    copy = load_copy(host.folders, source)
                    found[-1].stored = Stored(copy, known.succeeded, source.file, known.stamp)
                if known.succeeded.at == LONG_AGO:
                    raise UserError(_("Its stored times are gone. Refresh it, or add it again."))
            except UserError as error:
                missing.append(f"{plain(name)}: {error}")
        return found

    def left_out(self, data: list[Exported]) -> Problems:
        message = _(
            "The calendar {name} ({source}) is not in the backup. After an import, add it again."
        )
        return [
            Problem(
                message.format(name=plain(each.name, 40), source=plain(each.source, 300)),
                "calendar add NAME",
            )
            for each in data
            if not each.stored
        ]

    def restore(self, host: Host, data: list[Exported], *, is_recent: bool) -> Taken:
        lines, warnings = [], list[Problem | str]()
        for each in data:
            if matching_name(each.name, Calendars(host.folders).by_name):
                continue
            warnings += self.left_out([each])
            try:
                if each.stored:
                    _add(host, each, each.stored)
                    lines.append(_("Added the calendar {name}.").format(name=each.name))
            except UserError as error:
                message = _("The calendar {name} is left out.")
                warnings.append(error.problem.after(message.format(name=plain(each.name, 40))))
        return Taken(lines, warnings)

    def for_a_table(self, data: list[Exported]) -> dict[str, dict[str, Any]]:
        shown = {e.name: {k: v for k, v in asdict(e).items() if k != "stored"} for e in data}
        return {"calendar": shown}


def _add(host: Host, calendar: Exported, stored: Stored) -> None:
    """Its times are worked out from the copy alone. The app follows the file from then on."""
    from traynotify.features.calendar.commands import PutCalendar

    name = checked_name(calendar.name)
    source = Source(
        new_id(), days_off=calendar.all_day_events_are_off, unticked=calendar.unticked_days
    )
    try:
        copy_file(host.folders, source).save(stored.copy, alone=False)
        known = Known(succeeded=stored.read, stamp=stored.stamp, digest=stored.copy.digest)
        known = update(host.folders, source, known, Attempt.now(host))
        if known.failure:
            raise UserError(known.failure)
        if stored.file:  # so that words to ignore which differ here are applied
            known = replace(known, tried=stored.read)
        call(PutCalendar(name, replace(source, file=stored.file), known))
    finally:
        if all(each.id != source.id for each in Calendars(host.folders).by_name.values()):
            remove_file(copy_path(host.folders, source.id))


PART = Calendar()
