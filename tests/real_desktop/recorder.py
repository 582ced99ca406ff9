"""Listens in on a session bus, and keeps what the notification daemon was told."""

import contextlib
import socket
import threading
from dataclasses import dataclass

from jeepney import HeaderFields, MessageType
from jeepney.bus_messages import Monitoring
from jeepney.io.blocking import open_dbus_connection

from tests.real_desktop.waiting import until


@dataclass
class Popup:
    app: str
    replaces: int
    icon: str
    title: str
    body: str
    actions: list
    hints: dict
    timeout: int
    id: int = 0
    closed: bool = False

    @property
    def buttons(self):
        pairs = zip(self.actions[::2], self.actions[1::2], strict=True)
        return [label for key, label in pairs if key != "default"]


class Recorder:
    def __init__(self):
        self.shown = []
        """Each Popup that a daemon took, oldest first."""
        self.signals = []
        """The name of each signal that a tray item or its menu sent."""
        self._asked = {}
        self._thread = None

    def wait(self, text="", after=0):
        """Return the first pop-up from index `after` on that has `text` in its title or body."""

        def find():
            return [p for p in self.shown[after:] if text.lower() in f"{p.title} {p.body}".lower()]

        return until(find, f"a notification that says {text!r}")[0]

    @property
    def open(self):
        """The pop-ups that were neither closed nor replaced."""
        return [popup for popup in {p.id: p for p in self.shown}.values() if not popup.closed]

    def catch_up(self):
        """Return once all that has crossed the bus so far is recorded."""
        with open_dbus_connection(self._address, auth_timeout=30) as marker:
            marker.bus_proxy.GetId()
            until(lambda: marker.unique_name in self._markers)

    def attach(self, address):
        self.close()
        self._address, self._markers = address, set()
        self._connection = open_dbus_connection(address, auth_timeout=30)
        self._connection.send_and_get_reply(Monitoring().BecomeMonitor([]), timeout=30)
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def close(self):
        if self._thread:
            with contextlib.suppress(OSError):
                self._connection.sock.shutdown(socket.SHUT_RDWR)
            self._thread.join()
            self._connection.close()
            self._thread = None

    def _listen(self):
        with contextlib.suppress(OSError):
            while True:
                self._note(self._connection.receive())

    def _note(self, message):
        field = message.header.fields.get
        kind, member = message.header.message_type, field(HeaderFields.member)
        interface = field(HeaderFields.interface)
        if kind is MessageType.method_return:
            call = field(HeaderFields.destination), field(HeaderFields.reply_serial)
            if popup := self._asked.pop(call, None):
                popup.id = message.body[0]
                self.shown.append(popup)
        elif member == "GetId":
            self._markers.add(field(HeaderFields.sender))
        elif interface == "org.freedesktop.Notifications":
            if member == "Notify":
                call = field(HeaderFields.sender), message.header.serial
                self._asked[call] = Popup(*message.body)
            elif member == "NotificationClosed":
                for popup in self.shown:
                    popup.closed |= popup.id == message.body[0]
        elif kind is MessageType.signal and interface in (
            "org.kde.StatusNotifierItem",
            "com.canonical.dbusmenu",
        ):
            self.signals.append(member)
