import pytest

from assets.draw_tray_icons import ICONS, pixels
from traynotify.desktop.linux.pixmaps import SIZES, pixmaps
from traynotify.desktop.protocols import Icon, Shape


def test_frames_are_argb_in_every_size():
    frames = pixmaps(Icon(Shape.DUE, level=5))
    assert [(w, h, len(data)) for w, h, data in frames] == [(s, s, s * s * 4) for s in SIZES]
    beside_the_mark = (10 * 16 + 4) * 4
    assert frames[0][2][beside_the_mark:][:4].hex() == "ffdc6a00"


@pytest.mark.parametrize("icon", ICONS, ids=str)
def test_what_is_shipped_is_what_the_code_draws(icon):
    shipped = b"".join(data for _width, _height, data in pixmaps(icon))
    differences = [abs(one - other) for one, other in zip(shipped, pixels(icon), strict=True)]
    # Releases of Pillow differ a little at the edges.
    assert sum(differences) / len(differences) < 0.5, "run `python -m assets.draw_tray_icons`"
