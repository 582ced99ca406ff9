"""Plays scenes on a display: counts down between them, and follows pointer, keys and screens."""

import time

from traynotify.desktop.card.displays import Box, Display, Event
from traynotify.desktop.card.messages import ESCAPE, Scene
from traynotify.desktop.card.painter import Painter

_SHORTEST_FRAME = 1 / 20
_LONGEST_FRAME = 0.1  # also how long a new scene may lie unseen
_LOOKS_AT_SCREENS_EVERY = 1.0
_PAUSE_BEFORE_A_KEY = 1.0
"""Whoever was typing as the screen dimmed must not answer by accident."""


class Stage:
    def __init__(self, display: Display, scene: Scene, since: float) -> None:
        self._display = display
        self._monitors, self._monitor = display.monitors(), display.monitor()
        self._looked_at = self._typed_at = time.monotonic()
        self._is_dark = display.is_dark()
        self._is_dimmed = False
        self._box: Box | None = None
        self._hovered: str | None = None
        self._pressed: str | None = None
        self._design: object = None
        self.change(scene, since)

    def change(self, scene: Scene, since: float) -> None:
        """Show `scene`, whose `remaining` was true at the monotonic time `since`."""
        self._scene, self._since = scene, since
        dims = scene.style == "screen" and scene.phase != "warning"
        words = (
            scene.title,
            scene.suggestions,
            scene.note,
            scene.choices,
            scene.keys(),
            scene.language,
        )
        if (design := (dims, scene.phase, scene.total, words)) == self._design:
            return
        self._design = design
        self._painter = self._fitting_painter(large=dims)
        self._painter.paint(self._remaining(), self._hovered)
        box = self._in_the_middle() if dims else self._in_the_corner()
        if box == self._box:
            self._display.repaint(self._painter.picture, self._painter.body)
            return
        if dims != self._is_dimmed or (dims and not self._box):
            self._display.dim(dims)
            self._typed_at = time.monotonic()
        self._box, self._is_dimmed, self._hovered = box, dims, None
        self._display.show(self._painter.picture, box)

    def play(self) -> str | None:
        """Show one frame, and return what the user chose meanwhile."""
        self._follow_the_screens()
        if changed := self._painter.paint(self._remaining(), self._hovered):
            self._display.repaint(self._painter.picture, changed)
        pause = min(max(self._painter.seconds_per_step, _SHORTEST_FRAME), _LONGEST_FRAME)
        return next(filter(None, map(self._react, self._display.events(pause))), None)

    def _follow_the_screens(self) -> None:
        """By looking, since a panel moves some time after a monitor, and tells nobody."""
        if time.monotonic() - self._looked_at < _LOOKS_AT_SCREENS_EVERY:
            return
        self._looked_at = time.monotonic()
        if (monitors := self._display.monitors()) and monitors != self._monitors:
            self._monitors, self._monitor = monitors, self._display.monitor()
            self._design = self._box = None
            self.change(self._scene, self._since)

    def _answer_to(self, key: str) -> str | None:
        before, self._typed_at = self._typed_at, time.monotonic()
        if key == ESCAPE:
            return self._scene.escape
        if self._typed_at - before < _PAUSE_BEFORE_A_KEY:
            return None
        shown = (each.name for each in self._scene.choices if not each.hidden)
        return next((name for name in shown if self._scene.keys()[name] == key), None)

    def _remaining(self) -> float:
        passed = 0 if self._scene.phase == "waiting" else time.monotonic() - self._since
        return max(0, min(self._scene.remaining - passed, self._scene.total))

    def _react(self, event: Event) -> str | None:
        if event.kind == "key":
            return self._answer_to(event.key)
        self._hovered = self._painter.button_at(event.x, event.y)
        if event.kind == "press":
            self._pressed = self._hovered
        elif event.kind == "release":
            pressed, self._pressed = self._pressed, None
            return pressed if pressed == self._hovered else None
        return None

    def _fitting_painter(self, *, large: bool) -> Painter:
        """Smaller than the desktop's scale asks for, if the buttons would be off the monitor."""
        area, scale = self._monitor.work_area, self._monitor.scale
        painter = Painter(self._scene, scale, large=large, dark=self._is_dark)
        # More than once, since smaller text may wrap differently.
        while (
            room := min(area.width / painter.picture.width, area.height / painter.picture.height)
        ) < 1:
            scale *= min(room, 0.98)
            painter = Painter(self._scene, scale, large=large, dark=self._is_dark)
        return painter

    # A card that changes its height keeps its lower edge, since a hand may be on its way to a button.

    def _in_the_middle(self) -> Box:
        area, (width, height) = self._monitor.bounds, self._painter.picture.size
        top = area.top + (area.height - height) / 2
        if self._is_dimmed and self._box:
            top = max(self._box.bottom - height, area.top)
        return Box.at(area.left + (area.width - width) / 2, top, width, height)

    def _in_the_corner(self) -> Box:
        """The room for its shadow keeps it off the edges."""
        area, (width, height) = self._monitor.work_area, self._painter.picture.size
        return Box.at(area.right - width, area.bottom - height, width, height)
