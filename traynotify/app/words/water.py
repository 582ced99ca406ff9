"""The day's water, as Done, `status` and the water log tell it."""

from datetime import date
from typing import TypedDict

from traynotify.app.feature import Host
from traynotify.app.record import drinks
from traynotify.core.language import wording
from traynotify.core.language.amounts import show_amount
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _


class WaterData(TypedDict):
    day: str
    today_ml: int
    goal_ml: int | None
    unit: str


def describe(host: Host) -> WaterData:
    water = host.settings.water
    return {
        "day": host.today.isoformat(),
        "today_ml": round(drinks.total(host, host.today)),
        "goal_ml": round(water.goal_ml) if water.goal_ml else None,
        "unit": water.unit,
    }


def logged(host: Host, ml: float) -> list[str]:
    amount = show_amount(ml, host.settings.water.unit)
    return [_("Logged {amount}.").format(amount=amount), total_line(host, host.today)]


def total_line(host: Host, day: date) -> str:
    ml = drinks.total(host, day)
    if day == host.today:
        return wording.sentence(water_line(ml, host.settings))
    amount = show_amount(ml, host.settings.water.unit)
    return wording.sentence(
        _("{day}: {amount}").format(day=wording.calendar_day(day), amount=amount)
    )


def water_line(ml: float, settings: Settings) -> str:
    unit, goal = settings.water.unit, settings.water.goal_ml
    line = _("Today: {amount} of {goal}") if goal else _("Today: {amount}")
    return line.format(amount=show_amount(ml, unit), goal=show_amount(goal or 0, unit))
