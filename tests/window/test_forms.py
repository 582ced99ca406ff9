"""What every form gets: it acts once, keeps what is typed, and asks before it destroys."""

from tests.window.browsing import press, refresh, see
from tests.window.visitor import choose, setting
from traynotify.app.client import open_files


def test_a_form_that_is_sent_again_acts_once(visitor):
    form = {"once": visitor.get("/today").values["once"][0], "amount": "300"}
    for _ in range(2):
        visitor.post("/today/drink", form)
    assert open_files().drunk_today() == 300
    visitor.post("/today/drink", form | {"once": visitor.get("/today").values["once"][0]})
    assert open_files().drunk_today() == 600


def test_a_double_click_acts_once_however_quick_the_reply(tab):
    tab.goto("/today")
    box = tab.get_by_role("button", name="Log a drink").bounding_box()
    tab.mouse.click(box["x"] + 9, box["y"] + 9)
    see(tab, "Logged 250 ml")
    tab.get_by_role("button", name="Log a drink").hover()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.get_by_label("Amount").first.fill("100")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Enter")
    see(tab, "Logged 100 ml")
    refresh(tab)
    assert open_files().drunk_today() == 350


def test_typing_outlives_another_forms_reply(tab):
    choose({"away_after": "7m"})
    tab.goto("/settings")
    tab.get_by_label("Snooze for").fill("3")
    press(tab, "Undo")
    see(tab, "Count a break after: 5 minutes")
    assert tab.get_by_label("Snooze for").input_value() == "3"
    press(tab, "Save")
    tab.locator("[data-unsaved]").wait_for(state="detached")
    assert (setting("snooze"), setting("away_after")) == ("3m", "5m")


def test_a_refresh_follows_a_page_whose_parts_come_and_go(tab):
    tab.goto("/today")
    choose({"water.log": False})
    refresh(tab)
    see(tab, "The water log is off.")


def test_a_destructive_button_asks_first(tab):
    choose({"reminders.tea.every": "1h"})
    tab.goto("/settings")
    tab.get_by_role("link", name="Tea").click()
    press(tab, "Delete")
    press(tab, "No, keep it")
    assert "tea" in setting("reminders")
    tab.get_by_role("button", name="Delete").dblclick()
    tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    tab.locator(".notice").wait_for()
    assert "tea" not in setting("reminders")
