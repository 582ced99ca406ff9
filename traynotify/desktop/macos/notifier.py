"""Chooses how this process can notify."""

from contextlib import ExitStack

import Foundation

from traynotify.desktop.fallback import FallbackNotifier
from traynotify.desktop.macos import BUNDLE_ID
from traynotify.desktop.macos.application import has_screen
from traynotify.desktop.macos.panel import PanelNotifier
from traynotify.desktop.protocols import Listener, Notifier

_PYTHON_ORG = "/Library/Frameworks/Python.framework/"


def best_notifier(listener: Listener, at_quit: ExitStack) -> Notifier:
    """Call it on the main thread, before the event loop starts."""
    if not has_screen():
        from traynotify.desktop.terminal import TerminalNotifier

        terminal = TerminalNotifier()
        terminal.introduce()
        return terminal
    if not _in_signed_bundle():
        return PanelNotifier(listener)
    from traynotify.desktop.macos.notification_center import CenterNotifier

    center = CenterNotifier(listener)
    at_quit.callback(center.close)
    # The panel stands in after a no as well: macOS takes a prompt that nobody saw for one.
    return FallbackNotifier([center, PanelNotifier(listener, denied=lambda: center.denied)])


def _in_signed_bundle() -> bool:
    """A bundle id is not enough: Homebrew's Python has one, and its notifications never show."""
    bundle = Foundation.NSBundle.mainBundle()
    if (identifier := bundle.bundleIdentifier()) is None:
        return False
    return bool(identifier == BUNDLE_ID or bundle.bundlePath().startswith(_PYTHON_ORG))
