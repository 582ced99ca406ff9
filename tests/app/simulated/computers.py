"""The bench with each system's kind of sensors, and a user who follows a script."""

import io
import math
import os
from bisect import bisect
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC
from types import SimpleNamespace

from msgspec import Struct

from tests.app.bench import Bench
from tests.app.simulated.scripts import Seen, World
from tests.running import write_settings
from traynotify.cli.main import run
from traynotify.core.clock.localtime import HOUR
from traynotify.core.hours import Span
from traynotify.core.requests import VERBS
from traynotify.desktop import sensor_reader
from traynotify.desktop.protocols import Reading, Sensor
from traynotify.store.channel import transport
from traynotify.store.channel.limits import NotListeningError

FIELDS = {Sensor.LOCK: "locked", Sensor.SLEEP: "asleep"} | {
    each: each.value for each in Sensor if each not in (Sensor.IDLE, Sensor.LOCK, Sensor.SLEEP)
}
BETWEEN_KEYS, AT_REST = 0.1, 2.0
"""The idle time of someone who types, and of someone who is there and does not."""
POLL = 30


class System(Struct, frozen=True):
    alarms: bool
    """For idle time, and for the clock and the files."""
    announced: frozenset[Sensor]
    trusted_for: float = math.inf
    slow: frozenset[Sensor] = frozenset()
    yes_takes: float = 0.0
    """Seconds until a slow sensor says yes. Its no comes at once."""

    def delay_of(self, step):
        """Seconds that it may take to notice a step, as docs/performance.md has them."""
        match step.verb, step.words:
            case "active" | "typing" | "clock" | "zone", _:
                return 0 if self.alarms else POLL
            case "dnd" | "call" | "fullscreen" | "sharing" | "playing" as verb, (switch,):
                if Sensor(verb) not in self.announced:
                    return POLL if verb == "playing" else 8 if switch == "on" else 3
        return 0


_SESSION = frozenset({Sensor.LOCK, Sensor.SLEEP})
SYSTEMS = {
    "all-announced": System(True, frozenset(Sensor)),
    "x11": System(True, _SESSION | {Sensor.DND}),
    "no-logind": System(True, frozenset({Sensor.LOCK})),
    "windows-or-mac": System(
        False, _SESSION, 60.0, frozenset({Sensor.CALL, Sensor.FULLSCREEN, Sensor.SHARING}), 1.5
    ),
}


class Computer(Bench):
    def __init__(self, monkeypatch, home, system, script):
        self.system, self.script, self._home = system, script, home
        self.world, self.seen, self.wakes = World(), [], 0
        self.slips = []
        """Pop-ups that were handed over blindly."""
        self.app, self.alarm, self._wakes_at = None, math.inf, math.inf
        self._late, self._answers_at = sensor_reader.LateAnswers(), {}
        self._touched_at, self._rang, self._meetings = -math.inf, False, []
        self._last_step = 0.0
        write_settings(home, script.document)
        monkeypatch.setattr(os, "fsync", lambda _: None)
        monkeypatch.setattr(sensor_reader, "time", SimpleNamespace(monotonic=lambda: self.elapsed))
        monkeypatch.setattr("traynotify.features.breaks.guide.why_no_card", lambda: "no screen")
        zone = script.first_zone
        super().__init__(monkeypatch, script.began.astimezone(zone), zone, system.alarms)
        self.serve_commands(monkeypatch)
        ask = transport.ask

        def ask_if_running(*request):
            if not self.app:
                raise NotListeningError
            return ask(*request)

        monkeypatch.setattr(transport, "ask", ask_if_running)
        monkeypatch.setattr(transport, "is_listening", lambda _folder: bool(self.app))

    def begin(self):
        """The script says when."""

    # The sensors.

    def read(self, sensors, ignore):
        told = {each: self._idle() if each is Sensor.IDLE else self._yes(each) for each in sensors}
        self.readings |= {each: told[each] for each in told if not told[each].awaited_for}
        return told

    def _idle(self):
        world, now = self.world, self.elapsed
        if world.typing_until > now:
            idle = max(BETWEEN_KEYS, AT_REST - (world.typing_until - now))
        elif world.idle_since is None:
            idle = min(AT_REST, now - self._touched_at)
        else:
            idle = now - world.idle_since
        self._rang = idle >= self.alarm
        return Reading(float(idle), good_for=math.inf if self.system.alarms else 0.0)

    def _yes(self, sensor):
        system, value = self.system, getattr(self.world.signals, FIELDS[sensor])
        if sensor is Sensor.SLEEP and sensor not in system.announced:
            return Reading(None)
        if sensor in system.slow:
            if sensor not in self._answers_at and self._late.is_fresh(sensor):
                return Reading(True)
            if value:
                self._answers_at.setdefault(sensor, self.elapsed + system.yes_takes)
            if sensor in self._answers_at:
                return Reading(None, awaited_for=self._late.expect(sensor))
            self._late.arrived(sensor)
        return Reading(value, good_for=system.trusted_for if sensor in system.announced else 0.0)

    def _rings_at(self):
        if not self.system.alarms or self._rang or self.world.idle_since is None:
            return math.inf
        return self.world.idle_since + self.alarm

    # The screen.

    def show(self, compose, report):
        popup = compose()
        known = {field for sensor, field in FIELDS.items() if self.readings[sensor].value}
        if popup.key != "break" and (unknown := self.world.holds - known):
            self.slips.append(f"{popup.key} at {self.now}, without a look at {sorted(unknown)}")
        if popup.names:
            key, words = popup.key.removeprefix("reminder:"), f"{popup.title} {popup.body}"
            holds, silent = self.world.holds, not popup.sound
            self.seen.append(Seen(self.elapsed, key, popup.names, holds, silent, words=words))
        elif popup.key not in ("break", "reply") and self.world.holds & self._wanted_holds():
            self.slips.append(f"{popup.key} at {self.now}, under {sorted(self.world.holds)}")
        super().show(lambda: popup, report)
        if popup.on_close:  # or the app would look at the sensors for its sake, and hide a slip
            self.inbox.clicked(self.on_screen.pop(popup.key).on_close)

    def _wanted_holds(self):
        return {"locked", *self.app.service.engine.holds.active}

    def withdraw(self, key):
        if key in self.on_screen and self.on_screen[key].names:
            self.seen.append(Seen(self.elapsed, key.removeprefix("reminder:")))
        super().withdraw(key)

    # Time.

    def settle(self):
        super().settle()
        self.wakes += 1
        self._wakes_at = self.elapsed + self.wait
        if self.inbox.alarm:
            self.inbox.alarm.heard_a_change = False

    def move(self, seconds):
        """In whole microseconds, as the clock counts."""
        seconds = math.ceil(round(seconds * 1e6, 1)) / 1e6
        super().move(seconds)
        self.elapsed = round(self.elapsed, 6)

    def run_until(self, end):
        """Leaves what is due at that very instant, as `simulate` does."""
        while self.app and not self.world.signals.asleep:
            self._skip_routine_wakes(end)
            at = min(self._wakes_at, self._rings_at(), *self._answers_at.values())
            if at >= end - 1e-6:
                break
            self.move(max(at - self.elapsed, 0))
            for sensor, due in list(self._answers_at.items()):
                if due <= self.elapsed + 1e-6:
                    del self._answers_at[sensor]
                    self._late.arrived(sensor)
                    self.inbox.presence_changed()
            if self._rings_at() <= self.elapsed + 1e-6:
                self.inbox.presence_changed()
            self.settle()
        self.suspended += (end - self.elapsed) * self.world.signals.asleep
        self.move(end - self.elapsed)

    def _skip_routine_wakes(self, end):
        """A day has thousands. Those far from any step, and from all that the rules do, are left out."""
        now, script = self.elapsed, self.script
        is_behind = len(self.seen) < bisect(script.seen, now, key=lambda each: each.at)
        passed = bisect(script.moments, now)
        # The wait for a gap runs from when the app noticed, which may be after the moment.
        is_typing = self.world.typing_until > now and now < script.moments[passed - 1] + 2 * POLL
        if is_behind or is_typing or self._answers_at or now < self._last_step + 2 * POLL:
            return
        coming = min([end, *script.moments[passed : passed + 1]])
        resumes_at = coming - (10 if self.wait < POLL else 3600)
        if resumes_at > self._wakes_at:
            self._wakes_at, self.wait = resumes_at, resumes_at - now

    # The user.

    def play(self, strays=()):
        """`strays` are pairs of a time and something that wakes the app, and should change nothing."""
        strays = sorted(strays, key=lambda each: -each[0])
        for cue in self.script.cues:
            while strays and strays[-1][0] < cue.at:
                at, stray = strays.pop()
                self.run_until(at)
                if not self.world.signals.asleep:
                    stray(self)
            self.run_until(cue.at)
            self._take(cue)
        return self

    def _take(self, cue):
        verb, words, self._last_step = cue.step.verb, cue.step.words, self.elapsed
        if verb == "start" and not self.app:
            self._answers_at, self._late = {}, sensor_reader.LateAnswers()
            self.launch()
        elif verb in ("quit", "crash") and self.app:
            if verb == "quit":
                self._touched_at = self.elapsed
                self.inbox.stop()
                self.app._end()
            self.app.service.stop_work()
            self.app, self.on_screen = None, {}
        elif verb in ("clock", "zone"):
            self.now, self.zone = cue.clock.astimezone(UTC), cue.zone
            self._tell_of_a_change()
        elif verb == "meeting":
            self._add_meeting(cue)
        elif line := command_for(verb, words):
            self.command(*line)
        self._change_world(cue.world)

    def _change_world(self, world):
        before, self.world = self.world, world
        has_returned = before.idle_since is not None and world.idle_since is None
        if has_returned:
            self._touched_at = self.elapsed
        changed = {
            sensor
            for sensor, field in FIELDS.items()
            if getattr(before.signals, field) != getattr(world.signals, field)
        }
        rings = has_returned and self._rang and self.system.alarms
        if self.app and (changed & self.system.announced or rings):
            self.inbox.presence_changed()
            self.settle()
        elif before.signals.asleep > world.signals.asleep:
            self._tell_of_a_change()

    def _tell_of_a_change(self):
        if self.app and self.inbox.alarm and not self.world.signals.asleep:
            self.inbox.alarm.heard_a_change = True
            self.settle()

    def _add_meeting(self, cue):
        start, end = cue.meeting.start, cue.meeting.end
        # in parts, since a calendar's longest events are no meetings
        while start < end:
            self._meetings.append(Span(start, start := min(start + HOUR, end)))
        events = (
            f"BEGIN:VEVENT\nUID:{number}\nDTSTART:{each.start.astimezone(UTC):%Y%m%dT%H%M%SZ}\n"
            f"DTEND:{each.end.astimezone(UTC):%Y%m%dT%H%M%SZ}\nSUMMARY:Work\nEND:VEVENT\n"
            for number, each in enumerate(self._meetings)
        )
        file = self._home.with_name("work.ics")
        line = ("refresh",) if file.exists() else ("add", "work", str(file))
        file.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(events)}END:VCALENDAR\n")
        assert self.command("calendar", *line) == 0

    def command(self, *line):
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return run(line)

    def open_the_menu(self):
        if self.app:
            self.inbox.menu_opening()
            self.settle()

    def ask_for_status(self):
        self.command("status")


def command_for(verb, words):
    """The command line that a step stands for, as docs/timing.md has it."""
    match verb, words:
        case "set", (key, *value):
            return "config", "set", key, " ".join(value)
        case "shift", ("start", origin, target, *step):
            options = "--from", origin, "--to", target, "--step", *(step or ["15"])
            return "sleep", "shift", "start", *options, "--confirm"
        case "goodnight" | "morning" | "skip" | "shift", _:
            return "sleep", verb, *words
    return (verb, *words) if verb in (*VERBS, "break") else None
