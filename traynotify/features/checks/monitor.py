"""The timing and alert rules, joined to the engine. The tray and `check simulate` both drive this."""

from datetime import datetime

from msgspec import Struct, field

from traynotify.core.context import Context
from traynotify.core.events import Event, Outcome, Post, Record, Retract, Subject
from traynotify.core.state import move_times
from traynotify.features.checks import CHECK
from traynotify.features.checks.alerts import Alert, Move
from traynotify.features.checks.model import DEFAULT_COOLDOWN, Check, Level, Result
from traynotify.features.checks.timing import Pace, next_run
from traynotify.i18n import N_, _

_TITLES = {
    Level.WARN: N_("{name}: warning"),
    Level.ACTION: N_("{name} needs you"),
    Level.CRITICAL: N_("{name}: critical"),
    Level.ERROR: N_("{name} could not be checked"),
}


class Track(Struct, omit_defaults=True):
    """All that is remembered about one check."""

    pace: Pace
    seal: str = ""
    """What was trusted when this was learnt."""
    alert: Alert = field(default_factory=Alert)
    outputs: dict[str, str] = {}
    """Digests, for `changed`."""


class Monitor(Struct):
    tracks: dict[str, Track] = {}

    def follow(self, check: Check, seal: str, now: datetime) -> None:
        """Take up a check. With another command it starts afresh, but for an open alert."""
        track = self.tracks.setdefault(check.name, Track(Pace(now), seal))
        if track.seal != seal:
            track.pace, track.seal, track.outputs = Pace(now), seal, {}
            track.alert.answered, track.alert.told = [], {}

    def rewind_to(self, now: datetime) -> None:
        """A clock that was set back must not put a run off, nor stretch a cooldown."""
        for track in self.tracks.values():
            pace = track.pace
            latest = max([pace.last_run or pace.known_since, *track.alert.told.values()])
            if latest > now:
                move_times(track, now - latest)

    def next_run(self, check: Check, context: Context) -> datetime:
        pace = self.tracks[check.name].pace
        return next_run(check.timing, pace, context.now, context.settings.hours, context.zone)

    def take(
        self, check: Check, result: Result, started: datetime, context: Context
    ) -> list[Event]:
        """Note a run, and return what the engine should be told."""
        track, subject = self.tracks[check.name], Subject(CHECK, check.name)
        track.pace.note_run(started, alerting=result.triggered)
        cooldown = DEFAULT_COOLDOWN if check.cooldown is None else check.cooldown
        notice = context.state.notices.get(subject.name)
        move = track.alert.note_result(result, context.now, cooldown, notice)
        if move is Move.RETRACT:
            return [Retract(subject)]
        if move is Move.NONE or not (standing := track.alert.standing):
            return []
        summaries = (each.summary for each in (standing, track.alert.change) if each)
        body = " · ".join(dict.fromkeys(filter(None, [*summaries, standing.hint])))
        title = _(_TITLES[standing.level]).format(name=check.name)
        return [Post(subject, title, body, again=move is Move.TELL)]

    def observe(self, record: Record) -> None:
        subject = record.subject
        if subject and subject.kind == CHECK and (track := self.tracks.get(subject.key)):
            if record.event is Outcome.SHOWN:
                track.alert.note_shown(record.at)
            elif record.event is Outcome.DONE:
                track.alert.note_done()
