"""In the window: taking a break from Today, and time at the computer there and in History."""

from datetime import date

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.core.clock.localtime import MINUTE
from traynotify.core.language import wording
from traynotify.features.breaks.commands import Break, SoFar, Totals
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.charts import geometry
from traynotify.window.pages.common import attempt, go_to, settings, status
from traynotify.window.pages.history import Period, chart_by_day

routes = Blueprint("breaks", __name__, url_prefix="/break", template_folder="templates")


@routes.post("")
def take() -> ResponseReturnValue:
    attempt(Break(request.form["do"].rsplit(" ", 1)))  # a name may have spaces, a length has none
    return go_to("today.show")


def today(so_far: SoFar) -> str:
    figures = [*zip(_columns(), _cells(so_far["totals"]), strict=True)] * settings().screen.log
    if status()["running"]:
        figures.insert(0, (_("Since your last break"), _minutes(so_far["minutes_since_break"])))
    return render_template(
        "breaks_today.html", status=status(), figures=figures, choices=so_far["choices"]
    )


def history(days: dict[str, Totals], period: Period) -> str:
    by_day = {date.fromisoformat(day): each for day, each in days.items() if each["minutes"]}
    if not (by_day or settings().screen.log):
        return ""
    minutes = sum(each["minutes"] for each in by_day.values())
    rows = {day: [dates.named_day(day), *_cells(totals)] for day, totals in by_day.items()}
    hints = {day: _hint(*row) for day, row in rows.items()}
    return render_template(
        "breaks_history.html",
        time=_time_chart(period, by_day, rows, hints) if by_day else None,
        breaks=_break_chart(period, by_day, hints) if by_day else None,
        average=_minutes(minutes // max(len(by_day), 1)),
    )


def _time_chart(
    period: Period, days: dict[date, Totals], rows: dict[date, list[str]], hints: dict[date, str]
) -> geometry.Chart:
    most = max(each["minutes"] for each in days.values())
    size, unit = (60, _("{amount} h")) if most > 120 else (1, _("{amount} min"))
    steps = geometry.round_steps(most / size)
    chart = chart_by_day(_("Time at the computer"), _columns(), period, steps, unit)
    for index, day in enumerate(period.days):
        if totals := days.get(day):
            for style, minutes in (
                ("shown", totals["minutes"]),
                ("done", totals["longest_minutes"]),
            ):
                y = geometry.level(minutes / size, steps[-1])
                chart.bars.append(geometry.column(index, len(period.days), y, style, hints[day]))
            chart.rows.append(rows[day])
    return chart


def _break_chart(
    period: Period, days: dict[date, Totals], hints: dict[date, str]
) -> geometry.Chart:
    steps = geometry.round_steps(max(each["breaks"] for each in days.values()))
    chart = chart_by_day(_("Breaks"), [], period, steps, "{amount}")
    for index, day in enumerate(period.days):
        if totals := days.get(day):
            y = geometry.level(totals["breaks"], steps[-1])
            chart.bars.append(geometry.column(index, len(period.days), y, "break", hints[day]))
    return chart


def _columns() -> list[str]:
    return [_("Total"), _("Longest stretch"), _("Breaks")]


def _cells(totals: Totals) -> list[str]:
    return [_minutes(totals["minutes"]), _minutes(totals["longest_minutes"]), str(totals["breaks"])]


def _hint(day: str, *cells: str) -> str:
    return " · ".join([day, *map(" ".join, zip(_columns(), cells, strict=True))])


def _minutes(count: int) -> str:
    return wording.duration(count * MINUTE)
