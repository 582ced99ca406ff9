"""Draw the pop-ups' icons into traynotify/assets: `python -m assets.draw_reminder_icons`.

They share the drop's look: a gradient, a darker rim and a gleam. Lengths are in sixteenths.
"""

import math
from itertools import pairwise

from PIL import Image, ImageChops, ImageOps

from assets import draw_icon
from assets.draw_icon import CANVAS, MARGIN, gradient
from traynotify.desktop.icon import Stencil, shrink
from traynotify.desktop.reminder_icons import icon_file

RIM = 0.5
Point = tuple[float, float]
Colours = tuple[str, str]  # at the top, and at the bottom


def disc(x: float, y: float, radius: float) -> Image.Image:
    stencil = Stencil(CANVAS)
    stencil.disc(x, y, radius, 255)
    return stencil.mask


def line(points: list[Point], width: float) -> Image.Image:
    stencil = Stencil(CANVAS)
    for start, end in pairwise(points):
        stencil.stroke(*start, *end, width, 255)
    return stencil.mask


def area(points: list[Point]) -> Image.Image:
    stencil = Stencil(CANVAS)
    stencil.polygon(points, 255)
    return stencil.mask


def arc(x: float, y: float, radius: float, start: int, end: int) -> list[Point]:
    """Degrees run clockwise from three o'clock."""
    angles = map(math.radians, range(start, end + 1))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def curve(*controls: Point) -> list[Point]:
    """A Bézier curve."""

    def at(share: float) -> Point:
        points = [complex(*point) for point in controls]
        while len(points) > 1:
            points = [one + (other - one) * share for one, other in pairwise(points)]
        return points[0].real, points[0].imag

    return [at(step / 60) for step in range(61)]


def mirrored(half: list[Point]) -> list[Point]:
    return half + [(16 - x, y) for x, y in reversed(half)]


class Painting:
    def __init__(self) -> None:
        self.image = Image.new("RGBA", (CANVAS, CANVAS))

    def fill(self, shape: Image.Image, colours: Colours) -> None:
        self.image.paste(gradient(*colours), mask=shape)

    def rounded(self, outline: list[Point], colours: Colours, rim: Colours) -> None:
        """Fill an outline and draw a rim around it, which rounds its corners."""
        self.fill(line([*outline, outline[0]], 2 * RIM), rim)
        self.fill(area(outline), colours)

    def gleam(self, points: list[Point], widest: float = 0.36) -> None:
        """A streak of light that widens towards its last point."""
        stencil = Stencil(CANVAS)
        for step, point in enumerate(points):
            stencil.disc(*point, 0.12 + (widest - 0.12) * step / len(points), 210)
        self.image.paste("white", mask=stencil.mask)


def pill(painting: Painting) -> None:
    axis = [(4.7, 11.3), (11.3, 4.7)]
    inside = line(axis, 7 - 2 * RIM)
    painting.fill(line(axis, 7), ("#f2607a", "#b81e45"))
    painting.fill(inside, ("#ffffff", "#ffc9d3"))
    lower_half = ImageChops.darker(inside, area([(0, 0), (16, 16), (0, 16)]))
    painting.fill(lower_half, ("#ff9aa6", "#e02b55"))
    painting.fill(line([(5.8, 5.8), (10.2, 10.2)], RIM), ("#f2607a", "#b81e45"))
    painting.gleam(curve((3.1, 12.2), (2.3, 10.8), (3.6, 9.6), (5.2, 8.1)))


def eye(painting: Painting) -> None:
    lids = curve((0.6, 8), (4, 1.5), (12, 1.5), (15.4, 8))
    lids += [(16 - x, 16 - y) for x, y in lids]
    painting.rounded(lids, ("#ffffff", "#b9efe8"), rim=("#20c4b4", "#06766f"))
    painting.fill(disc(8, 8, 3.8), ("#14ab9f", "#05645f"))
    painting.fill(disc(8, 8, 3.8 - RIM), ("#049088", "#46ecd2"))
    painting.fill(disc(8, 8, 1.8), ("#0b3d45", "#0b3d45"))
    painting.fill(disc(6.7, 6.7, 0.9), ("white", "white"))


def stretch(painting: Painting) -> None:
    limbs = [
        (curve((2.6, 2.6), (3.8, 7.7), (11.6, 8.2), (13.6, 3.0)), 2.4),
        (curve((8, 7.4), (8, 8.6), (7.9, 9.7)), 3.8),
        (curve((7.3, 10), (6.2, 12.4), (4.9, 14.6)), 2.5),
        (curve((8.5, 10), (10.4, 11.6), (11.1, 14.6)), 2.5),
    ]
    for inset, colours in ((0, ("#36b552", "#14753a")), (RIM, ("#a5ee86", "#27ab4e"))):
        painting.fill(disc(8.1, 2.7, 2.25 - inset), colours)
        for path, width in limbs:
            painting.fill(line(path, width - 2 * inset), colours)
    painting.gleam(arc(8.1, 2.7, 1.1, 170, 250), widest=0.26)


def bell(painting: Painting) -> None:
    rim = "#eda00c", "#b86200"
    for x, y, radius in ((8, 1.5, 1.2), (8, 13.6, 2.1)):
        painting.fill(disc(x, y, radius), rim)
        painting.fill(disc(x, y, radius - RIM), ("#ffd54a", "#ee8e0a"))
    flank = curve((8, 2.3), (5.2, 2.3), (3.7, 4.4), (3.7, 7))
    flank += curve((3.7, 7), (3.7, 10), (3, 10.6), (2, 11.7))
    painting.rounded(mirrored(flank), ("#ffee9c", "#ffab14"), rim)
    lip = [(2.1, 12.1), (13.9, 12.1)]
    painting.fill(line(lip, 2.1), rim)
    painting.fill(line(lip, 2.1 - 2 * RIM), ("#fff3b8", "#ffb929"))
    painting.gleam(curve((5.0, 8.8), (5.3, 7), (4.9, 4.9), (6.7, 3.9)))


def timer(painting: Painting) -> None:
    rim, case = ("#f5803a", "#bd3e0c"), ("#ffb070", "#f0601c")
    painting.fill(line([(8, 1.2), (8, 4)], 1.5), rim)
    painting.fill(line([(12, 5.2), (13.1, 4.1)], 1.7), rim)
    crown = [(6.7, 1.2), (9.3, 1.2)]
    painting.fill(line(crown, 1.9), rim)
    painting.fill(line(crown, 1.9 - 2 * RIM), case)
    painting.fill(disc(8, 9.4, 6.4), rim)
    painting.fill(disc(8, 9.4, 6.4 - RIM), case)
    painting.fill(disc(8, 9.4, 4.9), ("#ffffff", "#ffe6d2"))
    painting.fill(area([(8, 9.4), *arc(8, 9.4, 4.2, -90, 30)]), ("#ffc999", "#ff8a45"))
    hand = "#9c3308", "#9c3308"
    painting.fill(line([(8, 9.4), arc(8, 9.4, 3.7, 30, 30)[0]], 1), hand)
    painting.fill(disc(8, 9.4, 1), hand)


def moon(painting: Painting) -> None:
    crescent = arc(7.9, 8.2, 6.9, 15, 255) + arc(10.66, 5.44, 5.99, 49, 221)[::-1]
    painting.rounded(crescent, ("#d3cbff", "#6b5fe6"), rim=("#8f86f5", "#5145c9"))
    painting.gleam(arc(7.9, 8.2, 5.5, 112, 180))
    rays = [(0, -2.5), (2.5, 0), (0, 2.5), (-2.5, 0), (0, -2.5)]
    star = [point for a, b in pairwise(rays) for point in curve(a, (0, 0), b)]
    painting.rounded(
        [(11.7 + x, 4.4 + y) for x, y in star], ("#fff0a8", "#ffc533"), ("#f5b01e", "#d98200")
    )


def paintings() -> dict[str, Image.Image]:
    images = {"drop": draw_icon.paint()}
    for subject in (pill, eye, stretch, bell, timer, moon):
        subject(painting := Painting())
        images[subject.__name__] = ImageOps.expand(painting.image, MARGIN, (0, 0, 0, 0))
    return images


if __name__ == "__main__":
    for name, image in paintings().items():
        shrink(image, 256).save(icon_file(name), optimize=True)
        # Windows' balloons take no PNG file.
        shrink(image, 64).save(icon_file(name).with_suffix(".ico"), sizes=[(32, 32), (64, 64)])
