"""What should ring, and when. It reads the engine, and changes nothing."""

from collections.abc import Iterator
from datetime import date, datetime, time

from msgspec import Struct

from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, NEVER, SECOND, day_of
from traynotify.core.events import Hold, Status
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.core.reminders.day_list import occurrences_on
from traynotify.core.settings.schema import EVENING_REMINDERS
from traynotify.core.sleep.daily import SleepReminder
from traynotify.i18n import _

AHEAD = 48 * HOUR
SOONEST = 10 * SECOND
"""The shortest delay that ntfy takes."""
DAYS_BACK = 4
"""By then the server has dropped a message, and an answer to it."""
_ON_ITS_WAY_FOR = 10 * MINUTE


class Target(Struct, frozen=True):
    """What a message asks about: a dose, or with no slot, one night's reminder."""

    reminder: str
    day: date
    slot: time | None = None


class Ask(Struct, frozen=True):
    target: Target
    due: datetime
    state: Status
    rings_at: datetime
    """NEVER if a hold outlasts it."""

    @property
    def is_answered(self) -> bool:
        return self.state.is_final and self.state is not Status.MISSED


class Ring(Struct, frozen=True):
    target: Target
    at: datetime
    title: str
    text: str
    button: str


def asks(host: Host) -> list[Ask]:
    """All that is set to ring the phone, from some days back to as far as it is scheduled."""
    return [each for each in (*_doses(host), *_evenings(host)) if each.due <= host.now + AHEAD]


def _doses(host: Host) -> Iterator[Ask]:
    wanted = {n: e for n, e in host.settings.reminders.items() if e.phone and e.at and e.enabled}
    snoozes = {
        Target(name, *entry.slot): entry.snoozed_until
        for name in wanted
        for entry in host.state.own_clocks[name].entries
    }
    today = day_of(host.now, host.zone)
    for offset in range(-DAYS_BACK, 4) if wanted else ():
        for dose in occurrences_on(today + offset * DAY, host.engine):
            if own := wanted.get(dose.reminder):
                target = Target(dose.reminder, dose.day, dose.slot)
                start = max(dose.due, snoozes.get(target) or dose.due)
                at = _rings_at(host, dose.reminder, start, start + own.late)
                yield Ask(target, dose.due, dose.state, at)


def _evenings(host: Host) -> Iterator[Ask]:
    for name in EVENING_REMINDERS if host.settings.sleep.phone else ():
        if isinstance(reminder := host.engine.reminders.get(name), SleepReminder):
            for slot in reminder.unanswered():
                state = Status.OPEN if slot.due <= host.now else Status.COMING
                at = _rings_at(host, name, slot.due, slot.limit)
                yield Ask(Target(name, slot.day), slot.due, state, at)


def _rings_at(host: Host, name: str, start: datetime, limit: datetime) -> datetime:
    """A pause holds on the phone too. Quiet mode is this computer's, and may be why it is shut, so
    a dose rings through it."""
    holds = host.engine.holds
    heeded = {Hold.PAUSED, Hold.QUIET} if name in EVENING_REMINDERS else {Hold.PAUSED}
    for hold in heeded.intersection(holds.on(host.engine.reminders[name].passes())):
        start = max(start, holds.end_of(hold) or NEVER)
    return start + host.settings.phone.after if start < limit else NEVER


def should_ring(ask: Ask, now: datetime) -> bool:
    """One that was missed sooner than `phone.after` still has no answer."""
    is_over = ask.state is Status.MISSED and ask.rings_at < now - _ON_ITS_WAY_FOR
    return not (ask.is_answered or is_over) and ask.rings_at <= now + AHEAD + DAY / 2


def ring_for(ask: Ask, host: Host) -> Ring:
    name, settings = ask.target.reminder, host.settings
    title = _("A reminder is waiting")
    text = _("It was due at {time}.").format(time=wording.clock(ask.due.astimezone(host.zone)))
    if settings.phone.titles:
        title = plain(names.title(name, settings), 100)
        text = f"{plain(names.message(name, settings, 0), 500)} {text}".strip()
    return Ring(ask.target, ask.rings_at, title, text, _("Done"))
