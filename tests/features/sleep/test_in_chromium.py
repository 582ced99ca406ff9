"""The Sleep page, used as carelessly as it will be."""

import pytest

from tests.window.browsing import press, see
from tests.window.visitor import choose, setting
from traynotify.app.client import call
from traynotify.features.sleep.commands.diary import (
    CancelGoodnight,
    EditNight,
    Goodnight,
    ShowNight,
)
from traynotify.features.sleep.commands.plan import MovePlan


@pytest.fixture(autouse=True)
def diary(at):
    choose({"sleep.diary": True})


def stored(night):
    return call(ShowNight(night=night)).data


def test_a_mistaken_pair_and_a_mistaken_morning_leave_the_real_night_whole(tab, at):
    tab.goto("/sleep")
    for time, button, reply in (
        ("02 15:00", "Goodnight", "Noted for 15:00"),
        ("02 15:01", "Good morning", "Good morning. Noted"),
        ("02 22:00", "Goodnight", "Noted for 22:00"),
        ("02 22:01", "Take back Goodnight at 22:00", "Took back the goodnight"),
        ("02 23:00", "Goodnight", "Noted for 23:00"),
        ("02 23:40", "Good morning", "Good morning. Noted"),
        ("02 23:41", "Take back Good morning at 23:40", "Quiet until"),
        ("03 07:00", "Good morning", "Good morning. Noted"),
    ):
        at(f"2026-03-{time}")
        press(tab, button)
        see(tab, reply)
    assert stored("2026-03-02")["window_minutes"] == 480
    assert tab.locator("text.on-bar").text_content() == "8 h 0 min"


def test_a_page_left_open_takes_back_no_other_night(tab, at):
    call(EditNight(night="2026-03-01", goodnight="23:00"))
    at("2026-03-02 22:00")
    call(Goodnight())
    tab.goto("/sleep")
    call(CancelGoodnight())
    press(tab, "Take back Goodnight at 22:00")
    see(tab, "nothing was done")
    assert "T23:00" in stored("2026-03-01")["goodnight"]


def test_a_nights_form_writes_only_what_was_changed_and_never_deletes_unasked(tab):
    call(EditNight(night="2026-03-01", goodnight="22:00", morning="06:00"))
    tab.goto("/sleep/night/2026-03-01")
    see(tab, "8 h 0 min")
    call(EditNight(night="2026-03-01", morning="07:00"))
    tab.get_by_label("Goodnight").fill("23:00")
    press(tab, "Save")
    see(tab, "Saved. Sun, 1 Mar · 23:00 – 07:00")
    tab.goto("/sleep/night/2026-03-01")
    for label in ("Goodnight", "Morning"):
        tab.get_by_label(label).fill("")
    press(tab, "Save")
    see(tab, "use Delete")
    assert stored("2026-03-01")["window_minutes"] == 480
    press(tab, "Delete…")
    tab.locator("#agree").click()
    see(tab, "Deleted the night")


def test_a_diary_that_is_off_says_so_above_its_nights(tab):
    call(EditNight(night="2026-03-01", goodnight="22:00"))
    choose({"sleep.diary": False})
    for path in ("/sleep", "/sleep/night/2026-03-01"):
        tab.goto(path)
        see(tab, "The diary is off")


def test_a_plan_starts_as_typed_moves_once_and_ends_with_one_bedtime(tab):
    choose({"sleep.bedtime": "23:30", "sleep.weekend_bedtime": "01:00"})
    tab.goto("/sleep")
    tab.get_by_label("Target").fill("22:00")
    press(tab, "Preview")
    see(tab, "Start the plan")
    tab.get_by_label("Target").fill("22:45")
    press(tab, "Start the plan")
    tab.get_by_role("button", name="Continue to 23:00").dblclick()
    see(tab, "stage 2 of 3")
    press(tab, "Cancel the plan")
    press(tab, "No, keep it")
    tab.reload()
    call(MovePlan(move="advance"))
    press(tab, "Continue to 22:45")
    see(tab, "nothing was done")
    tab.reload()
    press(tab, "Finish the plan")
    see(tab, "instead of 01:00")
    assert (setting("sleep.bedtime"), setting("sleep.weekend_bedtime")) == ("22:45", None)


def test_the_page_switches_the_diary_off_and_keeps_its_nights(tab, cli):
    cli("sleep edit 2026-03-01 --goodnight 23:00 --morning 7:00")
    tab.goto("/sleep")
    press(tab, "Stop keeping a diary")
    see(tab, "new nights are not written down")
    assert (setting("sleep.diary"), stored("2026-03-01")["window_minutes"]) == (False, 480)


def test_the_set_up_offers_to_insist(tab):
    tab.goto("/welcome/bedtime")
    tab.get_by_label("Keep reminding me at bedtime").check()
    see(tab, "bedtime comes again every 15 minutes")
    press(tab, "Yes, remind me")
    see(tab, "Skip tonight")
    assert (setting("sleep.bedtime"), setting("sleep.insist")) == ("23:00", True)
