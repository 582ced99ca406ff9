"""Adding and refreshing, for the command line and the window.

A server may take longer than a command may. So the process that asks does the fetching and the
reading, and a command only takes the result in.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from msgspec.structs import replace

from traynotify.app.client import call, open_files
from traynotify.app.commands import Reply
from traynotify.core.errors import UserError
from traynotify.features.calendar import copy_path, summaries
from traynotify.features.calendar.calendars import (
    Attempt,
    Calendars,
    Known,
    Source,
    checked_name,
    new_id,
)
from traynotify.features.calendar.commands import KeepUpdate, PutCalendar, no_calendar
from traynotify.features.calendar.updating import take_in, update
from traynotify.i18n import _
from traynotify.store.files import remove_file

Waiting = Callable[[], AbstractContextManager[None]]
"""Surrounds the slow part, so that the window can serve other pages meanwhile."""


def at_address(address: str, days_off: bool) -> tuple[Source, str]:
    """Also a warning, to be given before anything is fetched."""
    from traynotify.features.calendar.fetching import examine  # and so urllib3

    server = examine(address)
    warning = _("This address is not encrypted, so others on the network can read your calendar.")
    source = Source(new_id(), address.strip(), server.host, days_off=days_off)
    return source, "" if server.encrypted else warning


def in_file(path: Path, days_off: bool) -> Source:
    if not (file := str(path.absolute())).isprintable():
        raise UserError(_("The file's path has characters that cannot be stored. Rename it."))
    return Source(new_id(), file=file, days_off=days_off)


def of_the_system(days_off: bool) -> Source:
    return Source(new_id(), days_off=days_off, system=True)


def replacing(name: str, source: Source) -> str:
    """A warning, if another calendar would make way. Raises UserError if it may not be added."""
    calendars = Calendars(open_files().folders)
    if not (old_name := calendars.displaced_by(name, source.address)):
        return ""
    old = calendars.by_name[old_name]
    if not old.is_read_once and replace(old, id=source.id, unticked=()) == source:
        return ""
    message = _("There is a calendar {name} already: {source}.")
    return message.format(name=old_name, source=old.where())


def add(
    name: str, source: Source, content: bytes = b"", waiting: Waiting = nullcontext
) -> Reply[None]:
    """`content` is for a source that is read once. What cannot be read is not added."""
    host, name = open_files(), checked_name(name)
    Calendars(host.folders).displaced_by(name, source.address)
    try:
        with waiting():
            if source.is_read_once:
                known = take_in(host.folders, source, Known(), Attempt.now(host), content)
            else:
                known = update(host.folders, source, Known(), Attempt.now(host))
        if known.failure:
            raise UserError(known.failure)
        return call(PutCalendar(name, source, known))
    except BaseException:
        with suppress(UserError):  # it may have been listed before something else failed
            if all(each.id != source.id for each in Calendars(host.folders).by_name.values()):
                remove_file(copy_path(host.folders, source.id))
        raise


def refresh(name: str | None = None, waiting: Waiting = nullcontext) -> Reply[None]:
    """One calendar, or all. The reply's `error` names those that failed."""
    host = open_files()
    calendars, done, warnings, failures = Calendars(host.folders), [], [], []
    if not calendars.by_name:
        raise UserError(no_calendar())
    for each in [calendars.find(name)] if name else calendars.by_name:
        source = calendars.by_name[each]
        known = replace(calendars.known(source), refused="")
        with waiting():
            known = update(host.folders, source, known, Attempt.now(host))
        standing = call(KeepUpdate(source.id, known)).warnings
        if known.failure:
            failures.append(summaries.failure_line(each, known.failure))
            continue
        if source.is_read_once:
            said = _("The calendar {name} is a copy, read once. Add the file again to update it.")
        else:
            said = _("The calendar {name} is up to date.")
        done.append(said.format(name=each))
        warnings += summaries.warnings_of(each, known.reading.warnings)
    return Reply("\n".join(done), warnings=[*warnings, *standing], error="\n".join(failures))
