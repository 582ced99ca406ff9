import itertools
from importlib.resources import files

import pytest
from PIL import Image, ImageChops, ImageStat

from traynotify.desktop.icon import draw
from traynotify.desktop.protocols import ICON_LEVELS, Icon, Shape

LEVELS = [Icon(Shape.WAITING, level) for level in range(ICON_LEVELS + 1)]
STATES = [Icon(shape) for shape in Shape if shape is not Shape.WAITING]


def outline(icon):
    return draw(icon, 16).getchannel("A")


def pixels_apart(one, other):
    return sum(ImageChops.difference(outline(one), outline(other)).histogram()[100:])


def luminance(colour):
    red, green, blue = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in colour[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_states_differ_by_shape_alone_at_16_px():
    for one, other in [*itertools.combinations(STATES, 2), *itertools.product(STATES, LEVELS)]:
        assert pixels_apart(one, other) >= 12, (one, other)


def test_the_drop_fills_with_each_level():
    ink = [ImageStat.Stat(outline(icon)).sum[0] for icon in LEVELS]
    assert all(less < more for less, more in itertools.pairwise(ink))


@pytest.mark.parametrize("shape", Shape)
def test_the_badge_changes_the_shape(shape):
    assert pixels_apart(Icon(shape), Icon(shape, attention=True)) >= 12


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize("panel", [(246, 245, 244), (43, 43, 43)])
def test_it_has_the_contrast_that_wcag_asks_of_graphics(shape, panel):
    darker, lighter = sorted(map(luminance, (draw(Icon(shape), 64).getpixel((32, 60)), panel)))
    assert (lighter + 0.05) / (darker + 0.05) >= 3


def test_a_template_is_the_same_shape_in_black():
    icon = Icon(Shape.WAITING, 4, attention=True)
    template = draw(icon, 36, template=True)
    assert template.convert("RGB").getbbox() is None
    assert template.getchannel("A") == draw(icon, 36).getchannel("A")


def test_the_apps_icon_ships_in_the_package():
    with (
        (files("traynotify") / "assets/traynotify.png").open("rb") as file,
        Image.open(file) as png,
    ):
        assert (png.size, png.mode) == ((256, 256), "RGBA")
