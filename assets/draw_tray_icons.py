"""Draw the Linux tray's icons into traynotify/assets: `python -m assets.draw_tray_icons`."""

import zlib

from PIL import Image

from traynotify.desktop.icon import paint_on_white, shrink
from traynotify.desktop.linux.pixmaps import SIZES, file_of
from traynotify.desktop.protocols import ICON_LEVELS, Icon, Shape

ICONS = [
    Icon(shape, level, attention)
    for shape in Shape
    for level in range(ICON_LEVELS + 1 if shape is Shape.WAITING else 1)
    for attention in (False, True)
]


def pixels(icon: Icon) -> bytes:
    painting = paint_on_white(icon, 192)
    channels = (shrink(painting, size).split() for size in SIZES)
    return b"".join(Image.merge("RGBA", (alpha, *rgb)).tobytes() for *rgb, alpha in channels)


if __name__ == "__main__":
    for each in ICONS:
        file_of(each).write_bytes(zlib.compress(pixels(each), 9))
