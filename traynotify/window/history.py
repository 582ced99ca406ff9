"""History: water and reminders by day."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct
from msgspec.structs import astuple

from traynotify.app import doses
from traynotify.core import wording
from traynotify.core.amounts import ML_PER_OUNCE, show_amount
from traynotify.core.events import Occurrence, Status
from traynotify.core.localtime import DAY
from traynotify.core.settings.schema import WaterSettings
from traynotify.core.water import lived_day
from traynotify.i18n import _, conventions
from traynotify.store.history.facts import Tally
from traynotify.window import charts, dates
from traynotify.window.charts import PLOT_HEIGHT, Chart, Tick
from traynotify.window.pages import files, name_of, page, periods_back

routes = Blueprint("history", __name__, url_prefix="/history")


class Period(Struct, frozen=True):
    title: str
    days: list[date]
    ticks: list[Tick]


def _week(today: date, back: int) -> Period:
    first = today - ((today.weekday() - conventions().first_weekday) % 7 + 7 * back) * DAY
    days = dates.days_from(first, first + 6 * DAY)
    ticks = [
        Tick(charts.middle(index, 7), wording.weekday(day.weekday()))
        for index, day in enumerate(days)
    ]
    return Period(dates.span(first, days[-1], today), days, ticks)


def _month(today: date, back: int) -> Period:
    year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
    first = date(year, month + 1, 1)
    days = dates.days_from(first, (first + 31 * DAY).replace(day=1) - DAY)
    ticks = [
        Tick(charts.middle(day.day - 1, len(days)), str(day.day))
        for day in days
        if day.day == 1 or day.day % 5 == 0
    ]
    return Period(dates.month_and_year(first), days, ticks)


def _year(today: date, back: int) -> Period:
    year = today.year - back
    days = dates.days_from(date(year, 1, 1), date(year, 12, 31))
    ticks = [
        Tick(charts.middle(index, len(days)), dates.month_name(day), "minor" * (day.month % 3 != 1))
        for index, day in enumerate(days)
        if day.day == 15
    ]
    return Period(str(year), days, ticks)


_PERIODS: dict[str, Callable[[date, int], Period]] = {"week": _week, "month": _month, "year": _year}


@routes.get("")
def show() -> ResponseReturnValue:
    service, back = files(), periods_back()
    length = request.args["by"] if request.args.get("by") in _PERIODS else "week"
    period = _PERIODS[length](service.today, back)
    first, last, water = period.days[0], period.days[-1], service.settings.water
    drunk = defaultdict[date, float](float)
    for drink in service.history.drinks(first, last):
        drunk[drink.day] += drink.ml
    answers = service.history.answers(first, last)
    by_day = {day: _sum(tallies.values()) for day, tallies in answers.items()}
    by_name = [
        (
            name_of(name),
            *astuple(_sum(day[name] for day in answers.values() if name in day)),
        )
        for name in sorted({name for day in answers.values() for name in day})
    ]
    timed = doses.between(service.history, first, last, service.settings.reminders)
    return page(
        "history.html",
        length=length,
        back=back,
        has_earlier=min(service.history.first_days(), default=first) < first,
        title=period.title,
        period=period,
        water=_water_chart(period, drunk, water) if drunk else None,
        average=show_amount(round(sum(drunk.values()) / max(len(drunk), 1)), water.unit),
        days_logged=len(drunk),
        goal=water.goal_ml and show_amount(water.goal_ml, water.unit),
        reminders=_reminder_chart(period, by_day) if by_day else None,
        by_name=by_name,
        today=service.today,
        is_logging=water.log,
        water_links=[url_for("day.show", day=day) for day in sorted(drunk)],
        timed=_timed_table(timed) if timed else None,
        missed=[_missed(each) for each in reversed(timed) if each.state is Status.MISSED],
    )


def _timed_table(timed: list[Occurrence]) -> Chart:
    counts = Counter((each.reminder, each.state) for each in timed)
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
            [name_of(name), *(str(counts[name, state]) for state in labels)]
            for name in sorted({each.reminder for each in timed})
        ],
    )


def _missed(each: Occurrence) -> tuple[str, str]:
    """A line, and the address of the day on which it can be put right."""
    day = lived_day(each.due, files().settings, files().zone)
    text = f"{dates.named_day(day)}, {wording.clock(each.due)} · {name_of(each.reminder)}"
    return text, url_for("day.show", day=day)


def _sum(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))


def chart_by_day(
    title: str, columns: list[str], period: Period, steps: list[int], unit: str
) -> Chart:
    down = [Tick(charts.level(step, steps[-1]), unit.format(amount=step)) for step in steps]
    return Chart(
        title=title,
        height=PLOT_HEIGHT,
        columns=[_("Day"), *columns],
        across=period.ticks,
        down=down,
        horizontals=list(down),
    )


def _water_chart(period: Period, drunk: dict[date, float], water: WaterSettings) -> Chart:
    size, unit = (ML_PER_OUNCE, _("{amount} oz")) if water.unit == "oz" else (1, _("{amount} ml"))
    steps = charts.round_steps(max(*drunk.values(), water.goal_ml or 0) / size)
    chart = chart_by_day(_("Water"), [_("Amount")], period, steps, unit)
    for index, day in enumerate(period.days):
        if day in drunk:
            row = dates.named_day(day), show_amount(drunk[day], water.unit)
            y = charts.level(drunk[day] / size, steps[-1])
            look = "water", " · ".join(row), url_for("day.show", day=day)
            chart.bars.append(charts.column(index, len(period.days), y, *look))
            chart.rows.append(row)
    if water.goal_ml:
        chart.horizontals.append(Tick(charts.level(water.goal_ml / size, steps[-1]), "", "goal"))
    return chart


def _reminder_chart(period: Period, tallies: dict[date, Tally]) -> Chart:
    steps = charts.round_steps(max(max(each.shown, each.done) for each in tallies.values()))
    columns = [_("Shown"), _("Done"), _("Snoozed")]
    chart = chart_by_day(_("Reminders"), columns, period, steps, "{amount}")
    for index, day in enumerate(period.days):
        if tally := tallies.get(day):
            counts = [str(tally.shown), str(tally.done), str(tally.snoozed)]
            hint = " · ".join(
                [dates.named_day(day), *map(" ".join, zip(columns, counts, strict=True))]
            )
            for style, count in (("shown", tally.shown), ("done", tally.done)):
                y = charts.level(count, steps[-1])
                chart.bars.append(charts.column(index, len(period.days), y, style, hint))
            chart.rows.append([dates.named_day(day), *counts])
    return chart
