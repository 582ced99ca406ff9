"""Smooth shapes, as masks. Pillow draws jagged edges, so each is drawn larger and then shrunk."""

import math
from functools import cache

from PIL import Image, ImageDraw

_FINE = 4


def rounded(width: int, height: int, radius: float) -> Image.Image:
    mask = Image.new("L", (width, height), 255)
    side = min(round(radius), width // 2, height // 2)
    disc = _disc(2 * side)
    for x, left in ((0, 0), (side, width - side)):
        for y, top in ((0, 0), (side, height - side)):
            mask.paste(disc.crop((x, y, x + side, y + side)), (left, top))
    return mask


def arc(size: int, thickness: int, share: float) -> Image.Image:
    """That share of a ring, clockwise from the top, with round ends."""
    if share >= 1:
        return _ring(size, thickness)
    mask = Image.new("L", (size, size))
    if share <= 0:
        return mask
    wedge = Image.new("1", (size, size))
    ImageDraw.Draw(wedge).pieslice((-size, -size, 2 * size, 2 * size), -90, 360 * share - 90, 1)
    mask.paste(_ring(size, thickness), mask=wedge)
    for angle in (0, math.tau * share):  # the ends also cover the wedge's jagged edges
        reach = (size - thickness) / 2
        _dot(mask, reach * (1 + math.sin(angle)), reach * (1 - math.cos(angle)), thickness)
    return mask


def _dot(mask: Image.Image, left: float, top: float, size: int) -> None:
    fine = Image.new("L", ((size + 1) * _FINE,) * 2)
    fine.paste(_disc(size * _FINE), (round(left % 1 * _FINE), round(top % 1 * _FINE)))
    mask.paste(255, (int(left), int(top)), fine.reduce(_FINE))


@cache
def _disc(size: int) -> Image.Image:
    fine = Image.new("L", (size * _FINE,) * 2)
    ImageDraw.Draw(fine).ellipse((0, 0, fine.width - 1, fine.height - 1), 255)
    return fine.reduce(_FINE)


@cache
def _ring(size: int, thickness: int) -> Image.Image:
    ring = _disc(size).copy()
    ring.paste(0, (thickness, thickness), _disc(size - 2 * thickness))
    return ring
