"""The geometry of charts, which templates/charts.html draws as SVG.

Across is in percent and down is in pixels, so a chart fits any width while its text keeps its size.
"""

import math
from collections.abc import Sequence

from msgspec import Struct

from traynotify.core.clock.localtime import HOUR, time_at
from traynotify.core.language import wording

PLOT_HEIGHT = 168


class Bar(Struct, frozen=True):
    x: float
    width: float
    y: float
    height: float
    style: str
    hint: str = ""
    link: str = ""
    label: str = ""
    """Written on it, where the chart is wide."""


class Dot(Struct, frozen=True):
    x: float
    y: float
    style: str
    hint: str = ""
    link: str = ""


class Tick(Struct, frozen=True):
    at: float
    text: str
    style: str = ""
    """"minor" is left out of a narrow chart."""


class Chart(Struct, kw_only=True):
    title: str
    height: int
    columns: Sequence[str]
    rows: list[Sequence[str]] = []
    """The same data as a table."""
    bars: list[Bar] = []
    dots: list[Dot] = []
    across: list[Tick] = []
    down: list[Tick] = []
    verticals: list[Tick] = []
    horizontals: list[Tick] = []


class ClockAxis(Struct, frozen=True):
    """From one hour to another, counted from a midnight. They may run past 24."""

    first: int
    last: int

    def x(self, hours: float) -> float:
        return (
            100 * (min(max(hours, self.first), self.last) - self.first) / (self.last - self.first)
        )

    def bar(self, start: float, end: float, y: float, height: float, *look: str) -> Bar:
        return Bar(self.x(start), max(self.x(end) - self.x(start), 0.3), y, height, *look)

    def ticks(self) -> list[Tick]:
        """The ends carry no label, which would stick out of the chart."""
        step = 2 if self.last - self.first <= 16 else 3 if self.last - self.first <= 27 else 6
        hours = [hour for hour in range(self.first + 1, self.last) if hour % step == 0]
        return [
            Tick(
                self.x(hour), wording.clock(time_at(hour * HOUR)), "minor" * (hour % (2 * step) > 0)
            )
            for hour in hours
        ]


def round_steps(highest: float) -> list[int]:
    """From zero, in at most four round steps, to `highest` or just above."""
    rough = max(highest / 4, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [count * step for count in range(max(math.ceil(highest / step), 1) + 1)]


def level(value: float, top: float) -> float:
    return PLOT_HEIGHT * (1 - value / top)


def middle(index: int, count: int) -> float:
    return 100 * (index + 0.5) / count


def column(index: int, count: int, y: float, *look: str) -> Bar:
    width = 100 / count * (0.5 if count <= 7 else 0.7 if count <= 62 else 1)
    return Bar(middle(index, count) - width / 2, width, y, PLOT_HEIGHT - y, *look)
