"""Toast notifications, through winrt.

No thread is put in a COM apartment: winrt then joins the multithreaded one, where its objects work
from any thread and its events arrive on the system's.
"""

import contextlib
import logging
import os
import sys
import threading
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from traynotify.core.language.text import plain
from traynotify.desktop.dismissal import report_dismissal
from traynotify.desktop.launch import FROM_LAUNCHER, ICON, windows_line
from traynotify.desktop.protocols import Action, Health, Listener, Notification, UndeliveredError
from traynotify.desktop.reminder_icons import icon_file
from traynotify.desktop.windows import activator, sound
from traynotify.i18n import N_, _

if TYPE_CHECKING:
    from winrt.system import Object
    from winrt.windows.ui import notifications as ui

log = logging.getLogger(__name__)

APP_ID = "traynotify.traynotify"  # the uninstaller knows it too
GROUP = "traynotify"
SOURCE = "Windows toasts"
SECONDS_TO_FAIL = 0.25
BODY_LINES, BODY_CHARACTERS = 4, 520  # Windows refuses a toast whose XML is over 5 KB
ERROR_NOT_FOUND = 0x80070490
USER_CANCELED = 0  # a ToastDismissalReason

# By NotificationSetting.
_SWITCHED_OFF = {
    1: N_(
        "Notifications from traynotify are off. Turn them on in Settings > System > Notifications."
    ),
    2: N_("All notifications are off. Turn them on in Settings > System > Notifications."),
}
_FORBIDDEN = N_("A policy on this computer turns notifications off. Ask its administrator.")


class _Shown(Struct):
    toast: "ui.ToastNotification"
    actions: dict[str, Action]
    """By the arguments that Windows hands back."""
    left_the_screen: threading.Event


class ToastNotifier:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._connecting = threading.Lock()
        self._notifier: ui.ToastNotifier | None = None
        self._stop_serving: Callable[[], object] | None = None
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
        self._show(notification, pops_up=True)

    def reword(self, notification: Notification) -> None:
        """One that has gone to the notification centre is replaced there."""
        if (shown := self._shown.get(notification.key)) and shown.actions:
            self._show(notification, pops_up=not shown.left_the_screen.is_set())

    def _show(self, notification: Notification, *, pops_up: bool) -> None:
        if not self.check():
            raise UndeliveredError(self._problem)
        try:
            self._send(notification, pops_up=pops_up)
        except OSError as error:
            self._shown.pop(notification.key, None)
            self._problem = _unavailable(error)
            raise UndeliveredError(self._problem) from error
        sound.play(notification.sound, self._listener)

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
        if self._stop_serving:
            self._stop_serving()

    def _setting(self) -> int:
        with self._connecting:
            if self._notifier is None:
                from winrt.windows.ui.notifications import ToastNotificationManager

                register_app_id()
                self._notifier = ToastNotificationManager.create_toast_notifier(APP_ID)
                self._serve_the_centre()
            try:
                return int(self._notifier.setting)
            except OSError as error:
                if _is_not_found(error):
                    return 0  # Windows has no setting for an app until its first toast
                self._notifier = None  # the service may have restarted
                raise

    def _serve_the_centre(self) -> None:
        try:
            self._stop_serving = self._stop_serving or activator.serve(self._chosen)
        except OSError as error:
            log.warning("Buttons will do nothing in the notification centre: %s", error)

    def _send(self, notification: Notification, *, pops_up: bool) -> None:
        from winrt.windows.data.xml.dom import XmlDocument
        from winrt.windows.ui.notifications import ToastNotification

        ticket = os.urandom(4).hex()  # tells this toast from one that it replaced
        document = XmlDocument()
        document.load_xml(toast_xml(notification, ticket))
        toast = ToastNotification(document)
        toast.tag, toast.group = _tag(notification.key), GROUP
        toast.suppress_popup, left = not pops_up, threading.Event()
        if not pops_up:
            left.set()
        # A shutdown can end the app before `close` has withdrawn the buttons.
        with contextlib.suppress(AttributeError):  # before Windows 10 1903
            toast.expires_on_reboot = bool(notification.buttons)
        failed, codes = threading.Event(), []

        def on_failed(_toast: object, args: "ui.ToastFailedEventArgs") -> None:
            codes.append(f"{args.error_code & 0xFFFFFFFF:#x}")
            log.warning("Windows could not show a toast: %s", codes[0])
            self._problem = _unavailable(codes[0])
            failed.set()

        actions = {f"{ticket}-{n}": button.action for n, button in enumerate(notification.buttons)}
        if notification.on_click:
            actions[ticket] = notification.on_click
        self._shown[notification.key] = _Shown(toast, actions, left)

        def on_dismissed(_toast: object, args: "ui.ToastDismissedEventArgs") -> None:
            left.set()
            if notification.on_close:
                self._listener.clicked(notification.on_close)
            if args.reason == USER_CANCELED:
                report_dismissal(self._listener, notification.on_dismiss)

        toast.add_dismissed(on_dismissed)
        toast.add_activated(self._on_activated)
        toast.add_failed(on_failed)
        notifier = self._notifier
        if notifier is None:
            raise OSError(self._problem)
        notifier.show(toast)
        # Success has no event, and failure comes after `show` has returned.
        if failed.wait(SECONDS_TO_FAIL):
            raise OSError(codes[0])

    def _on_activated(self, _toast: object, args: "Object") -> None:
        from winrt.windows.ui.notifications import ToastActivatedEventArgs

        self._chosen(args.as_(ToastActivatedEventArgs).arguments)

    def _chosen(self, arguments: str) -> None:
        """A click may come twice, by the event and through the activator. It counts once."""
        for shown in list(self._shown.values()):
            if action := shown.actions.pop(arguments, None):
                shown.actions = {}
                self._listener.clicked(action)


def toast_xml(notification: Notification, ticket: str) -> str:
    # A reminder stays on screen until answered, if it has a button that acts in the background.
    buttons = "".join(
        f'<action content="{_escape(button.label, 40)}" arguments="{ticket}-{index}"'
        ' activationType="background"/>'
        for index, button in enumerate(notification.buttons)
    )
    # So does an alarm, which Do Not Disturb lets through. An "urgent" toast would not stay.
    scenario = "alarm" if notification.urgent else "reminder"
    lines = notification.body[:2000].splitlines()[:BODY_LINES]
    body = "\n".join(_escape(line, BODY_CHARACTERS // len(lines)) for line in lines)
    return "".join(
        [
            f'<toast launch="{ticket}" ',
            f'scenario="{scenario}">' if buttons else 'duration="long">',
            '<visual><binding template="ToastGeneric">',
            f"<text>{_escape(notification.title, 120)}</text><text>{body}</text>",
            _logo(notification.icon) if notification.icon else "",
            "</binding></visual>",
            '<audio src="ms-winsoundevent:Notification.Reminder"/>'
            if sound.wants_chime(notification.sound)
            else '<audio silent="true"/>',
            f"<actions>{buttons}</actions>" if buttons else "",
            "</toast>",
        ]
    )


def register_app_id() -> None:
    """Give toasts the name and the icon of the app, and a way back to it."""
    if sys.platform == "win32":
        import winreg

        path = rf"Software\Classes\AppUserModelId\{APP_ID}"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
            winreg.SetValueEx(key, "DisplayName", 0, winreg.REG_SZ, "traynotify")
            winreg.SetValueEx(key, "IconUri", 0, winreg.REG_SZ, str(ICON))
            winreg.SetValueEx(key, "CustomActivator", 0, winreg.REG_SZ, activator.CLASS_ID)
        path = rf"Software\Classes\CLSID\{activator.CLASS_ID}\LocalServer32"
        command = windows_line(FROM_LAUNCHER)
        winreg.SetValue(winreg.HKEY_CURRENT_USER, path, winreg.REG_SZ, command)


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
