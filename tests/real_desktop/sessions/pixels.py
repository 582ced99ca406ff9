"""Measures screenshots, for what only the panel's own drawing can tell."""

from PIL import Image, ImageChops, ImageFilter

from tests.desktop.test_icon import luminance

_LINE_HEIGHT = 30
_BLUE_HUES = range(145, 151)


def find_icon(screen, area):
    """The middle of the waiting drop, if it shows within this box."""
    hue, saturation, value = screen.crop(area).convert("HSV").split()
    is_vivid = ImageChops.darker(saturation, value).point(lambda level: 255 * (level > 130))
    is_blue = hue.point(lambda level: 255 * (level in _BLUE_HUES))
    found = ImageChops.darker(is_vivid, is_blue).filter(ImageFilter.BoxBlur(10))
    most = found.getextrema()[1]  # letters have blue fringes, but few
    if most > 5 and (box := found.point(lambda level: 255 * (level == most)).getbbox()):
        return area[0] + (box[0] + box[2]) // 2, area[1] + (box[1] + box[3]) // 2
    return None


def clear_around(screen, x, y):
    """How many pixels near this point have a contrast of 3 to 1 with the panel."""
    colours = screen.crop((x - 11, y - 11, x + 11, y + 11)).getcolors(22 * 22)
    panel = luminance(max(colours)[1]) + 0.05
    ratios = [(count, (luminance(colour) + 0.05) / panel) for count, colour in colours]
    return sum(count for count, ratio in ratios if not 1 / 3 < ratio < 3)


def menu_box(closed, opened):
    """The menu is what differs between the two, less its shadow."""
    changed = _differing(closed, opened)
    blank = ImageChops.subtract(changed, _ink(closed, opened)).filter(ImageFilter.MinFilter(7))
    return blank.getbbox()


def ink_in_first_line(closed, opened):
    """How many pixels of text the menu's first line has."""
    left, top, right, _ = menu_box(closed, opened)
    return _ink(closed, opened).crop((left + 4, top, right, top + _LINE_HEIGHT)).histogram()[255]


def _ink(closed, opened):
    changed = _differing(closed, opened)
    only_changes = Image.composite(opened.convert("RGBA"), Image.new("RGBA", opened.size), changed)
    _, paper = max(each for each in only_changes.getcolors(1 << 24) if each[1][3])
    return _differing(opened, Image.new("RGB", opened.size, paper[:3]))


def _differing(one, other):
    return ImageChops.difference(one, other).convert("L").point(lambda value: 255 * (value > 0))
