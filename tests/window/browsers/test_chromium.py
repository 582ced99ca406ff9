"""The window in real Chromium, beside the real app on a real desktop."""

import contextlib
import json
import os
from datetime import UTC, datetime

import pytest

from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until
from tests.window import sample
from tests.window.browsing import Window, drag, enter, press, see, watched
from traynotify.core.clock.localtime import DAY
from traynotify.store.paths import Folders
from traynotify.window.forms.controls import WEEKDAYS
from traynotify.window.server.browser import write_redirect

pytestmark = pytest.mark.desktop

# The rules whose outcome depends on the colours or the width.
BY_LOOKS = ["color-contrast", "link-in-text-block", "target-size"]


@contextlib.contextmanager
def visit(browser, window, start):
    """Arrives as a user does, through the redirect file."""
    redirect = write_redirect(Folders(*[window.home] * 5), window.link(start))
    with watched(browser.new_page(base_url=f"{window.access.root}/")) as page:
        page.goto(redirect.as_uri(), wait_until="commit")
        page.wait_for_url(f"{window.access.root}/{start}")
        yield page


@pytest.fixture(autouse=True)
def own_redirect_file(monkeypatch):
    """Whatever the user's own browser is, the file stays in the test's folder."""
    monkeypatch.setenv("BROWSER", "true")


def test_from_the_welcome_to_a_shift_plan(browser):
    night = datetime.now(UTC).date() - 2 * DAY
    with Desktop() as desktop, Window(desktop.env) as window:
        desktop.launch({"zone": "UTC"}, env={"BROWSER": "true"})

        def ask(*command):
            return json.loads(desktop.command(*command, "--json").stdout)

        with visit(browser, window, "welcome") as page:
            desktop.notifications.wait("Welcome")
            page.get_by_label("Bedtime").check()
            press(page, "Next")
            see(page, "When may reminders come?")
            enter(page, "hours.mon", "00:00", "00:00")
            press(page, "Use Monday's hours all week")
            press(page, "Next")
            page.get_by_label("Bedtime", exact=True).fill("23:30")
            see(page, "Wind-down at 22:30, every day")
            press(page, "Yes, remind me")
            press(page, "Keep a diary")
            press(page, "Finish")
            page.wait_for_url("**/today")
            chosen = ask("config", "get")
            assert (chosen["hours"], chosen["sleep"]["bedtime"]) == ("00:00-24:00", "23:30")

            page.get_by_label("Amount").fill("330")
            page.keyboard.press("Enter")
            see(page, "Logged 330 ml")
            until(lambda: desktop.menu().find("Today: 330 ml"), "the drink in the menu")
            press(page, "Pause")
            press(page, "Until resumed")
            page.get_by_role("heading", name="Paused until you resume").wait_for()
            assert page.evaluate("document.activeElement.textContent") == "Resume"
            desktop.click("Resume")
            page.get_by_role("button", name="Pause", exact=True).wait_for()  # live

            desktop.click("Settings")
            redirect = desktop.home / "window.html"
            until(lambda: "page=settings" in redirect.read_text(), "the menu to open the window")
            page.goto(redirect.as_uri(), wait_until="commit")
            page.wait_for_url("**/settings")
            assert not desktop.menu().find("Water at 09:45 on")
            for day in WEEKDAYS:
                enter(page, f"hours.{day}")
            later = WEEKDAYS[(datetime.now(UTC).weekday() + 3) % 7]
            assert drag(page, later, 9, 17) == "09:00 17:00"
            page.locator("#preview").get_by_text("09:45").wait_for()
            press(page, "Save")
            see(page, "Saved.")
            until(
                lambda: desktop.menu().find("Water at 09:45 on"),
                "the menu to follow the hours",
            )

            desktop.command("sleep", "edit", str(night), "--goodnight", "23:00", "--morning", "6")
            page.get_by_role("link", name="Sleep").first.click()
            page.locator("rect.night").click()
            page.get_by_label("Morning").fill("07:15")
            press(page, "Save")
            page.wait_for_url("**/sleep")
            assert ask("sleep", "show", str(night))["window_minutes"] == 495

            page.get_by_label("Target").fill("22:30")
            press(page, "Preview")
            press(page, "Start the plan")
            page.get_by_role("button", name="Cancel the plan").wait_for()
            until(
                lambda: desktop.menu().find("Bedtime 23:15: stage 1 of 4"), "the plan in the menu"
            )


def serious_faults(page, rules=None):
    from axe_playwright_python.sync_playwright import Axe

    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = page.evaluate("options => axe.run(options).then(each => each.violations)", options)
    return [
        (fault["id"], [node["html"][:150] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def test_every_page_is_accessible_and_fits_360_pixels(browser):
    """Light and wide, then dark and narrow, with everything unfolded."""
    now = datetime.now(UTC)
    paths = (
        *("/today", "/history", "/history/erase", "/sleep", "/calendar", "/checks", "/settings"),
        *("/phone", "/sync", f"/history/day/{now.date() - DAY}"),
        *(f"/sleep/night/{now.date() - 2 * DAY}", "/welcome", "/welcome/bedtime", "/welcome/diary"),
        *("/welcome/hours", "/welcome/start", "/history/import", "/settings/reminder?name=water"),
    )
    with Desktop(panel="none") as desktop, Window(desktop.env) as window:
        sample.fill(desktop.home, now, zone="UTC", reminders={"W" * 60: {"every": "1h"}})
        desktop.command("check", "trust", "--yes")
        desktop.command("sleep", "shift", "start", "--to", "22:30", "--confirm")
        desktop.launch()
        with visit(browser, window, "checks") as page:
            press(page, "Run them now")
            see(page, "The disk is 86% full")
            assert "echo" not in page.content()
            for path in paths:
                page.goto(path)
                page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
                for scheme, width, rules in (("light", 1200, None), ("dark", 360, BY_LOOKS)):
                    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
                    page.set_viewport_size({"width": width, "height": 800})
                    assert serious_faults(page, rules) == [], (path, scheme)
                    assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_an_error_takes_the_focus_and_an_expired_page_says_how_to_get_a_new_one(browser, home):
    with Window(os.environ) as window, visit(browser, window, "settings") as page:
        page.get_by_label("Snooze for").fill("soon")
        page.keyboard.press("Enter")
        page.locator("#field-snooze[aria-invalid]:focus").wait_for()
        assert page.get_by_label("Snooze for").input_value() == "soon"
        window.stop()
        page.locator("#field-snooze").dispatch_event("input")  # a refresh may have covered it
        page.get_by_role("dialog").get_by_text("traynotify open").wait_for()


CUT_REPLIES = """() => {
  const start = (body) => body.error(new TypeError("network error"));
  window.fetch = async () => new Response(new ReadableStream({ start }));
}"""


def test_a_reply_that_is_cut_short_counts_as_none_and_the_edit_stays(browser, home):
    with Window(os.environ) as window, visit(browser, window, "settings") as page:
        page.get_by_label("Snooze for").fill("7m")
        page.evaluate(CUT_REPLIES)
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_text("traynotify open").wait_for(timeout=10_000)
        assert page.locator("#field-snooze").input_value() == "7m"
