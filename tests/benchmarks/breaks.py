"""How soon the break card is up, and what a break leaves in the tray: `python -m tests.benchmarks.breaks`.

Needs the packages of tests/real_desktop/desktop.sh. Exits with 1 if it misses a bar.
"""

import statistics
import sys
import time

import psutil

from tests.benchmarks.bytecode import keep_bytecode
from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until

FIND_THE_CARD = "xdotool", "search", "--onlyvisible", "--classname", "traynotify-break"
BREAKS = 11
SLOWEST = 1.0
MAX_GROWTH = 256
"""KiB. Threads that have ended leave some pages with the allocator."""


def take_a_break(desktop, app):
    """The seconds from the click in the menu to the card, and the card's memory in MiB."""
    entry = until(lambda: desktop.menu().find("Take a break", "5 minutes"))
    began = time.monotonic()
    desktop.click_id(entry.id)
    while not desktop.run(*FIND_THE_CARD, check=False).stdout:
        assert time.monotonic() - began < 20, "no card came"
        time.sleep(0.01)
    took = time.monotonic() - began
    size = sum(each.memory_full_info().pss for each in app.children()) / 2**20
    desktop.click("On a break", "Skip")
    until(lambda: not app.children())
    return took, size


def main():
    keep_bytecode()
    with Desktop() as desktop:
        app = psutil.Process(desktop.launch({"hours": "00:00-24:00"}).pid)
        desktop.notifications.wait("Welcome")
        for _ in range(BREAKS):  # so that any click's own cost is not put down to the breaks
            desktop.click("Snooze", "5")
            time.sleep(0.2)
        time.sleep(2)
        sizes, taken = [app.memory_full_info().uss // 1024], []
        for _ in range(BREAKS):
            taken.append(take_a_break(desktop, app))
            time.sleep(0.5)
            sizes.append(app.memory_full_info().uss // 1024)
    took, size = map(statistics.median, zip(*taken, strict=True))
    print(f"Click to card: {took * 1000:.0f} ms. The card's process: {size:.0f} MiB (PSS).")
    print(f"The tray's own memory in KiB, before and after each break: {sizes}")
    return took > SLOWEST or sizes[-1] - sizes[0] > MAX_GROWTH


if __name__ == "__main__":
    sys.exit(main())
