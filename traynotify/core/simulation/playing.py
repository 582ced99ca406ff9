"""Runs the engine through time that does not have to pass. `preview` and `simulate` use it."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from msgspec import Struct, json
from msgspec.structs import replace

from traynotify.core import events
from traynotify.core.clock.localtime import DAY, LONG_AGO, NEVER, ZERO
from traynotify.core.engine import Engine
from traynotify.core.errors import UserError
from traynotify.core.events import Effect, Event, Outcome, Record, Show, Signals
from traynotify.core.settings.schema import ReminderSettings, Settings
from traynotify.core.state import State
from traynotify.i18n import _

MAX_WAKES = 100_000
"""Over a decade of the default settings, and some seconds to compute."""


class Happening(Struct, frozen=True):
    at: datetime
    """In the zone that the rules followed at that moment."""
    event: str
    reminder: str
    reason: str = ""
    due: datetime | None = None
    """The time of what was missed."""


class Simulation:
    """A computer, a user who answers nothing, and a desktop that takes every pop-up."""

    def __init__(self, settings: Settings, state: State, zone: tzinfo, now: datetime) -> None:
        self.engine = Engine(settings, state, zone, now)
        self.now = now
        self.zone = zone
        self.signals = Signals()
        self.idle_since: datetime | None = None
        self.typing_until = LONG_AGO
        self.happenings: list[Happening] = []
        self.wakes = 0.0
        """An estimate, made beforehand so that a scenario past the limit is refused at once."""

    def send(self, event: Event) -> None:
        self._carry_out(self.engine.handle(event, self.now))

    def _carry_out(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            if isinstance(effect, Show):
                self.send(events.Delivered(effect.key))
                self.send(events.Tick())  # the desktop's answer wakes the app
            elif isinstance(effect, Record) and effect.due:
                zone = self.engine.context.zone
                at, due = effect.at.astimezone(zone), effect.due.astimezone(zone)
                self.happenings.append(Happening(at, str(effect.event), effect.reminder, due=due))
            elif isinstance(effect, Record):
                self.note(effect.event, effect.reminder, effect.reason, effect.at)

    def note(self, event: str, reminder: str, reason: str, at: datetime | None = None) -> None:
        local = (at or self.now).astimezone(self.engine.context.zone)
        self.happenings.append(Happening(local, str(event), reminder, reason))

    def readings(self) -> Signals:
        idle = self.now - self.idle_since if self.idle_since else ZERO
        return replace(self.signals, idle=idle, typing=self.now < self.typing_until)

    def sense(self) -> None:
        self.send(events.Sense(self.readings()))

    def relaunch(self) -> None:
        """Forget all that the app keeps only in memory."""
        context = self.engine.context
        self.engine = Engine(context.settings, context.state, self.zone, context.now)
        self.engine.context.take_record_of(context)

    def run_until(self, end: datetime) -> None:
        """Show what comes before `end`, and leave what is due at that very instant."""
        is_awake = self.engine.holds.running and not self.signals.asleep
        if is_awake and end > self.now:
            own = self.engine.context.settings.reminders.values()
            daily = sum(_popups_a_day(each) for each in own if each.enabled)
            self.wakes += (end - self.now) / DAY * (daily + len(self.engine.reminders))
        if self.wakes > MAX_WAKES:
            raise UserError(_("That is too many reminders to play through. Try a shorter time."))
        while is_awake and self.now < end:
            self.take_turn(end)
        self.now = end

    def take_turn(self, end: datetime) -> None:
        """Show what is due, and sleep until the next wake, or until `end` at most."""
        self.send(events.Tick())
        self.now = min(end, self._input_changes_at(), max(self.now, self.engine.wake_at()))
        self.sense()

    def _input_changes_at(self) -> datetime:
        """When a gap in the typing is complete, or the user has been idle for `away_after`."""
        gone = self.idle_since and self.idle_since + self.engine.context.settings.away_after
        return min((at for at in (self.typing_until, gone) if at and at > self.now), default=NEVER)


def _popups_a_day(reminder: ReminderSettings) -> float:
    """Roughly, beyond the first."""
    if reminder.every:
        return DAY / min(reminder.every, reminder.again or DAY * 7) / 2
    repeats = reminder.late / reminder.again if reminder.again else 0
    return len(reminder.at or ()) * (1 + repeats) - 1


def preview(engine: Engine, days: float, most: int, *, running: bool) -> list[Happening]:
    """The reminders of the next days, if the user stays at the keyboard and answers none."""
    context = engine.context
    state = json.decode(json.encode(context.state), type=State)  # a copy, as after a relaunch
    state.notices.clear()
    simulation = Simulation(context.settings, state, context.system_zone, context.now)
    simulation.engine.context.take_record_of(context)
    simulation.engine.coach.backs_off = False
    if running:
        simulation.engine.holds.carry_on(Signals())
        simulation.sense()
    else:
        simulation.send(events.Start())
    end, shown = context.now + days * DAY, list[Happening]()
    while simulation.now < end and len(shown) < most:
        simulation.take_turn(end)
        shown += (each for each in simulation.happenings if each.event == Outcome.SHOWN)
        simulation.happenings.clear()
    return shown[:most]
