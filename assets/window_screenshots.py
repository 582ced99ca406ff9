"""Photograph the window: `python -m assets.window_screenshots FOLDER [--language de]`.

Every page is taken light and dark, narrow and wide, empty with the app stopped, and with a year of
data while it runs. Each page also gets a contact sheet. Without a folder, this takes the README's
picture. Needs chromium, and the packages of tests/real_desktop/desktop.sh.
"""

import argparse
import contextlib
import itertools
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from PIL import Image

from tests.real_desktop.bench import Desktop
from tests.window import sample
from tests.window.browsing import Window, chromium
from traynotify.i18n import LANGUAGES

README_PICTURE = Path(__file__).with_name("window.png")
WIDTHS = {"wide": 1200, "narrow": 360}
SCHEMES = ("light", "dark")
GAP = 16
PAGES = (
    *("today", "history", "history?by=month", "history?by=year", "history/erase"),
    "history/day/2999-12-31",  # a day ahead shows today
    *("sleep", "sleep/night", "checks", "settings", "welcome", "welcome/bedtime", "welcome/diary"),
    *("welcome/hours", "welcome/start", "history/import", "settings/reminder"),
)


@contextlib.contextmanager
def opened(browser, language: str, *, filled: bool) -> Iterator:
    afternoon = f"Etc/GMT{(datetime.now(UTC).hour - 14 + 12) % 24 - 12:+}"
    with Desktop() as desktop, Window(desktop.env | {"TZ": afternoon}) as window:
        desktop.env["TZ"] = afternoon
        if filled:
            sample.fill(desktop.home, datetime.now(ZoneInfo(afternoon)), language=language)
            desktop.command("check", "trust", "--yes", check=False)
            desktop.launch()
            desktop.command(
                "sleep", "shift", "start", "--from", "01:00", "--to", "23:00", "--confirm"
            )
            desktop.command("sleep", "shift", "advance")
        else:
            desktop.home.mkdir(exist_ok=True)
            (desktop.home / "settings.json").write_text(json.dumps({"language": language}))
        with browser.new_context(base_url=(link := window.link()).split("enter")[0]) as context:
            page = context.new_page()
            page.goto(link)
            page.wait_for_url("**/today")
            yield page


def photograph(page, address: str, stem: Path) -> None:
    page.goto(address)
    pictures = []
    for (size, width), scheme in itertools.product(WIDTHS.items(), SCHEMES):
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(color_scheme=scheme)
        path = f"{stem}-{size}-{scheme}.png"
        page.screenshot(path=path, full_page=True, animations="disabled")
        pictures.append(Image.open(path))
    edges = [0, *itertools.accumulate(each.width + GAP for each in pictures)]
    sheet = Image.new("RGB", (edges[-1] - GAP, max(each.height for each in pictures)), "gray")
    for picture, left in zip(pictures, edges, strict=False):
        sheet.paste(picture, (left, 0))
    sheet.save(stem.with_name(f"sheet-{stem.name}.png"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--page", action="append", choices=PAGES, help="only these")
    options = parser.parse_args()
    with chromium() as browser:
        if options.folder is None:
            with opened(browser, options.language, filled=True) as page:
                page.set_viewport_size({"width": WIDTHS["wide"], "height": 700})
                page.screenshot(path=README_PICTURE, full_page=True)
            return
        for data in ("empty", "year"):
            with opened(browser, options.language, filled=data == "year") as page:
                for address in options.page or PAGES:
                    name = address.replace("/", "-").replace("?by=", "-")
                    photograph(page, address, options.folder / f"{name}-{data}")


if __name__ == "__main__":
    main()
