"""Rule 27. Water comes five times a day here, from Monday 2 March."""

import pytest

from tests.core.playing import shown

HOURS = "09:00-13:00"
THURSDAY = "+3 09:22 water_question"


def asked(*steps, until="03-06", **settings):
    timeline = "; ".join(["2026-03-02 08:00 start", *steps, f"2026-{until} 20:00 end"])
    return shown(timeline, "asked", **{"hours": HOURS} | settings)


def test_it_asks_once_and_then_not_for_thirty_days():
    assert asked(until="04-06") == f"{THURSDAY}; +33 09:22 water_question"


def test_nothing_changes_by_itself():
    times = shown("08:00 start; 2026-03-06 20:00 end", hours=HOURS).split("; ")
    assert [each[-11:] for each in times] == times[:5] * 5


def test_four_a_day_are_too_few():
    assert asked(hours="09:00-12:30") == ""


@pytest.mark.parametrize("log", [True, False])
@pytest.mark.parametrize(
    "answer", ["done", "done water --no-glass", "snooze water 1m", "drink", "break water 1m"]
)
def test_a_day_with_an_answer_or_a_drink_does_not_count(answer, log):
    found = asked(
        f"2026-03-03 09:50 {answer}", until="03-08", hours="09:00-18:00", water={"log": log}
    )
    assert found == "+5 09:22 water_question"


@pytest.mark.parametrize("answer", ["drink", "set reminders.water.every 40m"])
def test_an_answer_at_the_last_moment_spares_the_question(answer):
    assert asked(f"2026-03-05 09:10 {answer}") == ""


def test_a_day_off_breaks_the_row_but_does_not_lose_the_question():
    assert asked(until="03-08", days_off=["2026-03-04"]) == "+6 09:22 water_question"
    assert asked(days_off=["2026-03-05"]) == "+4 09:22 water_question"


def test_what_do_not_disturb_hid_was_not_ignored():
    assert asked("08:01 dnd on", "2026-03-05 08:00 dnd off", hours="09:00-18:00") == ""


def test_it_waits_for_a_call_and_follows_no_reminder_at_once():
    assert asked("2026-03-05 09:20 call on", "10:00 call off") == "+3 10:23 water_question"


def test_a_night_shift_is_asked_during_the_shift():
    assert asked(hours="22:00-02:00") == "+3 22:22 water_question"


def test_a_snoozed_question_returns():
    again = asked("2026-03-05 09:23 snooze")
    assert again == f"{THURSDAY}; +3 09:33 water_question"
