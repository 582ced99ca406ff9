"""AppKit, faked. What starts with an underscore is the user's side, and no selector."""

import io
import os
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from tests.desktop.macos.fake_runtime import (
    MainThreadOnly,
    NSAppleEventDescriptor,
    NSAppleEventManager,
    NSNotificationCenter,
    NSObject,
    NSPoint,
    NSRect,
    NSSize,
    mac,
    send,
    setter,
    text,
    weakly,
)

CONSTANTS = {
    "NSApplicationActivationPolicyAccessory": 1,
    "NSApplicationDefined": 15,
    "NSBackingStoreBuffered": 2,
    "NSControlStateValueOn": 1,
    "NSStatusWindowLevel": 25,
    "NSVariableStatusItemLength": -1,
    "NSWindowCloseButton": 0,
    "NSWindowCollectionBehaviorCanJoinAllSpaces": 1,
    "NSWindowCollectionBehaviorFullScreenAuxiliary": 256,
    "NSWindowStyleMaskClosable": 2,
    "NSWindowStyleMaskNonactivatingPanel": 128,
    "NSWindowStyleMaskTitled": 1,
    "NSWindowStyleMaskUtilityWindow": 16,
} | {
    f"NSWorkspace{event}Notification": f"NSWorkspace{event}Notification"
    for event in ("WillSleep", "DidWake", "SessionDidResignActive", "SessionDidBecomeActive")
}
SCREEN = NSRect(NSPoint(0, 70), NSSize(1440, 805))


def NSBeep():
    mac.sounds.append("alert")


class NSApplication(MainThreadOnly):
    _policy = 0
    _stop_asked = _stopped = _running = False
    _delegate = staticmethod(weakly(None))

    @classmethod
    def sharedApplication(cls):
        mac.require(mac.session is not None, "AppKit was started without a window server")
        return mac.the(cls)

    setActivationPolicy_ = setter("_policy")
    setDelegate_ = setter("_delegate", weakly)
    sendEvent_ = setter("_last_event")

    def run(self):
        send(self._delegate, b"applicationWillFinishLaunching:", None)
        self._running = True
        while not self._stopped:
            mac.turn_loop()

    def stop_(self, sender):
        self._stop_asked = True  # takes effect only after a real event

    def postEvent_atStart_(self, event, at_start):
        mac.main_queue.put(lambda: setattr(self, "_stopped", self._stop_asked))

    def _log_out(self):
        handler, selector = mac.the(NSAppleEventManager)._handlers[b"aevtquit"]
        send(handler, selector, None, None)

    def _reopen(self, sender, to_the_front=None):
        mac.programs[7] = f"/System/Library/CoreServices/{sender}.app/Contents/MacOS/{sender}"
        event = NSAppleEventDescriptor({b"spid": 7}, {b"frnt": to_the_front})
        mac.the(NSAppleEventManager)._current = event
        return send(
            self._delegate, b"applicationShouldHandleReopen:hasVisibleWindows:", self, False
        )


class NSEvent(NSObject):
    @classmethod
    def otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_(
        cls, *nine
    ):
        return cls()


class NSWorkspace(NSObject):
    @classmethod
    def sharedWorkspace(cls):
        return mac.the(cls)

    def notificationCenter(self):
        return mac.the(NSNotificationCenter)

    def URLForApplicationToOpenURL_(self, url):
        app = mac.apps_by_scheme.get(url.partition(":")[0])
        return app and SimpleNamespace(path=lambda: app)

    def openURL_(self, url):
        mac.opened.append(url)


class NSImage(NSObject):
    _template = False

    def initWithData_(self, data):
        self._picture = Image.open(io.BytesIO(data))
        self._size = self._picture.size
        return self

    def initWithContentsOfFile_(self, path):
        self._bytes = Path(path).read_bytes()
        return self

    setSize_ = setter("_size", tuple)
    setTemplate_ = setter("_template")
    setAccessibilityDescription_ = setter("_description", text)


class NSSound(NSObject):
    def initWithContentsOfFile_byReference_(self, path, by_reference):
        self._path = path
        return self if os.path.getsize(path) else None

    def play(self):
        mac.sounds.append(self._path)
        return True


class NSColor(NSObject):
    @classmethod
    def colorWithSRGBRed_green_blue_alpha_(cls, red, green, blue, alpha):
        return cls()


class NSFont(NSObject):
    @classmethod
    def systemFontOfSize_(cls, size):
        return "regular"

    @classmethod
    def boldSystemFontOfSize_(cls, size):
        return "bold"


class NSScreen(MainThreadOnly):
    @classmethod
    def mainScreen(cls):
        return cls()

    def visibleFrame(self):
        return SCREEN


class NSMenuItem(MainThreadOnly):
    _title = _submenu = _action = None
    _state = 0
    _enabled = True

    @classmethod
    def separatorItem(cls):
        return cls()

    def initWithTitle_action_keyEquivalent_(self, title, action, key):
        self._title, self._action = text(title), action
        return self

    setEnabled_ = setter("_enabled")
    setState_ = setter("_state")
    setSubmenu_ = setter("_submenu")
    setRepresentedObject_ = setter("_represented")
    setTarget_ = setter("_target", weakly)
    setAction_ = setter("_action")


class NSMenu(MainThreadOnly):
    _tracking = False

    def initWithTitle_(self, title):
        self._items = []
        return self

    setAutoenablesItems_ = setter("_automatic")
    setDelegate_ = setter("_delegate", weakly)

    def addItem_(self, item):
        self._items.append(item)

    def cancelTrackingWithoutAnimation(self):
        self._tracking = False

    def _track(self):
        """An open menu has a loop of its own, which stopping the application does not end."""
        send(self._delegate, b"menuWillOpen:", self)
        self._tracking = True
        while self._tracking:
            mac.turn_loop()
        send(self._delegate, b"menuDidClose:", self)

    def _find(self, label, *deeper):
        (item,) = (item for item in self._items if item._title == label)
        assert item._enabled
        return item._submenu._find(*deeper) if deeper else item


class NSView(MainThreadOnly):
    _frame = NSRect(NSPoint(0, 0), NSSize(0, 0))
    _hidden = False

    def __init__(self):
        self._subviews = []

    setHidden_ = setter("_hidden")

    def frame(self):
        return self._frame

    def setFrame_(self, frame):
        self._frame = NSRect(NSPoint(*frame[0]), NSSize(*frame[1]))

    def setFrameOrigin_(self, origin):
        self.setFrame_((origin, self._frame.size))

    def addSubview_(self, view):
        self._subviews.append(view)


class NSImageView(NSView):
    @classmethod
    def imageViewWithImage_(cls, image):
        view = cls()
        view._image = image
        return view


class NSButton(NSView):
    _transparent = False
    setBordered_ = setter("_bordered")
    setTransparent_ = setter("_transparent")

    @classmethod
    def buttonWithTitle_target_action_(cls, title, target, action):
        button = cls()
        button._title, button._target, button._action = text(title), weakly(target), action
        button.setFrame_(((0, 0), (30 + 7 * len(title), 32)))
        return button

    setTarget_ = setter("_target", weakly)
    setAction_ = setter("_action")


class NSStatusBarButton(NSButton):
    _image = _tooltip = None

    def setImage_(self, image):
        self._image = image
        mac.updates += 1

    def setToolTip_(self, tooltip):
        self._tooltip = text(tooltip)
        mac.updates += 1


class NSTextFieldCell(MainThreadOnly):
    def cellSizeForBounds_(self, bounds):
        width = bounds[1][0]
        return NSSize(width, 16 * (1 + 7 * self._length // width))


class NSTextField(NSView):
    _selectable = True

    @classmethod
    def wrappingLabelWithString_(cls, string):
        label = cls()
        label._text = text(string)
        return label

    setFont_ = setter("_font")
    setSelectable_ = setter("_selectable")

    def cell(self):
        cell = NSTextFieldCell()
        cell._length = len(self._text)
        return cell


class NSStatusItem(MainThreadOnly):
    _menu = None

    def __init__(self):
        self._button = NSStatusBarButton()

    def button(self):
        return self._button

    def setMenu_(self, menu):
        mac.require(not (self._menu and self._menu._tracking), "an open menu was replaced")
        self._menu = menu
        mac.updates += 1


class NSStatusBar(MainThreadOnly):
    @classmethod
    def systemStatusBar(cls):
        return mac.the(cls)

    def statusItemWithLength_(self, length):
        mac.status_items.append(NSStatusItem())
        return mac.status_items[-1]

    def removeStatusItem_(self, item):
        mac.status_items.remove(item)


class NSPanel(MainThreadOnly):
    _released_when_closed = _hides_on_deactivate = True
    _key_only_if_needed = False

    def initWithContentRect_styleMask_backing_defer_(self, rect, style, backing, defer):
        mac.require(NSApplication in mac.singletons, "a window was made before the application")
        if "WindowServer" in mac.broken:
            raise ValueError("NSInternalInconsistencyException")
        self._content, self._style = NSView(), style
        self._content.setFrame_(rect)
        self._frame = NSRect(NSPoint(0, 0), NSSize(rect[1][0], rect[1][1] + 19))
        return self

    setTitle_ = setter("_title", text)
    setReleasedWhenClosed_ = setter("_released_when_closed")
    setBecomesKeyOnlyIfNeeded_ = setter("_key_only_if_needed")
    setHidesOnDeactivate_ = setter("_hides_on_deactivate")
    setCanHide_ = setter("_can_hide")
    setLevel_ = setter("_level")
    setCollectionBehavior_ = setter("_behaviour")
    setContentView_ = setter("_content")
    setBackgroundColor_ = setter("_background")

    def standardWindowButton_(self, which):
        mac.require(self._style & CONSTANTS["NSWindowStyleMaskClosable"], "it has no close button")
        self._close_button = NSButton()
        return self._close_button

    def contentView(self):
        return self._content

    def frame(self):
        return self._frame

    def setFrameTopLeftPoint_(self, point):
        size = self._frame.size
        self._frame = NSRect(NSPoint(point[0], point[1] - size.height), size)

    def orderFrontRegardless(self):
        if not self._hides_on_deactivate:
            mac.windows.append(self)

    def isVisible(self):
        return self in mac.windows

    def close(self):
        mac.require(not self._released_when_closed, "a window was freed twice")
        if self in mac.windows:
            mac.windows.remove(self)

    def _views(self, kind):
        return [view for view in self._content._subviews if isinstance(view, kind)]
