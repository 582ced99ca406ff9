"""A connection to a message bus that lasts as long as the process.

One thread connects, reads and runs every callback, so a callback must return at once and cannot
wait for a reply. That thread sleeps until the bus speaks. When the bus drops it connects again, and
restores every subscription, watched name and exported object. Other threads may call any method.
"""

import contextlib
import itertools
import logging
import os
import threading
from collections.abc import Callable
from typing import Any

from jeepney import (
    DBusAddress,
    HeaderFields,
    MatchRule,
    Message,
    MessageFlag,
    MessageType,
    new_method_call,
    new_signal,
)
from msgspec import Struct

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.bus.objects import BusObject, refuse
from traynotify.desktop.linux.bus.sockets import BusSocket, Kind, find_socket

log = logging.getLogger(__name__)

DISCONNECTED = "org.freedesktop.DBus.Error.Disconnected"
TIMED_OUT = "org.freedesktop.DBus.Error.Timeout"

_FIRST_RETRY = 0.1
_SLOWEST_RETRY = {"session": 30.0, "system": 120.0}

Body = tuple[Any, ...]


class Remote(Struct, frozen=True):
    """One interface of an object in another process."""

    name: str
    path: str
    interface: str

    @property
    def properties(self) -> "Remote":
        return Remote(self.name, self.path, "org.freedesktop.DBus.Properties")

    def message(
        self, method: str, signature: str = "", body: Body = (), start: bool = False
    ) -> Message:
        address = DBusAddress(self.path, self.name, self.interface)
        message = new_method_call(address, method, signature or None, body)
        if not start:
            message.header.flags |= MessageFlag.no_auto_start
        return message


DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class BusError(Exception):
    """A call failed. `name` is the D-Bus error's name, or DISCONNECTED, or TIMED_OUT."""

    def __init__(self, name: str, detail: str = "") -> None:
        super().__init__(detail or name)
        self.name = name


class Reply:
    """The answer to a call, which may be yet to come. It still arrives after a wait timed out."""

    def __init__(self, then: Callable[["Reply"], object] | None) -> None:
        self.body: Body = ()
        self.error: BusError | None = None
        self.sender = ""
        self._then = then
        self._arrived = threading.Event()

    @property
    def done(self) -> bool:
        return self._arrived.is_set()

    def wait(self, timeout: float) -> Body:
        """Return the answer's values, or raise BusError. Not for use in a callback."""
        if not self._arrived.wait(timeout):
            raise BusError(TIMED_OUT, f"no answer within {timeout:g} s")
        if self.error:
            raise self.error
        return self.body

    def settle(self, outcome: Message | BusError) -> None:
        if isinstance(outcome, BusError):
            self.error = outcome
        elif outcome.header.message_type is MessageType.error:
            name = outcome.header.fields[HeaderFields.error_name]
            self.error = BusError(name, str(outcome.body[0]) if outcome.body else "")
        else:
            self.body = outcome.body
            self.sender = outcome.header.fields.get(HeaderFields.sender, "")
        if self._then:
            _safely(self._then, self)
        self._arrived.set()


class _Subscription(Struct, frozen=True, eq=False):
    sender: str
    rule: MatchRule
    """Has no sender, as signals carry the unique name of theirs."""
    callback: Callable[[Body], object]

    @property
    def match(self) -> tuple[str]:
        return (f"sender='{self.sender}',{self.rule.serialise()}",)


class Bus:
    def __init__(self, kind: Kind, address: str = "") -> None:
        """Start connecting, to `address` if given, else to this user's bus of that kind."""
        self.unique_name = ""
        """Our name on the bus; empty while there is no connection."""
        self.reachable = False
        """Whether the bus's socket has ever taken a connection of ours."""
        self._kind = kind
        self._path = find_socket(kind, address)
        self._lock = threading.RLock()
        self._connection: BusSocket | None = None
        self._serials = itertools.count(1)
        self._awaited: dict[int, Reply] = {}
        self._subscriptions: list[_Subscription] = []
        self._owners: dict[str, str] = {}
        self._name_watchers: dict[str, list[Callable[[str], object]]] = {}
        self._connection_watchers: list[Callable[[bool], object]] = []
        self._exported: dict[str, BusObject] = {}
        self._tried = threading.Event()
        self._closed = threading.Event()
        self._bell = kernel.eventfd(0, kernel.EFD_CLOEXEC | kernel.EFD_NONBLOCK)
        self._thread = threading.Thread(target=self._run, name=f"{kind} bus", daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return bool(self.unique_name)

    def wait_connected(self, timeout: float) -> bool:
        """Wait for the outcome of the first try to connect, and return `connected`."""
        self._tried.wait(timeout)
        return self.connected

    def catch_up(self, timeout: float) -> None:
        """Wait until the owners of the names watched so far are known: the bus answers in order."""
        with contextlib.suppress(BusError):
            self.call(DAEMON, "GetId", timeout=timeout)

    def close(self) -> None:
        with self._lock:
            if self._closed.is_set():
                return
            self._closed.set()
            kernel.eventfd_write(self._bell, 1)
        if threading.current_thread() is not self._thread:
            self._thread.join(0.2)

    def request(
        self,
        remote: Remote,
        method: str,
        signature: str = "",
        body: Body = (),
        *,
        then: Callable[[Reply], object] | None = None,
        start: bool = False,
    ) -> Reply:
        """Call a method without waiting. `then` gets the reply, also if it is an error.

        The bus launches a service that is not running only if `start` is set.
        """
        reply = Reply(then)
        if not self._send(remote.message(method, signature, body, start), reply):
            reply.settle(BusError(DISCONNECTED, f"there is no {self._kind} bus"))
        return reply

    def call(
        self,
        remote: Remote,
        method: str,
        signature: str = "",
        body: Body = (),
        *,
        timeout: float = 2.0,
        start: bool = False,
    ) -> Body:
        """Call a method and return its values, or raise BusError."""
        if threading.current_thread() is self._thread:
            raise RuntimeError("a callback cannot wait for a reply: use request(then=...)")
        self._tried.wait(timeout)
        return self.request(remote, method, signature, body, start=start).wait(timeout)

    def get(self, remote: Remote, name: str, *, timeout: float = 2.0) -> Any:
        """Return a property's value, or raise BusError."""
        body = self.call(remote.properties, "Get", "ss", (remote.interface, name), timeout=timeout)
        match body:
            case ((str(), value),):
                return value
        raise BusError("org.freedesktop.DBus.Error.InvalidSignature", f"{name} is no property")

    def subscribe(
        self, remote: Remote, signal: str, callback: Callable[[Body], object], *, arg0: str = ""
    ) -> Callable[[], None]:
        """Hear a signal from whoever owns `remote.name`; an empty path stands for any.

        Returns a function that ends the subscription.
        """
        rule = MatchRule(
            type="signal", path=remote.path or None, interface=remote.interface, member=signal
        )
        if arg0:
            rule.add_arg_condition(0, arg0)
        subscription = _Subscription(remote.name, rule, callback)
        with self._lock:
            if remote.name != DAEMON.name:
                self._track(remote.name)
            self._subscriptions.append(subscription)
            self.request(DAEMON, "AddMatch", "s", subscription.match)

        def cancel() -> None:
            with self._lock:
                if subscription in self._subscriptions:
                    self._subscriptions.remove(subscription)
                    self.request(DAEMON, "RemoveMatch", "s", subscription.match)

        return cancel

    def watch_name(self, name: str, callback: Callable[[str], object]) -> None:
        """Tell `callback` each new owner of `name`, and "" when it has lost its owner or the bus.

        An owner that is known already is told at once, on the calling thread.
        """
        with self._lock:
            self._track(name)
            self._name_watchers[name].append(callback)
            if owner := self.owner(name):
                _safely(callback, owner)

    def owner(self, name: str) -> str:
        """The last known owner of a name that is watched or subscribed to, or ""."""
        return self._owners.get(name, "")

    def watch_connection(self, callback: Callable[[bool], object]) -> None:
        """Tell `callback` each time that the bus is connected or lost from now on."""
        self._connection_watchers.append(callback)

    def export(self, path: str, exported: BusObject) -> None:
        self._exported[path] = exported

    def emit(self, path: str, signal: str, *body: object) -> None:
        """Send a signal of the object at `path`. Without a bus there is nobody to tell."""
        exported = self._exported[path]
        signature = "".join(exported.signals[signal]) or None
        self._send(new_signal(DBusAddress(path, None, exported.interface), signal, signature, body))

    def _send(self, message: Message, reply: Reply | None = None) -> bool:
        with self._lock:
            if self._connection is None or self._closed.is_set():
                return False
            serial = next(self._serials)
            try:
                if not self._connection.write(message.serialise(serial=serial)):
                    kernel.eventfd_write(self._bell, 1)
            except OSError:
                return False  # the reader sees the same fault, and reports it
            if reply:
                self._awaited[serial] = reply
            return True

    def _track(self, name: str) -> None:
        if name not in self._name_watchers:
            self._name_watchers[name] = []
            self.subscribe(
                DAEMON, "NameOwnerChanged", lambda body: self._set_owner(name, body[2]), arg0=name
            )
            self._ask_owner(name)

    def _ask_owner(self, name: str) -> None:
        def note(reply: Reply) -> None:
            self._set_owner(name, "" if reply.error else reply.body[0])

        self.request(DAEMON, "GetNameOwner", "s", (name,), then=note)

    def _set_owner(self, name: str, owner: str) -> None:
        with self._lock:
            if self.owner(name) == owner:
                return
            self._owners[name] = owner
            watchers = list(self._name_watchers[name])
        for watcher in watchers:
            _safely(watcher, owner)

    def _run(self) -> None:
        delay = _FIRST_RETRY
        while self._path and not self._closed.is_set():
            try:
                self._serve(BusSocket(self._path))
            except (OSError, ValueError) as error:  # jeepney's own errors are ValueErrors
                if self.connected or not self._tried.is_set():
                    log.info("No %s bus: %s", self._kind, error)
                    delay = _FIRST_RETRY
            self._disconnect()
            self._closed.wait(delay)
            delay = min(delay * 1.5, _SLOWEST_RETRY[self._kind])
        self._tried.set()
        self._closed.wait()
        with self._lock:
            os.close(self._bell)

    def _serve(self, connection: BusSocket) -> None:
        with self._lock:
            self._connection, self.reachable = connection, True
            hello = self.request(DAEMON, "Hello")
            for subscription in self._subscriptions:
                self.request(DAEMON, "AddMatch", "s", subscription.match)
            for name in self._name_watchers:
                self._ask_owner(name)
            # The bus answers in order, so every owner is known by the time that this returns.
            self.request(DAEMON, "GetId", then=lambda _: self._announce(hello))
        poller = kernel.poll()
        poller.register(self._bell, kernel.POLLIN)
        while not self._closed.is_set():
            poller.register(connection.socket, connection.events)
            if self._bell in dict(poller.poll()):
                kernel.eventfd_read(self._bell)
            with self._lock:
                connection.flush()
            for message in connection.read():
                _safely(self._dispatch, message)

    def _announce(self, hello: Reply) -> None:
        if self._connection and hello.body:
            self.unique_name = hello.body[0]
            self._tried.set()
            for watcher in list(self._connection_watchers):
                _safely(watcher, True)

    def _disconnect(self) -> None:
        with self._lock:
            connection, self._connection = self._connection, None
            awaited, self._awaited = self._awaited, {}
            was_connected, self.unique_name = self.connected, ""
        self._tried.set()
        if connection:
            with contextlib.suppress(OSError):
                connection.socket.close()
        for reply in awaited.values():
            reply.settle(BusError(DISCONNECTED, f"the {self._kind} bus has gone"))
        if self._closed.is_set():
            return
        for name in list(self._owners):
            self._set_owner(name, "")
        for watcher in list(self._connection_watchers) if was_connected else ():
            _safely(watcher, False)

    def _dispatch(self, message: Message) -> None:
        fields = message.header.fields
        if message.header.message_type is MessageType.signal:
            sender = fields.get(HeaderFields.sender)
            for wanted in list(self._subscriptions):
                known_as = (wanted.sender, self.owner(wanted.sender))
                if sender in known_as and wanted.rule.matches(message):
                    _safely(wanted.callback, message.body)
        elif message.header.message_type is MessageType.method_call:
            path = fields[HeaderFields.path]

            def send(answer: Message) -> None:
                if not message.header.flags & MessageFlag.no_reply_expected:
                    self._send(answer)

            if exported := self._exported.get(path):
                exported.answer(message, send)
            else:
                send(refuse(message, "UnknownObject", path))
        else:
            with self._lock:
                reply = self._awaited.pop(fields[HeaderFields.reply_serial], None)
            if reply:
                reply.settle(message)


def _safely(callback: Callable[[Any], object], argument: object) -> None:
    """Keep one failing callback from ending the thread that serves all the others."""
    try:
        callback(argument)
    except Exception:
        log.exception("A D-Bus callback failed")
