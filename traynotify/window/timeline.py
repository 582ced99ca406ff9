"""The day so far and the rest of it, as a chart of reminders, holds and breaks."""

import math
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, time

from msgspec import Struct
from msgspec.structs import astuple

from traynotify.app.client import call
from traynotify.app.commands.why import Why, describe
from traynotify.core import simulation, wording
from traynotify.core.errors import UserError
from traynotify.core.events import Hold, HoldChanged, Outcome
from traynotify.core.localtime import DAY, HOUR, LONG_AGO
from traynotify.core.water import whole_day
from traynotify.i18n import N_, _
from traynotify.store.journal import Journal
from traynotify.window.charts import Bar, Chart, ClockAxis, Dot, Tick
from traynotify.window.pages import files, name_of, status

MAX_COMING = 80
HEIGHT = 108
LATEST_FIRST_HOUR = 6
_LANES = {"shown": 22, "done": 22, "coming": 22, "hold": 54, "meeting": 54, "break": 86}
_HOLD_NAMES = {
    Hold.PAUSED: N_("Pause"),
    Hold.QUIET: N_("Quiet mode"),
    Hold.AWAY: N_("Break"),
    Hold.DND: N_("Do Not Disturb"),
    Hold.CALL: N_("Call"),
    Hold.FULLSCREEN: N_("Fullscreen"),
    Hold.MEETING: N_("Meeting"),
    Hold.SHARING: N_("Screen sharing"),
    Hold.NOT_RUNNING: N_("traynotify is not running"),
}
_DOTS: dict[str, str] = {Outcome.SHOWN: "shown", Outcome.DONE: "done"}


class Entry(Struct, frozen=True):
    style: str
    """Empty for what stands only in the table."""
    text: str
    start: datetime
    end: datetime | None = None


def timeline() -> Chart:
    now, zone, today = files().now, files().zone, files().today
    dawn, dusk = astuple(whole_day(today, files().settings, zone))

    def hours(at: datetime) -> float:
        local = min(max(at, dawn), dusk).astimezone(zone).replace(tzinfo=None)
        return (local - datetime.combine(today, time())) / HOUR

    entries = [*_meetings(dawn, dusk), *_holds(dawn), *_past(), *_coming(dusk)]
    entries.sort(key=lambda each: each.start)
    spans = [span for span in files().context.hours.spans(dawn, zone) if span.start < dusk]
    moments = [now, *(span.start for span in spans), *(each.end or each.start for each in entries)]
    last = hours(max([*moments, *(span.end for span in spans)]))
    axis = ClockAxis(
        max(min(LATEST_FIRST_HOUR, int(hours(min(moments))) - 1), int(hours(dawn))),
        min(int(last) + 1, math.ceil(hours(dusk))) if last > 24 else 24,
    )
    chart = Chart(
        title=_("Your day"),
        height=HEIGHT,
        columns=(_("Time"), _("What happened")),
        across=axis.ticks(),
        verticals=[*axis.ticks(), Tick(round(axis.x(hours(now)), 1), _("Now"), "now")],
        bars=[axis.bar(hours(span.start), hours(span.end), 0, HEIGHT, "band") for span in spans],
    )
    chart.bars += (Bar(0, 100, y - 0.5, 1, "lane") for y in sorted({*_LANES.values()}))
    if today in files().context.days_off:
        chart.rows.append(("", _("Day off")))
    for entry in entries:
        when = "–".join(wording.clock(at.astimezone(zone)) for at in (entry.start, entry.end) if at)
        chart.rows.append((when, entry.text))
        look = entry.style, f"{when} {entry.text}"
        if entry.end:
            y = _LANES[entry.style] - 7
            chart.bars.append(axis.bar(hours(entry.start), hours(entry.end), y, 14, *look))
        elif entry.style:
            chart.dots.append(Dot(axis.x(hours(entry.start)), _LANES[entry.style], *look))
    return chart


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


def _meetings(dawn: datetime, dusk: datetime) -> Iterator[Entry]:
    for each in files().engine.holds.meetings.spans:
        if dawn < each.end and each.start < dusk:
            yield Entry("meeting", _("Meeting"), max(each.start, dawn), each.end)


def _holds(dawn: datetime) -> Iterator[Entry]:
    # Opened afresh, since files() adds what it assumes to its own copy.
    changes = Journal(files().folders.state).entries.holds
    in_force = [*status()["holds"], *([] if status()["running"] else [Hold.NOT_RUNNING])]
    for hold, start, end in stretches(changes, in_force, files().now):
        is_drawn = hold is Hold.MEETING and files().engine.holds.meetings.at(start)
        if end > dawn and not is_drawn:
            style = "break" if hold is Hold.AWAY else "hold"
            yield Entry(style, _(_HOLD_NAMES[hold]), max(start, dawn), end)


def _past() -> Iterator[Entry]:
    for each in call(Why()).data:
        outcome = describe(each["event"], each.get("reason", ""))
        text = f"{name_of(each['reminder'])} · {outcome}"
        yield Entry(_DOTS.get(each["event"], ""), text, datetime.fromisoformat(each["at"]))


def _coming(dusk: datetime) -> list[Entry]:
    if not status()["running"]:
        return []
    try:
        days = (dusk - files().now) / DAY
        coming = simulation.preview(files().engine, days, MAX_COMING, running=True)
    except UserError:
        return []  # too many to play through, as the preview under Settings says
    return [
        Entry("coming", f"{name_of(each.reminder)} · " + _("Coming up"), each.at)
        for each in coming
        if each.at < dusk
    ]
