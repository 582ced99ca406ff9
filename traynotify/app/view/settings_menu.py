"""The rows of the menu that only the settings decide."""

from datetime import time

from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.reminders import SwitchReminder
from traynotify.app.commands.shift import MoveShift
from traynotify.app.commands.sleep import SleepOff
from traynotify.app.commands.water import Drink, UndoDrink
from traynotify.app.view.rows import LINE_WIDTH
from traynotify.app.words import names
from traynotify.core.clock.localtime import MINUTE, since_midnight, time_at
from traynotify.core.language import wording
from traynotify.core.language.amounts import show_amount
from traynotify.core.language.parsing import write_duration, write_time
from traynotify.core.language.text import plain
from traynotify.core.settings.schema import PRESETS, WATER, Settings
from traynotify.core.sleep.shift import Move, Plan
from traynotify.desktop.protocols import SEPARATOR, Action, MenuItem
from traynotify.i18n import _

INTERVALS = tuple(minutes * MINUTE for minutes in (20, 30, 45, 60, 90))
BEDTIMES = (time(22), time(22, 30), time(23), time(23, 30), time(0), time(0, 30))
DRINKS = {"ml": (150, 330, 500, 750), "oz": (6, 12, 16, 24)}


class SettingsRows:
    def __init__(self, settings: Settings, plan: Plan | None) -> None:
        self.made_for = settings, plan
        self.drinks = _water(settings)
        self.choices = [
            MenuItem(_("Water every"), children=_intervals(settings)),
            MenuItem(_("Bedtime"), children=_plan_moves(plan) if plan else _bedtimes(settings)),
            MenuItem(_("Reminders"), children=_reminders(settings)),
        ]


def _water(settings: Settings) -> list[MenuItem]:
    water = settings.water
    if not water.log:
        return []
    glass = _("A glass ({amount})").format(amount=show_amount(water.glass, water.unit))
    amounts = (f"{size} {water.unit}" for size in DRINKS[water.unit])
    drinks = (
        MenuItem(glass, Drink()),
        *(MenuItem(amount, Drink([amount])) for amount in amounts),
        SEPARATOR,
        MenuItem(_("Take the last one back"), UndoDrink()),
    )
    return [MenuItem(_("Log a drink"), children=drinks)]


def _plan_moves(plan: Plan) -> tuple[MenuItem, ...]:
    moves: dict[Move, str] = {"resume": _("Resume the plan")}
    if not plan.paused:
        moves = {"advance": _("Continue"), "hold": _("Hold")}
        moves |= {"back": _("Go back")} if plan.stage else {}
        moves["pause"] = _("Pause the plan")
    moves["cancel"] = _("Cancel the plan")
    return tuple(MenuItem(text, MoveShift(move)) for move, text in moves.items())


def _option(text: str, action: Action, chosen: bool) -> MenuItem:
    return MenuItem(text, action, checked=chosen, radio=True)


def _intervals(settings: Settings) -> tuple[MenuItem, ...]:
    current = settings.reminders[WATER].every
    return tuple(
        _option(
            wording.duration(each),
            SetConfig({"reminders.water.every": write_duration(each)}),
            each == current,
        )
        for each in sorted({*INTERVALS, current or INTERVALS[0]})
    )


def _bedtimes(settings: Settings) -> tuple[MenuItem, ...]:
    """Each choice shows its reminder's time, since choosing one is the user's yes to that."""
    sleep = settings.sleep
    options = [_option(_("Off"), SleepOff(), sleep.bedtime is None)]
    for each in sorted(
        {*BEDTIMES, sleep.bedtime or BEDTIMES[0]}, key=lambda at: (at.hour < 12, at)
    ):
        text = wording.clock(each)
        if sleep.wind_down:
            earlier = wording.clock(time_at(since_midnight(each) - sleep.wind_down))
            text = _("{bedtime} (wind down at {time})").format(bedtime=text, time=earlier)
        options.append(
            _option(text, SetConfig({"sleep.bedtime": write_time(each)}), each == sleep.bedtime)
        )
    return tuple(options)


def _reminders(settings: Settings) -> tuple[MenuItem, ...]:
    items = []
    for name in dict.fromkeys([*PRESETS, *settings.reminders]):
        is_on = name in settings.reminders and settings.reminders[name].enabled
        text = plain(names.label(name, settings), LINE_WIDTH)
        switch = SwitchReminder(name, not is_on)
        items.append(MenuItem(text, switch, checked=is_on))
    return tuple(items)
