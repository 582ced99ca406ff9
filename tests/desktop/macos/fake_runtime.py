"""The Objective-C runtime and Foundation, faked, with the rules that a Mac enforces by crashing.

A fake has only the selectors of the real class. Targets and delegates are held weakly. Any use of
AppKit off the main thread is recorded in `mac.faults`, as is any error inside a callback.
"""

import contextlib
import functools
import inspect
import queue
import threading
import time
import weakref
from collections import namedtuple
from pathlib import PurePosixPath

NSPoint = namedtuple("NSPoint", "x y")
NSSize = namedtuple("NSSize", "width height")
NSRect = namedtuple("NSRect", "origin size")


class Mac:
    """The state of the one fake machine."""

    def reset(self):
        self.__dict__.clear()
        self.faults = []
        self.main_thread = threading.current_thread()
        self.main_queue = queue.SimpleQueue()
        self.singletons = {}
        self.bundle = (None, "/opt/conda/bin")
        self.session = {"kCGSSessionOnConsoleKey": True}
        self.last_input = time.monotonic()
        self.activities = []
        self.status_items = []
        self.updates = 0
        self.windows = []
        self.sounds = []
        self.opened = []
        self.apps_by_scheme = {}
        self.login_items_status = 1
        self.programs = {}
        self.assertions = {}
        self.listed_windows = []
        self.screen_is_watched = False
        self.audio = {(1, b"prs#", b"glob"): []}
        self.broken = set()
        self.responsive = threading.Event()
        self.responsive.set()

    def the(self, kind):
        if kind not in self.singletons:
            self.singletons[kind] = kind()
        return self.singletons[kind]

    def require(self, condition, rule):
        if not condition:
            self.faults.append(rule)
            raise AssertionError(rule)

    def turn_loop(self):
        """Wait for the next call to the main thread, and make it."""
        try:
            self.main_queue.get()()
        except Exception as error:  # noqa: BLE001 - reported when the test ends
            self.faults.append(repr(error))

    def on_main(self, function):
        """Do something as the user would, between two events, and return what it gives."""
        answer = queue.SimpleQueue()
        self.main_queue.put(lambda: answer.put(function()))
        return answer.get(timeout=30)


mac = Mac()
mac.reset()


def send(target, selector, *arguments):
    """Send a message to an object that is held weakly."""
    receiver = target()
    mac.require(receiver is not None, f"{selector} was sent to a freed object")
    mac.require(selector.count(b":") == len(arguments), f"{selector} has the wrong arguments")
    return getattr(receiver, selector.decode().replace(":", "_"))(*arguments)


def text(value):
    mac.require(isinstance(value, str), f"{value!r} is no NSString")
    value.encode()  # half a surrogate pair does not cross the bridge
    return value


class NSObject:
    def __init_subclass__(cls, protocols=()):
        """PyObjC makes a selector of each method, and refuses one whose arguments do not fit."""
        for name, method in vars(cls).items():
            if cls.__module__.startswith("traynotify") and inspect.isfunction(method):
                assert name.count("_") == method.__code__.co_argcount - 1, name

    @classmethod
    def alloc(cls):
        return cls()

    def init(self):
        return self


class MainThreadOnly(NSObject):
    def __init_subclass__(cls):
        for name, method in vars(cls).items():
            if name.startswith("_"):
                continue
            if isinstance(method, classmethod):
                setattr(cls, name, classmethod(_checked(method.__func__)))
            elif inspect.isfunction(method):
                setattr(cls, name, _checked(method))


def _checked(method):
    @functools.wraps(method)
    def checked(*arguments):
        mac.require(NSThread.isMainThread(), f"{method.__qualname__} off the main thread")
        return method(*arguments)

    return checked


def setter(attribute, convert=lambda value: value):
    def set_(self, value):
        setattr(self, attribute, convert(value))

    return set_


def weakly(thing):
    return weakref.ref(thing) if thing is not None else lambda: None


class NSThread(NSObject):
    @classmethod
    def isMainThread(cls):
        return threading.current_thread() is mac.main_thread


class NSData(NSObject):
    @classmethod
    def dataWithBytes_length_(cls, content, length):
        return bytes(content[:length])


class NSSet(NSObject):
    @classmethod
    def setWithArray_(cls, array):
        return frozenset(array)


class NSURL(NSObject):
    @classmethod
    def fileURLWithPath_(cls, path):
        return PurePosixPath(text(path))

    @classmethod
    def URLWithString_(cls, url):
        return text(url)


class NSDate(NSObject):
    @classmethod
    def dateWithTimeIntervalSinceNow_(cls, seconds):
        return cls()


class NSRunLoop(NSObject):
    @classmethod
    def currentRunLoop(cls):
        return cls()

    def runUntilDate_(self, date):
        while not mac.main_queue.empty():
            mac.turn_loop()


class NSUserDefaults(NSObject):
    def stringForKey_(self, key):
        return None


class NSBundle(NSObject):
    @classmethod
    def mainBundle(cls):
        return cls()

    @classmethod
    def bundleWithPath_(cls, path):
        return PurePosixPath(path)

    def bundleIdentifier(self):
        return mac.bundle[0]

    def bundlePath(self):
        return mac.bundle[1]


class NSProcessInfo(NSObject):
    @classmethod
    def processInfo(cls):
        return cls()

    def beginActivityWithOptions_reason_(self, options, reason):
        mac.activities.append(options)
        return options

    def endActivity_(self, activity):
        mac.activities.remove(activity)


class NSAppleEventDescriptor(NSObject):
    def __init__(self, attributes=None, parameters=None, value=None):
        self._attributes, self._parameters, self._value = attributes, parameters, value

    def attributeDescriptorForKeyword_(self, keyword):
        return self._holding(self._attributes.get(keyword.to_bytes(4)))

    def paramDescriptorForKeyword_(self, keyword):
        return self._holding(self._parameters.get(keyword.to_bytes(4)))

    def int32Value(self):
        return int(self._value)

    def booleanValue(self):
        return bool(self._value)

    def _holding(self, value):
        return None if value is None else NSAppleEventDescriptor(value=value)


class NSAppleEventManager(NSObject):
    def __init__(self):
        self._handlers = {}

    @classmethod
    def sharedAppleEventManager(cls):
        return mac.the(cls)

    def currentAppleEvent(self):
        return self._current

    def setEventHandler_andSelector_forEventClass_andEventID_(self, handler, selector, kind, code):
        self._handlers[kind.to_bytes(4) + code.to_bytes(4)] = weakly(handler), selector


class NSNotificationCenter(NSObject):
    def __init__(self):
        self._observers = []

    def addObserver_selector_name_object_(self, observer, selector, name, sender):
        self._observers.append((weakly(observer), selector, name))

    def removeObserver_(self, observer):
        self._observers = [entry for entry in self._observers if entry[0]() is not observer]

    def _post(self, posted):
        for observer, selector, name in self._observers:
            if name == posted:
                send(observer, selector, posted)


class NSDistributedNotificationCenter(NSNotificationCenter):
    @classmethod
    def defaultCenter(cls):
        return mac.the(cls)

    def addObserver_selector_name_object_(self, observer, selector, name, sender):
        """Held back for as long as the app is not the active one."""

    def addObserver_selector_name_object_suspensionBehavior_(
        self, observer, selector, name, sender, behaviour
    ):
        if behaviour == CONSTANTS["NSNotificationSuspensionBehaviorDeliverImmediately"]:
            super().addObserver_selector_name_object_(observer, selector, name, sender)

    def removeObserver_name_object_(self, observer, name, sender):
        self.removeObserver_(observer)


CONSTANTS = {
    "NSActivityUserInitiatedAllowingIdleSystemSleep": 0x00EFFFFF,
    "NSNotificationSuspensionBehaviorDeliverImmediately": 4,
}


class AppHelper:
    @staticmethod
    def callAfter(function, *arguments):
        mac.main_queue.put(functools.partial(function, *arguments))


class SMAppService(NSObject):
    @classmethod
    def statusForLegacyURL_(cls, url):
        return mac.login_items_status


class Bridge:
    """The module `objc`."""

    autorelease_pool = contextlib.nullcontext
    nosuchclass_error = LookupError

    @staticmethod
    def namedSelector(name):
        return lambda method: method

    @staticmethod
    def protocolNamed(name):
        return {"UNUserNotificationCenterDelegate": object()}[name]

    @staticmethod
    def loadBundle(name, namespace, *, bundle_path, scan_classes):
        assert bundle_path == f"/System/Library/Frameworks/{name}.framework"

    @staticmethod
    def lookUpClass(name):
        return ({} if "SMAppService" in mac.broken else {"SMAppService": SMAppService})[name]

    @staticmethod
    def loadBundleFunctions(bundle, namespace, functions):
        ((name, signature, _doc, _metadata),) = functions
        assert (bundle.stem, name, signature) == ("IOKit", "IOPMCopyAssertionsByProcess", b"io^@")

        def copy_assertions(out):
            return (-536870212, None) if "powerd" in mac.broken else (0, mac.assertions or None)

        namespace[name] = copy_assertions
