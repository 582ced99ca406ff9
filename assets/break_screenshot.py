"""Take the README's picture of the break card: `python -m assets.break_screenshot`.

Needs the packages of tests/real_desktop/desktop.sh, and xterm, xfwm4, wmctrl, x11-xserver-utils
and fonts-inter.
"""

import os
import time
from pathlib import Path

from PIL import Image

from tests.features.breaks.scenes import scene
from tests.real_desktop.bench import Desktop
from tests.real_desktop.break_card import Seat
from tests.real_desktop.waiting import until

TARGET = Path(__file__).with_name("break.png")
STRETCH = {"title": "Time to stretch", "suggestions": ("Roll your shoulders back, nice and slow.",)}


def main() -> None:
    os.environ["DESKTOP_SIZE"] = "1600x900"
    with Desktop(panel="none", notifier="none") as desktop:
        desktop.stop("openbox")
        desktop.spawn("xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off")  # shadows
        until(lambda: "Xfwm4" in desktop.run("wmctrl", "-m", check=False).stdout)
        desktop.run("sh", "-c", "echo Xft.dpi: 192 | xrdb -nocpp")
        seat = Seat(desktop, ("xterm", "-bg", "#35607f", "-fullscreen", "-e"))  # as a wallpaper
        shots = []
        for theme, shown in (
            ("light", scene()),
            ("dark", scene(total=300, remaining=125, **STRETCH)),
        ):
            seat.env["GTK_THEME"] = theme
            with seat.card(shown) as card:
                time.sleep(0.5)
                shots.append(desktop.screenshot().crop(card.box))
    picture = Image.new("RGB", (2 * shots[0].width, shots[0].height))
    for place, shot in enumerate(shots):
        picture.paste(shot, (place * shot.width, 0))
    picture.save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
