"""tasks.json: the dates that the task files do not hold, and what was told. It keeps no title."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, tzinfo

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, day_of
from traynotify.features.tasks.agenda import last_touched, sighting_key
from traynotify.features.tasks.folder import Contents
from traynotify.features.tasks.model import DAILY, UPCOMING, Before, Task

DAYS_KEPT = 15


class Memory(Struct):
    folder: str = ""
    first_seen: dict[str, datetime] = {}
    told: dict[str, str] = {}
    """By id: the state and the day that its last notification was about."""
    ticked: dict[str, date] = {}
    """By id: the day for which a finished task was counted."""
    before: dict[str, Before] = {}
    """By id, for each task that was finished through the app."""
    finished: dict[date, int] = {}
    reset_on: date | None = None
    cleared: dict[str, date] = {}
    """By id: the day of each tick that the last reset cleared, in case the clock was ahead."""
    tidied_on: date | None = None

    def take_in(
        self,
        folder: str,
        contents: Contents,
        now: datetime,
        zone: tzinfo,
        lived_day: Callable[[datetime], date],
    ) -> None:
        """Date what is new. It was written no later than its file was saved."""
        if is_first_look := folder != self.folder:
            self.folder, self.reset_on = folder, None
            self.first_seen, self.told, self.ticked, self.before = {}, {}, {}, {}
        today = lived_day(now)
        last_saved = max(contents.saved_at.values(), default=now)
        if self.tidied_on and min(self.tidied_on, lived_day(last_saved)) > today + DAY:
            return  # both say that the clock is behind
        saved_at = {file: min(at, now) for file, at in contents.saved_at.items()}
        saved_on = {file: lived_day(at) for file, at in saved_at.items()}
        for task in contents.tasks:
            if not task.done:
                self.before.pop(task.id, None)
            if key := sighting_key(task):
                self.first_seen.setdefault(key, saved_at[task.file])
            if task.done and task.id not in self.ticked:
                hint = _finished_on(task, contents, zone) if is_first_look else None
                self.first_seen.pop(task.id, None)
                self.ticked[task.id] = day = min(hint or today, saved_on[task.file])
                self.finished[day] = self.finished.get(day, 0) + 1
            elif not task.done and self.ticked.pop(task.id, None) == today:
                self.finished[today] = max(self.finished.get(today, 0) - 1, 0)
        # Only once a day, so that a file caught half saved makes nothing new again.
        if self.tidied_on != today and not contents.problems:
            self._tidy(contents, today)

    def forget(self, tasks: Iterable[Task]) -> None:
        """These have left their file. They stay counted."""
        for task in tasks:
            self.ticked.pop(task.id, None)
            self.told.pop(task.id, None)

    def _tidy(self, contents: Contents, today: date) -> None:
        keys = {key for task in contents.tasks for key in (task.id, sighting_key(task))}
        self.first_seen = {key: at for key, at in self.first_seen.items() if key in keys}
        self.told = {key: what for key, what in self.told.items() if key in keys}
        self.ticked = {key: day for key, day in self.ticked.items() if key in keys}
        self.before = {key: was for key, was in self.before.items() if key in keys}
        self.finished = dict(sorted(self.finished.items())[-DAYS_KEPT:])
        self.tidied_on = today


def _finished_on(task: Task, contents: Contents, zone: tzinfo) -> date | None:
    """What the file itself suggests."""
    if task.project and (touched := last_touched(task.project, zone)):
        return day_of(touched, zone)
    return {DAILY: contents.daily_date, UPCOMING: task.day}.get(task.file)
