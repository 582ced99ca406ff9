"""What a source of readings is, and what it may answer."""

import math
import os
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from traynotify.desktop.linux.bus.connection import Body, Bus, BusError, Remote

UNTIL_TOLD = math.inf

Nudge = Callable[[], None]

_NOT_OFFERED = (
    ".InvalidArgs",
    ".NameHasNoOwner",
    ".NotSupported",
    ".ServiceUnknown",
    ".UnknownInterface",
    ".UnknownMethod",
    ".UnknownObject",
    ".UnknownProperty",
)


class UnreadableError(Exception):
    """A source is there but gives no reading. The message is for the user, and names no app."""


class Evidence(Struct, frozen=True):
    """One reason to say yes."""

    app: str = ""
    aliases: frozenset[str] = frozenset()
    """Every name by which the user may ignore the app, case-folded."""
    device: str = ""


Answer = list[Evidence] | float | None
"""The reasons for a yes (none is a no), or idle seconds, or None for nothing to say here."""


class Source:
    """Only one thread at a time reads a source."""

    name = ""
    partial = False
    """Whether it sees so little that its no, alone, leaves the sensor unknown."""
    connected = False
    """Whether it holds a connection, over which `read` keeps to even the shortest timeout."""
    good_for = 0.0
    """As a Reading's, for the latest answer. Without it, a yes is asked again and again."""

    def present(self) -> bool:
        """Whether it is worth reading now. Never blocks."""
        raise NotImplementedError

    def read(self, timeout: float) -> Answer:
        """Ask afresh. It may block, and raise anything."""
        raise NotImplementedError

    def watch(self, nudge: Nudge) -> None:
        """Call `nudge` whenever the answer may have changed, if the system signals that."""

    def close(self) -> None:
        """Let go of any connection. The next read opens it again."""


class IdleAlarm:
    """What the app wants of an idle source: to `ring` when idle time passes `seconds`, up or down.

    A source sets it as it is read, and before it looks at the counter, so no passing is missed.
    """

    def __init__(self, ring: Nudge) -> None:
        self.ring = ring
        self.seconds = 0.0
        """0 for no alarm."""

    @property
    def milliseconds(self) -> int:
        return math.ceil(self.seconds * 1000)


class BusSource(Source):
    """A source that is present while a service runs."""

    def __init__(self, bus: Bus, remote: Remote) -> None:
        self.bus = bus
        self.remote = remote

    def present(self) -> bool:
        return bool(self.bus.owner(self.remote.name))

    def watch(self, nudge: Nudge) -> None:
        self.bus.watch_name(self.remote.name, lambda _owner: nudge())


def on_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY")) or (
        os.environ.get("XDG_SESSION_TYPE") == "wayland"
    )


def not_offered(error: BusError) -> bool:
    """Whether the service has simply gone, or never had this method or property."""
    return error.name.endswith(_NOT_OFFERED)


def yes_if(value: object) -> list[Evidence]:
    if not isinstance(value, bool):
        raise TypeError("expected a boolean")
    return [Evidence()] if value else []


def only(body: Body) -> Any:
    (value,) = body
    return value
