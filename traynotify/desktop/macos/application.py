"""The process as a macOS application: no Dock icon, no App Nap, and an orderly way out."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import AppKit
import Foundation
import Quartz

from traynotify.desktop.macos.cocoa import guarded, on_main_thread
from traynotify.desktop.macos.processes import app_name
from traynotify.desktop.signal_relay import on_each_signal

log = logging.getLogger(__name__)

_CORE_EVENTS = int.from_bytes(b"aevt")  # kCoreEventClass
_QUIT = int.from_bytes(b"quit")  # kAEQuitApplication
_SENDER = int.from_bytes(b"spid")  # keySenderPIDAttr
_TO_THE_FRONT = int.from_bytes(b"frnt")
_LAUNCHERS = ("Finder", "Dock", "Spotlight", "Alfred", "LaunchBar", "Raycast")


def has_screen() -> bool:
    """False over SSH or in a daemon, where AppKit must not be started."""
    return Quartz.CGSessionCopyCurrentDictionary() is not None


def shared_application() -> Any:
    application = AppKit.NSApplication.sharedApplication()
    application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
    return application


class TraynotifyAppDelegate(Foundation.NSObject):  # type: ignore[misc]
    def applicationWillFinishLaunching_(self, notification: Any) -> None:  # noqa: N802
        # Logout arrives as a quit event. AppKit's own handler would either call exit(), before
        # anything is saved, or cancel the logout. Now is the moment to replace it.
        events = Foundation.NSAppleEventManager.sharedAppleEventManager()
        events.setEventHandler_andSelector_forEventClass_andEventID_(
            self, b"handleQuit:withReply:", _CORE_EVENTS, _QUIT
        )

    def handleQuit_withReply_(self, event: Any, reply: Any) -> None:  # noqa: N802
        guarded(self.asked_to_quit)

    def applicationShouldHandleReopen_hasVisibleWindows_(  # noqa: N802
        self, application: Any, visible: bool
    ) -> bool:
        guarded(self.opened_again)
        return False


def run_event_loop(asked_to_quit: Callable[[], None], opened_again: Callable[[], None]) -> None:
    """Give the main thread to AppKit until the application is stopped."""
    application = shared_application()
    delegate = TraynotifyAppDelegate.alloc().init()
    delegate.asked_to_quit = asked_to_quit
    delegate.opened_again = partial(_if_by_the_user, opened_again)
    application.setDelegate_(delegate)
    try:
        # PyObjC's MachSignals would displace the app's handlers, and is deaf while a menu is open.
        with _no_app_nap(), on_each_signal(partial(on_main_thread, lambda: None)):
            application.run()
    finally:
        application.setDelegate_(None)


def _if_by_the_user(opened_again: Callable[[], None]) -> None:
    """macOS also "reopens" an app for a click on its notification, and after waking."""
    event = Foundation.NSAppleEventManager.sharedAppleEventManager().currentAppleEvent()
    if event is None or (process := event.attributeDescriptorForKeyword_(_SENDER)) is None:
        return
    sender = app_name(process.int32Value())
    to_the_front = event.paramDescriptorForKeyword_(_TO_THE_FRONT)
    if sender.startswith(_LAUNCHERS) and (to_the_front is None or to_the_front.booleanValue()):
        opened_again()
    else:
        log.info("%s reopened the app, seemingly not for the user", sender or "A process")


@contextmanager
def interruptible(stop: Callable[[], None]) -> Iterator[None]:
    """Put off Ctrl+C's KeyboardInterrupt until `stop` has ended the loop.

    Raised inside the loop, it would become an Objective-C exception.
    """
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    interrupted = False

    def interrupt(*_arguments: object) -> None:
        nonlocal interrupted
        interrupted = True
        stop()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if interrupted:
        raise KeyboardInterrupt


@contextmanager
def _no_app_nap() -> Iterator[None]:
    """App Nap would delay our timers. The Mac and its display may still sleep."""
    process = Foundation.NSProcessInfo.processInfo()
    activity = process.beginActivityWithOptions_reason_(
        Foundation.NSActivityUserInitiatedAllowingIdleSystemSleep, "Reminders must be on time"
    )
    try:
        yield
    finally:
        process.endActivity_(activity)
