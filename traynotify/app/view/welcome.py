"""The one notification of the first launch: where the app lives, wind-down, and the set-up."""

from datetime import time, tzinfo

from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.running import EndSetUp, OpenWindow
from traynotify.core.clock.localtime import since_midnight, time_at
from traynotify.core.errors import Problem
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings.schema import WATER, Settings
from traynotify.desktop.advice import advice, how_to_answer, in_full
from traynotify.desktop.protocols import Button, Desktop, Notification
from traynotify.i18n import _

OFFERED_BEDTIME = time(23)
WELCOME = "welcome"


def welcome(settings: Settings, zone: tzinfo, desktop: Desktop) -> Notification:
    """Asks the desktop what it has, which may take a moment: call it on the notifier's thread."""
    has_tray, has_buttons = desktop.tray.health().works, desktop.notifier.has_buttons()
    # Some desktops show only the title and one line, so those carry what matters most.
    title = _("Welcome! traynotify is in your tray") if has_tray else _("Welcome to traynotify")
    sentences = []
    buttons = [Button(_("Set up"), OpenWindow("welcome")), Button(_("No thanks"), EndSetUp())]
    if settings.sleep.bedtime is None:
        sentences.append(_wind_down_offer(settings, zone))
        accept = SetConfig({"sleep.bedtime": write_time(OFFERED_BEDTIME)})
        buttons.insert(0, Button(_("Yes, remind me to wind down"), accept))
        if not has_buttons:
            sentences.append(
                _("Choose Bedtime in the menu.") if has_tray else advice("sleep setup")
            )
    water = settings.reminders[WATER]
    if has_tray and has_buttons and water.enabled and water.every:
        sentence = _("Reminders to drink and move come every {duration}.")
        sentences.append(sentence.format(duration=wording.duration(water.every)))
    if not has_tray:
        sentences.append(in_full(Problem(_("There is no tray here."), "open")))
    if not has_buttons:
        by_command = how_to_answer()
        sentences.append(_("Answer reminders from the menu.") if has_tray else by_command)
    if desktop.notifier.health().source == "UserNotifications":  # a Mac's banners hide them
        sentences.append(_("Point at a reminder to see its buttons, under Options."))
    body = " ".join(sentences) or _("Click the drop to pause it or change it.")
    return Notification(WELCOME, title, body, tuple(buttons), on_click=OpenWindow("welcome"))


def _wind_down_offer(settings: Settings, zone: tzinfo) -> str:
    wind_down = time_at(since_midnight(OFFERED_BEDTIME) - settings.sleep.wind_down)
    offer = _("Wind down every day at {time}, for bed at {bedtime} ({zone})?")
    return offer.format(
        time=wording.clock(wind_down),
        bedtime=wording.clock(OFFERED_BEDTIME),
        zone=str(zone).removeprefix("Etc/"),
    )
