"""Composes the pop-ups: reminders, notices and the coach's questions."""

import os
from collections import Counter
from typing import Any

from traynotify.app.commands import Command
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.diary import CheckIn, Goodnight, Morning
from traynotify.app.commands.shift import MoveShift
from traynotify.app.commands.sleep import KeepBedtime, SkipNight, SleepOff
from traynotify.app.commands.timers import Press, WhileOpen
from traynotify.app.service import Service
from traynotify.app.words import names, nights
from traynotify.app.words.headlines import plan_line, rate_line
from traynotify.core import wording
from traynotify.core.events import Show, Withdraw
from traynotify.core.localtime import MINUTE, since_midnight, time_at
from traynotify.core.parsing import write_time
from traynotify.core.settings import schema
from traynotify.core.sleep import diary
from traynotify.core.sleep.coach import bedtime_on, coming_night
from traynotify.core.text import plain
from traynotify.desktop.protocols import Button, Notification
from traynotify.i18n import _

OFFERED_MOVE = 30 * MINUTE


def popup_key(effect: Show | Withdraw) -> str:
    return f"reminder:{effect.key}"


class Composer:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._turns: Counter[str] = Counter()

    def compose(self, show: Show) -> Notification:
        settings = self._service.settings
        if notice := self._service.state.notices.get(show.names[0]):
            title, body = notice.title, notice.body
        else:
            heading = names.title if len(show.names) == 1 else names.label
            title = " · ".join(heading(name, settings) for name in show.names)
            body = " ".join(self._message(name, len(show.names) > 1) for name in show.names)
        sound = (
            os.path.expanduser(settings.sound)
            if isinstance(settings.sound, str)
            else settings.sound
        )
        return Notification(
            key=popup_key(show),
            title=plain(title, 100),
            body=plain(body, 500),
            buttons=self._buttons(show.names),
            names=show.names,
            sound=False if show.silent else sound,
        )

    def _message(self, name: str, is_shared: bool) -> str:
        service, context = self._service, self._service.context
        text = names.message(name, service.settings, self._turns[name])
        self._turns[name] += 1
        match name:
            case schema.WATER if is_shared and not service.settings.reminders[name].message:
                return _("Drink a glass of water.")  # the others speak of moving and of eyes
            case schema.WIND_DOWN if bedtime := bedtime_on(coming_night(context), context):
                time_text = wording.clock(bedtime.astimezone(service.zone))
                return text + " " + _("Bed is at {time}.").format(time=time_text)
            case schema.WEEKLY_SUMMARY:
                week = diary.describe(list(nights.last_week(service)[1].values()))
                first, *figures = nights.week_lines(week)
                return " ".join([first, *map(wording.sentence, figures[:3])])
            case schema.BACK_OFF:
                return f"{wording.sentence(rate_line(service.engine.coach.rate))} {text}"
            case schema.SHIFT_REVIEW if context.state.shift:
                return f"{wording.sentence(plan_line(context.state.shift))} {text}"
        return text

    def _buttons(self, shown: tuple[str, ...]) -> tuple[Button, ...]:
        snooze = Button(_("Snooze"), Press(shown, "snooze"))
        special = self._special_buttons(shown[0])
        if not special:
            return Button(_("Done"), Press(shown, "done")), snooze
        buttons = tuple(
            Button(label, WhileOpen(shown[0], action)) for label, action in special.items()
        )
        return (
            buttons
            if len(buttons) == 3 or shown[0] in (schema.BACK_OFF, schema.SHIFT_REVIEW)
            else (snooze, *buttons)
        )

    def _special_buttons(self, name: str) -> dict[str, Command[Any]]:
        sleep, plan = self._service.settings.sleep, self._service.state.shift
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
            case schema.SHIFT_REVIEW if plan:
                back = {_("Go back"): MoveShift("back")} if plan.stage else {}
                return {_("Continue"): MoveShift("advance"), _("Hold"): MoveShift("hold"), **back}
        return {}
