"""A scenario as `simulate` plays it, written down for the real app to be compared with."""

from datetime import UTC, datetime
from itertools import zip_longest
from zoneinfo import ZoneInfo

from msgspec import Struct

from traynotify.core.clock.localtime import SECOND, on_day
from traynotify.core.events import TYPING_GAP, CalendarChanged, Show, Signals, Withdraw
from traynotify.core.hours import Span
from traynotify.core.simulation.scenario import Player, Step, parse_step

SIGNALS = ("locked", "dnd", "call", "fullscreen", "sharing")
EARLY_BY = 0.01


class World(Struct, frozen=True):
    """What a perfect sensor would know. Times here are seconds that really passed since the start."""

    signals: Signals = Signals()
    idle_since: float | None = None
    typing_until: float = -1.0

    @property
    def holds(self):
        return frozenset(each for each in SIGNALS if getattr(self.signals, each))


class Cue(Struct, frozen=True):
    """A step, and how it leaves things."""

    at: float
    step: Step
    world: World
    clock: datetime
    zone: ZoneInfo
    meeting: Span | None


class Seen(Struct, frozen=True):
    """A pop-up came, or with no names, left."""

    at: float
    key: str
    names: tuple[str, ...] = ()
    holds: frozenset[str] = frozenset()
    silent: bool = False
    discreet: bool = False
    words: str = ""


class Script(Player):
    def __init__(self, settings, zone, first_step):
        self.document, self.first_zone = settings, zone
        self.began = self._origin = on_day(first_step.day, first_step.at, zone)
        self.cues, self.seen = [], []
        self.moments = []
        """All at which the rules had anything to do."""
        super().__init__(settings, zone, self.began)

    @classmethod
    def of(cls, scenario):
        zone = ZoneInfo(scenario["zone"]) if "zone" in scenario else UTC
        steps = [*map(parse_step, scenario["timeline"])]
        script = cls(scenario.get("settings", {}), zone, steps[0])
        for step in steps:
            script.take(step)
        return script

    def __str__(self):
        steps = (
            f"{e.at:.0f} s, {e.step.at:%H:%M} {e.step.verb} {' '.join(e.step.words)}"
            for e in self.cues
        )
        return f"{self.began} {self.first_zone} {self.document}\n{'; '.join(steps)}"

    def noticed_late(self, delay_of):
        """As it goes if each step is noticed as late as can be."""
        late = Script(self.document, self.first_zone, self.cues[0].step)
        for cue in sorted(self.cues, key=lambda each: each.at + delay_of(each.step)):
            late.run_until(late._origin + (cue.at + delay_of(cue.step)) * SECOND)
            if cue.step.verb == "clock":
                late._change_clock(cue.clock - late._origin - cue.at * SECOND)
            else:
                late.act(cue.step)
        return late

    def act(self, step):
        self._meeting = None
        super().act(step)
        typing_until = self._seconds(self.typing_until)
        world = World(
            self.signals, self.idle_since and self._seconds(self.idle_since), typing_until
        )
        self.cues.append(
            Cue(self._seconds(self.now), step, world, self.now, self.zone, self._meeting)
        )

    def send(self, event):
        if isinstance(event, CalendarChanged):
            self._meeting = event.meetings[-1]
        super().send(event)

    def _seconds(self, at):
        return (at - self._origin) / SECOND

    def _change_clock(self, by):
        self._origin += by
        super()._change_clock(by)

    def _carry_out(self, effects):
        now, holds = self._seconds(self.now), World(self.signals).holds
        self.moments.append(now)
        for each in effects:
            if isinstance(each, Show):
                self.seen.append(Seen(now, each.key, each.names, holds, each.silent, each.discreet))
            elif isinstance(each, Withdraw) and self._is_on_screen(each.key):
                self.seen.append(Seen(now, each.key))
        super()._carry_out(effects)

    def _is_on_screen(self, key):
        """Not if a break that starts by itself took its place."""
        return next((each.names for each in reversed(self.seen) if each.key == key), ())


def allowance(system, script, at):
    """An interval runs from when it appeared, so the delays add up."""
    steps = sum(system.delay_of(cue.step) for cue in script.cues if cue.at <= at)
    popups = sum(bool(each.names and each.holds) for each in script.seen if each.at <= at)
    return TYPING_GAP / SECOND + steps + system.yes_takes * (popups + 1)


def differences(script, seen, allowance):
    """Pairs of a time and what went otherwise, the first first. `allowance` is how late may be."""
    found, end = [], script.cues[-1].at
    for key in {each.key for each in (*script.seen, *seen)}:
        own = ([each for each in side if each.key == key] for side in (script.seen, seen))
        for meant, got in zip_longest(*own):
            at = min(each.at for each in (meant, got) if each)
            if (how := _difference(meant, got, allowance(at))) and at + allowance(at) < end:
                found.append((at, f"{how}: {meant} came as {got}"))
                break
    return sorted(found)


def _difference(meant, got, allowance):
    if not (meant and got) or meant.names != got.names:
        return "another pop-up"
    if not meant.at - EARLY_BY <= got.at <= meant.at + allowance:
        return "another time"
    if got.holds - meant.holds:
        return "under a hold"
    if meant.silent and not got.silent and got.holds >= meant.holds:
        return "with a sound"
    is_named = any(name.casefold() in got.words.casefold() for name in got.names)
    return "by name" if meant.discreet and is_named and got.holds >= meant.holds else ""
