"""Notifications through org.freedesktop.Notifications.

A daemon that hangs still gets every message once it wakes. So each notification is preceded by a
harmless question, and sent only when that is answered: retries do not pile up into a burst.
"""

import os
import threading

from msgspec import Struct

from traynotify.core.language.text import plain
from traynotify.desktop.dismissal import report_dismissal
from traynotify.desktop.linux import ICON_FILE, icon_path, markup, sound
from traynotify.desktop.linux.bus.connection import (
    DAEMON,
    TIMED_OUT,
    Body,
    Bus,
    BusError,
    Remote,
    Reply,
)
from traynotify.desktop.linux.bus.objects import Variant
from traynotify.desktop.protocols import Action, Health, Listener, Notification, UndeliveredError
from traynotify.i18n import _

SERVICE = Remote(
    "org.freedesktop.Notifications",
    "/org/freedesktop/Notifications",
    "org.freedesktop.Notifications",
)
_APP = "traynotify"
_REPLY_TIMEOUT = 2.0
_COSMIC = "cosmic-notifications"  # it claims buttons and sounds, and may have neither
_HIDE_THEIR_BUTTONS = ("dunst", "mako", "fnott", _COSMIC)
_BODY = "default"
_UNTIL_ANSWERED, _DAEMONS_CHOICE = 0, -1
_NORMAL_URGENCY, _CRITICAL = 1, 2  # critical overrides Do Not Disturb
_EXPIRED, _DISMISSED = 1, 2
_ALREADY_SHOWN = "org.freedesktop.Notifications.Error.ExcessNotificationGeneration"  # from KDE
_NOBODY_THERE = ("ServiceUnknown", "NameHasNoOwner", "Disconnected")


class _Daemon(Struct, frozen=True):
    owner: str
    name: str
    capabilities: frozenset[str]

    @property
    def shows_buttons(self) -> bool:
        return "actions" in self.capabilities and self.name.lower() not in _HIDE_THEIR_BUTTONS

    @property
    def plays_sounds(self) -> bool:
        return "sound" in self.capabilities and self.name != _COSMIC

    @property
    def heads_with_the_apps_icon(self) -> bool:
        """Given none, GNOME draws a placeholder. Given two, Cinnamon would show both large."""
        return self.name == "gnome-shell"

    @property
    def keeps_history(self) -> bool:
        return "persistence" in self.capabilities


class _Popup(Struct, eq=False):
    """Daemons count ids from 1 again when they restart, so an id needs its daemon."""

    daemon: _Daemon
    actions: dict[str, Action | None]
    on_close: Action | None
    on_dismiss: Action | None
    id: int = 0
    closed: bool = False
    is_gone: bool = False
    """From the daemon's history too."""


class DBusNotifier:
    def __init__(self, listener: Listener, bus: Bus) -> None:
        self._listener = listener
        self._bus = bus
        self._lock = threading.RLock()
        self._popups: dict[str, _Popup] = {}
        self._withdrawn: set[str] = set()
        self._daemon: _Daemon | None = None
        self._unanswered: Reply | None = None
        self._starts_on_demand = False
        self._failure = ""
        self._hung = False
        self._player = sound.Player(listener)
        bus.subscribe(SERVICE, "ActionInvoked", self._action_invoked)
        bus.subscribe(SERVICE, "NotificationClosed", self._closed)
        bus.watch_name(SERVICE.name, self._owner_changed)
        bus.watch_connection(self._connection_changed)
        self._ask_if_activatable()

    def show(self, notification: Notification) -> None:
        self._send(notification, rewords=False)

    def reword(self, notification: Notification) -> None:
        if (popup := self._popups.get(notification.key)) and not popup.is_gone:
            self._send(notification, rewords=True)

    def _send(self, notification: Notification, *, rewords: bool) -> None:
        try:
            daemon = self._greet()
            self._wait(self._notify(daemon, notification, rewords=rewords))
        except BusError as error:
            if error.name == _ALREADY_SHOWN:
                return
            self._failure = _explain(error)
            raise UndeliveredError(self._failure) from error
        self._failure = ""
        self._player.play(notification.sound, daemon.plays_sounds)

    def withdraw(self, key: str) -> None:
        with self._lock:
            popup = self._popups.pop(key, None)
            if self._unanswered:
                self._withdrawn.add(key)  # it may be on its way still
        if popup:
            self._close(popup)

    def close(self) -> None:
        """Take down the pop-ups whose buttons would be dead from now on."""
        for key, popup in list(self._popups.items()):
            if any(popup.actions.values()):
                self.withdraw(key)

    def has_buttons(self) -> bool:
        try:
            return (self._daemon or self._greet()).shows_buttons
        except BusError as error:
            self._failure = _explain(error)
            return False

    def health(self) -> Health:
        daemon = self._daemon
        source = f"{SERVICE.name} ({daemon.name})" if daemon else SERVICE.name
        owner = self._bus.owner(SERVICE.name)
        if self._failure:
            return Health(source if owner else "", self._failure, works=False)
        if not owner and not self._starts_on_demand:
            return Health("", _no_daemon(), works=False)
        if daemon and not daemon.shows_buttons:
            # Translators: done and snooze stay in English.
            no_buttons = _(
                "{daemon} shows no buttons. Use the menu, or the commands done and snooze."
            )
            return Health(source, no_buttons.format(daemon=daemon.name))
        return Health(source)

    def _greet(self) -> _Daemon:
        """Return the daemon once it has shown that it answers, or raise BusError."""
        self._bus.wait_connected(_REPLY_TIMEOUT)
        if self._unanswered:
            try:
                self._wait(self._unanswered)
            except BusError as error:
                if error.name == TIMED_OUT:
                    raise
        reply = self._bus.request(SERVICE, "GetCapabilities", start=True, then=self._answered)
        match self._wait(reply):
            case (list(capabilities),):
                pass
            case _:
                capabilities = []
        known = self._daemon
        name = known.name if known and known.owner == reply.sender else self._ask_name()
        self._daemon = daemon = _Daemon(reply.sender, name, frozenset(map(str, capabilities)))
        return daemon

    def _ask_name(self) -> str:
        try:
            body = self._wait(
                self._bus.request(SERVICE, "GetServerInformation", then=self._answered)
            )
        except BusError as error:
            if error.name == TIMED_OUT:
                raise
            body = ()
        return plain(str(body[0]), 40) if body else "?"

    def _wait(self, reply: Reply) -> Body:
        self._unanswered = reply
        try:
            return reply.wait(_REPLY_TIMEOUT)
        finally:
            self._hung = not reply.done
            if not self._hung:
                self._unanswered = None

    def _answered(self, reply: Reply) -> None:
        if self._hung and not reply.error:
            self._hung, self._failure = False, ""
            self._listener.desktop_changed()

    def _notify(self, daemon: _Daemon, notification: Notification, *, rewords: bool) -> Reply:
        key = notification.key
        buttons = notification.buttons if "actions" in daemon.capabilities else ()
        # A key that is ours alone tells our buttons from other apps', and from replaced ones.
        token = os.urandom(4).hex()
        keyed = {f"{token}-{index}": button for index, button in enumerate(buttons)}
        popup = _Popup(
            daemon,
            {name: button.action for name, button in keyed.items()},
            notification.on_close,
            notification.on_dismiss,
        )
        actions = [word for name, b in keyed.items() for word in (name, plain(b.label, 60))]
        # Without this, a click on the body launches the app on GNOME, and is Done on COSMIC.
        # With it, dunst's middle click would no longer list the buttons.
        if "actions" in daemon.capabilities and not (buttons and daemon.name == "dunst"):
            popup.actions[_BODY] = notification.on_click
            actions += [_BODY, ""]  # some daemons would draw a label as a button

        with self._lock:
            self._withdrawn.clear()
            old = self._popups.get(key)
        # KDE replaces an entry in its history without a pop-up, so there a new one is needed.
        pops_anew = old and (old.closed or daemon.keeps_history) and not rewords
        in_place = old and old.daemon == daemon and not pops_anew

        body = markup.lines(notification.body, 600)
        hints: dict[str, Variant] = {
            "urgency": ("y", _CRITICAL if notification.urgent else _NORMAL_URGENCY),
            "desktop-entry": ("s", _APP),
        }
        hints |= self._player.hints(notification.sound, daemon.plays_sounds)
        if notification.icon:
            hints["image-path"] = ("s", icon_path(notification.icon))
        if buttons and daemon.keeps_history:
            hints["resident"] = ("b", True)  # keeps the buttons alive in the notification centre
        # With no centre to go to, a pop-up that expired would take its buttons along.
        stays = buttons and daemon.shows_buttons and not daemon.keeps_history
        arguments = (
            _APP,
            old.id if old and in_place else 0,
            ICON_FILE if daemon.heads_with_the_apps_icon or not notification.icon else "",
            plain(notification.title, 120),
            markup.escape(body) if "body-markup" in daemon.capabilities else body,
            actions,
            hints,
            _UNTIL_ANSWERED if stays or notification.urgent else _DAEMONS_CHOICE,
        )

        def taken(reply: Reply) -> None:
            if reply.body and not reply.error:
                popup.id = reply.body[0]
                self._remember(key, popup)
            self._answered(reply)

        return self._bus.request(SERVICE, "Notify", "susssasa{sv}i", arguments, then=taken)

    def _remember(self, key: str, popup: _Popup) -> None:
        with self._lock:
            if key in self._withdrawn:
                unwanted: _Popup | None = popup
            else:
                old, self._popups[key] = self._popups.get(key), popup
                unwanted = old if old and old.id != popup.id else None
        if unwanted:
            self._close(unwanted)

    def _close(self, popup: _Popup) -> None:
        if popup.daemon.owner == self._bus.owner(SERVICE.name):
            self._bus.request(SERVICE, "CloseNotification", "u", (popup.id,))

    def _action_invoked(self, body: Body) -> None:
        number, name = body
        with self._lock:
            for key, popup in self._popups.items():
                if popup.id == number and name in popup.actions:
                    del self._popups[key]  # GNOME sends the signal twice
                    break
            else:
                return
        self._close(popup)
        if action := popup.actions[name]:
            self._listener.clicked(action)

    def _closed(self, body: Body) -> None:
        """The buttons are kept: some daemons close first, and others offer them in a history."""
        with self._lock:
            for popup in (each for each in self._popups.values() if each.id == body[0]):
                popup.closed = True
                popup.is_gone = not (body[1] == _EXPIRED and popup.daemon.keeps_history)
                if popup.on_close:
                    self._listener.clicked(popup.on_close)
                if body[1] == _DISMISSED:
                    report_dismissal(self._listener, popup.on_dismiss)

    def _owner_changed(self, _owner: str) -> None:
        with self._lock:
            lost = [key for key, popup in self._popups.items() if not popup.closed]
            self._popups.clear()
            self._daemon, self._failure = None, ""
        self._listener.desktop_changed()
        if lost:
            self._listener.popups_lost(lost)

    def _connection_changed(self, connected: bool) -> None:
        self._starts_on_demand = False
        if connected:
            self._ask_if_activatable()

    def _ask_if_activatable(self) -> None:
        """Some daemons run only while they are needed, which is no fault."""

        def note(reply: Reply) -> None:
            if reply.body and SERVICE.name in reply.body[0]:
                self._starts_on_demand, self._failure = True, ""
                self._listener.desktop_changed()

        self._bus.request(DAEMON, "ListActivatableNames", then=note)


def _no_daemon() -> str:
    return _("No notification service is running. Start one, such as dunst or xfce4-notifyd.")


def _explain(error: BusError) -> str:
    if error.name.rpartition(".")[2] in _NOBODY_THERE:
        return _no_daemon()
    if error.name == TIMED_OUT:
        return _("The notification service does not answer. Restarting it may help.")
    return _("The notification service failed: {reason}").format(reason=plain(str(error)))
