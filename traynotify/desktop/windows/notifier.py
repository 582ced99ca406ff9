"""Toasts where they work, otherwise the tray icon's balloon, otherwise plyer."""

import threading

from traynotify.core.language.text import plain
from traynotify.desktop.fallback import FallbackNotifier
from traynotify.desktop.plyer_notifier import SECONDS_ON_SCREEN, PlyerNotifier
from traynotify.desktop.protocols import Health, Listener, Notification, Notifier, UndeliveredError
from traynotify.desktop.reminder_icons import icon_file
from traynotify.desktop.windows import sound
from traynotify.desktop.windows.toasts import ToastNotifier
from traynotify.desktop.windows.tray import WindowsTray
from traynotify.i18n import _


def best_available(toasts: ToastNotifier, tray: WindowsTray, listener: Listener) -> Notifier:
    return FallbackNotifier([toasts, BalloonNotifier(tray, listener), _PlyerBalloon()])


class BalloonNotifier:
    """An icon has one balloon, so each notification replaces the last. A click opens the menu."""

    def __init__(self, tray: WindowsTray, listener: Listener) -> None:
        self._listener = listener
        self._tray = tray
        self._key: str | None = None

    def show(self, notification: Notification) -> None:
        if self._key is not None:
            self.withdraw(self._key)  # or the new one would queue behind it
        if not self._tray.show_balloon(
            plain(notification.title),
            plain(notification.body, 255),
            sound=sound.wants_chime(notification.sound),
            icon=_ico(notification.icon),
        ):
            raise UndeliveredError(_("There is no tray icon to show a notification from."))
        self._key = notification.key
        sound.play(notification.sound, self._listener)

    def reword(self, notification: Notification) -> None:
        if notification.key == self._key:  # nothing says whether it is still there
            self.show(notification)

    def withdraw(self, key: str) -> None:
        if key == self._key:
            self._key = None
            self._tray.hide_balloon()

    def has_buttons(self) -> bool:
        return False

    def health(self) -> Health:
        if not (tray := self._tray.health()).works:
            return tray
        return Health("tray balloon", _("Answer reminders from the menu."))


class _PlyerBalloon(PlyerNotifier):
    def _notify(self, title: str, body: str, icon: str) -> None:
        from plyer.platforms.win.libs.balloontip import balloon_tip

        failures: list[Exception] = []

        def hold_balloon() -> None:
            try:
                balloon_tip(
                    title=title,
                    message=body or " ",
                    app_name="traynotify",
                    app_icon=_ico(icon),
                    timeout=SECONDS_ON_SCREEN,
                )
            except Exception as error:  # noqa: BLE001 - raised again below
                failures.append(error)

        # The call fails at once, or else sleeps for as long as the balloon shows.
        thread = threading.Thread(target=hold_balloon, name="balloon", daemon=True)
        thread.start()
        thread.join(1)
        if failures:
            raise failures[0]


def _ico(icon: str) -> str:
    return str(icon_file(icon).with_suffix(".ico")) if icon else ""
