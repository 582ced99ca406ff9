"""Today's timeline as a chart."""

import math
from datetime import date, datetime, time

from traynotify.app.commands.timeline import Timeline
from traynotify.core.clock.localtime import HOUR
from traynotify.core.language import wording
from traynotify.i18n import _
from traynotify.window.charts.geometry import Bar, Chart, ClockAxis, Dot, Tick

HEIGHT = 108
LATEST_FIRST_HOUR = 6
_LANES = {"shown": 22, "done": 22, "coming": 22, "hold": 54, "meeting": 54, "break": 86}


def chart_of(timeline: Timeline, today: date) -> Chart:
    def hours(at: datetime) -> float:
        return (at.replace(tzinfo=None) - datetime.combine(today, time())) / HOUR

    now, spans, entries = timeline.now, timeline.hours, timeline.entries
    moments = [now, *(span.start for span in spans), *(each.end or each.start for each in entries)]
    last = hours(max([*moments, *(span.end for span in spans)]))
    axis = ClockAxis(
        max(min(LATEST_FIRST_HOUR, int(hours(min(moments))) - 1), int(hours(timeline.whole.start))),
        min(int(last) + 1, math.ceil(hours(timeline.whole.end))) if last > 24 else 24,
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
    if timeline.is_day_off:
        chart.rows.append(("", _("Day off")))
    for entry in entries:
        when = "–".join(wording.clock(at) for at in (entry.start, entry.end) if at)
        chart.rows.append((when, entry.text))
        look = entry.style, f"{when} {entry.text}"
        if entry.end:
            y = _LANES[entry.style] - 7
            chart.bars.append(axis.bar(hours(entry.start), hours(entry.end), y, 14, *look))
        elif entry.style:
            chart.dots.append(Dot(axis.x(hours(entry.start)), _LANES[entry.style], *look))
    return chart
