"""The screen lock and suspend, from systemd-logind or elogind."""

import os
import time
from collections.abc import Callable, Iterator

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.bus.connection import Body, Bus, BusError, Remote
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    BusSource,
    Nudge,
    not_offered,
    only,
    yes_if,
)

_NAME = "org.freedesktop.login1"
_MANAGER = Remote(_NAME, "/org/freedesktop/login1", f"{_NAME}.Manager")

# logind gives programs 5 s to prepare, and some distributions 30 s.
_MAX_PREPARATION_SECONDS = 45.0
# The keys that lock a screen are input too, and Wayland's idle time is only this exact.
_INPUT_SLACK = 6.0


class Login:
    """Finds the user's session, and passes on its signals."""

    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.listeners: list[Callable[[str], None]] = []
        """Each gets "Lock", "Unlock", or "" when the session's state has changed."""
        self._found: tuple[str, Remote] | None = None
        self._subscriptions: list[Callable[[], None]] = []

    def properties(self, timeout: float) -> dict[str, object] | None:
        """Those of the session, or None where the user has none."""
        owner = self.bus.owner(_NAME)
        if self._found and self._found[0] == owner:
            if properties := self._describe(self._found[1], timeout):
                return properties
            self._found = None  # the app can outlive its session
        for path in self._candidates(timeout):
            session = Remote(_NAME, path, f"{_NAME}.Session")
            if self._describe(session, timeout):
                self._follow(session)
                self._found = owner, session
                return self._describe(session, timeout)  # anew, now that no change can be missed
        return None

    def _describe(self, session: Remote, timeout: float) -> dict[str, object] | None:
        """The properties of a session, or None if it has ended."""
        for listed in self._ask(session.properties, "GetAll", session.interface, timeout):
            properties = {name: value for name, (_signature, value) in listed.items()}
            if properties["State"] != "closing":
                return properties
        return None

    def _candidates(self, timeout: float) -> Iterator[str]:
        """Our own session, then the user's graphical one, then any of theirs that has a seat."""
        for name in filter(None, (os.environ.get("XDG_SESSION_ID"), "auto")):
            yield from self._ask(_MANAGER, "GetSession", name, timeout)
        listed = only(self.bus.call(_MANAGER, "ListSessions", timeout=timeout))
        yield from (
            path for _id, uid, _user, seat, path in listed if seat and uid == kernel.getuid()
        )

    def _ask(self, remote: Remote, method: str, argument: str, timeout: float) -> Body:
        """The answer, which is empty if there is no such session."""
        try:
            return self.bus.call(remote, method, "s", (argument,), timeout=timeout)
        except BusError as error:
            if not_offered(error) or error.name.startswith(_NAME):
                return ()
            raise

    def _follow(self, session: Remote) -> None:
        for cancel in self._subscriptions:
            cancel()
        self._subscriptions = [
            self.bus.subscribe(session, "Lock", lambda _body: self._tell("Lock")),
            self.bus.subscribe(session, "Unlock", lambda _body: self._tell("Unlock")),
            self.bus.subscribe(session.properties, "PropertiesChanged", self._on_properties),
        ]

    def _on_properties(self, body: Body) -> None:
        _interface, changed, invalidated = body
        if changed.get("LockedHint") == ("b", False):
            self._tell("Unlock")
        if {"LockedHint", "Active"} & {*changed, *invalidated}:
            self._tell("")

    def _tell(self, signal: str) -> None:
        for hear in self.listeners:
            hear(signal)


class Locked(BusSource):
    name = "logind"
    good_for = UNTIL_TOLD

    def __init__(self, login: Login) -> None:
        super().__init__(login.bus, _MANAGER)
        self._login = login

    def watch(self, nudge: Nudge) -> None:
        super().watch(nudge)
        self._login.listeners.append(lambda _signal: nudge())

    def read(self, timeout: float) -> Answer:
        if (session := self._login.properties(timeout)) is None:
            return None
        # The screen shows another user, or the login screen, which is how light-locker locks.
        switched_away = session.get("Type") in ("x11", "wayland") and session["State"] == "online"
        return yes_if(session["LockedHint"]) or yes_if(switched_away)


class LockRequest(BusSource):
    """For lockers such as i3lock and swaylock, which act on logind's Lock and report nothing back.

    No Unlock may ever follow, so the next input ends it too.
    """

    name = "logind"
    partial = True

    def __init__(self, login: Login, last_input: Callable[[], float | None]) -> None:
        super().__init__(login.bus, _MANAGER)
        self._login = login
        self._last_input = last_input
        self._asked_at: float | None = None

    def watch(self, nudge: Nudge) -> None:
        def hear(signal: str) -> None:
            self._asked_at = time.monotonic() if signal == "Lock" else None
            nudge()

        self.bus.watch_name(_NAME, lambda _owner: hear("Unlock"))
        self._login.listeners.append(lambda signal: hear(signal) if signal else None)

    def read(self, timeout: float) -> Answer:
        asked_at, last_input = self._asked_at, self._last_input()
        if asked_at is None or last_input is None:
            return []
        return yes_if(last_input < asked_at + _INPUT_SLACK)


class Sleep(BusSource):
    """Yes from logind's warning until the wake, whose signal may be lost: the clocks tell too."""

    name = "logind"

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, _MANAGER)
        self._warned: tuple[float, float] | None = None

    def watch(self, nudge: Nudge) -> None:
        def hear(body: Body) -> None:
            self._warned = _clocks() if body == (True,) else None
            nudge()

        self.bus.watch_name(_NAME, lambda _owner: hear((False,)))
        self.bus.subscribe(_MANAGER, "PrepareForSleep", hear)

    def read(self, timeout: float) -> Answer:
        if not (warned := self._warned):
            return []
        awake, asleep = (now - then for now, then in zip(_clocks(), warned, strict=True))
        return yes_if(awake < _MAX_PREPARATION_SECONDS and asleep < 1)


def _clocks() -> tuple[float, float]:
    """The seconds spent awake, and asleep, since the computer started."""
    awake = time.monotonic()
    return awake, kernel.clock_gettime(kernel.CLOCK_BOOTTIME) - awake
