"""Pop-ups of our own, for where Notification Center shows none. They never take the focus."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import AppKit
import Foundation

from traynotify.core.language.text import plain
from traynotify.desktop.macos.application import shared_application
from traynotify.desktop.macos.cocoa import FIRE, on_main_thread, target_for
from traynotify.desktop.macos.sound import Player
from traynotify.desktop.protocols import Action, Health, Listener, Notification, UndeliveredError
from traynotify.desktop.reminder_icons import icon_file
from traynotify.i18n import _

SHOW_TIMEOUT = 3.0
_MIN_WIDTH = 320
_MARGIN = 14
_GAP = 8
_ICON_SIZE = 40
_SETTINGS_PANE = "x-apple.systempreferences:com.apple.preference.notifications"


class PanelNotifier:
    def __init__(self, listener: Listener, denied: Callable[[], bool] = lambda: False) -> None:
        """While Notification Center is `denied`, each panel offers the way to allow it."""
        self._listener = listener
        self._denied = denied
        self._failure = ""
        self._player = Player(listener)
        self._panels: dict[str, _Panel] = {}
        """By key, from the top of the screen down. Main thread only."""

    def show(self, notification: Notification) -> None:
        shown: Future[None] = Future()

        def present() -> None:
            if shown.set_running_or_notify_cancel():
                try:
                    self._present(notification)
                except Exception as error:  # noqa: BLE001 - the waiting thread reports it
                    shown.set_exception(error)
                else:
                    shown.set_result(None)

        if Foundation.NSThread.isMainThread():
            # A command with no event loop: lend it one, so that the panel is drawn and seen.
            present()
            until = Foundation.NSDate.dateWithTimeIntervalSinceNow_(SHOW_TIMEOUT)
            Foundation.NSRunLoop.currentRunLoop().runUntilDate_(until)
        else:
            on_main_thread(present)
        try:
            shown.result(SHOW_TIMEOUT)
        except Exception as error:
            shown.cancel()  # it will be tried again, and must not appear twice
            reason = _("macOS did not answer") if isinstance(error, TimeoutError) else error
            problem = _("The pop-up could not be shown: {reason}. Restart traynotify.")
            self._failure = problem.format(reason=reason)
            raise UndeliveredError(self._failure) from error
        self._failure = ""

    def reword(self, notification: Notification) -> None:
        def present() -> None:
            if (panel := self._panels.get(notification.key)) and panel.window.isVisible():
                self._present(notification)

        on_main_thread(present)

    def withdraw(self, key: str) -> None:
        on_main_thread(partial(self._remove, key))

    def has_buttons(self) -> bool:
        return True

    def health(self) -> Health:
        return Health("NSPanel", self._failure, works=not self._failure)

    def _present(self, notification: Notification) -> None:
        shared_application()
        panel = _Panel(notification, partial(self._answered, notification.key), self._denied())
        if replaced := self._panels.get(notification.key):
            replaced.window.close()
        self._panels[notification.key] = panel
        self._arrange(newcomer=panel)
        panel.window.orderFrontRegardless()
        self._player.play(notification.sound)

    def _answered(self, key: str, action: Action) -> None:
        # By key, since a reference cycle would let another thread's collector free the window.
        panel = self._panels.get(key)
        if panel and panel.window.isVisible():  # not the second half of a double click
            panel.window.close()
            self._listener.clicked(action)
            on_main_thread(self._arrange)  # later: it frees the button, whose click this still is

    def _remove(self, key: str) -> None:
        if panel := self._panels.get(key):
            panel.window.close()
            self._arrange()

    def _arrange(self, newcomer: "_Panel | None" = None) -> None:
        """Forget the closed panels, and stack the others in the top right corner."""
        self._panels = {
            key: panel
            for key, panel in self._panels.items()
            if panel is newcomer or panel.window.isVisible()
        }
        if (screen := AppKit.NSScreen.mainScreen()) is None:
            return
        area = screen.visibleFrame()
        right = area.origin.x + area.size.width - _MARGIN
        top = area.origin.y + area.size.height - _MARGIN
        for panel in self._panels.values():
            size = panel.window.frame().size
            corner = right - size.width, max(top, area.origin.y + size.height)
            panel.window.setFrameTopLeftPoint_(corner)
            top -= size.height + _GAP


class _Panel:
    """One pop-up, laid out from the bottom up, as Cocoa's coordinates run."""

    def __init__(
        self, notification: Notification, answered: Callable[[Action], None], denied: bool
    ) -> None:
        self._targets = [
            target_for(partial(answered, button.action)) for button in notification.buttons
        ]
        buttons = [
            AppKit.NSButton.buttonWithTitle_target_action_(plain(button.label, 40), target, FIRE)
            for button, target in zip(notification.buttons, self._targets, strict=True)
        ]
        labels = [
            _label(plain(notification.body, 500), AppKit.NSFont.systemFontOfSize_(13)),
            _label(plain(notification.title), AppKit.NSFont.boldSystemFontOfSize_(13)),
        ]
        x = y = _MARGIN
        links = []
        if denied:
            self._targets.append(target_for(_open_settings))
            title, target = _("Allow notifications in System Settings…"), self._targets[-1]
            links.append(AppKit.NSButton.buttonWithTitle_target_action_(title, target, FIRE))
            links[0].setFrameOrigin_((x, y))
            y += links[0].frame().size.height + _GAP
        for button in buttons:
            button.setFrameOrigin_((x, y))
            x += button.frame().size.width + _GAP
        if buttons:
            y += buttons[0].frame().size.height + _GAP
        width = max(_MIN_WIDTH, x - _GAP - _MARGIN, *(link.frame().size.width for link in links))
        indent, bottom = _ICON_SIZE + _GAP if notification.icon else 0, y
        for label in labels:
            height = label.cell().cellSizeForBounds_(((0, 0), (width - indent, 10_000))).height
            label.setFrame_(((_MARGIN + indent, y), (width - indent, height)))
            y += height + _GAP
        top = max(y - _GAP, bottom + _ICON_SIZE)
        views = [*reversed(labels), *buttons, *links]  # the order in which VoiceOver reads them
        if notification.icon:
            views.append(_picture(notification.icon, (_MARGIN, top - _ICON_SIZE)))
        if notification.on_click:
            self._targets.append(target_for(partial(answered, notification.on_click)))
            text_area = (_MARGIN, bottom), (width, top - bottom)
            views.append(_clear_button(plain(notification.title), self._targets[-1], text_area))
        self.window = _window(width + 2 * _MARGIN, top + _MARGIN)
        if notification.on_dismiss:
            self._targets.append(target_for(partial(answered, notification.on_dismiss)))
            close = self.window.standardWindowButton_(AppKit.NSWindowCloseButton)
            close.setTarget_(self._targets[-1])
            close.setAction_(FIRE)
        for view in views:
            self.window.contentView().addSubview_(view)


def _open_settings() -> None:
    AppKit.NSWorkspace.sharedWorkspace().openURL_(Foundation.NSURL.URLWithString_(_SETTINGS_PANE))


def _picture(icon: str, origin: tuple[float, float]) -> Any:
    image = AppKit.NSImage.alloc().initWithContentsOfFile_(str(icon_file(icon)))
    view = AppKit.NSImageView.imageViewWithImage_(image)
    view.setFrame_((origin, (_ICON_SIZE, _ICON_SIZE)))
    return view


def _clear_button(title: str, target: Any, frame: object) -> Any:
    """Unlike a label, a button takes the first click in a window that has no focus."""
    button = AppKit.NSButton.buttonWithTitle_target_action_(title, target, FIRE)
    button.setBordered_(False)  # with a bezel, only a strip of it would take clicks
    button.setTransparent_(True)
    button.setFrame_(frame)
    return button


def _label(text: str, font: Any) -> Any:
    label = AppKit.NSTextField.wrappingLabelWithString_(text)
    label.setFont_(font)
    label.setSelectable_(False)  # a click on selectable text would take the keyboard
    return label


def _window(width: float, height: float) -> Any:
    style = (
        AppKit.NSWindowStyleMaskNonactivatingPanel
        | AppKit.NSWindowStyleMaskUtilityWindow
        | AppKit.NSWindowStyleMaskTitled
        | AppKit.NSWindowStyleMaskClosable
    )
    window = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
        ((0, 0), (width, height)), style, AppKit.NSBackingStoreBuffered, False
    )
    window.setTitle_("traynotify")
    window.setReleasedWhenClosed_(False)  # Python owns it
    window.setBecomesKeyOnlyIfNeeded_(True)
    window.setHidesOnDeactivate_(False)  # this app is hardly ever the active one
    window.setCanHide_(False)
    window.setLevel_(AppKit.NSStatusWindowLevel)
    window.setCollectionBehavior_(
        AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
        | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
    )
    return window
