"""Toast notifications, through winrt.

No thread is put in a COM apartment: winrt then joins the multithreaded one, where its objects work
from any thread and its events arrive on the system's.
"""

import contextlib
import logging
import sys
import threading
import zlib
from functools import partial
from typing import Any

from msgspec import Struct

from traynotify.core.text import plain
from traynotify.desktop.launch import ICON
from traynotify.desktop.protocols import Action, Health, Listener, Notification, UndeliveredError
from traynotify.desktop.reminder_icons import icon_file
from traynotify.desktop.windows import sound
from traynotify.i18n import N_, _

log = logging.getLogger(__name__)

APP_ID = "traynotify.traynotify"  # the uninstaller knows it too
GROUP = "traynotify"
SOURCE = "Windows toasts"
SECONDS_TO_FAIL = 0.25
BODY_LINES, BODY_CHARACTERS = 4, 540  # Windows refuses a toast whose XML is over 5 KB
ERROR_NOT_FOUND = 0x80070490

# By NotificationSetting.
_SWITCHED_OFF = {
    1: N_(
        "Notifications from traynotify are off. Turn them on in Settings > System > Notifications."
    ),
    2: N_("All notifications are off. Turn them on in Settings > System > Notifications."),
}
_FORBIDDEN = N_("A policy on this computer turns notifications off. Ask its administrator.")


class _Shown(Struct):
    ticket: object
    toast: Any
    actions: dict[str, Action]
    """By the arguments that Windows hands back. Those of a click on the text are empty."""


class ToastNotifier:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._connecting = threading.Lock()
        self._notifier: Any = None
        self._problem = ""
        self._shown: dict[str, _Shown] = {}

    def check(self) -> bool:
        """Find out afresh whether Windows will show toasts. It may block; any thread."""
        try:
            setting = self._setting()
            self._problem = _(_SWITCHED_OFF.get(setting, _FORBIDDEN)) if setting else ""
        except (OSError, ImportError, AttributeError) as error:
            self._problem = _unavailable(error)
        return not self._problem

    def show(self, notification: Notification) -> None:
        if not self.check():
            raise UndeliveredError(self._problem)
        own_sound = sound.is_playable(notification.sound)
        try:
            self._send(notification, chime=bool(notification.sound) and not own_sound)
        except OSError as error:
            self._shown.pop(notification.key, None)
            self._problem = _unavailable(error)
            raise UndeliveredError(self._problem) from error
        if own_sound:
            sound.play(str(notification.sound))

    def withdraw(self, key: str) -> None:
        shown = self._shown.pop(key, None)
        if self._notifier is None:
            return
        from winrt.windows.ui.notifications import ToastNotificationManager

        try:
            try:
                if shown:
                    self._notifier.hide(shown.toast)
            finally:
                # By tag, which also finds one in the notification centre or from before a crash.
                ToastNotificationManager.history.remove(_tag(key), GROUP, APP_ID)
        except OSError as error:
            if not _is_not_found(error):
                log.warning("A toast could not be withdrawn: %s", error)

    def has_buttons(self) -> bool:
        return self.check()

    def health(self) -> Health:
        problem = self._problem
        return Health("", problem, works=False) if problem else Health(SOURCE)

    def close(self) -> None:
        """Withdraw the toasts whose buttons nobody will be left to hear."""
        for key, shown in list(self._shown.items()):
            if shown.actions:
                self.withdraw(key)

    def _setting(self) -> int:
        with self._connecting:
            if self._notifier is None:
                from winrt.windows.ui.notifications import ToastNotificationManager

                register_app_id()
                self._notifier = ToastNotificationManager.create_toast_notifier(APP_ID)
            try:
                return int(self._notifier.setting)
            except OSError as error:
                if _is_not_found(error):
                    return 0  # Windows has no setting for an app until its first toast
                self._notifier = None  # the service may have restarted
                raise

    def _send(self, notification: Notification, *, chime: bool) -> None:
        from winrt.windows.data.xml.dom import XmlDocument
        from winrt.windows.ui.notifications import ToastNotification

        document = XmlDocument()
        document.load_xml(toast_xml(notification, chime=chime))
        toast = ToastNotification(document)
        toast.tag, toast.group = _tag(notification.key), GROUP
        # A shutdown can end the app before `close` has withdrawn the buttons.
        with contextlib.suppress(AttributeError):  # before Windows 10 1903
            toast.expires_on_reboot = bool(notification.buttons)
        failed, codes = threading.Event(), []

        def on_failed(_toast: Any, args: Any) -> None:
            codes.append(f"{args.error_code & 0xFFFFFFFF:#x}")
            log.warning("Windows could not show a toast: %s", codes[0])
            self._problem = _unavailable(codes[0])
            failed.set()

        # The handler holds a ticket and not the toast, which would be a cycle through COM.
        ticket = object()
        actions = {str(index): button.action for index, button in enumerate(notification.buttons)}
        if notification.on_click:
            actions[""] = notification.on_click
        self._shown[notification.key] = _Shown(ticket, toast, actions)
        toast.add_activated(partial(self._on_activated, notification.key, ticket))
        toast.add_failed(on_failed)
        notifier = self._notifier
        if notifier is None:
            raise OSError(self._problem)
        notifier.show(toast)
        # Success has no event, and failure comes after `show` has returned.
        if failed.wait(SECONDS_TO_FAIL):
            raise OSError(codes[0])

    def _on_activated(self, key: str, ticket: object, _toast: Any, args: Any) -> None:
        from winrt.windows.ui.notifications import ToastActivatedEventArgs

        shown = self._shown.get(key)
        if shown is None or shown.ticket is not ticket:
            return
        if action := shown.actions.get(args.as_(ToastActivatedEventArgs).arguments):
            shown.actions = {}
            self._listener.clicked(action)


def toast_xml(notification: Notification, *, chime: bool) -> str:
    # A reminder stays on screen until answered, if it has a button that acts in the background.
    buttons = "".join(
        f'<action content="{_escape(button.label, 40)}" arguments="{index}"'
        ' activationType="background"/>'
        for index, button in enumerate(notification.buttons)
    )
    lines = notification.body[:2000].splitlines()[:BODY_LINES]
    body = "\n".join(_escape(line, BODY_CHARACTERS // len(lines)) for line in lines)
    return "".join(
        [
            '<toast scenario="reminder">' if buttons else '<toast duration="long">',
            '<visual><binding template="ToastGeneric">',
            f"<text>{_escape(notification.title, 120)}</text><text>{body}</text>",
            _logo(notification.icon) if notification.icon else "",
            "</binding></visual>",
            '<audio src="ms-winsoundevent:Notification.Reminder"/>'
            if chime
            else '<audio silent="true"/>',
            f"<actions>{buttons}</actions>" if buttons else "",
            "</toast>",
        ]
    )


def register_app_id() -> None:
    """Give toasts the name and the icon of the app."""
    if sys.platform == "win32":
        import winreg

        path = rf"Software\Classes\AppUserModelId\{APP_ID}"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
            winreg.SetValueEx(key, "DisplayName", 0, winreg.REG_SZ, "traynotify")
            winreg.SetValueEx(key, "IconUri", 0, winreg.REG_SZ, str(ICON))


def _logo(icon: str) -> str:
    # A plain path: Windows does not decode the percent signs of a file URI.
    return f'<image placement="appLogoOverride" src="{_escape(str(icon_file(icon)), 260)}"/>'


def _escape(text: str, limit: int) -> str:
    text = plain(text, limit)
    # Windows reads these two forms as the name of a data binding and of a resource.
    if text.startswith(("{", "ms-resource:")):
        text = "\u200b" + text
    return text.translate({ord(char): f"&#{ord(char)};" for char in '&<>"'})


def _tag(key: str) -> str:
    """Keys can be longer than the 64 characters of a tag."""
    return f"{zlib.crc32(key.encode(errors='replace')):08x}"


def _is_not_found(error: OSError) -> bool:
    return (getattr(error, "winerror", None) or 0) & 0xFFFFFFFF == ERROR_NOT_FOUND


def _unavailable(reason: object) -> str:
    return _("Windows cannot show notifications with buttons here ({reason}).").format(
        reason=plain(str(reason))
    )
