"""The sleep coach's restraint, goodnight, insisting, bedtime plans, and when water stops."""

import pytest

from tests.core.playing import NO_WATER, happenings, shown

BED = {"bedtime": "23:00"}


def nights(timeline, **sleep):
    """The days of March on which wind-down came."""
    played = happenings(timeline, reminders=NO_WATER, sleep=BED | sleep)
    return [each.at.day for each in played if (each.event, each.reminder) == ("shown", "wind_down")]


def questions(timeline, **sleep):
    return shown(timeline, "asked", reminders=NO_WATER, sleep=BED | sleep)


def test_ignored_nights_thin_out_to_every_other_night_and_then_weekly():
    timeline = "20:00 start; 2026-03-31 12:00 end"
    assert nights(timeline) == [2, 3, 4, 5, 7, 9, 16, 23, 30]
    assert questions(timeline) == "+3 10:00 back_off"


def test_going_to_bed_without_a_click_is_not_ignoring():
    for leave, back in (
        ("idle", "active"),
        ("lock", "unlock"),
        ("suspend", "wake"),
        ("crash", "start"),
    ):
        evenings = f"23:27 {leave}; 08:00 {back}; " * 8
        assert nights(f"20:00 start; {evenings}09:00 end") == list(range(2, 10))


def test_a_night_whose_reminders_never_came_is_not_ignored():
    evenings = "21:00 quiet on; 02:05 quiet off; " * 6
    assert nights(f"20:00 start; {evenings}2026-03-11 12:00 end") == [8, 9, 10]


def test_any_answer_restores_the_full_rate():
    timeline = "20:00 start; 2026-03-09 22:05 snooze wind_down 5m; 2026-03-13 12:00 end"
    assert nights(timeline) == [2, 3, 4, 5, 7, 9, 9, 10, 11, 12]


def test_answering_the_question_restores_the_full_rate():
    assert nights("20:00 start; 2026-03-05 10:05 done back_off; 2026-03-08 12:00 end") == [
        2,
        3,
        4,
        5,
        6,
        7,
    ]


def test_skip_silences_one_night():
    assert nights("20:00 start; 20:30 skip; 2026-03-04 12:00 end") == [3]
    assert nights("09:00 start; 09:30 skip 2026-03-03; 2026-03-05 12:00 end") == [2, 4]


def test_skip_after_midnight_means_the_night_that_is_under_way():
    timeline = "23:00 start; 00:10 skip; 2026-03-04 12:00 end"
    played = shown(timeline, reminders=NO_WATER, sleep={"bedtime": "00:30"})
    assert played == "23:30 wind_down; +1 23:30 wind_down; +2 00:30 bedtime"


def test_only_the_chosen_nights_have_reminders():
    assert nights("2026-03-05 20:00 start; 2026-03-09 12:00 end", nights="sun-thu") == [5, 8]


def test_goodnight_is_quiet_but_for_the_morning_and_the_users_own_times():
    timeline = "21:30 start; 22:05 goodnight; 07:40 morning; 07:50 end"
    sleep = BED | {"wake_time": "07:00", "check_in": True}
    played = shown(timeline, sleep=sleep, reminders={"pills": {"at": "22:30"}})
    assert played == "22:00 wind_down; 22:30 pills; +1 07:00 wake; +1 07:30 check_in"


def test_ordinary_quiet_mode_lets_nothing_through():
    assert (
        shown("22:00 start; 22:05 quiet on; 23:00 end", reminders={"pills": {"at": "22:30"}}) == ""
    )


def test_morning_ends_the_nights_quiet_and_makes_the_wake_reminder_needless():
    timeline = "22:00 start; 22:05 goodnight; 06:00 morning; 07:10 end"
    assert (
        shown(timeline, hours="00:00-24:00", sleep={"wake_time": "07:00"})
        == "+1 06:01 water; +1 06:46 water"
    )


def test_the_reminders_on_request():
    sleep = BED | {
        "last_glass": "2h",
        "wake_time": "07:00",
        "weekend_wake_time": "09:00",
        "weekly_summary": True,
    }
    assert shown(
        "2026-03-08 06:00 start; 2026-03-09 08:00 end", reminders=NO_WATER, sleep=sleep
    ) == (
        "09:00 wake; 18:00 weekly_summary; 21:00 last_glass; 22:00 wind_down; 23:00 bedtime; +1 07:00 wake"
    )


def test_a_plan_never_advances_by_itself_and_asks_once():
    timeline = (
        "12:00 start; 12:01 shift start 01:30 23:30; "
        + "01:20 lock; 09:00 unlock; " * 6
        + "12:00 end"
    )
    assert questions(timeline) == "+2 10:00 shift_review"
    played = happenings(timeline, reminders=NO_WATER)
    assert [f"{each.at:%H:%M}" for each in played if each.reminder == "bedtime"] == ["01:15"] * 6


def test_a_whole_plan_ends_with_its_target_as_the_bedtime():
    night = "01:20 goodnight; 09:00 morning; "
    stage = f"{night * 2}10:05 shift advance; "
    timeline = f"12:00 start; 12:01 shift start 01:30 23:30; {stage * 8}{night}12:00 end"
    played = happenings(timeline, reminders=NO_WATER)
    stages = ["01:15", "01:00", "00:45", "00:30", "00:15", "00:00", "23:45", "23:30"]
    bedtimes = [
        f"{each.at:%H:%M}" for each in played if (each.event, each.reminder) == ("shown", "bedtime")
    ]
    assert bedtimes == [*(time for time in stages for _night in range(2)), "23:30"]
    assert [each.at.day for each in played if each.event == "asked"] == list(range(4, 19, 2))


def test_hold_asks_again_and_pause_does_not():
    start = "12:00 start; 12:01 shift start 23:00 22:00; " + "22:50 lock; 09:00 unlock; " * 2
    rest = "22:50 lock; 09:00 unlock; " * 3 + "12:00 end"
    assert (
        questions(f"{start}10:05 shift hold; {rest}")
        == "+2 10:00 shift_review; +4 10:00 shift_review"
    )
    assert questions(f"{start}10:05 shift pause; {rest}") == "+2 10:00 shift_review"


def test_back_and_cancel_move_the_reminders():
    start = "12:00 start; 12:01 shift start 01:00 23:30 30; 12:02 shift advance; "
    for move, expected in (("hold", "23:00"), ("back", "23:30"), ("cancel", "22:00")):
        played = shown(f"{start}12:03 shift {move}; 23:45 end", reminders=NO_WATER, sleep=BED)
        assert played.startswith(f"{expected} wind_down")


def test_a_drink_restarts_the_interval():
    assert shown("09:00 start; 09:30 drink 330; 10:20 end") == "10:15 water"


def test_water_stops_before_bed_until_the_morning():
    settings = {
        "hours": "00:00-24:00",
        "water": {"stop_before_bed": "2h"},
        "sleep": BED | {"wind_down": "0m", "bedtime_reminder": False},
    }
    assert shown("19:30 start; 2026-03-03 09:00 end", **settings) == "20:15 water; +1 08:45 water"


def test_water_stops_at_the_goal_for_the_day():
    water = {"goal": "3 glasses", "stop_at_goal": True}
    timeline = "09:00 start; 09:10 drink 2 glasses; 09:56 done water; 2026-03-03 09:00 end"
    assert shown(timeline, water=water) == "09:55 water; +1 08:45 water"
    assert shown("09:00 start; 09:10 drink 1 l; 10:00 end", water={"goal": "1 l"}) == "09:55 water"


def bedtimes(timeline, **sleep):
    played = happenings(timeline, reminders=NO_WATER, sleep=BED | sleep)
    return [f"{e.at:%H:%M}" for e in played if (e.event, e.reminder) == ("shown", "bedtime")]


def test_skip_at_a_late_bedtime_is_for_that_night_and_not_the_next():
    timeline = "20:00 start; 21:30 lock; 00:40 unlock; 00:45 skip; 2026-03-03 23:10 end"
    assert bedtimes(timeline) == ["00:41", "23:00"]


def test_going_to_bed_soon_after_a_late_bedtime_is_not_ignoring():
    evenings = "21:30 lock; 23:40 unlock; 23:55 lock; 09:00 unlock; " * 6
    assert bedtimes(f"20:00 start; {evenings}12:00 end") == ["23:41"] * 6


def test_trying_bedtime_out_does_not_use_up_the_evenings():
    timeline = "15:00 start; 15:01 remind bedtime; 15:02 snooze bedtime 5m; 23:20 end"
    assert bedtimes(timeline) == ["15:01", "15:07", "23:00"]
    assert bedtimes(timeline, insist=True) == ["15:01", "15:07", "23:00", "23:15"]


def test_insisting_lasts_four_hours_and_never_backs_off():
    timeline = "20:00 start; 2026-03-10 12:00 end"
    times = bedtimes(timeline, insist=True)
    assert (times, times[0], times[15]) == (times[:16] * 8, "23:00", "02:45")
    assert questions(timeline, insist=True) == ""
    assert shown(timeline, "dropped", reminders=NO_WATER, sleep=BED | {"insist": True}) == ""


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("22:05 goodnight", "23:00 23:15 23:30 23:45"),
        ("22:05 goodnight; 22:20 lock", ""),
        ("22:05 skip; 22:10 goodnight", ""),
        ("23:05 done bedtime", "23:00 23:20 23:35"),
        ("23:05 snooze bedtime 30m; 23:06 goodnight", "23:00 23:35"),
        ("23:05 quiet on", "23:00"),
        ("23:05 pause; 23:06 resume", "23:00"),
        ("22:00 pause 30m", "23:00 23:15 23:30 23:45"),
        ("23:05 set sleep.insist false", "23:00"),
        ("23:05 set sleep.bedtime 23:40", "23:00 23:40"),
        ("23:05 quit; 23:20 start", "23:00 23:21 23:36"),
        ("22:00 set sleep.bedtime_reminder false", ""),
    ],
)
def test_what_puts_insisting_off_and_what_ends_it(steps, expected):
    assert bedtimes(f"21:00 start; {steps}; 23:48 end", insist=True) == expected.split()


def test_skip_after_noon_ends_a_night_workers_insisting_and_spares_the_next():
    timeline = "11:20 start; 12:05 skip; 2026-03-03 11:35 end"
    times = bedtimes(timeline, insist=True, bedtime="11:30")
    assert times == ["11:30", "11:45", "12:00", "11:30"]
