"""What the app needs from a desktop. Each system's package implements these."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from msgspec import Struct


class Health(Struct, frozen=True):
    """How one part of the desktop is doing, for `doctor`, `status` and the menu."""

    source: str
    """What serves it, such as "StatusNotifierItem"; empty when nothing does."""
    problem: str = ""
    """Why it does not work, or not fully, and what to do about it; empty when all is well."""
    works: bool = True


class Action(Struct, frozen=True):
    """What a click asks the app to do. Backends hand it back without looking inside."""


class Reopen(Action, frozen=True):
    """The user has opened the app while it runs, on a system that starts no second copy."""


class Listener(Protocol):
    """How a desktop reaches the app. Each call is safe on any thread and returns at once."""

    def clicked(self, action: Action) -> None:
        """A menu entry or a notification's button was chosen."""

    def menu_opening(self) -> None:
        """The user is opening the menu, so now is the time to read the sensors."""

    def presence_changed(self) -> None:
        """Some sensor would now read differently."""

    def desktop_changed(self) -> None:
        """A panel or a notification service came or went."""

    def popups_lost(self, keys: Collection[str]) -> None:
        """These are gone though nobody closed them, as when a notification service restarts."""

    def sound_played(self, sound: bool | str, failure: str) -> None:
        """A notification's sound was tried. `failure` says why it could not play, or is empty."""

    def session_ending(self) -> None:
        """The user is logging out."""


class Alarm(Protocol):
    """A sleep that also ends when the clock is set, the machine resumes, or a file changes."""

    heard_a_change: bool
    """Since it was last set."""

    def follow(self, paths: Collection[Path]) -> bool:
        """Watch these from now on. False if one of them could change unheard."""

    def set(self, seconds: float) -> None: ...

    def wait(self) -> bool:
        """True if the time is up, or something has changed. It may return sooner, with False."""

    def ring(self) -> None:
        """Make `wait` return. Safe on any thread, and in a signal handler."""


class Shape(StrEnum):
    WAITING = "waiting"
    DUE = "due"
    PAUSED = "paused"
    QUIET = "quiet"
    OUTSIDE_HOURS = "outside-hours"


ICON_LEVELS = 8


class Icon(Struct, frozen=True):
    shape: Shape
    level: int = 0
    """Progress to the next reminder, from 0 to ICON_LEVELS; only WAITING shows it."""
    attention: bool = False
    """Adds a badge: there is a problem or an alert to read in the menu."""


class MenuItem(Struct, frozen=True):
    """An entry. With neither an action nor children, it is a line of greyed-out text."""

    label: str
    action: Action | None = None
    children: tuple["MenuItem", ...] = ()
    checked: bool | None = None
    """None for an entry that has no tick."""
    radio: bool = False
    is_default: bool = False
    """Where a tray has no menu, a click on the icon chooses the first of these."""


SEPARATOR = MenuItem("")


class TrayView(Struct, frozen=True):
    """All that the tray shows. Its text is plain: a backend escapes what it must."""

    icon: Icon
    tooltip: str
    menu: tuple[MenuItem, ...]


class Tray(Protocol):
    def run(self) -> None:
        """Serve the tray until `stop`. Needs the main thread, where signal handlers still run."""

    def show(self, view: TrayView) -> None:
        """Send the parts of `view` that changed. Any thread, also before `run`; never blocks."""

    def stop(self) -> None:
        """Remove the icon and make `run` return. Any thread, also before `run`."""

    def health(self) -> Health:
        """Never blocks."""


class Button(Struct, frozen=True):
    label: str
    action: Action


class Notification(Struct, frozen=True):
    """A pop-up. Its text is plain: a backend escapes what it must."""

    key: str
    """A later notification with the same key replaces this one."""
    title: str
    body: str
    buttons: tuple[Button, ...] = ()
    """At most three, which is all that GNOME shows."""
    names: tuple[str, ...] = ()
    """The reminders in it, as commands name them; the terminal prints these."""
    sound: bool | str = False
    """True for the desktop's own sound, or the path of a sound file."""
    icon: str = ""
    """One of `reminder_icons.ICON_NAMES`, or "" for the app's own."""
    on_click: Action | None = None
    """For a click beside the buttons, which also ends the pop-up. It should answer nothing."""
    on_close: Action | None = None
    """For when it leaves the screen with no click, on the desktops that tell."""
    on_dismiss: Action | None = None
    """For when the user closes it, on the desktops that tell. It may follow a button's action."""
    urgent: bool = False
    """It stays until it is answered, and passes Do Not Disturb, as far as the desktop allows."""


class UndeliveredError(Exception):
    """Nothing took the notification. The message says why, and what to do."""


class Notifier(Protocol):
    """Called from one worker thread. A call may block, for a few seconds at most."""

    def show(self, notification: Notification) -> None:
        """Return once the desktop has taken it, or raise UndeliveredError."""

    def reword(self, notification: Notification) -> None:
        """As `show`, but only in the place of one with its key that the desktop still has."""

    def withdraw(self, key: str) -> None:
        """Take the pop-up with this key off the screen, if there is one."""

    def has_buttons(self) -> bool:
        """Whether the user can see a notification's buttons here."""

    def health(self) -> Health:
        """Never blocks, and is safe on any thread."""


class Sensor(StrEnum):
    IDLE = "idle"
    LOCK = "lock"
    SLEEP = "sleep"
    DND = "dnd"
    FULLSCREEN = "fullscreen"
    CALL = "call"
    SHARING = "sharing"
    PLAYING = "playing"


class Reading(Struct, frozen=True):
    value: bool | float | None
    """Seconds since the last input for IDLE, otherwise yes or no. None is unknown."""
    source: str = ""
    app: str = ""
    """The app behind a yes, where known. It is shown, and never stored or logged."""
    device: str = ""
    """For a call: "microphone" or "camera"."""
    problem: str = ""
    """Why it is unknown, and what to install."""
    good_for: float = 0.0
    """Seconds for which it need not be read again, as the listener will be told: of the end of a
    yes, or of idle time passing the alarm's mark in either direction."""
    awaited_for: float = 0.0
    """Seconds for which an answer that has not come yet is worth waiting for. The listener is told
    when it comes, and the next read has it."""


class Presence(Protocol):
    def read(
        self, sensors: Collection[Sensor], ignore: Collection[str] = ()
    ) -> Mapping[Sensor, Reading]:
        """Read these sensors afresh. Nothing counts that an app named in `ignore` does.

        Runs on the scheduler thread, so it never raises and takes half a second at most. A sensor
        that takes longer is unknown, with `awaited_for`, and holds up no further read. IDLE alone
        may be read at every wake, so that must need no child process and no hop to another thread.
        """

    def set_idle_alarm(self, seconds: float) -> None:
        """From the next read of IDLE, whose `good_for` says whether this system has alarms."""

    def watch_windows(self, on: bool) -> None:
        """From the next read of FULLSCREEN: announce it, at the cost of a wake as any window moves."""


class Desktop(Protocol):
    """One user's desktop session. Opening it is quick and never waits for a service."""

    @property
    def tray(self) -> Tray: ...

    @property
    def notifier(self) -> Notifier: ...

    @property
    def presence(self) -> Presence: ...

    def open_path(self, path: str) -> None:
        """Open a file or a link in the user's own program for it, or raise UserError."""

    def close(self) -> None:
        """Let go of everything, within half a second."""
