"""Each day's time at the computer: gathered in memory, and added to the history now and then."""

from datetime import date, timedelta
from functools import partial

from traynotify.app.feature import Host, Watcher
from traynotify.core.errors import UserError
from traynotify.core.localtime import MINUTE, SECOND, ZERO
from traynotify.core.sitting import Sat
from traynotify.core.water import lived_day
from traynotify.store.history import Month, ScreenDay

WRITES_EVERY = 15 * MINUTE


class ScreenLog:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._unsaved: dict[date, Sat] = {}
        self._unlogged: dict[date, timedelta] = {}
        """Today's time with `screen.log` off, which only the limit needs."""
        self._written_at, self._looked_on = host.now, host.today
        self.problem = ""

    def gather(self) -> None:
        host, today, sat = self._host, self._host.today, self._host.engine.sitting.take()
        # What was counted follows on from the last look, which may have been before the night.
        began, self._looked_on = self._looked_on, today
        if not host.settings.screen.log:
            self._unlogged = {began: self._unlogged.get(began, ZERO) + sat.total}
        else:
            if sat.total:
                day = self._unsaved.setdefault(began, Sat())
                day.total, day.longest = day.total + sat.total, max(day.longest, sat.longest)
            for start in sat.breaks:
                if lived_day(start, host.settings, host.zone) == today:  # the night is no break
                    self._unsaved.setdefault(today, Sat()).breaks.append(start)
        if self.problem or abs(host.now - self._written_at) >= WRITES_EVERY:
            self.write()

    def write(self) -> None:
        """Less than a minute is not worth a write."""
        self._written_at, self.problem = self._host.now, ""
        for day, sat in list(self._unsaved.items()):
            if sat.total >= MINUTE or sat.breaks:
                try:
                    self._host.history.change(day, partial(_add, day, sat))
                except UserError as error:
                    self.problem = str(error)
                else:
                    del self._unsaved[day]

    def days(self, first: date, last: date) -> dict[date, ScreenDay]:
        days = self._host.history.screen(first, last)
        for day, sat in self._unsaved.items():
            if first <= day <= last:
                days[day] = _sum(days.get(day, ScreenDay()), sat)
        return days

    def total_today(self) -> timedelta:
        today = self._host.today
        logged = self.days(today, today).get(today, ScreenDay())
        return logged.seconds * SECOND + self._unlogged.get(today, ZERO)


class KeepsScreenLog(Watcher):
    """How a command finds the running app's log."""

    log: ScreenLog


def _add(day: date, sat: Sat, month: Month) -> None:
    month.screen[day] = _sum(month.screen.get(day, ScreenDay()), sat)


def _sum(day: ScreenDay, sat: Sat) -> ScreenDay:
    seconds = day.seconds + round(sat.total / SECOND)
    longest = min(round(sat.longest / SECOND), seconds)  # a stretch may have begun the day before
    return ScreenDay(seconds, max(day.longest_seconds, longest), day.breaks + len(sat.breaks))
