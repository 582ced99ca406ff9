"""What the menu, the commands and the window say about breaks."""

from datetime import timedelta

from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core.breaks.guided import GuidedBreak
from traynotify.core.clock.localtime import MINUTE
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_duration
from traynotify.core.language.text import plain
from traynotify.i18n import _

LENGTHS = tuple(minutes * MINUTE for minutes in (1, 5, 10))


def in_minutes(length: timedelta) -> str:
    return wording.duration(length // MINUTE * MINUTE)


def break_line(guided: GuidedBreak) -> str:
    if guided.phase == "warning":
        return _("A break is about to start")
    return _("On a break of {duration}").format(duration=wording.duration(guided.length))


def choices(host: Host) -> dict[str, list[str]]:
    """The breaks to offer: for each label, the words of its command."""
    own = {
        plain(names.label(name, host.settings), 40) + f" ({wording.duration(length)})": [
            name,
            write_duration(length),
        ]
        for name in host.engine.reminders
        if (length := host.engine.breaks.length_of(name))
    }
    usual = {wording.duration(each): [write_duration(each)] for each in LENGTHS}
    return dict(list(own.items())[:5]) | usual
