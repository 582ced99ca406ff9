"""A signal that never ends stops holding: the count of how long each has kept reminders back."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta

from traynotify.core.clock.localtime import NEVER, ZERO
from traynotify.core.context import Context
from traynotify.core.events import BecameStanding, Hold
from traynotify.core.state import Count, move_times

Raised = Mapping[Hold, str]
"""The signals that are on, each with the app behind it, or "" if that is not known."""


class Counts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_app: dict[str, dict[Hold, Count]] = {}
        """In memory only, since no app's name may be stored."""
        self._told = {(hold, app) for hold, app, _count in self._all() if self.stands(hold, app)}

    def _of(self, app: str) -> dict[Hold, Count]:
        return self._by_app.get(app, {}) if app else self._context.state.kept_back

    def _all(self) -> Iterator[tuple[Hold, str, Count]]:
        for app in ("", *self._by_app):
            yield from ((hold, app, count) for hold, count in list(self._of(app).items()))

    def stands(self, hold: Hold, app: str) -> bool:
        count, context = self._of(app).get(hold), self._context
        return count is not None and _total(count, context.now) >= context.settings.hold.limit

    def stands_at(self, hold: Hold, app: str) -> datetime:
        """When a count that is running will reach the limit."""
        count = self._of(app).get(hold)
        if not (count and count.since):
            return NEVER
        return count.since + self._context.settings.hold.limit - count.total

    def follow(self, raised: Raised, present: bool, first_due: Callable[[Hold], datetime]) -> None:
        """Start and stop the counts. `first_due` is when a signal first has something to keep."""
        context, now = self._context, self._context.now
        for hold, app in raised.items():
            counts = self._by_app.setdefault(app, {}) if app else context.state.kept_back
            if hold not in counts:
                counts[hold] = Count()
        for hold, app, count in self._all():
            is_on, stands = raised.get(hold) == app, self.stands(hold, app)
            # Another app's turn is no end of the signal, or two could take turns all day.
            is_off = present and hold not in raised
            count.off_since = (count.off_since or now) if is_off else None
            due = first_due(hold) if is_on and present and not stands else NEVER
            # One that runs on is left alone, so that the state is not written at every wake.
            if not (count.since and max(count.since, due) <= now):
                count.total = _total(count, now)
                count.since = None if due == NEVER else max(due, now)
            if is_on and stands and (hold, app) not in self._told:
                self._told.add((hold, app))
                context.effects.append(BecameStanding(hold, app))

    def forget_ended(self) -> None:
        context = self._context
        for hold, app, count in self._all():
            if count.off_since and count.off_since + context.settings.hold.delay <= context.now:
                del self._of(app)[hold]
                self._told.discard((hold, app))
        self._by_app = {app: counts for app, counts in self._by_app.items() if counts}

    def stop(self) -> None:
        """Nothing counts from now on, as when the app turns out to have crashed."""
        self.follow({}, present=False, first_due=lambda _hold: NEVER)

    def move_clock(self, by: timedelta) -> None:
        move_times(self._by_app, by)


def _total(count: Count, now: datetime) -> timedelta:
    return count.total + (max(ZERO, now - count.since) if count.since else ZERO)
