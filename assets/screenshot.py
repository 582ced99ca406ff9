"""Take the README's picture on a real, throw-away desktop: `python -m assets.screenshot`.

Needs the packages of tests/real_desktop/desktop.sh, and xdotool and x11-xserver-utils.
"""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until

TARGET = Path(__file__).with_name("screenshot.png")
NOTIFYD = ("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf.SetProperty", "ssv")


def main() -> None:
    os.environ["DESKTOP_SIZE"] = "680x560"
    afternoon = f"Etc/GMT{(datetime.now(UTC).hour - 14 + 12) % 24 - 12:+}"
    with Desktop(panel="none") as desktop:
        desktop.env["TZ"] = afternoon
        for channel, key, value in (
            ("xfce4-panel", "/plugins/plugin-3/digital-layout", ("u", 3)),  # the time alone
            ("xfce4-panel", "/plugins/plugin-3/digital-time-font", ("s", "Sans 10")),
            ("xfce4-panel", "/plugins/plugin-3/digital-time-format", ("s", "  %R  ")),
            ("xfce4-notifyd", "/initial-opacity", ("d", 1.0)),
            ("xfce4-notifyd", "/notify-location", ("u", 0)),  # top left
        ):
            desktop.call(*NOTIFYD, channel, key, value)
        desktop.start("panel")
        desktop.run("xsetroot", "-solid", "#35607f")

        desktop.command("autostart", "on")  # or it would ask
        desktop.launch({"water": {"goal": "2 l"}})
        welcome = desktop.notifications.wait("Welcome")
        desktop.command("config", "set", "sleep.bedtime", "23:00")
        until(lambda: welcome.closed)
        desktop.command("drink", "750ml")
        desktop.command("remind", "water")
        until(desktop.popups_on_screen)
        _, top, _, height = desktop.open_menu()
        time.sleep(1)  # for the last fade
        screen = desktop.screenshot()
        screen.crop((0, 0, screen.width, top + height + 24)).save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
