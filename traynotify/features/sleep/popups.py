"""What the sleep reminders' pop-ups add to their message, and their buttons."""

from typing import Any

from msgspec.structs import replace

from traynotify.app.commands import Command
from traynotify.app.commands.answering import WhileOpen
from traynotify.app.commands.config import SetConfig
from traynotify.app.feature import Host
from traynotify.app.words.headlines import plan_line, rate_line
from traynotify.core.clock.localtime import MINUTE, since_midnight, time_at
from traynotify.core.events import Show
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings import schema
from traynotify.core.sleep import diary
from traynotify.core.sleep.coach import bedtime_on, coming_night
from traynotify.desktop.protocols import Button, Notification
from traynotify.features.sleep import nights
from traynotify.features.sleep.commands import (
    CheckIn,
    Goodnight,
    KeepBedtime,
    Morning,
    MovePlan,
    SkipNight,
    SleepOff,
)
from traynotify.i18n import _

OFFERED_MOVE = 30 * MINUTE


def popup(host: Host, show: Show, usual: Notification) -> Notification:
    name = show.names[0]
    buttons = [Button(label, WhileOpen(name, each)) for label, each in _answers(host, name).items()]
    if buttons and len(buttons) < 3 and name not in (schema.BACK_OFF, schema.PLAN_REVIEW):
        buttons.insert(0, usual.buttons[-1])
    is_hidden = show.discreet and host.settings.is_personal(name)
    body = usual.body if is_hidden else _text(host, name, usual.body)
    return replace(usual, body=body, buttons=tuple(buttons) or usual.buttons)


def _text(host: Host, name: str, message: str) -> str:
    context = host.engine.context
    match name:
        case schema.WIND_DOWN if bedtime := bedtime_on(coming_night(context), context):
            time_text = wording.clock(bedtime.astimezone(host.zone))
            return message + " " + _("Bed is at {time}.").format(time=time_text)
        case schema.WEEKLY_SUMMARY:
            week = diary.describe(list(nights.last_week(host)[1].values()))
            first, *figures = nights.week_lines(week)
            return " ".join([first, *map(wording.sentence, figures[:3])])
        case schema.BACK_OFF:
            return f"{wording.sentence(rate_line(host.engine.coach.rate))} {message}"
        case schema.PLAN_REVIEW if plan := host.state.bedtime_plan:
            return f"{wording.sentence(plan_line(plan))} {message}"
    return message


def _answers(host: Host, name: str) -> dict[str, Command[Any]]:
    sleep, plan = host.settings.sleep, host.state.bedtime_plan
    match name:
        case schema.WIND_DOWN | schema.BEDTIME:
            return {
                _("Skip tonight"): SkipNight(),
                _("Goodnight"): Goodnight(),
            }
        case schema.WAKE:
            return {_("I am up"): Morning()}
        case schema.CHECK_IN if sleep.diary:
            labels = {1: _("Tired"), 3: _("So-so"), 5: _("Well rested")}
            return {f"{text} ({n})": CheckIn(n) for n, text in labels.items()}
        case schema.BACK_OFF:
            choices: dict[str, Command[Any]] = {
                _("Keep it"): KeepBedtime(),
                _("Stop"): SleepOff(),
            }
            if plan or not sleep.bedtime:
                return choices
            later = time_at(since_midnight(sleep.bedtime) + OFFERED_MOVE)
            move = _("Move to {time}").format(time=wording.clock(later))
            return {move: SetConfig({"sleep.bedtime": write_time(later)}), **choices}
        case schema.PLAN_REVIEW if plan:
            back = {_("Go back"): MovePlan("back")} if plan.stage else {}
            return {_("Continue"): MovePlan("advance"), _("Hold"): MovePlan("hold"), **back}
    return {}
