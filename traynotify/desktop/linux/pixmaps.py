"""The tray's pictures, which are shipped ready-drawn so that Pillow stays out of its process."""

import io
import zlib
from pathlib import Path

from traynotify.desktop.launch import ICON
from traynotify.desktop.protocols import ICON_LEVELS, Icon, Shape

SIZES = (16, 22, 24, 32, 48, 64)

Pixmap = tuple[int, int, bytes]
"""Width, height and ARGB bytes."""


def file_of(icon: Icon) -> Path:
    """It holds the bytes of each size in turn, compressed with zlib."""
    level = f"-{min(max(icon.level, 0), ICON_LEVELS)}" if icon.shape is Shape.WAITING else ""
    return ICON.parent / "tray" / f"{icon.shape}{level}{'-badge' * icon.attention}.argb"


def pixmaps(icon: Icon) -> list[Pixmap]:
    """Raises OSError or zlib.error, as it may while the app is being upgraded."""
    pixels = io.BytesIO(zlib.decompress(file_of(icon).read_bytes()))
    return [(size, size, pixels.read(size * size * 4)) for size in SIZES]
