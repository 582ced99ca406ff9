"""UserNotifications, Quartz, Core Audio and libproc, faked."""

import ctypes
import threading
import time
from ctypes import CFUNCTYPE, POINTER, c_int, c_int32, c_uint32, c_void_p
from pathlib import Path
from types import SimpleNamespace

from tests.desktop.macos.fake_runtime import NSObject, mac, send, setter, text, weakly

UNDECIDED, DENIED, ALLOWED = range(3)
CONSTANTS = {
    "UNAlertStyleNone": 0,
    "UNNotificationSettingEnabled": 2,
    "UNNotificationInterruptionLevelTimeSensitive": 2,
    "UNAuthorizationOptionAlert": 4,
    "UNAuthorizationOptionSound": 2,
    "UNAuthorizationStatusDenied": DENIED,
    "UNAuthorizationStatusNotDetermined": UNDECIDED,
    "UNNotificationDefaultActionIdentifier": "com.apple.UNNotificationDefaultActionIdentifier",
    "UNNotificationDismissActionIdentifier": "com.apple.UNNotificationDismissActionIdentifier",
    "UNNotificationCategoryOptionCustomDismissAction": 1,
    "UNNotificationPresentationOptionBanner": 16,
    "UNNotificationPresentationOptionList": 8,
    "UNNotificationPresentationOptionSound": 2,
}


def _answer(**getters):
    return SimpleNamespace(**{name: lambda value=value: value for name, value in getters.items()})


class UNNotificationSound(NSObject):
    @classmethod
    def defaultSound(cls):
        return "default"


class UNNotificationAction(NSObject):
    @classmethod
    def actionWithIdentifier_title_options_(cls, identifier, title, options):
        mac.require(not options & 4, "a button would bring the app to the front")
        return text(title), text(identifier)


class UNNotificationCategory(NSObject):
    @classmethod
    def categoryWithIdentifier_actions_intentIdentifiers_options_(
        cls, identifier, actions, intents, options
    ):
        return text(identifier), tuple(actions)


class UNNotificationAttachment(NSObject):
    @classmethod
    def attachmentWithIdentifier_URL_options_error_(cls, identifier, url, options, error):
        return Path(url), None


class UNMutableNotificationContent(NSObject):
    _sound = _picture = _level = None
    setAttachments_ = setter("_attachments", list)
    setTitle_ = setter("_title", text)
    setBody_ = setter("_body", text)
    setCategoryIdentifier_ = setter("_category", text)
    setSound_ = setter("_sound")
    setInterruptionLevel_ = setter("_level")


class UNNotificationRequest(NSObject):
    @classmethod
    def requestWithIdentifier_content_trigger_(cls, identifier, content, trigger):
        return text(identifier), content


class UNUserNotificationCenter(NSObject):
    """Completion handlers run on another thread, as they do on a Mac."""

    def __init__(self):
        self._permission = ALLOWED
        self._style = self._time_sensitive = 2
        self._prompt = None
        self._categories = {}
        self._delivered = {}

    @classmethod
    def currentNotificationCenter(cls):
        mac.require(mac.bundle[0], "bundleProxyForCurrentProcess is nil")
        return mac.the(cls)

    setDelegate_ = setter("_delegate", weakly)
    setNotificationCategories_ = setter("_categories", dict)

    def requestAuthorizationWithOptions_completionHandler_(self, options, handler):
        self._prompt = handler
        if self._permission != UNDECIDED:
            self._decide(self._permission)

    def getNotificationSettingsWithCompletionHandler_(self, handler):
        settings = _answer(
            authorizationStatus=self._permission,
            alertStyle=self._style,
            timeSensitiveSetting=self._time_sensitive,
        )
        self._later(handler, settings)

    def getDeliveredNotificationsWithCompletionHandler_(self, handler):
        self._later(handler, [_answer(request=_answer(identifier=e)) for e in self._delivered])

    def addNotificationRequest_withCompletionHandler_(self, request, handler):
        if "usernoted" in mac.broken:
            self._later(handler, _answer(localizedDescription="The operation failed."))
            return
        identifier, content = request
        for file in content._attachments:  # macOS moves it into a store of its own
            mac.require("assets" not in file.parts, "one of the app's own files was given away")
            content._picture = file.read_bytes()
            file.unlink()
        presented = []
        selector = b"userNotificationCenter:willPresentNotification:withCompletionHandler:"
        send(self._delegate, selector, self, request, presented.append)
        if self._permission == ALLOWED and presented[0] & 16:  # a refusal is silent
            self._delivered.pop(identifier, None)
            self._delivered[identifier] = content
            mac.sounds += filter(None, [content._sound])
        self._later(handler, None)

    def removePendingNotificationRequestsWithIdentifiers_(self, identifiers):
        """Nothing waits here."""

    def removeDeliveredNotificationsWithIdentifiers_(self, identifiers):
        for identifier in identifiers:
            self._delivered.pop(identifier, None)

    def _later(self, handler, *arguments):
        def call():
            if handler(*arguments) is not None:
                mac.faults.append("a void block returned a value")

        if mac.responsive.is_set():
            threading.Thread(target=call).start()

    def _decide(self, permission):
        self._permission = permission
        self._later(self._prompt, permission == ALLOWED, None)

    def _buttons(self, content):
        return dict(self._categories.get(content._category, ()))

    def _respond(self, identifier, action):
        self._delivered.pop(identifier, None)
        notification = _answer(request=_answer(identifier=identifier))
        response = _answer(notification=notification, actionIdentifier=action)
        done = []
        selector = b"userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"
        send(self._delegate, selector, self, response, lambda: done.append(True))
        mac.require(done, "a response was never completed")


class Quartz:
    kCGAnyInputEventType = 0xFFFFFFFF
    kCGEventSourceStateCombinedSessionState = 0
    kCGSessionOnConsoleKey = "kCGSSessionOnConsoleKey"
    kCGNullWindowID = 0
    kCGWindowAlpha = "kCGWindowAlpha"
    kCGWindowBounds = "kCGWindowBounds"
    kCGWindowLayer = "kCGWindowLayer"
    kCGWindowListExcludeDesktopElements = 16
    kCGWindowListOptionOnScreenOnly = 1
    kCGWindowOwnerPID = "kCGWindowOwnerPID"

    @staticmethod
    def CGGetActiveDisplayList(most, displays, count):
        return 0, (0, 1), 2

    @staticmethod
    def CGDisplayBounds(display):
        size = SimpleNamespace(width=1000, height=800)
        return SimpleNamespace(origin=SimpleNamespace(x=1000 * display, y=0), size=size)

    @staticmethod
    def CGWindowListCopyWindowInfo(options, relative_to):
        return mac.listed_windows

    @staticmethod
    def CGSessionCopyCurrentDictionary():
        return mac.session

    @staticmethod
    def CGEventSourceSecondsSinceLastEventType(state, kind):
        return time.monotonic() - mac.last_input


# These are real C function pointers, so the arguments really pass through ctypes.
_PROPERTY = [c_uint32, POINTER(c_uint32), c_uint32, c_void_p, POINTER(c_uint32)]
_UNKNOWN_PROPERTY = int.from_bytes(b"who?")


def _get_property(thing, address, _qualifier_size, _qualifier, size, data=None):
    mac.responsive.wait()
    values = mac.audio.get((thing, address[0].to_bytes(4), address[1].to_bytes(4)))
    if values is None or "coreaudiod" in mac.broken:
        return _UNKNOWN_PROPERTY
    size[0] = min(size[0], 4 * len(values)) if data else 4 * len(values)
    if data:
        ctypes.memmove(data, (c_uint32 * len(values))(*values), size[0])
    return 0


def _pid_path(pid, buffer, size):
    path = mac.programs.get(pid, "").encode()[:size]
    ctypes.memmove(buffer, path, len(path))
    return len(path)


LIBRARIES = {
    "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics": SimpleNamespace(
        CGSIsScreenWatcherPresent=CFUNCTYPE(ctypes.c_bool)(lambda: mac.screen_is_watched),
    ),
    "/System/Library/Frameworks/CoreAudio.framework/CoreAudio": SimpleNamespace(
        AudioObjectGetPropertyDataSize=CFUNCTYPE(c_int32, *_PROPERTY)(_get_property),
        AudioObjectGetPropertyData=CFUNCTYPE(c_int32, *_PROPERTY, c_void_p)(_get_property),
    ),
    "/usr/lib/libproc.dylib": SimpleNamespace(
        proc_pidpath=CFUNCTYPE(c_int, c_int, c_void_p, c_uint32)(_pid_path),
        responsibility_get_pid_responsible_for_pid=CFUNCTYPE(c_int, c_int)(lambda pid: pid + 1),
    ),
}
