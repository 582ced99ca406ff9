"""The rows of the menu that only the settings decide."""

from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.reminders import SwitchReminder
from traynotify.app.view.rows import LINE_WIDTH, option
from traynotify.app.words import names
from traynotify.core.clock.localtime import MINUTE
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_duration
from traynotify.core.language.text import plain
from traynotify.core.settings.schema import PRESETS, WATER, Settings
from traynotify.desktop.protocols import MenuItem
from traynotify.i18n import _

INTERVALS = tuple(minutes * MINUTE for minutes in (20, 30, 45, 60, 90))


class SettingsRows:
    def __init__(self, settings: Settings) -> None:
        self.made_for = settings
        self.choices = [
            MenuItem(_("Water every"), children=_intervals(settings)),
            MenuItem(_("Reminders"), children=_reminders(settings)),
        ]


def _intervals(settings: Settings) -> tuple[MenuItem, ...]:
    current = settings.reminders[WATER].every
    return tuple(
        option(
            wording.duration(each),
            SetConfig({"reminders.water.every": write_duration(each)}),
            each == current,
        )
        for each in sorted({*INTERVALS, current or INTERVALS[0]})
    )


def _reminders(settings: Settings) -> tuple[MenuItem, ...]:
    items = []
    for name in dict.fromkeys([*PRESETS, *settings.reminders]):
        is_on = name in settings.reminders and settings.reminders[name].enabled
        text = plain(names.label(name, settings), LINE_WIDTH)
        switch = SwitchReminder(name, not is_on)
        items.append(MenuItem(text, switch, checked=is_on))
    return tuple(items)
