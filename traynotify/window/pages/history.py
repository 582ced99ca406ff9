"""History: reminders by day, and what features add."""

from datetime import date, datetime
from typing import get_args

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct
from msgspec.structs import astuple

from traynotify.app.commands.page import HistoryPage, HistoryView, Length
from traynotify.core.clock.localtime import days_from
from traynotify.core.events import Status
from traynotify.core.language import wording
from traynotify.i18n import _
from traynotify.store.history.facts import Tally
from traynotify.window import dates
from traynotify.window.charts import geometry
from traynotify.window.charts.geometry import PLOT_HEIGHT, Chart, Tick
from traynotify.window.pages.common import ask, frame, name_of, page, periods_back

routes = Blueprint("history", __name__, url_prefix="/history")


class Period(Struct, frozen=True):
    title: str
    days: list[date]
    ticks: list[Tick]


def _period(length: Length, first: date, last: date) -> Period:
    days = days_from(first, last)
    places = {day: geometry.middle(index, len(days)) for index, day in enumerate(days)}
    if length == "week":
        ticks = [Tick(x, wording.weekday(day.weekday())) for day, x in places.items()]
        return Period(dates.span(first, last, frame().today), days, ticks)
    if length == "month":
        ticks = [Tick(x, str(e.day)) for e, x in places.items() if e.day == 1 or e.day % 5 == 0]
        return Period(dates.month_and_year(first), days, ticks)
    ticks = [
        Tick(x, dates.month_name(day), "minor" * (day.month % 3 != 1))
        for day, x in places.items()
        if day.day == 15
    ]
    return Period(str(first.year), days, ticks)


@routes.get("")
def show() -> ResponseReturnValue:
    length: Length = next((e for e in get_args(Length) if e == request.args.get("by")), "week")
    view = ask(HistoryPage(length, periods_back()), HistoryView)
    period = _period(length, view.first, view.last)
    return page(
        "history.html",
        view=view,
        length=length,
        back=periods_back(),
        has_earlier=view.has_earlier,
        title=period.title,
        period=period,
        reminders=_reminder_chart(period, view.by_day) if view.by_day else None,
        by_name=[(name_of(name), *astuple(view.by_name[name])) for name in sorted(view.by_name)],
        today=frame().today,
        timed=_timed_table(view.doses) if view.doses else None,
        missed=[_missed(*each) for each in reversed(view.missed)],
    )


def _timed_table(counts: dict[str, dict[Status, int]]) -> Chart:
    labels = {
        Status.DONE: _("Done"),
        Status.LATE: _("Done late"),
        Status.SKIPPED: _("Skipped"),
        Status.MISSED: _("Missed"),
    }
    return Chart(
        title=_("Reminders with a time"),
        height=0,
        columns=[_("Name"), *labels.values()],
        rows=[
            [name_of(name), *(str(counts[name].get(state, 0)) for state in labels)]
            for name in sorted(counts)
        ],
    )


def _missed(day: date, due: datetime, reminder: str) -> tuple[str, str]:
    """A line, and the address of the day on which it can be put right."""
    text = f"{dates.named_day(day)}, {wording.clock(due)} · {name_of(reminder)}"
    return text, url_for("day.show", day=day)


def chart_by_day(
    title: str, columns: list[str], period: Period, steps: list[int], unit: str
) -> Chart:
    down = [Tick(geometry.level(step, steps[-1]), unit.format(amount=step)) for step in steps]
    return Chart(
        title=title,
        height=PLOT_HEIGHT,
        columns=[_("Day"), *columns],
        across=period.ticks,
        down=down,
        horizontals=list(down),
    )


def _reminder_chart(period: Period, tallies: dict[date, Tally]) -> Chart:
    steps = geometry.round_steps(max(max(each.shown, each.done) for each in tallies.values()))
    columns = [_("Shown"), _("Done"), _("Snoozed")]
    chart = chart_by_day(_("Reminders"), columns, period, steps, "{amount}")
    for index, day in enumerate(period.days):
        if tally := tallies.get(day):
            counts = [str(tally.shown), str(tally.done), str(tally.snoozed)]
            hint = " · ".join(
                [dates.named_day(day), *map(" ".join, zip(columns, counts, strict=True))]
            )
            for style, count in (("shown", tally.shown), ("done", tally.done)):
                y = geometry.level(count, steps[-1])
                chart.bars.append(geometry.column(index, len(period.days), y, style, hint))
            chart.rows.append([dates.named_day(day), *counts])
    return chart
