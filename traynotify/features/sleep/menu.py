"""The menu's rows about sleep."""

from datetime import datetime, time

from traynotify.app.commands.config import SetConfig
from traynotify.app.feature import Host
from traynotify.app.view.rows import option
from traynotify.core.clock.localtime import DAY, HOUR, night_of, on_night, since_midnight, time_at
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.coach import Rate, bedtime_on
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
GOODNIGHT_FROM, GOODNIGHT_UNTIL = -3 * HOUR, 6 * HOUR
MORNING_FROM, MORNING_UNTIL = 4 * HOUR, 14 * HOUR
"""Counted from bedtime."""
USUAL_BEDTIME, USUAL_SLEEP = time(23), 8 * HOUR


def greetings(host: Host) -> list[MenuItem]:
    """Goodnight and Good morning, each at the hours at which somebody might say it."""
    sleep, is_night = host.settings.sleep, host.state.is_night
    if not (is_night or _is_in_use(host)):
        return []
    since = [host.now - bedtime for bedtime in _bedtimes_around(host)]
    evening_starts = min(GOODNIGHT_FROM, -sleep.wind_down)
    entries = []
    if not is_night and any(evening_starts <= each < GOODNIGHT_UNTIL for each in since):
        entries.append(MenuItem(_("Goodnight"), Goodnight()))
    has_a_use = is_night or sleep.diary
    if has_a_use and any(MORNING_FROM <= each < MORNING_UNTIL for each in since):
        entries.append(MenuItem(_("Good morning"), Morning()))
    if is_night:
        entries.append(MenuItem(_("Take goodnight back"), CancelGoodnight()))
    return entries


def _is_in_use(host: Host) -> bool:
    sleep = host.settings.sleep
    return bool(sleep.bedtime or sleep.diary or host.state.bedtime_plan)


def _bedtimes_around(host: Host) -> list[datetime]:
    """Without a bedtime, a guess at one."""
    wake_time, tonight = host.settings.sleep.wake_time, night_of(host.now, host.zone)
    guess = time_at(since_midnight(wake_time) - USUAL_SLEEP) if wake_time else USUAL_BEDTIME
    return [
        bedtime_on(night, host.engine.context) or on_night(night, guess, host.zone)
        for night in (tonight - DAY, tonight, tonight + DAY)
    ]


def rows(host: Host, greetings: list[MenuItem]) -> list[MenuItem]:
    state, sleep = host.state, host.settings.sleep
    skip = MenuItem(_("Skip tonight"), SkipNight())
    if state.is_night:
        goes_on = sleep.insists and not host.engine.coach.skips_tonight()
        return [MenuItem(_("Sleep"), children=(*greetings, *[skip] * goes_on))]
    if not _is_in_use(host):
        return []
    entries = [*greetings, skip]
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
