"""Time at the computer, from what rule 11 knows already. It is kept in memory only."""

from datetime import datetime, timedelta

from msgspec import Struct

from traynotify.core.clock.localtime import ZERO
from traynotify.core.context import Context
from traynotify.core.holds.keeping import TimeAway


class Sat(Struct):
    total: timedelta = ZERO
    longest: timedelta = ZERO
    """The most that the stretch has reached meanwhile."""
    breaks: list[datetime] = []
    """When each began."""


class Sitting:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._counted_to: datetime | None = None
        self._untaken = Sat()
        self.stretch = ZERO
        """Since the last break, guided or not."""

    def count(self, last_input: datetime, ended: TimeAway | None) -> None:
        """It counts up to the last input, since what follows may yet turn out to be a break."""
        if ended and ended.is_break:
            self._note_break(ended.start)
            self._counted_to = None
        if not self._counted_to:
            self._counted_to = last_input
        if absence := self._context.state.absence:
            last_input = absence.since  # with an idle alarm, this may be the first news of it
        if last_input <= self._counted_to:
            return
        more, self._counted_to = last_input - self._counted_to, last_input
        self.stretch += more
        self._untaken.total += more
        self._untaken.longest = max(self._untaken.longest, self.stretch)

    def rest(self) -> None:
        """A guided break has just been finished."""
        self._note_break(self._context.now)
        self._counted_to = self._context.now

    def pass_over(self) -> None:
        """The time since the last count was spent at another computer, which counts it."""
        self._counted_to = None

    def go_on_from(self, since: datetime, back_at: datetime) -> None:
        """The stretch began at another computer, unless it has been broken since the return."""
        began = (self._counted_to or back_at) - self.stretch
        if since < began <= back_at:
            self.stretch += began - since

    def _note_break(self, start: datetime) -> None:
        if self.stretch:  # else it is the same break, going on
            self._untaken.breaks.append(start)
        self.stretch = ZERO

    def take(self) -> Sat:
        """All that was counted since the last call."""
        taken, self._untaken = self._untaken, Sat()
        return taken

    def move_clock(self, by: timedelta) -> None:
        self._counted_to = self._counted_to and self._counted_to + by
