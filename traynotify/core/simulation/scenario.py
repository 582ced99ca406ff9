"""Reads a scenario and plays it. docs/timing.md has the format."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core import events, requests
from traynotify.core.clock.localtime import DAY, NEVER, ZERO, day_of, instant, on_day
from traynotify.core.errors import Problem, UserError
from traynotify.core.hours import Span
from traynotify.core.language.parsing import (
    RANGE_MARK,
    normalise,
    parse_date,
    parse_switch,
    parse_time,
    quoted,
)
from traynotify.core.language.text import nearest
from traynotify.core.reminders.own_clock import WhichDoseError
from traynotify.core.settings.editing import edited, split_key
from traynotify.core.settings.kinds import read_zone
from traynotify.core.settings.reading import Document, Path, read_settings
from traynotify.core.simulation.playing import Happening, Simulation
from traynotify.core.sleep import plan
from traynotify.core.sleep.coach import coming_night
from traynotify.core.state import new_state
from traynotify.i18n import _

MAX_STEPS = 20_000


class Step(Struct, frozen=True):
    day: date | None
    at: time
    verb: str
    words: tuple[str, ...]


def parse_step(line: object) -> Step:
    pattern = r"\s*(?:([0-9]{4}-[0-9-]+)[\sT]\s*)?([0-9]\S*(?: ?[ap]m\b)?)\s+(\S+)(.*)"
    if not isinstance(line, str) or not (found := re.fullmatch(pattern, line[:2000], re.I | re.S)):
        raise UserError(_('Write a step like "2026-03-02 09:00 start" or "09:46 snooze water".'))
    verb = found[3].lower()
    if verb not in _VERBS:
        message = _("{verb} is not a verb. Did you mean {near}?")
        raise UserError(message.format(verb=quoted(verb), near=nearest(verb, _VERBS) or "start"))
    day = parse_date(found[1]) if found[1] else None
    return Step(day, parse_time(found[2]), verb, tuple(found[4].split()))


def play(
    scenario: Mapping[str, Any], zone: tzinfo, now: datetime
) -> tuple[list[Happening], list[Problem]]:
    """Return what happened, and the warnings. `zone` and `now` fill in what it leaves out."""
    timeline, document = scenario.get("timeline"), scenario.get("settings") or {}
    if not isinstance(timeline, list) or not 0 < len(timeline) <= MAX_STEPS:
        message = _('A scenario needs a "timeline": a list of 1 to {limit} steps.')
        raise UserError(message.format(limit=MAX_STEPS))
    if not isinstance(document, dict):
        raise UserError(_('A scenario\'s "settings" must be an object, as in settings.json.'))
    if scenario.get("zone"):
        zone = read_zone(scenario["zone"])
    warnings = read_settings(document)[1]
    player = None
    for number, line in enumerate(timeline, start=1):
        try:
            step = parse_step(line)
            player = player or Player(
                document, zone, on_day(step.day or day_of(now, zone), step.at, zone)
            )
            player.take(step)
        except UserError as error:
            message = _("Step {number}, {step}: {reason}")
            raise UserError(
                message.format(number=number, step=quoted(line), reason=error)
            ) from None
        if step.verb == "end":
            break
    return (player.happenings if player else []), warnings


class Player(Simulation):
    def __init__(self, document: Document, zone: tzinfo, now: datetime) -> None:
        super().__init__(read_settings(document)[0], new_state(), zone, now)
        self._document = document
        self._timers: set[str] = set()
        """The names of all timers so far. One that is gone is no misspelling."""

    def take(self, step: Step) -> None:
        self.run_until(self._time_of(step))
        self.act(step)

    def act(self, step: Step) -> None:
        _VERBS[step.verb](self, step)
        self._timers.update(self.engine.context.state.timers)

    def _time_of(self, step: Step) -> datetime:
        """The next time, from now on, that the clock reads so; it may read so twice in a night."""
        today = day_of(self.now, self.zone)
        for day in [step.day] if step.day else [today, today + DAY]:
            reading = datetime.combine(day, step.at)
            second_pass = reading.replace(tzinfo=self.zone, fold=1).astimezone(UTC)
            for at in (instant(reading, self.zone), second_pass):
                if at >= self.now:
                    return at
        raise UserError(_("It lies before the step above it. Put the steps in order."))

    def _notice(self) -> None:
        """With the app off, nothing reads the sensors or the clock."""
        if self.engine.holds.running:
            self.sense()

    def start(self, step: Step) -> None:
        if not self.engine.holds.running:
            self.send(events.Start(self.readings()))

    def stop(self, step: Step) -> None:
        if self.engine.holds.running:
            self.send(events.Quit() if step.verb == "quit" else events.Sense(self.readings()))
            self.relaunch()

    def end(self, step: Step) -> None:
        self.sense()

    def answer(self, step: Step) -> None:
        self.sense()  # brings the engine up to now
        event = requests.event_for(step.verb, step.words, self.engine.context)
        if isinstance(event, events.Done | events.Snooze):
            event = requests.for_the_latest(event, self.engine)
        try:
            if requests.comes_to_nothing(event, self.engine):
                self.note("refused", next(iter(getattr(event, "names", ())), ""), "nothing_due")
            else:
                self.send(event)
        except WhichDoseError as error:
            self.note("refused", error.name, "ambiguous")
        except UserError:
            if isinstance(event, events.Pause | events.StartTimer):
                raise
            names = getattr(event, "names", ())
            for name in set(names) - self._timers:
                self.engine.find(name)  # a wrong name is the scenario's mistake
            self.note("refused", next(iter(names), ""), "nothing_due")

    def take_a_break(self, step: Step) -> None:
        if self.engine.holds.running:
            self.sense()
            event = requests.event_for(step.verb, step.words, self.engine.context)
            if event == events.LeaveBreak(later=True) and not self.engine.breaks.offers_later:
                self.note("refused", "", "firm")
            else:
                self.send(event)

    def come_or_go(self, step: Step) -> None:
        if step.verb in ("idle", "lock", "suspend"):
            self.idle_since = self.idle_since or self.now
            self._stop_typing()
        if step.verb in ("lock", "unlock"):
            self.signals = replace(self.signals, locked=step.verb == "lock")
        if step.verb in ("suspend", "wake"):
            self.signals = replace(self.signals, asleep=step.verb == "suspend")
        if step.verb in ("active", "unlock", "wake") and not self.signals.locked:
            self.idle_since = None
        self._notice()

    def switch_signal(self, step: Step) -> None:
        self.signals = replace(self.signals, **{step.verb: parse_switch(" ".join(step.words))})
        self._notice()

    def switch_typing(self, step: Step) -> None:
        if parse_switch(" ".join(step.words)):
            self.typing_until = NEVER
            self.idle_since = self.idle_since if self.signals.locked else None
        else:
            self._stop_typing()
        self._notice()

    def _stop_typing(self) -> None:
        self.typing_until = min(self.typing_until, self.now + events.TYPING_GAP)

    def add_meeting(self, step: Step) -> None:
        ends = re.split(RANGE_MARK, normalise(" ".join(step.words)))
        if len(ends) != 2 or not all(ends) or parse_time(ends[0]) == parse_time(ends[1]):
            raise UserError(_('Write a meeting like "meeting 09:30-10:00".'))
        day, (start, end) = day_of(self.now, self.zone), map(parse_time, ends)
        meeting = Span(
            on_day(day, start, self.zone), on_day(day + (end < start) * DAY, end, self.zone)
        )
        self.send(events.CalendarChanged((*self.engine.context.state.meetings, meeting)))
        self.sense()

    def set_clock(self, step: Step) -> None:
        target = on_day(day_of(self.now, self.zone), parse_time(" ".join(step.words)), self.zone)
        self._change_clock(target - self.now)

    def set_zone(self, step: Step) -> None:
        self.zone = read_zone(" ".join(step.words))
        self._change_clock(ZERO)

    def _change_clock(self, by: timedelta) -> None:
        self.now += by
        self.idle_since = self.idle_since and self.idle_since + by
        self.typing_until += by
        if self.engine.holds.running:
            self.send(events.ClockChanged(by, self.zone))
        else:  # it finds out at its next launch
            self.relaunch()

    def sleep_or_rise(self, step: Step) -> None:
        self.send((events.Goodnight if step.verb == "goodnight" else events.Morning)(self.now))

    def plan(self, step: Step) -> None:
        match step.words:
            case ("start", origin, target, *minutes) if minutes in ([], ["15"], ["30"]):
                times, stride = (
                    (parse_time(origin), parse_time(target)),
                    int(next(iter(minutes), 15)),
                )
                self.send(
                    events.StartPlan(plan.Plan(*times, stride, coming_night(self.engine.context)))
                )
            case (word,) if moves := [move for move in get_args(plan.Move) if move == word]:
                if changes := plan.settings_after(self.engine.bedtime_plan(), moves[0]):
                    self._change(changes)
                self.send(events.MovePlan(moves[0]))
            case _:
                raise UserError(
                    _("Write `shift start FROM TO [STEP]`, or a move such as `shift advance`.")
                )

    def set_key(self, step: Step) -> None:
        if len(step.words) < 2:
            raise UserError(_("Give a key and a value, as in: set snooze 5m"))
        self._change({split_key(step.words[0]): " ".join(step.words[1:])})

    def _change(self, changes: Mapping[Path, object]) -> None:
        self._document = edited(self._document, changes)
        self.send(events.SettingsChanged(read_settings(self._document)[0]))


_VERBS: dict[str, Callable[[Player, Step], None]] = {
    "start": Player.start,
    "quit": Player.stop,
    "crash": Player.stop,
    "end": Player.end,
    "clock": Player.set_clock,
    "zone": Player.set_zone,
    "set": Player.set_key,
    "goodnight": Player.sleep_or_rise,
    "morning": Player.sleep_or_rise,
    "shift": Player.plan,
    "meeting": Player.add_meeting,
    "break": Player.take_a_break,
    "typing": Player.switch_typing,
    **dict.fromkeys(requests.VERBS, Player.answer),
    **dict.fromkeys(("idle", "active", "lock", "unlock", "suspend", "wake"), Player.come_or_go),
    **dict.fromkeys(("dnd", "call", "fullscreen", "sharing", "playing"), Player.switch_signal),
}
