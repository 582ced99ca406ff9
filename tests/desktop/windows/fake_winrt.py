"""As much of winrt's toast API as the app uses, with the habits that Windows is known to have."""

import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

NOT_FOUND = -2147023728  # 0x80070490
SERVICE_DOWN = -2147023174  # 0x800706BA


def windows_error(code):
    error = OSError(f"[WinError {code}]")
    error.winerror = code
    return error


def on_system_thread(handlers, *arguments):
    for handler in list(handlers):
        thread = threading.Thread(target=handler, args=arguments)
        thread.start()
        thread.join()


class XmlDocument:
    __slots__ = ("_root",)

    def load_xml(self, xml, /):
        self._root = ElementTree.fromstring(xml)


class ToastActivatedEventArgs:
    __slots__ = ("arguments",)


class Object:
    """What an Activated handler is given: it must be cast before it can be read."""

    def __init__(self, arguments):
        self._arguments = arguments

    def as_(self, kind, /):
        cast = kind()
        cast.arguments = self._arguments
        return cast


class ToastNotification:
    __slots__ = (
        *("_activated", "_dismissed", "_failed", "_root"),
        *("expires_on_reboot", "group", "suppress_popup", "tag"),
    )

    def __init__(self, content, /):
        self._root, self._activated, self._failed = content._root, [], []
        self._dismissed = []

    def add_activated(self, handler, /):
        self._activated.append(handler)

    def add_dismissed(self, handler, /):
        self._dismissed.append(handler)

    def add_failed(self, handler, /):
        self._failed.append(handler)


class _Part:
    def __init__(self, shell):
        self._shell = shell


class ToastNotifier(_Part):
    @property
    def setting(self):
        if self._shell.down:
            raise windows_error(SERVICE_DOWN)
        if not self._shell.knows_the_app:
            raise windows_error(NOT_FOUND)
        return self._shell.setting

    def show(self, toast, /):
        assert len(toast.tag) <= 64
        self._shell.knows_the_app = True
        if self._shell.failing:
            on_system_thread(toast._failed, toast, SimpleNamespace(error_code=-2143420155))
        elif not self._shell.setting:
            self._shell.toasts.pop((toast.tag, toast.group), None)
            self._shell.toasts[toast.tag, toast.group] = toast

    def hide(self, toast, /):
        if self._shell.toasts.pop((toast.tag, toast.group), None) is None:
            raise windows_error(NOT_FOUND)


class ToastNotificationHistory(_Part):
    def remove(self, tag, group, app_id, /):
        assert app_id == self._shell.app_id
        self._shell.toasts.pop((tag, group), None)


class ToastNotificationManagerForUser(_Part):
    @property
    def notification_mode(self):
        if self._shell.mode is None:
            raise AttributeError("property is not available in this version of Windows")
        return self._shell.mode

    def add_notification_mode_changed(self, handler, /):
        self._shell.mode_watchers.append(handler)
        return handler

    def remove_notification_mode_changed(self, token, /):
        self._shell.mode_watchers.remove(token)


class ToastNotificationManager(_Part):
    @property
    def history(self):
        return ToastNotificationHistory(self._shell)

    def create_toast_notifier(self, app_id, /):
        self._shell.app_id = app_id
        return ToastNotifier(self._shell)

    def get_default(self):
        return ToastNotificationManagerForUser(self._shell)


class Shell:
    """Stands in for winrt, and is the user's side of it."""

    def __init__(self, monkeypatch):
        self.toasts, self.mode_watchers = {}, []
        self.app_id = self.activator = None
        self.setting = self.mode = 0
        self.down = self.failing = self.knows_the_app = False
        notifications = SimpleNamespace(
            ToastActivatedEventArgs=ToastActivatedEventArgs,
            ToastNotification=ToastNotification,
            ToastNotificationManager=ToastNotificationManager(self),
        )
        monkeypatch.setitem(sys.modules, "winrt.windows.ui.notifications", notifications)
        dom = SimpleNamespace(XmlDocument=XmlDocument)
        monkeypatch.setitem(sys.modules, "winrt.windows.data.xml.dom", dom)

    @property
    def newest(self):
        return list(self.toasts.values())[-1]

    @property
    def xml(self):
        return self.newest._root

    def popups(self):
        return [
            (
                *(text.text or "" for text in toast._root.iterfind("visual/binding/text")),
                [action.get("content") for action in toast._root.iterfind("actions/action")],
            )
            for toast in self.toasts.values()
        ]

    def serve(self, activated):
        self.activator = activated
        return lambda: setattr(self, "activator", None)

    def arguments(self, label):
        return self.xml.find(f"actions/action[@content='{label}']").get("arguments")

    def press(self, label):
        arguments = self.arguments(label)
        self.activate(self.toasts.popitem()[1], arguments)

    def click(self):
        arguments = self.xml.get("launch", "")
        self.activate(self.toasts.popitem()[1], arguments)

    def move_to_centre(self):
        on_system_thread(self.newest._dismissed, self.newest, SimpleNamespace(reason=2))

    def dismiss(self):
        on_system_thread(self.newest._dismissed, self.newest, SimpleNamespace(reason=0))

    def icon(self):
        image = self.xml.find("visual/binding/image[@placement='appLogoOverride']")
        return None if image is None else Path(image.get("src")).read_bytes()

    def activate(self, toast, arguments):
        on_system_thread(toast._activated, toast, Object(arguments))

    def set_mode(self, mode):
        self.mode = mode
        on_system_thread(self.mode_watchers, None, None)

    def break_down(self):
        self.down = True
