"""The menu's rows about sleep."""

from datetime import time

from traynotify.app.commands.config import SetConfig
from traynotify.app.feature import Host
from traynotify.app.view.rows import option
from traynotify.core.clock.localtime import since_midnight, time_at
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.coach import Rate
from traynotify.core.sleep.plan import Move, Plan
from traynotify.desktop.protocols import SEPARATOR, MenuItem
from traynotify.features.sleep.commands import (
    CancelGoodnight,
    Goodnight,
    KeepBedtime,
    Morning,
    MovePlan,
    SkipNight,
    SleepOff,
    SwitchDiary,
)
from traynotify.i18n import _

BEDTIMES = (time(22), time(22, 30), time(23), time(23, 30), time(0), time(0, 30))


def rows(host: Host) -> list[MenuItem]:
    state, sleep = host.state, host.settings.sleep
    if state.is_night:
        entries = [
            MenuItem(_("Good morning"), Morning()),
            MenuItem(_("Take goodnight back"), CancelGoodnight()),
        ]
        return [MenuItem(_("Sleep"), children=tuple(entries))]
    if not (sleep.bedtime or sleep.diary or state.bedtime_plan):
        return []
    entries = [
        MenuItem(_("Goodnight"), Goodnight()),
        MenuItem(_("Good morning"), Morning()),
        MenuItem(_("Skip tonight"), SkipNight()),
    ]
    if host.engine.coach.rate is not Rate.FULL or state.coaching.skipped:
        entries.append(MenuItem(_("Remind me every night"), KeepBedtime()))
    diary = MenuItem(_("Keep a diary"), SwitchDiary(not sleep.diary), checked=sleep.diary)
    return [MenuItem(_("Sleep"), children=(*entries, SEPARATOR, diary))]


def bedtime_row(settings: Settings, plan: Plan | None) -> MenuItem:
    return MenuItem(_("Bedtime"), children=_plan_moves(plan) if plan else _bedtimes(settings))


def _plan_moves(plan: Plan) -> tuple[MenuItem, ...]:
    moves: dict[Move, str] = {"resume": _("Resume the plan")}
    if not plan.paused:
        moves = {"advance": _("Continue"), "hold": _("Hold")}
        moves |= {"back": _("Go back")} if plan.stage else {}
        moves["pause"] = _("Pause the plan")
    moves["cancel"] = _("Cancel the plan")
    return tuple(MenuItem(text, MovePlan(move)) for move, text in moves.items())


def _bedtimes(settings: Settings) -> tuple[MenuItem, ...]:
    """Each choice shows its reminder's time, since choosing one is the user's yes to that."""
    sleep = settings.sleep
    options = [option(_("Off"), SleepOff(), sleep.bedtime is None)]
    for each in sorted(
        {*BEDTIMES, sleep.bedtime or BEDTIMES[0]}, key=lambda at: (at.hour < 12, at)
    ):
        text = wording.clock(each)
        if sleep.wind_down:
            earlier = wording.clock(time_at(since_midnight(each) - sleep.wind_down))
            text = _("{bedtime} (wind down at {time})").format(bedtime=text, time=earlier)
        options.append(
            option(text, SetConfig({"sleep.bedtime": write_time(each)}), each == sleep.bedtime)
        )
    return tuple(options)
