"""Plays sample outputs through a day, under the app's own rules. It runs and writes nothing."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from traynotify.core import events
from traynotify.core.clock.localtime import DAY, NEVER, on_day
from traynotify.core.errors import UserError
from traynotify.core.events import Outcome, Record, Subject
from traynotify.core.language.parsing import parse_switch, parse_time, quoted
from traynotify.core.language.text import nearest
from traynotify.core.settings.reading import read_settings
from traynotify.core.settings.schema import Settings
from traynotify.core.simulation.playing import Simulation
from traynotify.core.state import new_state
from traynotify.features.checks import CHECK
from traynotify.features.checks.model import Check, Level, Result
from traynotify.features.checks.monitor import Monitor
from traynotify.features.checks.running.judging import Ending, Ran, judge
from traynotify.i18n import _

MAX_WORK = 500_000
"""Turns times checks: some seconds."""

_FORCED = {
    "clear": Level.OK,
    "warn": Level.WARN,
    "alert": Level.ACTION,
    "critical": Level.CRITICAL,
}
_VERBS = ("fail", "done", "snooze", *_FORCED)


class Step(Struct, frozen=True):
    at: time
    verb: str
    name: str = ""
    text: str = ""


class Moment(Struct, frozen=True):
    at: datetime
    event: str
    check: str
    level: Level | None = None
    summary: str | None = None
    reason: str = ""


class Day(Struct, frozen=True):
    moments: list[Moment]
    runs: dict[str, int]


def parse_step(text: str, names: Sequence[str]) -> Step:
    """Read `10:00 disk: 85%`, `10:30 done disk` or `11:00 dnd on`. Raises UserError."""
    when, rest = [*text.strip().split(maxsplit=1), "", ""][:2]
    named = (name for name in names if rest.startswith(f"{name}:"))
    if name := max(named, key=len, default=""):
        return Step(parse_time(when), "prints", name, rest[len(name) + 1 :].strip())
    verb, name = [*rest.split(maxsplit=1), "", ""][:2]
    if verb == "dnd":
        return Step(parse_time(when), "dnd", text="on" if parse_switch(name) else "")
    if verb in _VERBS and name in names:
        return Step(parse_time(when), verb, name)
    if verb in _VERBS or re.match(r"[^:]+:", rest):
        raise no_such_check(name if verb in _VERBS else rest.partition(":")[0], names)
    message = _(
        '{value} is not a step. Write it like "10:00 disk: 85%", "10:30 done disk" or "11:00 dnd on".'
    )
    raise UserError(message.format(value=quoted(text)))


def no_such_check(name: str, names: Sequence[str]) -> UserError:
    message = _("No check that is switched on is called {name}.").format(name=quoted(name))
    if near := nearest(name, names):
        return UserError(f"{message} " + _("Did you mean {near}?").format(near=near))
    return UserError(message, "check --dry-run")


def usual_steps(checks: Sequence[Check]) -> Iterator[Step]:
    """For want of samples: each check fires at 10:00, is at its worst from 11:00, and clears at 12:00."""
    verbs = {level: verb for verb, level in _FORCED.items()}
    for check in checks:
        if levels := [level for level, _condition in check.probe.conditions]:
            yield Step(time(10), verbs[levels[-1]], check.name)
            if len(levels) > 1:
                yield Step(time(11), verbs[levels[0]], check.name)
            yield Step(time(12), "clear", check.name)


def play(
    checks: Sequence[Check], steps: Sequence[Step], settings: Settings, day: date, zone: tzinfo
) -> Day:
    """A check is clear until its first sample, and a precheck always lets its command run."""
    bare, _warnings = read_settings({"reminders": {"water": {"enabled": False}}})
    alone = replace(settings, reminders=bare.reminders, sleep=bare.sleep)
    player = _Player(checks, alone, on_day(day, time(0), zone), zone)
    for step in sorted(steps, key=lambda each: each.at):
        player.run_until(on_day(day, step.at, zone))
        player.apply(step)
    player.run_until(on_day(day + DAY, time(0), zone))
    return player.day


class _Player(Simulation):
    def __init__(
        self, checks: Sequence[Check], settings: Settings, start: datetime, zone: tzinfo
    ) -> None:
        super().__init__(settings, new_state(), zone, start)
        self.day = Day([], {check.name: 0 for check in checks})
        self._checks, self._monitor = checks, Monitor()
        self._samples: dict[str, Step] = {}
        self._outputs: dict[str, str] = {}
        self._turns = 0
        for check in checks:
            self._monitor.follow(check, "", start - timedelta.resolution)  # `at: 00:00` is today's
        self.send(events.Start())
        self._next_runs = {each.name: self._next_run(each) for each in checks}

    def note(self, event: str, reminder: str, reason: str, at: datetime | None = None) -> None:
        subject, local = Subject.named(reminder), self.now.astimezone(self.zone)
        name = subject.key
        if name not in self._monitor.tracks:
            return
        alert = self._monitor.tracks[name].alert.standing if event == Outcome.SHOWN else None
        level, summary = (alert.level, alert.summary) if alert else (None, None)
        self.day.moments.append(Moment(local, str(event), name, level, summary, reason))
        self._monitor.observe(Record(self.now, Outcome(event), reminder, subject=subject))

    def apply(self, step: Step) -> None:
        notice = Subject(CHECK, step.name).name
        if step.verb == "dnd":
            self.signals = replace(self.signals, dnd=bool(step.text))
            self.sense()
        elif step.verb not in ("done", "snooze"):
            self._samples[step.name] = step
        elif notice in self.engine.context.state.notices:
            self.send(events.Done((notice,)) if step.verb == "done" else events.Snooze((notice,)))

    def run_until(self, end: datetime) -> None:
        while self.now < end:
            self._turns += len(self._checks) + 5
            if self._turns > MAX_WORK:
                raise UserError(_("That is too many runs to play through. Try one with --run."))
            self.sense()
            for check in self._checks:
                if self._next_runs[check.name] <= self.now:
                    self._run(check)
            self.send(events.Tick())
            next_run = min(self._next_runs.values(), default=NEVER)
            self.now = min(end, max(self.now, self.engine.wake_at()), next_run)

    def _run(self, check: Check) -> None:
        self.day.runs[check.name] += 1
        for event in self._monitor.take(check, self._result(check), self.now, self.engine.context):
            told = len(self.day.moments)
            self.send(event)
            if isinstance(event, events.Retract) and told == len(self.day.moments):
                self.day.moments.append(
                    Moment(self.now.astimezone(self.zone), "cleared", check.name)
                )
        self._next_runs[check.name] = self._next_run(check)

    def _next_run(self, check: Check) -> datetime:
        return self._monitor.next_run(check, self.engine.context)

    def _result(self, check: Check) -> Result:
        step = self._samples.get(check.name)
        if step is None or step.verb == "clear":
            return Result(check.name, check.type)
        if step.verb == "fail":
            return judge(check, check.probe, Ran(Ending.EXITED, 1), changed=False)
        if step.verb in _FORCED:
            level = _FORCED[step.verb]
            is_change = any(
                each is level and condition.watches_change
                for each, condition in check.probe.conditions
            )
            if is_change:
                del self._samples[check.name]  # a change is seen once
            return Result(check.name, check.type, level, "", is_change=is_change)
        changed = self._outputs.get(check.name, step.text) != step.text
        result = judge(check, check.probe, Ran(Ending.EXITED, output=step.text), changed=changed)
        if result.level is not Level.ERROR:
            self._outputs[check.name] = step.text
        return result
