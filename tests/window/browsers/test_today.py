"""Today and a day of History, in Chromium."""

from datetime import date

import pytest

from tests.window.browsing import press, refresh, see
from tests.window.visitor import ACCESS, choose, setting
from traynotify.app.client import call, open_files
from traynotify.app.commands.answering import Done, Pause, Quiet, Resume
from traynotify.app.commands.day import Day
from traynotify.app.commands.status import Status
from traynotify.app.commands.timers import ListTimers, StartTimer
from traynotify.core.events import Hold, Quit, Start
from traynotify.features.water.commands import AddDrink, Drink, EditDrink, ListDrinks


def drunk(day):
    return [(each["at"][11:16], each["ml"]) for each in call(ListDrinks(day=day)).data]


def test_a_drink_is_added_corrected_and_deleted_on_an_earlier_day(tab, at):
    tab.goto("/history")
    tab.get_by_label("Day", exact=True).fill("2026-02-28")
    press(tab, "See or correct that day")
    tab.get_by_label("Amount: Add a drink").fill("400")
    press(tab, "Add")
    see(tab, "Choose a time")
    tab.get_by_label("Time: Add a drink").fill("00:30")
    press(tab, "Add")
    tab.get_by_label("Time: 400 ml at 00:30").fill("15:00")
    (drink,) = call(ListDrinks(day="2026-02-28")).data
    call(EditDrink(id=drink["id"], words=["300"]))  # elsewhere, and it stays
    press(tab, "Save: 400 ml at 00:30")
    press(tab, "Delete: 300 ml at 15:00")
    assert drunk("2026-02-28") == [("15:00", 300)]
    tab.locator("#agree").click()
    see(tab, "Took back 300 ml")
    assert drunk("2026-02-28") == []


def test_taking_back_takes_the_drink_that_it_names_and_none_of_yesterday(tab, at):
    call(AddDrink(at="2026-03-01 20:00"))
    call(Drink(words=["100"]))
    tab.goto("/today")
    call(Drink(words=["200"]))
    press(tab, "Take back 100 ml at 12:00")
    see(tab, "Took back 100 ml")
    tab.reload()  # or so quick a second press would count as a double click
    press(tab, "Take back 200 ml at 12:00")
    tab.locator("#undo-drink").wait_for(state="detached")
    assert (drunk("today"), drunk("yesterday")) == ([], [("20:00", 250)])


@pytest.mark.parametrize(
    ("hours", "now", "pause"),
    [
        ("09:00-23:59", "01:00", "Until 09:00 today"),
        ("22:00-02:00, 02:30-06:00", "05:00", "Until 22:00 today"),
    ],
)
def test_after_midnight_it_is_still_one_day(tab, at, hours, now, pause):
    choose({"hours": hours})
    at("2026-03-02 23:00")
    call(Done())
    at(f"2026-03-03 {now}")
    call(Done())
    tab.goto("/today")
    assert "Mon, 2 Mar" in tab.locator("#heading").inner_text()
    assert "500 ml" in tab.locator("#water").inner_text()
    first, second = (
        float(dot.get_attribute("cx")[:-1]) for dot in tab.locator("circle.done").all()
    )
    assert 0 < first < second < 100
    press(tab, "Pause")
    press(tab, pause)
    see(tab, "Paused until")


def test_a_goal_looks_full_only_when_it_is_reached(tab, at):
    choose({"water.goal": "2 l"})
    call(Drink(words=["1880"]))
    tab.goto("/today")
    assert [tab.locator(f".glasses .{style}").count() for style in ("full", "part")] == [7, 1]
    call(Drink(words=["120"]))
    refresh(tab)
    assert [tab.locator(f".glasses .{style}").count() for style in ("full", "part")] == [8, 0]


def test_done_answers_what_it_names_and_is_not_offered_under_another_headline(tab, launch):
    launch({"hours": "00:00-24:00", "reminders": {"stretch": {"every": "20m"}}}).ready()
    tab.goto("/today")
    press(tab, "Done: Stretch")
    see(tab, "Done: Stretch.")
    assert open_files().drunk_today() == 0
    tab.get_by_label("How long").fill("10")
    tab.get_by_label("Name").fill("2 hours")
    press(tab, "Start a timer")
    tab.get_by_role("heading", name="2 hours at").wait_for()
    assert [(each["name"], each["seconds"]) for each in call(ListTimers()).data] == [
        ("2 hours", 600)
    ]
    assert tab.get_by_role("button", name="Done").count() == 0
    press(tab, "Cancel: 2 hours")
    see(tab, "Cancelled 2 hours")
    call(Pause())
    press(tab, "Snooze: Stretch")  # the page has not heard of the pause yet
    see(tab, "There is nothing to snooze now. Paused")
    assert tab.get_by_role("button", name="Snooze").count() == 0


def test_the_focus_never_passes_to_another_reminders_done(tab, launch):
    launch({"hours": "00:00-24:00", "reminders": {"stretch": {"every": "20m"}}}).ready()
    tab.goto("/today")
    tab.get_by_role("button", name="Done: Stretch").focus()
    choose({"reminders.stretch.every": "2h"})
    refresh(tab)
    assert tab.get_by_role("button", name="Done: Water").count() == 1
    assert tab.locator("button:focus").count() == 0


def test_a_pause_until_a_date(tab, at):
    tab.goto("/today")
    press(tab, "Pause")
    tab.get_by_label("Until the morning of").fill("2026-03-20")
    press(tab, "Pause until then")
    see(tab, "on Fri 2026-03-20")
    assert call(Status()).data["reasons"][0]["until"].startswith("2026-03-20")


def test_a_pill_is_ticked_taken_back_and_put_right_in_history(tab, at):
    choose({"reminders.pills.at": "13:00, 20:00"})
    files = open_files(may_write=True)
    for event in (Start(), Quit()):  # nothing is missed before the first launch
        files.send(event)
    files.save()
    tab.goto("/today")
    for answer in ("Skip", "Take back", "Done", "Take back"):
        press(tab, f"{answer}: Pills, 20:00")
    press(tab, "Done: Pills, 13:00")
    see(tab, "13:00 Pills: done at 12:00")
    assert open_files().history.answers(files.today, files.today)[files.today]["pills"].done == 1
    at("2026-03-03 12:00")
    call(Resume())  # any command that saves
    tab.goto("/history")
    tab.get_by_role("link", name="Mon, 2 Mar, 20:00 · Pills").click()
    press(tab, "Done: Pills, 20:00")
    see(tab, "done late")
    assert [each["state"] for each in call(Day(day=date(2026, 3, 2))).data] == ["done", "late"]


def test_done_on_a_page_that_is_out_of_date_does_not_take_the_next_dose(visitor, at):
    choose({"reminders.pills.at": "13:00"})
    assert "nothing was done" in visitor.post("/today/answer", do="done", target="pills").text
    assert [each["state"] for each in call(Day()).data] == ["coming"]


def test_a_standing_signal_offers_to_ignore_its_app(tab, monkeypatch):
    monkeypatch.setattr("traynotify.core.holds.keeping.Holds.standing", {Hold.CALL: "Dictation"})
    tab.goto("/today")
    see(tab, "No longer waiting for Dictation")
    press(tab, "Never wait for Dictation")
    see(tab, "Reminders no longer wait for Dictation")
    assert setting("hold.ignore") == ["Dictation"]


def test_a_refresh_draws_only_after_a_change_or_a_few_minutes(visitor, at):
    def ask(version):
        headers = {"X-Refresh": "token", "If-None-Match": version}
        reply = visitor.client.get(f"{ACCESS.root}/today", headers=headers)
        return reply.status_code, reply.headers["ETag"]

    choose({"reminders.pills.at": "20:00"})
    call(AddDrink(at="9:00"))
    version = ask("")[1]
    for change in (
        lambda: call(EditDrink(id=call(ListDrinks()).data[0]["id"], at="8:00")),
        lambda: call(StartTimer(words=["5m"])),
        lambda: choose({"water.glass": "300 ml"}),
        lambda: at("2026-03-02 12:03"),
    ):
        assert ask(version) == (304, version)
        change()
        code, version = ask(version)
        assert code == 200


def test_a_part_that_was_in_use_catches_up_afterwards(tab, at):
    tab.goto("/today")
    press(tab, "Pause")
    call(Quiet(words=["on"]))
    refresh(tab)
    tab.keyboard.press("Escape")
    refresh(tab)
    assert tab.locator("#quiet").get_attribute("aria-pressed") == "true"


def test_history_says_that_the_log_is_off_and_which_month_an_export_lacks(tab, at, home):
    choose({"water.log": False})
    (home / "history").mkdir()
    (home / "history/2025-01.json").write_text("{")
    tab.goto("/history")
    see(tab, "The water log is off.")
    tab.request.get("history/export.json")
    tab.reload()
    see(tab, "2025-01.json is damaged")
