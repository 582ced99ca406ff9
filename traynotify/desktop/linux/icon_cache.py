"""Every picture that the tray icon can show, drawn once by a child so that Pillow stays out."""

import logging
import os
import sys
import zlib
from pathlib import Path

import msgspec

from traynotify.desktop.launch import is_frozen
from traynotify.desktop.linux import programs
from traynotify.desktop.protocols import ICON_LEVELS, Icon, Shape
from traynotify.store.files import make_folder

log = logging.getLogger(__name__)

SIZES = (16, 22, 24, 32, 48, 64)
_FILE = "icons.cache"
_MAX_FILE_BYTES = 1 << 20
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as f; f.print_frames()"

_ICONS = [
    Icon(shape, level, attention)
    for shape in Shape
    for level in range(ICON_LEVELS + 1 if shape is Shape.WAITING else 1)
    for attention in (False, True)
]

Pixmap = tuple[int, int, bytes]
"""Width, height and ARGB bytes."""


class IconCache:
    def __init__(self, cache: Path) -> None:
        """Read the frames from `cache`, or draw them and try to keep them there."""
        file = cache / _FILE
        try:
            with file.open("rb") as stream:
                self._frames = _unpack(stream.read(_MAX_FILE_BYTES))
        except (OSError, ValueError, msgspec.DecodeError):
            packed = _draw_elsewhere()
            self._frames = _unpack(packed)
            _keep(file, packed)

    def pixmaps(self, icon: Icon) -> list[Pixmap]:
        level = min(max(icon.level, 0), ICON_LEVELS) if icon.shape is Shape.WAITING else 0
        frame = self._frames[Icon(icon.shape, level, icon.attention)]
        return [
            (size, size, zlib.decompress(data)) for size, data in zip(SIZES, frame, strict=True)
        ]


def print_frames() -> None:
    sys.stdout.buffer.write(_draw())


def _draw_elsewhere() -> bytes:
    # A frozen build has no interpreter to start, so its first run does hold on to Pillow.
    if not is_frozen():
        try:
            packed = programs.run([sys.executable, "-c", _CHILD, *map(str, sys.path)], timeout=20)
            _unpack(packed)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            log.warning("No child process could draw the icon: %s", error)
        else:
            return packed
    return _draw()


def _draw() -> bytes:
    from PIL import Image

    from traynotify.desktop.icon import paint_on_white, shrink

    def argb(image: Image.Image) -> bytes:
        red, green, blue, alpha = image.split()
        return zlib.compress(Image.merge("RGBA", (alpha, red, green, blue)).tobytes(), 1)

    paintings = (paint_on_white(icon, 192) for icon in _ICONS)
    body = msgspec.msgpack.encode([[argb(shrink(p, size)) for size in SIZES] for p in paintings])
    return _seal(body) + body


def _unpack(packed: bytes) -> dict[Icon, list[bytes]]:
    seal, body = packed[:4], packed[4:]
    if seal != _seal(body):
        raise ValueError("the frames are damaged or out of date")
    return dict(zip(_ICONS, msgspec.msgpack.decode(body, type=list[list[bytes]]), strict=True))


def _seal(body: bytes) -> bytes:
    """A checksum of the frames, and of which code drew them."""
    source = Path(__file__).parents[1] / "icon.py"
    drawn_by = (source if source.exists() else Path(sys.executable)).stat()
    recipe = f"{drawn_by.st_mtime_ns} {drawn_by.st_size} {SIZES} {_ICONS}"
    return zlib.crc32(body, zlib.crc32(recipe.encode())).to_bytes(4)


def _keep(file: Path, packed: bytes) -> None:
    """The seal gives a torn write away, so this needs no temporary file."""
    try:
        make_folder(file.parent)
        file.unlink(missing_ok=True)
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(packed)
    except OSError as error:
        log.info("The icon will be drawn again at the next start: %s", error)
