"""The first launch: where the app lives, wind-down, the set-up, and starting at login."""

from datetime import time, tzinfo

from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.running import AcceptLogin, EndSetUp, LeaveLogin, OpenWindow
from traynotify.core.clock.localtime import since_midnight, time_at
from traynotify.core.errors import Problem
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.settings.schema import WATER, Settings
from traynotify.core.state import State
from traynotify.desktop.advice import advice, how_to_answer, in_full
from traynotify.desktop.protocols import Button, Desktop, Notification
from traynotify.i18n import _

OFFERED_BEDTIME = time(23)
WELCOME, AT_LOGIN = "welcome", "at login"
GREETINGS = frozenset({WELCOME, AT_LOGIN})
SET_UP = OpenWindow("welcome")


def welcome(settings: Settings, zone: tzinfo, desktop: Desktop) -> Notification:
    """Asks the desktop what it has, which may take a moment: call it on the notifier's thread."""
    has_tray, has_buttons = desktop.tray.health().works, desktop.notifier.has_buttons()
    has_menu = _has_menu(desktop)
    # Some desktops show only the title and one line, so those carry what matters most.
    title = _("Welcome! traynotify is in your tray") if has_tray else _("Welcome to traynotify")
    sentences = []
    no = _("Skip the set-up") if settings.sleep.bedtime else _("No wind-down or set-up")
    buttons = [Button(_("Set up"), SET_UP), Button(no, EndSetUp())]
    if settings.sleep.bedtime is None:
        sentences.append(_wind_down_offer(settings, zone))
        accept = SetConfig({"sleep.bedtime": write_time(OFFERED_BEDTIME)})
        buttons.insert(0, Button(_("Yes, remind me to wind down"), accept))
        if not has_buttons:
            without_menu = _("Click the drop to set it up.") if has_tray else advice("sleep setup")
            sentences.append(_("Choose Set up in the menu.") if has_menu else without_menu)
    water = settings.reminders[WATER]
    if has_tray and has_buttons and water.enabled and water.every:
        sentence = _("Reminders to drink and move come every {duration}.")
        sentences.append(sentence.format(duration=wording.duration(water.every)))
    if not has_tray:
        sentences.append(in_full(Problem(_("There is no tray here."), "open")))
    if not has_buttons:
        by_command = how_to_answer()
        sentences.append(_("Answer reminders from the menu.") if has_menu else by_command)
    if desktop.notifier.health().source == "UserNotifications":  # a Mac's banners hide them
        sentences.append(_("Point at a reminder to see its buttons, under Options."))
    body = " ".join(sentences) or _("Click the drop to pause it or change it.")
    return Notification(WELCOME, title, body, tuple(buttons), on_click=SET_UP)


def is_not_set_up(settings: Settings, state: State) -> bool:
    """The welcome has had no answer, and nothing that it leads to was chosen in another way."""
    return not (state.set_up or settings.sleep.bedtime or settings.reminders.keys() - {WATER})


def ask_about_login(desktop: Desktop) -> Notification:
    """On the notifier's thread too."""
    body = _("Reminders come only while it is running.")
    if not desktop.notifier.has_buttons():
        in_menu = _("Tick Start at login in the menu, under More.")
        in_window = _("Switch it on in the window, under Settings.")
        without_menu = in_window if desktop.tray.health().works else advice("autostart on")
        body += " " + (in_menu if _has_menu(desktop) else without_menu)
    buttons = (
        Button(_("Yes, start at login"), AcceptLogin()),
        Button(_("No, I'll start it myself"), LeaveLogin()),
    )
    title = _("Start traynotify when you log in?")
    return Notification(AT_LOGIN, title, body, buttons, on_click=OpenWindow("settings"))


def _has_menu(desktop: Desktop) -> bool:
    """An old X11 tray works, and says that it has none."""
    tray = desktop.tray.health()
    return tray.works and not tray.problem


def _wind_down_offer(settings: Settings, zone: tzinfo) -> str:
    wind_down = time_at(since_midnight(OFFERED_BEDTIME) - settings.sleep.wind_down)
    offer = _("Wind down every day at {time}, for bed at {bedtime} ({zone})?")
    return offer.format(
        time=wording.clock(wind_down),
        bedtime=wording.clock(OFFERED_BEDTIME),
        zone=str(zone).removeprefix("Etc/"),
    )
