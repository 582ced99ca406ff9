"""Shows and withdraws a real notification, and asks the system whether it did.

The GitHub workflow runs this on Windows and macOS; plain `pytest` does not.
"""

import os
import sys

import pytest
from msgspec.structs import replace

from tests.desktop.listening import RecordingListener
from tests.desktop.test_notifier_contract import WATER
from tests.real_desktop.waiting import until

POPUP = replace(WATER, icon="drop")


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_windows_lists_the_toast_until_it_is_withdrawn():
    from winrt.windows.ui.notifications import ToastNotificationManager

    from traynotify.desktop.windows.toasts import APP_ID, ToastNotifier

    def listed():
        toasts = ToastNotificationManager.history.get_history(APP_ID)
        return [toast for toast in toasts if POPUP.body in toast.content.get_xml()]

    notifier = ToastNotifier(RecordingListener())
    notifier.show(POPUP)
    notifier.show(POPUP)
    until(lambda: len(listed()) == 1, "one toast")
    notifier.withdraw(POPUP.key)
    until(lambda: not listed(), "the toast to go")
    notifier.close()


@pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")
def test_macos_has_the_panel_on_screen_until_it_is_withdrawn():
    """Notification Center would need someone to grant permission."""
    import AppKit
    import Foundation
    import Quartz

    from traynotify.desktop.macos.application import shared_application
    from traynotify.desktop.macos.panel import PanelNotifier

    def on_screen():
        soon = Foundation.NSDate.dateWithTimeIntervalSinceNow_(0.1)
        Foundation.NSRunLoop.currentRunLoop().runUntilDate_(soon)
        AppKit.NSApp().updateWindows()
        windows = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, 0)
        return [window for window in windows if window[Quartz.kCGWindowOwnerPID] == os.getpid()]

    shared_application().finishLaunching()
    notifier = PanelNotifier(RecordingListener())
    notifier.show(POPUP)
    until(on_screen, "the panel")
    notifier.withdraw(POPUP.key)
    until(lambda: not on_screen(), "the panel to go")
