"""Dragging in the weekly grid, and going back in the set-up."""

import pytest

from tests.window.browsing import drag, enter, held, press, see
from tests.window.visitor import choose, setting


@pytest.mark.parametrize(
    ("hours", "drags", "saturday", "sunday"),
    [
        ({}, [("sat", 9, 12)], "09:00 12:00", ""),
        ({}, [("sat", 12.1, 8.9)], "09:00 12:00", ""),
        ({}, [("sat", 22, 6, "sun")], "22:00 06:00", ""),
        ({}, [("sat", 22, 24), ("sun", 0, 6)], "22:00 06:00", ""),
        ({}, [("sun", 0, 6), ("sat", 22, 24)], "22:00 06:00", ""),
        ({}, [("sat", 0, 24), ("sun", 0, 6)], "00:00 00:00", "00:00 06:00"),
        ({"sat": "22:00-04:00"}, [("sun", 2, 18)], "22:00 04:00", "02:00 18:00"),
        ({"sat": "22:00-04:00", "sun": "9:00-17:00"}, [("sun", 17, 0)], "22:00 04:00", ""),
        ({"sat": "22:00-04:00"}, [("sun", 3, 4)], "22:00 03:00", ""),
        ({"sat": "22:00-04:00"}, [("sat", 22, 24)], "", "00:00 04:00"),
    ],
)
def test_a_drag_gives_what_it_covers(tab, hours, drags, saturday, sunday):
    choose({"hours": {"wed": "09:00-17:00"} | hours})
    tab.goto("/welcome/hours")
    for each in drags:
        drag(tab, *each)
    assert [held(tab, "hours.sat"), held(tab, "hours.sun")] == [saturday, sunday]


def test_a_first_drag_replaces_its_own_days_suggestion_and_no_night(tab):
    tab.goto("/welcome/hours")
    drag(tab, "sat", 22, 4, "sun")
    assert drag(tab, "sun", 12, 18) == "12:00 18:00"
    drag(tab, "sun", 21, 2, "mon")
    press(tab, "Next")
    tab.locator(".notice.good").wait_for()
    assert setting("hours") == {
        "mon-fri": "08:00-23:00",
        "sat": "22:00-04:00",
        "sun": "12:00-18:00, 21:00-02:00",
    }


def test_hours_are_entered_by_keyboard_and_half_a_time_is_no_empty_one(tab):
    choose({"hours": {"mon": "13:00-18:00"}, "sleep.bedtime": "23:00"})
    tab.goto("/settings")
    tab.locator("[id='add-hours.mon']").press("Enter")
    for key in (*"1000A", "Tab", *"1130A"):
        tab.keyboard.press(key)
    tab.get_by_label("Bedtime", exact=True).press("Backspace")
    tab.keyboard.press("Enter")
    see(tab, "Fill in all of this")
    tab.keyboard.type("10\n")
    tab.locator(".notice.good").wait_for()
    assert setting("hours") == {"mon": "10:00-11:30, 13:00-18:00"}
    assert setting("sleep.bedtime") == "22:00"


def test_going_back_in_the_set_up_keeps_what_was_entered(tab):
    tab.goto("/welcome")
    for label in ("Pills", "Bedtime"):
        tab.get_by_label(label).check()
    enter(tab, "pills.at", "08:00", "20:00")
    press(tab, "Next")
    drag(tab, "tue", 9, 12)
    tab.locator(".steps").get_by_role("link", name="Reminders").click()
    tab.wait_for_url("**/welcome")
    assert (held(tab, "pills.at"), held(tab, "bedtime")) == ("08:00 20:00", "on")
    press(tab, "Next")
    see(tab, "When may reminders come?")
    assert held(tab, "hours.tue") == "09:00 12:00"
    press(tab, "Next")
    see(tab, "When do you want to be in bed?")
    enter(tab, "bedtime", "22:15")
    tab.go_back()
    press(tab, "Next")
    see(tab, "Wind-down at 21:15")
    assert (setting("hours")["tue"], setting("sleep.bedtime")) == ("09:00-12:00", None)
