"""Guided breaks and time at the computer, as scenarios."""

from datetime import timedelta

import pytest

from tests.core.playing import BERLIN, MONDAY, NO_WATER, happenings
from traynotify.core.errors import UserError
from traynotify.core.simulation.scenario import Player, parse_step

EYES = {**NO_WATER, "eyes": {"every": "20m", "break": "20s"}}
BOTH = {**EYES, "stretch": {"every": "1h", "break": "5m"}}
AUTO = {"break": {"start": "auto"}}


def told(timeline, reminders=EYES, **settings):
    return [
        " ".join(
            filter(None, (f"{e.at:%H:%M:%S}".removesuffix(":00"), e.event, e.reminder, e.reason))
        )
        for e in happenings(f"09:00 start; {timeline}", reminders=reminders, **settings)
    ]


def test_a_finished_break_is_done_and_the_interval_counts_from_its_end():
    assert told("09:21 break; 09:42 end") == [
        "09:20 shown eyes",
        "09:21 break_started eyes",
        "09:21:20 break_ended eyes finished",
        "09:21:20 done eyes",
        "09:41:20 shown eyes",
    ]


def test_it_starts_by_itself_after_a_warning():
    assert told("09:21 end", **AUTO) == [
        "09:20 shown eyes",
        "09:20:10 break_started eyes",
        "09:20:30 break_ended eyes finished",
        "09:20:30 done eyes",
    ]


def test_input_holds_the_countdown():
    timeline = "09:01 break 20m; 09:02 typing on; 09:04 typing off; 09:24 end"
    assert told(timeline, NO_WATER)[1] == "09:23:02 break_ended finished"


@pytest.mark.parametrize(("length", "end"), [("20s", "09:02:33"), ("5m", "09:03:03")])
def test_it_gives_up_on_someone_who_keeps_working(length, end):
    assert told(f"09:01 typing on; 09:02 break eyes {length}; 09:10 end") == [
        "09:02 break_started eyes",
        f"{end} break_ended eyes kept_working",
    ]


def test_a_long_break_is_done_for_the_short_one_but_not_the_other_way_round():
    def done(name):
        return [e for e in told(f"09:05 break {name}; 09:15 end", BOTH) if " done " in e]

    assert done("stretch") == ["09:10 done stretch", "09:10 done eyes"]
    assert done("eyes") == ["09:05:20 done eyes"]
    assert done("1m") == ["09:06 done eyes"]


@pytest.mark.parametrize(("every", "eyes"), [("27m", "09:27"), ("30m", "09:20")])
def test_a_short_break_just_before_a_long_one_gives_way(every, eyes):
    reminders = {**EYES, "stretch": {"every": every, "break": "5m"}}
    found = told("09:28 end", reminders, **AUTO)
    assert [e for e in found if "shown eyes" in e] == [f"{eyes} shown eyes"]
    assert ("09:27:10 break_started stretch" in found) == (every == "27m")
    assert ("09:20:10 break_started eyes" in found) == (every == "30m")


@pytest.mark.parametrize(
    ("answer", "then"),
    [
        ("skip", ["10:02 break_ended stretch skipped", "11:02 shown stretch"]),
        (
            "later",
            ["10:02 break_ended stretch later", "10:02 snoozed stretch", "10:12 shown stretch"],
        ),
    ],
)
def test_skip_and_later(answer, then):
    reminders = {**NO_WATER, "stretch": BOTH["stretch"]}
    assert told(f"10:01 break; 10:02 break {answer}; 11:03 end", reminders)[2:] == then


def test_leaving_a_break_that_nothing_asked_for_changes_no_interval():
    assert told("09:05 break eyes 5m; 09:06 break later; 09:21 end")[-1] == "09:20 shown eyes"


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        *(
            ("call on", "call"),
            ("sharing on", "sharing"),
            ("pause", "paused"),
            ("quit", "not_running"),
        ),
    ],
)
def test_it_leaves_at_once(step, reason):
    assert told(f"09:01 break 5m; 09:02 {step}; 09:10 end")[1:] == [f"09:02 break_ended {reason}"]


@pytest.mark.parametrize("step", ["idle", "lock", "dnd on", "fullscreen on", "break", "break 10m"])
def test_it_carries_on(step):
    assert told(f"09:01 break 6m; 09:02 {step}; 09:10 end")[1] == "09:07 break_ended finished"


@pytest.mark.parametrize(("leave", "back"), [("lock", "unlock"), ("suspend", "wake")])
@pytest.mark.parametrize("when", ["09:33", "09:50", "15:00"])
def test_it_runs_on_through_a_lock_or_sleep(leave, back, when):
    reminders = {**NO_WATER, "walk": {"at": "09:30", "break": "10m"}}
    found = told(f"09:31 break; 09:32 {leave}; {when} {back}; 15:30 end", reminders)
    assert found[2:] == ["09:41 break_ended walk finished", "09:41 done walk"]


def test_sleep_during_the_warning_is_the_break_too():
    found = told("09:20:05 suspend; 09:30 wake; 09:31 end", **AUTO)
    assert found[2:] == ["09:20:30 break_ended eyes finished", "09:20:30 done eyes"]


FIRM = {"break": {"start": "auto", "firm": True}}
STRETCH = {**NO_WATER, "stretch": BOTH["stretch"]}
WALK = {**NO_WATER, "stretch": {"at": "10:00,11:12", "break": "5m"}}


@pytest.mark.parametrize("reminders", [STRETCH, WALK])
def test_firm_later_works_once_for_each_break(reminders):
    timeline = (
        "10:01 break later; 10:12 break later; 10:12 break skip; 11:13 break later; 11:14 end"
    )
    assert [e for e in told(timeline, reminders, **FIRM) if "ended" in e or "refused" in e] == [
        "10:01 break_ended stretch later",
        "10:12 refused firm",
        "10:12 break_ended stretch skipped",
        "11:13 break_ended stretch later",
    ]


@pytest.mark.parametrize("reminders", [STRETCH, WALK])
@pytest.mark.parametrize(("settings", "tries"), [(AUTO, 2), (FIRM, 6)])
def test_firm_a_break_that_gave_up_returns_twice(reminders, settings, tries):
    found = told("09:30 typing on; 11:50 end", reminders, hold={"typing": "0s"}, **settings)
    assert sum("kept_working" in e for e in found) == tries
    assert ("10:06:13 shown stretch" in found) == (settings is FIRM)


def test_setting_the_clock_leaves_what_remains():
    assert told("09:01 break 5m; 09:02 clock 08:30; 08:40 end")[1] == "08:34 break_ended finished"


def test_it_waits_for_a_call_and_never_starts_by_itself_in_one():
    assert "09:31:10 break_started eyes" in told("09:10 call on; 09:30 call off; 09:32 end", **AUTO)
    endless = told("09:10 call on; 13:00 end", **AUTO)
    assert [e for e in endless if "shown" in e]
    assert not [e for e in endless if "break" in e]


def test_other_reminders_wait_for_its_end_unless_important():
    reminders = {**NO_WATER, "post": {"at": "09:03"}, "pills": {"at": "09:04", "important": True}}
    shown = [e for e in told("09:01 break 5m; 09:10 end", reminders) if "shown" in e]
    assert shown == ["09:04 shown pills", "09:06 shown post"]


def test_a_clock_reminder_can_have_one():
    reminders = {**NO_WATER, "walk": {"at": "09:30", "break": "10m"}}
    assert told("09:45 end", reminders, **AUTO)[-1] == "09:40:10 done walk"


def test_skip_answers_a_time_so_that_it_neither_returns_nor_is_missed():
    reminders = {**NO_WATER, "walk": {"at": "09:30", "break": "10m", "again": "5m"}}
    found = told("09:31 break skip; 14:00 end", reminders, **AUTO)
    assert found[2:] == ["09:31 break_ended walk skipped"]


def test_skip_leaves_a_snooze_that_was_given_meanwhile():
    found = told("09:21 break eyes 5m; 09:22 snooze eyes 5m; 09:23 break skip; 09:30 end")
    assert found[-1] == "09:27 shown eyes"


def test_a_break_never_ticks_off_a_time_that_has_none():
    with pytest.raises(UserError, match="pills has no guided break"):
        told("09:31 break pills", {"pills": {"at": "09:30"}})


@pytest.mark.parametrize("words", ["eyes 1 m", "1 m eyes", "60s EYES"])
def test_the_name_and_the_length_come_in_either_order(words):
    assert told(f"09:01 break {words}; 09:03 end")[1] == "09:02 break_ended eyes finished"


def test_many_lengths_of_break_give_way_to_the_longest():
    """If each asked all the longer ones when they come, this would take days."""
    many = {f"r{n}": {"every": f"{1200 + 10 * n}s", "break": f"{10 + n}s"} for n in range(40)}
    found = told("09:28 end", NO_WATER | many, **AUTO)
    assert [e for e in found if "break_started" in e] == ["09:26:40 break_started r39"]


@pytest.mark.parametrize(("words", "error"), [("eyez", "Did you mean eyes"), ("2h", "5s to 1h")])
def test_a_wrong_name_or_length_is_refused(words, error):
    with pytest.raises(UserError, match=error):
        told(f"09:01 break {words}")


def played(timeline, **settings):
    player = Player(settings, BERLIN, MONDAY.replace(hour=8))
    for line in f"09:00 start; {timeline}".split("; "):
        player.take(parse_step(line))
    return player.engine


def test_a_break_logs_no_drink():
    engine = played("09:46 break water; 09:50 end", reminders={"water": {"break": "1m"}})
    assert (engine.context.drunk, engine.reminders["water"].is_open()) == ({}, False)


@pytest.mark.parametrize(
    ("timeline", "total", "longest", "breaks", "stretch"),
    [
        ("09:30 idle; 09:33 active; 10:00 end", 60, 60, 0, 60),
        ("09:40 idle; 09:50 active; 10:00 end", 50, 40, 1, 10),
        ("09:05 idle; 09:15 active; 09:16 idle; 09:30 active; 10:00 end", 60, 60, 0, 60),
        ("09:05 idle; 09:20 active; 10:00 end", 45, 40, 1, 40),
        ("09:40 suspend; 09:50 wake; 10:00 end", 50, 40, 1, 10),
        ("09:40 break 2m; 09:40 idle; 09:42 active; 10:00 end", 58, 40, 1, 18),
        ("09:40 break 5m; 09:40 idle; 09:50 active; 10:00 end", 50, 40, 1, 10),
        ("09:10 call on; 09:11 idle; 10:00 end", 60, 60, 0, 60),
        ("09:30 clock 11:00; 11:30 end", 60, 60, 0, 60),
    ],
)
def test_time_at_the_computer(timeline, total, longest, breaks, stretch):
    sitting, minute = played(timeline).sitting, timedelta(minutes=1)
    sat = sitting.take()
    found = sat.total / minute, sat.longest / minute, len(sat.breaks), sitting.stretch / minute
    assert found == (total, longest, breaks, stretch)
