"""Rules 1 to 6, 16 and 18, mostly where two of them meet."""

import pytest

from tests.core.playing import shown

CASES = {
    "a snooze is real time across a reset clock": (
        "09:00 start; 09:46 snooze water; 09:50 clock 14:00; 14:10 end",
        "09:45 water; 14:06 water",
    ),
    "a pause is real time across a reset clock": (
        "13:00 start; 13:10 pause 1h; 13:40 clock 10:00; 11:20 end",
        "11:15 water",
    ),
    "a clock set back to just after the range's start keeps the remainder": (
        "13:00 start; 13:35 clock 08:05; 08:20 end",
        "08:15 water",
    ),
    "a clock set back to before the range starts afresh with it": (
        "13:00 start; 13:35 clock 07:30; 09:00 end",
        "08:45 water",
    ),
    "a clock set back while the app is off does not silence it": (
        "13:00 start; 13:30 quit; 13:31 clock 09:00; 09:01 start; 09:20 end",
        "09:16 water",
    ),
    "nothing comes at the very end of the hours": ("22:15 start; 23:30 end", ""),
    "a snooze does not outlive the hours": (
        "22:10 start; 22:56 snooze water; 2026-03-03 09:00 end",
        "22:55 water; +1 08:45 water",
    ),
    "a held reminder does not outlive the hours": (
        "22:00 start; 22:30 call on; 23:10 call off; 2026-03-03 09:00 end",
        "+1 08:45 water",
    ),
    "switching on starts afresh": (
        "09:00 start; 09:10 set reminders.water.enabled false; "
        "09:40 set reminders.water.enabled true; 10:30 end",
        "10:25 water",
    ),
    "an interval shortened past its end comes at once": (
        "09:00 start; 09:40 set reminders.water.every 30m; 09:45 end",
        "09:40 water",
    ),
    "a new interval keeps a snooze given ahead": (
        "09:00 start; 09:10 snooze 20m; 09:15 set reminders.water.every 30m; 10:00 end",
        "09:50 water",
    ),
    "a second snooze adds to the first": (
        "09:00 start; 09:46 snooze water; 09:50 snooze water; 10:10 end",
        "09:45 water; 10:06 water",
    ),
    "a snooze may be longer than the interval": (
        "09:00 start; 09:46 snooze water 2h; 12:00 end",
        "09:45 water; 11:46 water",
    ),
    "a break never brings a snooze forward": (
        "09:00 start; 09:46 snooze water 2h; 10:00 lock; 10:10 unlock; 12:00 end",
        "09:45 water; 11:46 water",
    ),
    "a break puts a short snooze off": (
        "09:00 start; 09:46 snooze water; 09:47 lock; 09:53 unlock; 10:40 end",
        "09:45 water; 10:38 water",
    ),
    "after a break nothing is open, so Snooze adds to the interval": (
        "09:00 start; 09:46 lock; 09:56 unlock; 09:57 snooze water; 11:00 end",
        "09:45 water; 10:51 water",
    ),
    "a pause discards a snooze": (
        "09:00 start; 09:46 snooze water; 09:50 pause 2m; 10:40 end",
        "09:45 water; 10:37 water",
    ),
    "resume without a pause changes nothing": (
        "09:00 start; 09:30 resume; 10:00 end",
        "09:45 water",
    ),
    "a second pause replaces the first": (
        "09:00 start; 09:10 pause 2h; 09:20 pause 10m; 10:20 end",
        "10:15 water",
    ),
    "a pause that ran out while the app was off counts from its end": (
        "09:00 start; 09:10 pause 20m; 09:20 crash; 09:50 start; 10:20 end",
        "10:15 water",
    ),
    "a pause that ran out overnight gives way to the morning": (
        "22:00 start; 22:10 pause 2h; 22:20 crash; 2026-03-03 08:10 start; 09:00 end",
        "+1 08:45 water",
    ),
    "a reminder just missed in a crash comes after the delay": (
        "09:00 start; 09:40 crash; 09:47 start; 10:00 end",
        "09:48 water",
    ),
    "a reminder long missed in a crash starts afresh": (
        "09:00 start; 09:40 crash; 09:50 start; 10:40 end",
        "10:35 water",
    ),
    "a quit's absence counts from the last input": (
        "09:00 start; 09:10 idle; 09:14 quit; 09:18 active; 09:18 start; 10:10 end",
        "10:03 water",
    ),
    "a pause may last until a time of day": (
        "09:00 start; 09:10 pause until 3pm; 16:00 end",
        "15:45 water",
    ),
    "a long crash is no break": ("09:00 start; 09:05 crash; 09:40 start; 10:00 end", "09:45 water"),
    "a quit of away_after is a break": (
        "09:00 start; 09:20 quit; 09:25 start; 10:15 end",
        "10:10 water",
    ),
    "a snooze survives a crash": (
        "09:00 start; 09:46 snooze water; 09:47 crash; 09:50 start; 10:00 end",
        "09:45 water; 09:56 water",
    ),
    "a reminder stays open across a restart": (
        "09:00 start; 09:46 quit; 09:47 start; 09:48 snooze water; 10:00 end",
        "09:45 water; 09:58 water",
    ),
    "commands before the first launch start no timer": (
        "08:10 quiet off; 09:00 start; 10:00 end",
        "09:45 water",
    ),
    "an answer at the due instant comes first": (
        "09:00 start; 09:45 done water; 10:31 end",
        "10:30 water",
    ),
    "remind shows one under any hold, and restarts it": (
        "09:00 start; 09:10 dnd on; 09:20 remind; 09:21 dnd off; 10:10 end",
        "09:20 water; 10:05 water",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_interval(name):
    timeline, expected = CASES[name]
    assert shown(timeline) == expected


def test_ranges_that_touch_are_one_range():
    assert shown("11:30 start; 12:30 end", hours="09:00-12:00, 12:00-18:00") == "12:15 water"
    week = {"sun": "20:00-24:00", "mon": "00:00-02:00"}
    assert shown("2026-03-01 23:30 start; 00:30 end", hours=week) == "+1 00:15 water"


def test_a_reminder_keeps_its_own_hours_and_days():
    own = {"water": {"hours": "06:00-08:00", "days": "tue"}}
    assert (
        shown("05:00 start; 2026-03-04 12:00 end", reminders=own)
        == "+1 06:45 water; +1 07:30 water"
    )


def test_snooze_with_no_name_takes_the_soonest():
    eyes = {"eyes": {"every": "20m"}}
    assert shown("09:00 start; 09:05 snooze 7m; 09:30 end", reminders=eyes) == "09:27 eyes"


def test_a_quarter_of_a_short_interval_limits_its_joining():
    eyes = {"eyes": {"every": "12m"}}
    assert shown("09:00 start; 09:46 end", reminders=eyes).endswith("09:45 water; 09:45 eyes")
    eyes = {"eyes": {"every": "7m"}, "water": {"every": "10m"}}
    assert shown("09:00 start; 09:11 end", reminders=eyes) == "09:07 eyes; 09:10 water"


def test_only_a_setting_of_seconds_gets_past_the_spacing():
    timeline = "09:00 start; 09:46 snooze water 2m; 10:00 end"
    assert shown(timeline, hold={"delay": "10m"}) == "09:45 water; 09:55 water"
    quick = {"water": {"every": "20s"}}
    assert shown("09:00 start; 09:01 end", reminders=quick) == "09:00 water; 09:00 water"
