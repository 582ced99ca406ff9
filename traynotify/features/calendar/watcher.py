"""Keeps the calendars up to date, one at a time, and tells the rules their times."""

from datetime import datetime
from functools import partial
from pathlib import Path

from traynotify.app.feature import Host, Watcher
from traynotify.app.jobs import Job, TimedOutError, on_drive
from traynotify.core.clock.localtime import DAY, LONG_AGO, MINUTE, NEVER
from traynotify.core.errors import Problems, UserError
from traynotify.core.events import CalendarChanged
from traynotify.desktop.protocols import MenuItem
from traynotify.features.calendar import known_path
from traynotify.features.calendar.calendars import Attempt, Calendars, Known, Source, stamps
from traynotify.features.calendar.commands import Leave, Rejoin
from traynotify.features.calendar.updating import file_stamp, update
from traynotify.i18n import _

EVERY = 15 * MINUTE
LONGEST_UPDATE = 110.0


class CalendarWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._calendars: Calendars | None = None
        self._problem = ""
        self._stamps: object = None
        self._told: CalendarChanged | None = None
        self._woke_at = host.now
        self._file_stamps: dict[str, str] = {}
        self._edited: set[str] = set()

    async def look(self) -> None:
        self._woke_at = min(self._woke_at, self._host.now)  # the clock may have been set back
        for source, known in self._each():
            if source.file:
                try:
                    stamp = await on_drive(source.file, partial(file_stamp, source))
                except TimedOutError:
                    stamp = ""  # the update fails too, and says so
                if stamp != self._file_stamps.get(source.id, known.stamp):
                    self._edited.add(source.id)
                self._file_stamps[source.id] = stamp

    def turn(self) -> None:
        host = self._host
        due_at, source, known = self._next()
        if source and due_at <= host.now:
            self._edited.discard(source.id)
            host.jobs.start(self._update(source, known), owner=self._update)

    def wake_at(self) -> datetime:
        return self._next()[0]

    def follows(self) -> list[Path]:
        files = (Path(source.file) for source, _known in self._each() if source.file)
        return [known_path(self._host.folders), *files]

    def woke(self) -> None:
        self._woke_at = self._host.now

    def menu(self) -> list[MenuItem]:
        meetings = self._host.engine.holds.meetings
        if meetings.at(self._host.now):
            return [MenuItem(_("I'm not in this meeting"), Leave())]
        left = meetings.was_left()
        return [MenuItem(_("I'm in this meeting after all"), Rejoin())] if left else []

    def problems(self) -> Problems:
        return self._calendars.problems() if self._calendars else [self._problem]

    def close(self) -> None:
        self._host.jobs.cancel(self._update)

    def _each(self) -> list[tuple[Source, Known]]:
        if not (calendars := self._follow_files()):
            return []
        return [(source, calendars.known(source)) for source in calendars.by_name.values()]

    def _follow_files(self) -> Calendars | None:
        """While calendars.json cannot be read, the rules keep the times that they have."""
        if (current := stamps(self._host.folders)) != self._stamps:
            self._stamps = current
            try:
                self._calendars = Calendars(self._host.folders)
            except UserError as error:
                self._calendars, self._problem = None, str(error)
            else:
                self._tell(self._calendars)
        return self._calendars

    def _tell(self, calendars: Calendars) -> None:
        if (event := calendars.reading().as_event()) != self._told:
            self._told = event
            self._host.send(event)

    def _next(self) -> tuple[datetime, Source | None, Known]:
        waiting = self._each()
        if not waiting or self._host.jobs.is_running(self._update):
            return NEVER, None, Known()
        attempt = Attempt.now(self._host)
        timed = ((self._due_at(*each, attempt), *each) for each in waiting)
        return min(timed, key=lambda each: each[0])

    def _due_at(self, source: Source, known: Known, attempt: Attempt) -> datetime:
        tried = known.tried
        if (
            source.id in self._edited
            or (tried.marking, tried.judging) != (attempt.marking, attempt.judging)
            or tried.at > attempt.at + MINUTE  # the clock was set back
            or (source.is_polled and tried.at < self._woke_at)
        ):
            return LONG_AGO
        if known.failure:  # soon at first: after a wake, the network takes a moment
            return tried.at + min(max(known.failing_for(), MINUTE), EVERY)
        return tried.at + EVERY if source.is_polled else known.worked_out.at + DAY

    async def _update(self, source: Source, known: Known) -> None:
        host = self._host
        attempt = Attempt.now(host)
        work = partial(host.heavy, update, host.folders, source, known, attempt)
        try:
            known = await Job(work, LONGEST_UPDATE, _("It did not answer in time."))
        except UserError as error:
            known = known.failed(attempt, str(error))
        if calendars := self._follow_files():
            calendars.keep(source.id, known)
            self._stamps = stamps(host.folders)
            self._tell(calendars)
