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
