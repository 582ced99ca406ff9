import pytest
from PIL import Image

from traynotify.desktop.reminder_icons import ICON_NAMES, icon_file


@pytest.mark.parametrize("name", ICON_NAMES)
@pytest.mark.parametrize(("suffix", "size"), [(".png", 256), (".ico", 64)])
def test_each_icon_ships_on_a_clear_ground(name, suffix, size):
    with Image.open(icon_file(name).with_suffix(suffix)) as image:
        assert image.size == (size, size)
        assert image.convert("RGBA").getchannel("A").getextrema() == (0, 255)
