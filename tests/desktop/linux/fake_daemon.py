"""A notification daemon that can act like GNOME's or KDE's, which are too heavy for every run."""

import itertools
import threading

from tests.real_desktop.recorder import Popup
from traynotify.desktop.linux.bus.connection import DAEMON
from traynotify.desktop.linux.bus.objects import BusObject, Method
from traynotify.desktop.linux.notifier import SERVICE


class FakeDaemon:
    def __init__(self, daemon, *capabilities, name="fake"):
        self.received = []
        self.open = {}
        self.awake = threading.Event()
        """Cleared, it makes Notify hang."""
        self.awake.set()
        self._ids = itertools.count(1)
        self.bus = daemon.connect()
        methods = {
            "GetCapabilities": Method((), ("as",), lambda: (list(capabilities),)),
            "GetServerInformation": Method((), ("s",) * 4, lambda: (name, "", "1", "1.2")),
            "Notify": Method(("s", "u", "s", "s", "s", "as", "a{sv}", "i"), ("u",), self._notify),
            "CloseNotification": Method(("u",), (), lambda number: self.close(number, 3)),
        }
        signals = {"ActionInvoked": ("u", "s"), "NotificationClosed": ("u", "u")}
        self.bus.export(SERVICE.path, BusObject(SERVICE.interface, methods, dict, signals))
        self.bus.call(DAEMON, "RequestName", "su", (SERVICE.name, 0), timeout=30)

    def press(self, popup, label):
        key = popup.actions[popup.actions.index(label) - 1]
        self.bus.emit(SERVICE.path, "ActionInvoked", popup.id, key)

    def close(self, number, reason):
        self.open.pop(number, None)
        self.bus.emit(SERVICE.path, "NotificationClosed", number, reason)

    def _notify(self, *arguments):
        self.awake.wait(30)
        popup = Popup(*arguments)
        popup.id = popup.replaces or next(self._ids)
        self.received.append(popup)
        self.open[popup.id] = popup
        return (popup.id,)
