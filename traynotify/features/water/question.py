"""The answers to the question that ignored water asks."""

from traynotify.app.commands.answering import Press, WhileOpen
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.reminders import SwitchReminder
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_duration
from traynotify.core.settings.schema import WATER, WATER_QUESTION, Settings
from traynotify.desktop.protocols import Button
from traynotify.i18n import _


def buttons(settings: Settings) -> tuple[Button, ...]:
    every = settings.reminders[WATER].every
    assert every
    less_often = SetConfig({"reminders.water.every": write_duration(2 * every)})
    return (
        Button(_("Keep them"), Press([WATER_QUESTION], "done")),
        Button(
            _("Every {duration}").format(duration=wording.duration(2 * every)),
            WhileOpen(WATER_QUESTION, less_often),
        ),
        Button(_("Switch off"), WhileOpen(WATER_QUESTION, SwitchReminder(WATER, False))),
    )
