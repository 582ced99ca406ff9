"""What is going on now: the pause, the latest answers, skipped nights, and where the user is."""

from collections.abc import Iterable
from copy import copy
from datetime import date, datetime

from traynotify.app.feature import Host
from traynotify.core import events
from traynotify.core.clock.localtime import DAY, HOUR, NEVER, day_of
from traynotify.core.holds.elsewhere import BELIEVED_FOR
from traynotify.core.holds.keeping import LONGEST_PAUSE
from traynotify.core.settings.schema import SLEEP_REMINDERS
from traynotify.core.state import Suspension
from traynotify.features.sync.card import UNSET, Card, Shared, Stamped

EVENING_LASTS = 3 * HOUR
_NOT_SKIPPED = Stamped(False)


def note(shared: Shared, host: Host) -> None:
    """Stamp what happened here."""
    now, pause, answered = host.now, host.state.pause, host.engine.context.answered
    # A pause that ran out is no news: the others may have begun a new one.
    if pause != shared.pause.value and (pause or _end_of(shared.pause.value, host) > now):
        shared.pause = shared.pause.followed_by(copy(pause), now)
    while answered:
        name, answer = answered.popitem()
        shared.answers[name] = shared.answers.get(name, UNSET).followed_by(answer, answer.at)
    shared.answers = {
        name: each for name, each in shared.answers.items() if _travels(name, each, host)
    }
    skipped, nights = host.state.coaching.skipped, shared.skipped_nights
    for night in {*skipped, *nights}:
        if night < _last_night(host):
            nights.pop(night, None)
        elif (night in skipped) != nights.get(night, _NOT_SKIPPED).value:
            nights[night] = nights.get(night, _NOT_SKIPPED).followed_by(night in skipped, now)


def merge(ours: Shared, theirs: Shared, host: Host) -> None:
    """Take up what is later there, each thing once."""
    if theirs.pause.is_after(ours.pause):
        ours.pause = theirs.pause
        host.send(_pausing(theirs.pause.value, host))
    for name, answer in theirs.answers.items():
        if _travels(name, answer, host) and answer.is_after(ours.answers.get(name, UNSET)):
            ours.answers[name] = answer
            host.send(events.AnsweredElsewhere(name, answer.value))
    for night, skip in theirs.skipped_nights.items():
        if night >= _last_night(host) and skip.is_after(
            ours.skipped_nights.get(night, _NOT_SKIPPED)
        ):
            ours.skipped_nights[night] = skip
            if skip.value != (night in host.state.coaching.skipped):
                host.send((events.Skip if skip.value else events.Unskip)(night))


def put_back(shared: Shared, host: Host) -> None:
    """Into a state that was lost, which would else pass for the end of a pause or of a skip."""
    known = Shared(pause=shared.pause, skipped_nights=shared.skipped_nights)
    shared.pause, shared.skipped_nights = UNSET, {}
    merge(shared, known, host)


def latest_presence(cards: Iterable[Card], now: datetime) -> events.Presence | None:
    """A clock that is far ahead would deny this computer every break."""
    told = filter(None, (each.presence for each in cards))
    likely = (each for each in told if each.until <= now + 2 * BELIEVED_FOR)
    return max(likely, key=lambda each: each.until, default=None)


def _travels(name: str, answer: Stamped[events.Answered], host: Host) -> bool:
    """A timer belongs to one computer, and an evening's answers must leave no trail."""
    is_recent = abs(host.now - answer.value.at) < EVENING_LASTS
    return name in host.settings.reminders or (name in SLEEP_REMINDERS and is_recent)


def _last_night(host: Host) -> date:
    """The rules forget the skips before it."""
    return day_of(host.now, host.zone) - DAY


def _end_of(pause: Suspension | None, host: Host) -> datetime:
    if not pause:
        return host.now
    day = pause.until_morning_of
    return host.engine.context.hours.morning(day, host.zone) if day else pause.until or NEVER


def _pausing(pause: Suspension | None, host: Host) -> events.Event:
    if not pause or (end := _end_of(pause, host)) <= host.now:
        return events.Resume()
    if end - host.now > LONGEST_PAUSE:
        return events.Pause()
    day = pause.until_morning_of
    return events.Pause(until_day=day) if day else events.Pause(end - host.now)
