"""The icon that Linux's panels get, whose colours nobody can know."""

import pytest
from PIL import Image

from tests.desktop.test_icon import LEVELS, STATES, luminance
from traynotify.desktop.linux.pixmaps import pixmaps

PANELS = {"light": "#f6f5f4", "dark": "#2b2b2b", "GNOME": "#000000", "waybar": "#2980b9"}


@pytest.mark.parametrize("panel", PANELS)
def test_at_16_px_every_icon_has_an_outlines_worth_of_clear_pixels(panel):
    """Clear is 3 to 1, which WCAG asks of graphics."""
    background = Image.new("RGBA", (16, 16), PANELS[panel])
    behind = luminance(background.getpixel((0, 0))) + 0.05
    for icon in (*LEVELS, *STATES):
        drop = Image.frombytes("RGBA", (16, 16), pixmaps(icon)[0][2], "raw", "ARGB")
        colours = Image.alpha_composite(background, drop).getcolors()
        ratios = [(count, (luminance(colour) + 0.05) / behind) for count, colour in colours]
        assert sum(count for count, ratio in ratios if not 1 / 3 < ratio < 3) >= 16, icon
