"""What the sleep reminders' pop-ups add to their message, and their buttons."""

from typing import Any

from msgspec.structs import replace

from traynotify.app.commands import Command
from traynotify.app.commands.answering import Press, Snooze, WhileOpen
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
    Insist,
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
            firmer = _("Firmer means every 15 minutes until you go, and then a dimmed screen.")
            return f"{wording.sentence(rate_line(host.engine.coach.rate))} {message} {firmer}"
        case schema.PLAN_REVIEW if plan := host.state.bedtime_plan:
            return f"{wording.sentence(plan_line(plan))} {message}"
    return message


def insistent_answers() -> dict[str, Command[Any]]:
    return {
        _("10 more minutes"): Snooze([schema.BEDTIME, "10m"]),
        _("Goodnight"): Goodnight(),
        _("Skip tonight"): SkipNight(),
    }


def _answers(host: Host, name: str) -> dict[str, Command[Any]]:
    sleep, plan = host.settings.sleep, host.state.bedtime_plan
    snooze = {_("Snooze"): Press([name], "snooze")}
    match name:
        case schema.WIND_DOWN:
            return {_("On my way"): Press([name], "done"), **snooze, _("Skip tonight"): SkipNight()}
        case schema.BEDTIME if sleep.insists:
            return insistent_answers()
        case schema.BEDTIME:
            return {**snooze, _("Skip tonight"): SkipNight(), _("Goodnight"): Goodnight()}
        case schema.WAKE:
            return {**snooze, _("I am up"): Morning()}
        case schema.CHECK_IN if sleep.diary:
            labels = {1: _("Tired"), 3: _("So-so"), 5: _("Well rested")}
            return {f"{text} ({n})": CheckIn(n) for n, text in labels.items()}
        case schema.BACK_OFF:
            choices: dict[str, Command[Any]] = {
                _("Be firmer"): Insist(),
                _("Stop"): SleepOff(),
                _("Keep it"): KeepBedtime(),  # GNOME shows three buttons, and the menu has this too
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
