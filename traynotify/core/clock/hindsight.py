"""Rule 26: a clock that is put right within ten minutes leaves no trace.

From a launch, or from a jump of the clock, the engine keeps the state as it was and the events since.
If the clock turns out to have been wrong, it goes back there and plays them at their true times.
"""

from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core import events
from traynotify.core.clock.localtime import HOUR, MINUTE, ZERO
from traynotify.core.context import Context
from traynotify.core.events import Effect, Event, Occurrence, OccurrenceChanged, Outcome, Status
from traynotify.core.settings.schema import Settings

LASTS = 10 * MINUTE
"""A computer that boots with a wrong clock has set it by then."""
SMALLEST_ERROR = MINUTE
SET_BY_HAND = HOUR
"""How far off a clock may be when it returns."""

_NOT_PLAYED_AGAIN = (
    events.Tick | events.TimePassed | events.ClockChanged | events.Recorded | events.Remind
) | (events.Undelivered | events.DesktopChanged | events.Lost)


class Shown(Struct, frozen=True):
    """If it was due by the true clock too, it is not shown a second time."""

    names: tuple[str, ...]


class Hindsight:
    def __init__(self, context: Context, began_at: datetime, jump: timedelta = ZERO) -> None:
        """Without a `jump`, this is a launch."""
        self.before = replace(
            context, state=deepcopy(context.state), effects=[], drunk=dict(context.drunk)
        )
        self.began_at = began_at
        self._ends_at = began_at + LASTS
        self._jump = jump
        self._steps: list[tuple[datetime, Event | Shown]] = []
        self._ended: dict[object, Occurrence] = {}

    def unless_over(self, now: datetime) -> "Hindsight | None":
        return self if now < self._ends_at else None

    def lasts_from(self, now: datetime) -> None:
        """The jump that seemed to put the clock right may have been the error."""
        self._ends_at = now + LASTS

    def is_proved_wrong(self, by: timedelta) -> bool:
        """By any jump after a launch, and otherwise by one that undoes the first."""
        is_undone = abs(by + self._jump) < min(SET_BY_HAND, abs(self._jump) / 2)
        return is_undone or not self._jump

    def note(self, step: Event, at: datetime) -> None:
        self._steps.append((at, step))

    def follow(self, event: Event, effects: list[Effect], context: Context) -> None:
        """An answer is noted by what it was for, since at another time it might mean another."""
        now, settings = context.now, context.settings
        step = _as_step(event, effects, context)
        self._steps += [(now, step)] if step else []
        for change in (each for each in effects if isinstance(each, OccurrenceChanged)):
            dose = change.occurrence
            key, is_new = (dose.reminder, dose.day, dose.slot), dose.answered_at == now
            if is_new and _has_times(dose.reminder, settings) and not isinstance(step, events.Mark):
                self._steps.append((now, events.Mark(dose, dose.state is Status.SKIPPED)))
            if is_new or (dose.state is Status.MISSED and not change.is_taken_back):
                self._ended[key] = dose
            else:
                self._ended.pop(key, None)

    def retractions(self) -> Iterator[OccurrenceChanged]:
        for dose in self._ended.values():
            blank = replace(dose, state=Status.COMING, answered_at=None)
            yield OccurrenceChanged(blank, is_taken_back=dose.answered_at is not None)

    def steps(self, by: timedelta) -> Iterator[tuple[datetime, Event | Shown]]:
        for at, step in self._steps:
            if isinstance(step, events.Goodnight | events.Morning):
                step = replace(step, at=step.at + by)
            elif isinstance(step, events.Mark | events.Unmark):
                step = replace(step, clock_error=by)
            yield at + by, step


def is_news(effect: Effect) -> bool:
    """Of what playing again brings. The rest was told or written down the first time."""
    if isinstance(effect, events.Record):
        return effect.event in (Outcome.MISSED, Outcome.DROPPED)
    return isinstance(effect, OccurrenceChanged)


def _as_step(event: Event, effects: list[Effect], context: Context) -> Event | Shown | None:
    if isinstance(event, events.Delivered):
        return Shown(context.state.last_popup) if context.state.last_popup else None
    if not isinstance(event, events.Done | events.Snooze):
        return None if isinstance(event, _NOT_PLAYED_AGAIN) else event
    names = tuple(
        each.reminder
        for each in effects
        if isinstance(each, events.Record) and each.event in (Outcome.DONE, Outcome.SNOOZED)
        if each.event is Outcome.SNOOZED or not _has_times(each.reminder, context.settings)
    )
    return replace(event, names=names) if names else None


def _has_times(name: str, settings: Settings) -> bool:
    return name in settings.reminders and bool(settings.reminders[name].at)
