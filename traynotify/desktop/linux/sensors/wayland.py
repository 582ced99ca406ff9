"""Idle time, fullscreen windows, films and the lock, from a Wayland compositor."""

import contextlib
import time
from collections.abc import Callable, Iterable

from msgspec import Struct

from traynotify.desktop.linux.display.compositor import Compositor, array, string, words
from traynotify.desktop.linux.display.watching import Display, Line
from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.source import (
    UNTIL_TOLD,
    Answer,
    Evidence,
    IdleAlarm,
    Nudge,
    Source,
    UnreadableError,
    on_wayland,
    yes_if,
)
from traynotify.i18n import _

_WINDOW_LIST = "zwlr_foreign_toplevel_manager_v1"
_IDLE_NOTIFIER = "ext_idle_notifier_v1"
_IDLED = 0
# Version 2 adds the second request, whose timers no playing video keeps from running out.
_UNLESS_INHIBITED, _BY_INPUT_ALONE = 1, 2


class _WaylandSource(Source):
    name = "Wayland"

    def present(self) -> bool:
        return on_wayland()


def _timers(compositor: Compositor) -> Callable[[int], int]:
    """A function that starts an idle timer of so many milliseconds, and returns it."""
    seat = compositor.version("wl_seat") and compositor.bind("wl_seat", 1)
    if seat and (version := min(compositor.version(_IDLE_NOTIFIER), 2)):
        notifier = compositor.bind(_IDLE_NOTIFIER, version)
        request = _BY_INPUT_ALONE if version == 2 else _UNLESS_INHIBITED
        return lambda milliseconds: compositor.create(notifier, request, milliseconds, seat)
    if seat and compositor.version("org_kde_kwin_idle"):
        notifier = compositor.bind("org_kde_kwin_idle", 1)
        return lambda milliseconds: compositor.create(notifier, 0, seat, milliseconds)
    raise UnreadableError(
        _("This compositor does not tell idle time. It needs a version with ext-idle-notify.")
    )


class Idle(_WaylandSource):
    """Wayland has no idle counter, only timers that say "idle" and "resumed", and not when.

    Listening would wake the app whenever the user stopped typing. So the events wait in the socket
    until the next read, and the longest timer to have run out tells how long ago the input was, at
    the least. Only the alarm's timer is listened to, on a connection of its own, and it is exact.
    """

    _TIMERS = (1, 2, 3, 5, 10, 15, 20, 25, 30)
    _SOCKET_LASTS = 120.0
    """Seconds. A compositor drops a client that leaves several hundred events unread."""

    def __init__(self, display: Display, alarm: IdleAlarm) -> None:
        self.is_inhibited: bool | None = None
        """Whether an app keeps the screen awake, as of the last pause; None if none can tell."""
        self.lists_windows = False
        self._display, self._alarm = display, alarm
        self._compositor: Compositor | None = None
        self._seconds: dict[int, int] = {}
        self._inhibitable = 0
        self._run_out: set[int] = set()
        self._last_input: float | None = None
        self._line: Line | None = None
        self._alarm_set_to = 0.0
        self._last_input_by_alarm: float | None = None

    def read(self, timeout: float) -> Answer:
        if self._compositor:
            self._compositor.socket.allow(timeout)
        else:
            self._compositor = Compositor(timeout)
            self._start_timers(self._compositor)
        if self._alarm_set_to != self._alarm.seconds:
            self._set_alarm(timeout)
        by_alarm, now = self._last_input_by_alarm, time.monotonic()
        while self._compositor.socket.has_more():
            timer, opcode, _body = self._compositor.event()
            self._note(timer, opcode == _IDLED, now)
        # The margin keeps two timers that run out together from being seen one without the other.
        if self._inhibitable and any(self._seconds.get(each, 0) > 1 for each in self._run_out):
            self.is_inhibited = self._inhibitable not in self._run_out
        self.connected = True
        will_ring = self._line and self._line.is_open and self._display.is_listening
        self.good_for = self._SOCKET_LASTS if will_ring else 0.0
        return now - min(self._last_input or now, by_alarm or now)

    def close(self) -> None:
        self._drop_alarm()
        if self._compositor:
            self._compositor.close()
        self._compositor, self._last_input, self.connected = None, None, False
        self._inhibitable, self._run_out, self.is_inhibited = 0, set(), None

    def _start_timers(self, compositor: Compositor) -> None:
        start = _timers(compositor)
        self._seconds = {start(seconds * 1000): seconds for seconds in self._TIMERS}
        self.lists_windows = compositor.version(_WINDOW_LIST) >= 2
        if compositor.version(_IDLE_NOTIFIER) >= 2:
            notifier, seat = compositor.bind(_IDLE_NOTIFIER, 2), compositor.bind("wl_seat", 1)
            self._inhibitable = compositor.create(notifier, _UNLESS_INHIBITED, 1000, seat)
            self.is_inhibited = False

    def _note(self, timer: int, has_run_out: bool, now: float) -> None:
        if timer in self._seconds and has_run_out:
            self._last_input = min(self._last_input or now, now - self._seconds[timer])
        elif timer in self._seconds:
            self._last_input = None
        elif timer != self._inhibitable:
            return
        elif has_run_out:
            self.is_inhibited = False
        (self._run_out.add if has_run_out else self._run_out.discard)(timer)

    def _drop_alarm(self) -> None:
        if self._line:
            self._line.close()
        self._line, self._alarm_set_to, self._last_input_by_alarm = None, 0.0, None

    def _set_alarm(self, timeout: float) -> None:
        def take() -> None:
            sender, opcode, _body = compositor.event()
            if sender == timer:
                self._last_input_by_alarm = time.monotonic() - seconds if opcode == _IDLED else None
                self._alarm.ring()

        def end() -> None:
            self._last_input_by_alarm = None
            self._alarm.ring()

        self._drop_alarm()
        if seconds := self._alarm.seconds:
            compositor = Compositor(timeout)
            self._line = line = Line(compositor.socket, take, end)
            timer = _timers(compositor)(self._alarm.milliseconds)
            self._display.listen(line)
        self._alarm_set_to = seconds


class Inhibitors(_WaylandSource):
    """Wayland's own way to keep the screen awake: one timer runs out, and its twin does not."""

    _NAMELESS = Evidence(aliases=frozenset({"wayland"}))

    def __init__(self, idle: Idle, as_fullscreen: bool = False) -> None:
        self._idle = idle
        self.partial = self._as_fullscreen = as_fullscreen

    def present(self) -> bool:
        has_a_better_sign = self._as_fullscreen and self._idle.lists_windows
        return self._idle.is_inhibited is not None and not has_a_better_sign

    def read(self, timeout: float) -> Answer:
        return [self._NAMELESS] if self._idle.is_inhibited else []


class _Window(Struct):
    app_id: str = ""
    states: list[int] = []
    outputs: set[int] = set()


class Fullscreen(_WaylandSource):
    """Connects for each read, or every change of a window's title would be sent here."""

    _TOPLEVEL = 0
    _APP_ID, _OUTPUT_ENTER, _STATE = 1, 2, 4
    _MINIMISED, _ACTIVE, _FULLSCREEN = 1, 2, 3

    def read(self, timeout: float) -> Answer:
        with contextlib.closing(Compositor(timeout)) as compositor:
            if compositor.version(_WINDOW_LIST) < 2:  # the first to know of fullscreen
                return None
            count = compositor.count("wl_output")
            outputs = {compositor.bind("wl_output", 1, which) for which in range(count)}
            windows = self._windows(compositor)
        # Nothing says which workspace shows. On the monitor in use, it is the active window's.
        in_use = [each.outputs for each in windows if self._ACTIVE in each.states]
        others = outputs.difference(*in_use) if len(outputs) > 1 else set()
        return [
            app_finding(each.app_id)
            for each in windows
            if self._FULLSCREEN in each.states
            and self._MINIMISED not in each.states
            and (self._ACTIVE in each.states or each.outputs & others)
        ]

    def _windows(self, compositor: Compositor) -> Iterable[_Window]:
        manager, windows = compositor.bind(_WINDOW_LIST, 2), dict[int, _Window]()
        for sender, opcode, body in compositor.roundtrip():
            if (sender, opcode) == (manager, self._TOPLEVEL):
                windows[words(body)[0]] = _Window()
            elif sender in windows and opcode == self._APP_ID:
                windows[sender].app_id = string(body)
            elif sender in windows and opcode == self._OUTPUT_ENTER:
                windows[sender].outputs.update(words(body))
            elif sender in windows and opcode == self._STATE:
                windows[sender].states = words(array(body))
        return windows.values()


class Locked(_WaylandSource):
    """Hyprland's lockers tell logind nothing, but the compositor has a protocol for it."""

    name = "hyprland-lock-notify"
    _NOTIFIER = "hyprland_lock_notifier_v1"
    _GET_NOTIFICATION, _LOCKED = 1, 0

    def __init__(self, display: Display) -> None:
        self._display = display
        self._is_offered, self._is_locked = True, False
        self._line: Line | None = None

    def present(self) -> bool:
        return self._is_offered and super().present() and self._display.is_listening

    def watch(self, nudge: Nudge) -> None:
        self._nudge = nudge

    def read(self, timeout: float) -> Answer:
        if not (self._line and self._line.is_open):
            self._subscribe(Compositor(timeout))
        self.good_for = UNTIL_TOLD
        return yes_if(self._is_locked) if self._is_offered else None

    def close(self) -> None:
        if self._line:
            self._line.close()

    def _subscribe(self, compositor: Compositor) -> None:
        def take() -> None:
            sender, opcode, _body = compositor.event()
            if sender == notification:
                self._is_locked = opcode == self._LOCKED
                self._nudge()

        self._line = line = Line(compositor.socket, take, self._nudge)
        if not compositor.version(self._NOTIFIER):
            self._is_offered = False
            line.close()
            return
        notifier = compositor.bind(self._NOTIFIER, 1)
        notification = compositor.create(notifier, self._GET_NOTIFICATION)
        told = [
            opcode for sender, opcode, _body in compositor.roundtrip() if sender == notification
        ]
        self._is_locked = told[-1:] == [self._LOCKED]
        self._display.listen(line)
