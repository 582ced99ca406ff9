"""macOS: panels that do not activate the app, which has no Dock icon.

Cocoa counts points, upwards from the lower left. The card's pixels count down from that
same origin, at the scale of its screen.
"""

import io
from typing import Any

import AppKit
import Foundation
import objc
from PIL import Image

from traynotify.desktop.card.displays import (
    VEIL,
    VEIL_OPACITY,
    Box,
    CannotDrawError,
    Event,
    Monitor,
)
from traynotify.desktop.card.messages import ESCAPE
from traynotify.desktop.macos.application import has_screen, shared_application
from traynotify.i18n import _

_KEYS = {53: ESCAPE, 18: "1", 19: "2", 20: "3", 83: "1", 84: "2", 85: "3"}  # kVK_...


class TraynotifyKeyPanel(AppKit.NSPanel):  # type: ignore[misc]
    """Like Spotlight, it has the keyboard while it shows, and the user's app stays the active one."""

    def canBecomeKeyWindow(self) -> bool:  # noqa: N802
        return True


class MacDisplay:
    def __init__(self) -> None:
        if not has_screen():
            raise CannotDrawError(
                _("The break card needs a display. Start traynotify from your desktop.")
            )
        self._application = shared_application()
        self._application.finishLaunching()
        self._scale = 1.0
        self._card: Any = None
        self._box = Box(0, 0, 0, 0)
        self._veils: list[Any] = []

    def monitors(self) -> list[Monitor]:
        return [*map(_monitor_of, AppKit.NSScreen.screens())]

    def monitor(self) -> Monitor:
        screens, pointer = AppKit.NSScreen.screens(), AppKit.NSEvent.mouseLocation()
        under = (each for each in screens if Foundation.NSMouseInRect(pointer, each.frame(), False))
        screen = next(under, screens[0])
        self._scale = float(screen.backingScaleFactor())
        return _monitor_of(screen)

    def is_dark(self) -> bool:
        defaults = Foundation.NSUserDefaults.standardUserDefaults()
        return bool(defaults.stringForKey_("AppleInterfaceStyle") == "Dark")

    def show(self, picture: Image.Image, box: Box) -> None:
        scale, earlier, self._box = self._scale, self._card, box
        corner = box.left / scale, -box.bottom / scale
        kind = TraynotifyKeyPanel if self._veils else AppKit.NSPanel
        frame = corner, (box.width / scale, box.height / scale)
        self._card = _panel(
            kind, frame, AppKit.NSColor.clearColor(), AppKit.NSStatusWindowLevel + 1
        )
        self._card.setContentView_(AppKit.NSImageView.alloc().init())
        self.repaint(picture, box)
        self._card.orderFrontRegardless()
        if self._veils:
            self._card.makeKeyWindow()
        if earlier:
            earlier.close()

    def repaint(self, picture: Image.Image, changed: Box) -> None:
        picture.save(file := io.BytesIO(), "PNG", compress_level=0)
        with objc.autorelease_pool():
            data = Foundation.NSData.dataWithBytes_length_(file.getvalue(), file.tell())
            image = AppKit.NSImage.alloc().initWithData_(data)
            image.setSize_((picture.width / self._scale, picture.height / self._scale))
            self._card.contentView().setImage_(image)

    def dim(self, on: bool) -> None:
        while self._veils:
            self._veils.pop().close()
        if on:
            parts = (*(part / 255 for part in VEIL), VEIL_OPACITY)
            colour = AppKit.NSColor.colorWithSRGBRed_green_blue_alpha_(*parts)
            for screen in AppKit.NSScreen.screens():
                veil = _panel(AppKit.NSPanel, screen.frame(), colour, AppKit.NSStatusWindowLevel)
                veil.orderFrontRegardless()
                self._veils.append(veil)

    def events(self, timeout: float) -> list[Event]:
        with objc.autorelease_pool():
            until = Foundation.NSDate.dateWithTimeIntervalSinceNow_(timeout)
            event = self._application.nextEventMatchingMask_untilDate_inMode_dequeue_(
                AppKit.NSEventMaskAny, until, Foundation.NSDefaultRunLoopMode, True
            )
            x, y = self._pointer()
            kind = event.type() if event else None
            if kind == AppKit.NSEventTypeKeyDown:
                return [Event("key", key=_KEYS.get(event.keyCode(), ""))]
            if kind == AppKit.NSEventTypeLeftMouseDown:
                return [Event("press", x, y)]
            if kind == AppKit.NSEventTypeLeftMouseUp:
                return [Event("release", x, y)]
            if event:
                self._application.sendEvent_(event)
            return [Event("move", x, y)]

    def close(self) -> None:
        self.dim(False)
        if self._card:
            self._card.close()

    def _pointer(self) -> tuple[float, float]:
        point = AppKit.NSEvent.mouseLocation()
        x, y = point.x * self._scale, -point.y * self._scale
        return x - self._box.left, y - self._box.top


def _monitor_of(screen: Any) -> Monitor:
    scale = float(screen.backingScaleFactor())

    def in_pixels(frame: Any) -> Box:
        corner = frame.origin.x, -frame.origin.y - frame.size.height
        lengths = *corner, frame.size.width, frame.size.height
        return Box.at(*(length * scale for length in lengths))

    return Monitor(in_pixels(screen.frame()), in_pixels(screen.visibleFrame()), scale)


def _panel(kind: Any, frame: Any, colour: Any, level: int) -> Any:
    style = AppKit.NSWindowStyleMaskBorderless | AppKit.NSWindowStyleMaskNonactivatingPanel
    panel = kind.alloc().initWithContentRect_styleMask_backing_defer_(
        frame, style, AppKit.NSBackingStoreBuffered, False
    )
    panel.setReleasedWhenClosed_(False)  # Python owns it
    panel.setHidesOnDeactivate_(False)
    panel.setOpaque_(False)
    panel.setHasShadow_(False)
    panel.setBackgroundColor_(colour)
    panel.setLevel_(level)
    panel.setCollectionBehavior_(
        AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
        | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
    )
    return panel
