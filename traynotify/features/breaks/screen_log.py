"""Each day's time at the computer: gathered in memory, and added to the history now and then."""

from datetime import date, timedelta

from traynotify.app.feature import Host, Watcher
from traynotify.core.clock.localtime import MINUTE, SECOND, ZERO
from traynotify.core.errors import UserError
from traynotify.core.holds.sitting import Sat
from traynotify.core.user_day import lived_day
from traynotify.store.history.derived import added_time
from traynotify.store.history.facts import ScreenDay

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

    def write(self, least: timedelta = MINUTE) -> None:
        """Less than `least` is not worth a write."""
        history, self._written_at, self.problem = self._host.history, self._host.now, ""
        for day, sat in list(self._unsaved.items()):
            if sat.total >= least or sat.breaks:
                try:
                    with history.writing():
                        history.add_screen_time(day, _more(history.screen(day, day).get(day), sat))
                except UserError as error:
                    self.problem = str(error)
                else:
                    del self._unsaved[day]

    def days(self, first: date, last: date) -> dict[date, ScreenDay]:
        days = self._host.history.screen(first, last)
        for day, sat in self._unsaved.items():
            if first <= day <= last:
                days[day] = added_time(days.get(day, ScreenDay()), _more(days.get(day), sat))
        return days

    def total_today(self) -> timedelta:
        today = self._host.today
        logged = self.days(today, today).get(today, ScreenDay())
        return logged.seconds * SECOND + self._unlogged.get(today, ZERO)


class KeepsScreenLog(Watcher):
    """How a command finds the running app's log."""

    log: ScreenLog


def _more(known: ScreenDay | None, sat: Sat) -> ScreenDay:
    seconds = round(sat.total / SECOND)
    # A stretch may have begun the day before.
    longest = min(round(sat.longest / SECOND), seconds + (known.seconds if known else 0))
    return ScreenDay(seconds, longest, len(sat.breaks))
