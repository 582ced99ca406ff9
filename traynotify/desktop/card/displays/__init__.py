"""Puts finished pictures on screen, without taking the keyboard: one module for each system.

There is no toolkit in between. Tk, the only small one, activates itself on macOS and Windows as it
starts, and on X11 knows neither monitors nor translucent pixels.
"""

from typing import Literal, NamedTuple, Protocol

from PIL.Image import Image

VEIL = (14, 20, 28)
VEIL_OPACITY = 0.86


class CannotDrawError(Exception):
    """Says why, in the user's words."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, left: float, top: float, width: float, height: float) -> "Box":
        x, y = round(left), round(top)
        return cls(x, y, x + round(width), y + round(height))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


class Monitor(NamedTuple):
    """In its own pixels, of which `scale` make one of the layout's."""

    bounds: Box
    work_area: Box
    scale: float


class Event(NamedTuple):
    """The pointer's place is in the card's pixels, and outside the card once it has left."""

    kind: Literal["move", "press", "release", "key"]
    x: float = -1
    y: float = -1
    key: str = ""
    """`ESCAPE` or a digit. Empty for any other key."""


class Display(Protocol):
    def monitors(self) -> list[Monitor]:
        """As they are now. Empty for a moment, while one replaces another."""

    def monitor(self) -> Monitor:
        """Choose the one for the card: where the pointer is."""

    def is_dark(self) -> bool:
        """Whether the user has chosen a dark look."""

    def show(self, picture: Image, box: Box) -> None:
        """Put the card on top, in place of any earlier one. The picture is RGBA."""

    def repaint(self, picture: Image, changed: Box) -> None: ...

    def dim(self, on: bool) -> None:
        """Veil every monitor and hear keys, afresh, or undo that. `show` follows."""

    def events(self, timeout: float) -> list[Event]:
        """Return as soon as there are any."""

    def close(self) -> None: ...
