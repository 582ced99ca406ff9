"""The user's day so far and the rest of it: its reminders, doses, holds and breaks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from traynotify.app.commands import day, why
from traynotify.app.service import Service
from traynotify.app.words.headlines import dose as dose_name
from traynotify.app.words.names import label
from traynotify.core.clock.localtime import DAY, HOUR, LONG_AGO, MINUTE, with_fixed_offset
from traynotify.core.events import Hold, HoldChanged, Occurrence, Outcome, Record, Status
from traynotify.core.hours import Span
from traynotify.core.outlook import Outlook
from traynotify.core.settings.schema import WATER
from traynotify.core.simulation import playing
from traynotify.core.user_day import whole_day
from traynotify.i18n import N_, _
from traynotify.store.journal import Journal

Style = Literal["shown", "done", "coming", "hold", "meeting", "break", ""]

MAX_COMING = 80
LONGEST_BREAK = 3 * HOUR
_HOLD_NAMES = {
    Hold.PAUSED: N_("Paused"),
    Hold.QUIET: N_("Quiet mode"),
    Hold.AWAY: N_("Break"),
    Hold.DND: N_("Do Not Disturb"),
    Hold.CALL: N_("Call"),
    Hold.FULLSCREEN: N_("Fullscreen"),
    Hold.MEETING: N_("Meeting"),
    Hold.SHARING: N_("Screen sharing"),
    Hold.NOT_RUNNING: N_("traynotify is not running"),
}
_RECORD_DOTS: dict[Outcome, Style] = {Outcome.SHOWN: "shown", Outcome.DONE: "done"}
_DOSE_DOTS: dict[Status, Style] = {
    Status.DONE: "done",
    Status.LATE: "done",
    Status.COMING: "coming",
}


class Happening(Struct, frozen=True):
    style: Style
    """Empty for what stands only in the table."""
    text: str
    start: datetime
    end: datetime | None = None


class Timeline(Struct, frozen=True):
    """In local time."""

    now: datetime
    whole: Span
    hours: list[Span]
    is_day_off: bool
    entries: list[Happening]


def of_today(service: Service, outlook: Outlook, doses: list[Occurrence]) -> Timeline:
    whole = whole_day(service.today, service.settings, service.zone)
    records = _records(service, whole)

    def local(at: datetime) -> datetime:
        return with_fixed_offset(min(max(at, whole.start), whole.end).astimezone(service.zone))

    entries = [
        *_meetings(service, whole),
        *_breaks_joined([*_guided_breaks(service, records)], _holds(service, outlook, whole)),
        *_past(service, records),
        *_doses(service, doses, whole),
        *_coming(service, whole),
    ]
    entries.sort(key=lambda each: each.start)
    hours = service.context.hours.spans(whole.start, service.zone)
    return Timeline(
        local(service.now),
        Span(local(whole.start), local(whole.end)),
        [Span(local(each.start), local(each.end)) for each in hours if each.start < whole.end],
        service.today in service.context.days_off,
        [replace(e, start=local(e.start), end=e.end and local(e.end)) for e in entries],
    )


def stretches(
    changes: Sequence[HoldChanged], in_force: Collection[str], now: datetime
) -> Iterator[tuple[Hold, datetime, datetime]]:
    """Pairs each start with its end. One whose end was kept private is left out."""
    began = {Hold.PAUSED: LONG_AGO}  # a pause can outlast the journal
    for change in changes:
        if change.on:
            began[change.hold] = change.at
        elif start := began.pop(change.hold, None):
            yield change.hold, start, change.at
    yield from ((hold, start, now) for hold, start in began.items() if hold in in_force)


def _meetings(service: Service, whole: Span) -> Iterator[Happening]:
    for each in service.engine.holds.meetings.spans:
        if whole.start < each.end and each.start < whole.end:
            yield Happening("meeting", _("Meeting"), each.start, each.end)


def _holds(service: Service, outlook: Outlook, whole: Span) -> Iterator[Happening]:
    # Without the app, the service has added what it assumes to its own copy.
    journal = service.journal if service.app else Journal(service.folders.state)
    changes = [each for each in journal.entries.holds if not each.private]
    in_force = [*outlook.holds, *([] if service.app else [Hold.NOT_RUNNING])]
    for hold, start, end in stretches(changes, in_force, service.now):
        if end <= whole.start or (hold is Hold.MEETING and service.engine.holds.meetings.at(start)):
            continue
        if hold is not Hold.AWAY:
            yield Happening("hold", _(_HOLD_NAMES[hold]), start, end)
        elif end - start <= LONGEST_BREAK:  # a night or an evening out is none
            yield Happening("break", _(_HOLD_NAMES[hold]), start, end)


def _breaks_joined(guided: list[Happening], holds: Iterable[Happening]) -> Iterator[Happening]:
    """To walk away during a guided break is one break, which lasts until both have ended."""
    for hold in holds:
        for index, each in enumerate(guided if hold.style == "break" else ()):
            # An absence dates from the last input, which may be a moment before the break.
            if hold.end and each.end and each.start - MINUTE <= hold.start <= each.end:
                guided[index] = replace(each, end=max(each.end, hold.end))
                break
        else:
            yield hold
    yield from guided


def _records(service: Service, whole: Span) -> list[Record]:
    """What became of a dose is the history's to say, and what was missed has its own day."""
    long = {name for name, each in service.settings.reminders.items() if each.is_long} - {WATER}
    with_doses = {*service.state.own_clocks, *long}
    return [
        each
        for each in why.todays_records(service)
        if not (each.reminder in with_doses and _is_an_end(each))
        if not (each.due and each.due < whole.start)
    ]


def _is_an_end(record: Record) -> bool:
    return record.event in (Outcome.DONE, Outcome.MISSED) or record.reason == "too_late"


def _guided_breaks(service: Service, records: list[Record]) -> Iterator[Happening]:
    start = None
    for each in records:
        if each.event is Outcome.BREAK_STARTED:
            start = each.at
        elif each.event is Outcome.BREAK_ENDED and start:
            yield Happening("break", _words(service, each), start, each.at)
            start = None
    if start and service.engine.breaks.current:
        yield Happening("break", _("Break"), start, service.now)


def _past(service: Service, records: list[Record]) -> Iterator[Happening]:
    for each in records:
        if each.event not in (Outcome.BREAK_STARTED, Outcome.BREAK_ENDED):
            yield Happening(_RECORD_DOTS.get(each.event, ""), _words(service, each), each.at)


def _words(service: Service, record: Record) -> str:
    outcome = why.describe(record.event, record.reason)
    return f"{label(record.reminder, service.settings)} · {outcome}"


def _doses(service: Service, doses: list[Occurrence], whole: Span) -> Iterator[Happening]:
    """Each stands where it was taken. So does one of yesterday that was taken today."""

    def is_today(at: datetime | None) -> bool:
        return bool(at and whole.start <= at < whole.end)

    yesterday = service.today - DAY
    taken_late = (e for e in day.lived(service, yesterday, yesterday) if is_today(e.answered_at))
    for each in (*taken_late, *doses):
        at = each.answered_at if each.answered_at and is_today(each.answered_at) else each.due
        if is_today(at):
            name = dose_name(each.reminder, each.due, service)
            text = f"{name} · {day.state_words(each, service)}"
            yield Happening(_DOSE_DOTS.get(each.state, ""), text, at)


def _coming(service: Service, whole: Span) -> Iterator[Happening]:
    if not service.app:
        return
    days = (whole.end - service.now) / DAY
    for each in playing.preview(service.engine, days, MAX_COMING, running=True):
        if each.at < whole.end and each.reminder not in service.state.own_clocks:
            text = f"{label(each.reminder, service.settings)} · " + _("Coming up")
            yield Happening("coming", text, each.at)
