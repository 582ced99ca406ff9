"""Rules 7 to 9, with snoozes and holds."""

import pytest

from tests.core.playing import NO_WATER, shown

PILLS = {
    "it ignores the hours": (
        "05:00 start; 05:01 set reminders.pills.at 06:00; 07:00 end",
        "06:00 pills",
    ),
    "a clock set back does not repeat it": (
        "09:00 start; 09:40 clock 09:00; 10:00 end",
        "09:30 pills",
    ),
    "a clock set past it shows it": ("09:00 start; 09:10 clock 10:00; 10:05 end", "10:00 pills"),
    "a later time does not repeat it": (
        "09:00 start; 09:40 set reminders.pills.at 11:00; 2026-03-03 12:00 end",
        "09:30 pills; +1 11:00 pills",
    ),
    "switching it off and on does not repeat it": (
        "09:00 start; 09:40 set reminders.pills.enabled false; "
        "09:41 set reminders.pills.enabled true; 12:00 end",
        "09:30 pills",
    ),
    "flying west does not repeat it": (
        "09:00 start; 10:00 zone America/New_York; 11:00 end",
        "09:30 pills",
    ),
    "an unanswered one returns after a crash": (
        "09:00 start; 09:31 crash; 09:32 start; 10:00 end",
        "09:30 pills; 09:33 pills",
    ),
    "it comes late after a launch": ("11:00 start; 11:30 end", "11:01 pills"),
    "at its limit it is dropped": ("09:00 start; 09:10 lock; 13:29 unlock; 14:00 end", ""),
    "it comes after a pause": ("09:00 start; 09:10 pause 1h; 11:00 end", "10:11 pills"),
    "it outlasts a stuck microphone": ("09:00 start; 09:10 call on; 14:00 end", "12:30 pills"),
    "a snooze moves its limit": (
        "09:00 start; 09:31 snooze pills 3h; 12:00 lock; 15:00 unlock; 16:00 end",
        "09:30 pills; 15:01 pills",
    ),
    "Done while it is held settles it": (
        "09:00 start; 09:10 quiet on; 09:40 done pills; 09:50 quiet off; 11:00 end",
        "",
    ),
    "Done ends a snooze": (
        "09:00 start; 09:31 snooze pills; 09:35 done pills; 11:00 end",
        "09:30 pills",
    ),
    "answering early does not take its turn": (
        "09:00 start; 09:10 snooze pills; 10:00 end",
        "09:30 pills",
    ),
    "yesterday's cannot be snoozed into today": (
        "09:00 start; 2026-03-03 09:00 snooze pills; 10:00 end",
        "09:30 pills; +1 09:30 pills",
    ),
    "one that was missed can be snoozed, and comes once more": (
        "09:00 start; 14:00 snooze pills; 20:00 end",
        "09:30 pills; 14:10 pills",
    ),
    "Done ends that snooze too": (
        "09:00 start; 14:00 snooze pills; 14:05 done pills; 14:06 snooze pills; 20:00 end",
        "09:30 pills",
    ),
    "remind does not take its turn": (
        "09:00 start; 09:10 remind pills; 10:00 end",
        "09:10 pills; 09:30 pills",
    ),
}

NIGHTS = {
    "wind-down never comes at bedtime": (
        "21:00 start; 22:50 snooze wind_down; 23:20 end",
        "22:00 wind_down; 23:00 bedtime",
    ),
    "a snoozed bedtime may pass its half hour": (
        "22:55 start; 23:25 snooze bedtime; 23:50 end",
        "22:56 wind_down; 23:00 bedtime; 23:35 bedtime",
    ),
    "bedtime is dropped after three hours": (
        "21:00 start; 21:10 lock; 01:59 unlock; 02:30 end",
        "",
    ),
    "a call holds wind-down until it is too late": (
        "21:00 start; 21:30 call on; 23:10 call off; 23:59 end",
        "23:11 bedtime",
    ),
    "the end of a film delays nothing that it did not hold": (
        "21:00 start; 21:10 fullscreen on; 21:20 dnd on; 22:10 dnd off; 22:11 fullscreen off; 22:30 end",
        "22:11 wind_down",
    ),
    "a later bedtime does not repeat wind-down": (
        "21:00 start; 22:10 set sleep.bedtime 00:30; 01:00 end",
        "22:00 wind_down; +1 00:30 bedtime",
    ),
    "they come outside the hours": (
        "20:00 start; 20:01 set hours 09:00-18:00; 23:10 end",
        "22:00 wind_down; 23:00 bedtime",
    ),
}


@pytest.mark.parametrize("name", PILLS)
def test_own_clock_reminder(name):
    timeline, expected = PILLS[name]
    assert shown(timeline, reminders={**NO_WATER, "pills": {"at": "09:30"}}) == expected


@pytest.mark.parametrize("name", NIGHTS)
def test_night(name):
    timeline, expected = NIGHTS[name]
    assert shown(timeline, reminders=NO_WATER, sleep={"bedtime": "23:00"}) == expected


def test_a_new_reminder_whose_time_is_corrected_has_missed_nothing():
    timeline = (
        "10:00 start; 10:01 set reminders.p.at 17:00; 10:02 set reminders.p.at 05:00; 18:00 end"
    )
    assert shown(timeline, "missed") == ""


def test_done_answers_no_day_from_before_the_reminder():
    timeline = "06:00 start; 06:30 done pills; 06:40 end"
    assert shown(timeline, "refused", reminders={"pills": {"at": "09:00"}}) == "06:30 pills"


def test_done_for_the_time_just_before_it_was_added_leaves_the_next_to_come():
    timeline = "00:10 start; 00:15 set reminders.p.at 23:30,02:00; 00:20 done p; 02:10 end"
    assert shown(timeline) == "02:00 p"


@pytest.mark.parametrize(
    ("words", "expected"),
    [("vitamin d", "09:11 vitamin d"), ("Vitamin D 5 min", "09:06 vitamin d")],
)
def test_a_name_of_several_words_can_be_snoozed(words, expected):
    reminders = {**NO_WATER, "vitamin": {"at": "20:00"}, "vitamin d": {"at": "09:00"}}
    timeline = f"08:00 start; 09:01 snooze {words}; 09:30 end"
    assert shown(timeline, reminders=reminders) == f"09:00 vitamin d; {expected}"


def test_a_timer_gives_way_to_a_reminder_that_is_spelt_like_it():
    timeline = "09:00 start; 09:00 timer 5m Tea; 09:01 set reminders.tea.at 12:00; 09:10 end"
    assert shown(timeline) == "09:05 Tea 2"


def test_a_repeated_time_falls_on_its_first_pass():
    pills = {**NO_WATER, "pills": {"at": "02:30"}}
    assert shown("2026-10-25 01:00 start; 05:00 end", reminders=pills) == "02:30 pills"


def test_only_on_its_days_and_late_into_the_next():
    pills = {**NO_WATER, "pills": {"at": "23:30", "days": "mon"}}
    timeline = "23:00 start; 23:10 lock; 01:00 unlock; 2026-03-05 12:00 end"
    assert shown(timeline, reminders=pills) == "+1 01:01 pills"


def test_those_due_together_come_a_delay_apart_by_time_and_name():
    three = {"b": {"at": "09:30"}, "a": {"at": "09:30"}, "c": {"at": "09:20"}}
    timeline = "09:00 start; 09:10 dnd on; 10:00 dnd off; 10:10 end"
    assert shown(timeline, reminders=three) == "10:01 c; 10:02 a; 10:03 b; 10:04 water"


def test_no_sleep_reminder_comes_before_a_bedtime_is_set():
    assert (
        shown(
            "20:00 start; 2026-03-08 12:00 end",
            reminders=NO_WATER,
            sleep={"weekend_bedtime": "23:00"},
        )
        == ""
    )


def test_done_with_no_name_settles_no_pills_along_with_water():
    pills = {"pills": {"at": "09:30"}}
    held = "09:00 start; 09:10 call on; 09:50 done; 09:55 call off; 10:00 end"
    assert shown(held, reminders=pills) == "09:56 pills"
    assert shown("09:00 start; 09:46 done; 10:00 end", "done", reminders=pills) == "09:46 water"
