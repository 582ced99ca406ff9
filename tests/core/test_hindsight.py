"""Rule 26: a launch with a wrong clock, put right within ten minutes, against the same with a right one."""

import random
from datetime import datetime, timedelta

import pytest

from tests.core.playing import NO_WATER, happenings, shown

REMINDERS = {"pills": {"at": "08:00, 11:40, 12:30"}, "plants": {"every": "4h"}}
LAUNCH = datetime(2026, 3, 2, 11, 30)


def after_the_correction(before, meanwhile, error):
    def at(minutes, error=timedelta(0)):
        return f"{LAUNCH + timedelta(minutes=minutes) + error:%H:%M}"

    steps = ["07:55 start", "08:01 done pills", *before, "11:00 quit"]
    steps += [f"11:30 clock {at(0, error)}", f"{at(0, error)} start"]
    steps += [f"{at(minute, error)} {step}" for minute, step in enumerate(meanwhile, 1)]
    steps += [f"{at(6, error)} clock {at(6)}", "11:36 set snooze 7m", "11:36 timer 1s mark"]
    found = happenings("; ".join([*steps, "19:00 end"]), reminders=REMINDERS)
    mark = next(n for n, each in enumerate(found) if each.reminder == "mark")
    return [(f"{e.at:%H:%M}", e.event, e.reminder) for e in found[mark:] if e.event != "held"]


@pytest.mark.parametrize("seed", range(40))
def test_it_leaves_no_trace(seed):
    dice = random.Random(seed)
    earlier = ["10:40 pause 2h", "10:45 timer 70m oven", "10:50 timer 5h roast", "10:55 quiet on"]
    before = sorted(dice.sample(earlier, dice.randint(0, 3)))
    choices = ["drink", "timer 30m tea", "pause 20m", "snooze water 15m", "reset", "done plants"]
    meanwhile = dice.sample(choices, dice.randint(0, 3))
    error = timedelta(minutes=dice.choice([-480, -120, -3, 3, 60, 120, 480]))
    right = after_the_correction(before, meanwhile, timedelta(0))
    assert after_the_correction(before, meanwhile, error) == right


def test_an_answer_given_meanwhile_stands():
    steps = "06:00 start; 06:30 quit; 07:00 clock 09:00; 09:00 start; 09:02 done pills"
    pills = NO_WATER | {"pills": {"at": "08:00"}}
    assert shown(f"{steps}; 09:04 clock 07:04; 13:00 end", reminders=pills) == "09:01 pills"
    assert shown(f"{steps}; 09:04 clock 07:04; 13:00 end", "missed", reminders=pills) == ""


def test_a_dose_that_came_too_soon_and_has_no_answer_comes_at_its_time():
    steps = "06:00 start; 06:30 quit; 07:00 clock 09:00; 09:00 start; 09:04 clock 07:04; 09:00 end"
    assert (
        shown(steps, reminders=NO_WATER | {"pills": {"at": "08:00"}}) == "09:01 pills; 08:00 pills"
    )


def test_what_was_due_by_either_clock_appears_once():
    steps = "06:00 start; 06:30 quit; 08:30 clock 10:30; 10:30 start; 10:34 clock 08:34; 09:00 end"
    assert shown(steps, reminders=NO_WATER | {"pills": {"at": "08:00"}}) == "10:31 pills"


def after_a_late_correction(before, error, meanwhile=()):
    """The launch is at 11:30, and the clock is put right at 11:50."""

    def at(minutes, error=0):
        return f"{LAUNCH + timedelta(minutes=minutes + error):%H:%M}"

    steps = ["10:00 start", *before, "11:00 quit", f"11:30 clock {at(0, error)}"]
    steps += [f"{at(0, error)} start", *(f"{at(15, error)} {each}" for each in meanwhile)]
    steps += [f"{at(20, error)} clock 11:50", "11:50 timer 1s mark", "11:51 reset", "14:00 end"]
    return shown("; ".join(steps)).split("11:50 mark")[1].strip("; ")


@pytest.mark.parametrize("error", [-480, -120, 3, 60, 120, 480])
def test_a_late_correction_gives_a_pause_and_a_timer_their_ends_back(error):
    before = ["10:40 pause 2h", "10:45 timer 100m oven"]
    assert after_a_late_correction(before, error) == "12:25 oven; 13:25 water"


def test_a_late_correction_brings_back_a_pause_until_the_morning():
    steps = "22:00 start; 22:10 pause until tomorrow; 22:20 quit; 08:30 start; 08:50 clock 04:50"
    pills = NO_WATER | {"pills": {"at": "05:00", "late": "3h20m"}}
    assert shown(f"{steps}; 10:00 end", hours="08:00-18:00", reminders=pills) == "+1 08:01 pills"


@pytest.mark.parametrize(
    ("answer", "then"),
    [
        ("done oven", "13:25 water"),
        ("snooze oven 20m", "12:05 oven; 13:25 water"),
        ("timer 30m oven", "12:15 oven; 13:25 water"),
        ("pause 10m", "12:25 oven; 12:40 water; 13:25 water"),
    ],
)
def test_what_was_done_before_a_late_correction_stands(answer, then):
    assert (
        after_a_late_correction(["10:40 pause 2h", "10:45 timer 100m oven"], 120, [answer]) == then
    )


def test_a_late_correction_brings_back_nothing_that_is_really_over():
    before = ["10:40 pause 30m", "10:45 timer 30m oven"]
    assert after_a_late_correction(before, 120) == "12:36 water; 13:21 water"


def test_a_step_back_to_before_the_last_quit_is_no_correction():
    steps = "09:00 start; 09:00 timer 1h tea; 09:10 quit; 09:20 start; 09:40 clock 08:40; 11:00 end"
    assert shown(steps, reminders=NO_WATER) == "09:00 tea"


@pytest.mark.parametrize(
    "steps",
    [
        "10:45 start; 10:47 quit; 10:48 start; 10:50 clock 08:50",
        "10:45 start; 10:47 crash; 10:48 start; 11:05 clock 09:05",
        "10:45 start; 11:10 quit; 11:11 clock 09:11; 09:12 start",
        "10:44 drink; 10:45 start; 10:50 clock 08:50",
        "10:44 drink; 10:45 clock 08:45; 08:50 start",
        "14:45 start; 15:05 clock 09:05",
        "10:45 start; 10:55 clock 08:55",
    ],
)
def test_a_pause_and_a_timer_outlast_a_clock_that_is_ahead(steps):
    before = "08:00 start; 08:30 timer 60m tea; 08:31 pause 1h; 08:40 quit"
    found = shown(f"{before}; {steps}; 10:30 end", hours="08:00-18:00")
    assert found.endswith("09:30 tea; 10:16 water")
