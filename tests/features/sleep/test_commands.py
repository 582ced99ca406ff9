"""Consent, the diary and bedtime plans."""

from typing import get_type_hints

import pytest

from tests.running import own_month, write_settings
from traynotify.app.client import open_files
from traynotify.app.words import names
from traynotify.core.settings import kinds
from traynotify.core.settings.schema import SLEEP_REMINDERS, SleepSettings

pytestmark = pytest.mark.usefixtures("at")


@pytest.fixture
def diary(cli):
    cli("sleep diary on")
    return lambda night="2026-03-01": cli(f"sleep show {night} --json").json


def everything_stored(home):
    return "".join(path.read_text() for path in home.rglob("*") if path.is_file())


def test_setup_shows_the_exact_times_and_saves_only_after_a_yes(cli):
    result = cli("sleep setup --bedtime 11pm --weekend-bedtime 0:30")
    assert result.refused("--yes")
    for line in (
        "Wind-down at 22:00, on the nights of Sun–Thu",
        "Bedtime at 00:30, on the nights of Fri, Sat",
        "Europe/Berlin",
        "clinician",
    ):
        assert line in result.out
    assert cli("sleep setup --bedtime 11pm", typing="n\n").code == 0
    assert cli("sleep status --json").json["reminders"] == []
    cli("sleep setup --bedtime 11pm --yes")
    assert [each["at"] for each in cli("sleep status --json").json["reminders"]] == [
        "22:00",
        "23:00",
    ]
    assert cli("sleep status --json").json["diary"] is False


def test_setup_asks_for_what_is_missing_one_question_at_a_time(cli):
    assert cli("sleep setup").refused("--bedtime")
    cli("sleep setup", typing="late\n22:30\n\ny\ny\n")
    sleep = cli("config get sleep --json").json
    assert (sleep["bedtime"], sleep["weekend_bedtime"], sleep["diary"]) == ("22:30", None, True)


def test_fewer_skip_and_off(cli):
    def coming():
        return [
            each["reminder"]
            for each in cli("preview --days 2 --json").json
            if each["reminder"] != "water"
        ]

    cli("sleep setup --bedtime 23:00 --last-glass 2h --yes")
    cli("sleep skip")
    assert coming() == ["last_glass", "wind_down", "bedtime"]
    cli("sleep fewer")
    assert coming() == ["wind_down"]
    cli("sleep off")
    assert coming() == []


@pytest.mark.parametrize("before", ["reset", "timer 2d bread"])
def test_without_the_diary_goodnight_works_and_is_written_nowhere(cli, home, at, before):
    assert cli(before).code == 0
    at("2026-03-02 22:47")
    assert (
        cli("sleep goodnight --at '2026-03-02 22:41'").out
        == "Goodnight. Quiet until 08:00 tomorrow.\n"
    )
    assert cli("status --json").json["holds"] == ["quiet"]
    assert ":47:" not in everything_stored(home)
    at("2026-03-03 06:33")
    assert "?" not in cli("sleep morning", typing="").out
    assert cli("status --json").json["holds"] == []
    stored = everything_stored(home)
    assert not any(word in stored for word in (":41:", ":47:", ":33:", "goodnight", 'quiet": {'))
    assert cli("sleep edit 2026-03-02 --rested 3").refused("diary is off")


def test_a_missing_value_stays_null(cli, diary):
    cli("sleep goodnight --at '2026-03-01 23:00'")
    cli("sleep morning --at '2026-03-02 07:00' --latency 20")
    night = diary()
    assert (night["window_minutes"], night["awake_minutes"], night["estimated_sleep_minutes"]) == (
        480,
        None,
        None,
    )
    cli("sleep edit 2026-03-01 --awake 0")
    assert diary()["estimated_sleep_minutes"] == 460
    cli("sleep edit 2026-03-01 --latency none")
    assert diary()["estimated_sleep_minutes"] is None


def test_the_window_is_real_time_across_daylight_saving_and_travel(cli, diary, at):
    at("2026-03-28 23:00")
    cli("sleep goodnight")
    at("2026-03-29 07:00")
    cli("sleep morning")
    at("2026-03-29 23:00")
    cli("sleep goodnight")
    at("2026-03-30 02:00", "America/New_York")
    cli("sleep morning")
    assert (diary("2026-03-28")["window_minutes"], diary("2026-03-29")["window_minutes"]) == (
        420,
        540,
    )


def test_a_late_night_and_a_late_morning_belong_to_the_evening_before(cli, diary, at):
    at("2026-03-02 14:00")
    cli("sleep goodnight --at '2026-03-02 04:00'")
    cli("sleep morning --at '2026-03-02 13:00'")
    assert diary()["window_minutes"] == 540


def test_a_morning_with_no_goodnight_is_kept(cli, diary):
    cli("sleep morning --rested 4")
    assert (diary()["goodnight"], diary()["window_minutes"], diary()["rested"]) == (None, None, 4)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("morning --at '2026-02-28 20:00'", ["before its goodnight"]),
        ("morning --at '2026-03-01 19:00'", ["over 20 hours"]),
        ("morning --at '2026-03-02 12:01'", ["future"]),
        ("goodnight --at '2026-03-03 00:00'", ["future"]),
        ("goodnight --at 01/03/2026", ["2026-03-02 23:10"]),
        ("morning --at '2026-03-01 07:00' --rested 6", ["1 to 5"]),
        ("morning --at '2026-03-01 07:00' --latency 600", ["add up"]),
        ("edit 2026-02-28 --goodnight '2026-02-20 23:00'", ["outside the night"]),
        ("edit 2026-02-28", ["what to change"]),
        ("show 2026-02-01", ["nothing for the night"]),
    ],
)
def test_an_impossible_entry_is_refused_and_changes_nothing(cli, diary, line, words):
    cli("sleep goodnight --at '2026-02-28 22:00'")
    before = cli("export").json
    assert cli(f"sleep {line}").refused(*words)
    assert cli("export").json == before


def test_morning_asks_two_questions_at_most_and_only_at_a_terminal(cli, diary):
    assert "?" not in cli("sleep morning").out
    assert cli("sleep morning", typing="15\n\n5\n").out.count("?") == 2
    assert [diary()[key] for key in ("latency_minutes", "awake_minutes", "rested")] == [
        15,
        None,
        None,
    ]


def test_a_second_goodnight_keeps_the_first(cli, diary, at):
    at("2026-03-02 22:00")
    cli("sleep goodnight")
    at("2026-03-02 22:30")
    cli("sleep goodnight")
    assert diary("2026-03-02")["goodnight"] == "2026-03-02T22:00:00+01:00"


@pytest.mark.parametrize("switch", ["on", "off"])
def test_cancel_takes_back_the_entry_the_quiet_and_the_skip(cli, at, switch):
    cli(f"sleep diary {switch}")
    cli("config set sleep.bedtime 23:00")
    at("2026-03-02 21:00")
    cli("sleep goodnight")
    cli("sleep cancel")
    assert (cli("status --json").json["holds"], cli("export").json["nights"]) == ([], {})
    assert "22:00  Wind-down" in cli("preview").out
    assert cli("sleep cancel").refused("no goodnight")


def test_delete_removes_a_night_from_a_damaged_copy_too(cli, diary, home):
    cli("sleep goodnight --at '2026-03-01 23:17'")
    month = own_month(home)
    month.with_name(f"{month.name}.damaged-1").write_bytes(month.read_bytes()[:-5])
    assert cli("sleep delete 2026-03-01").code == 0
    assert "23:17" not in everything_stored(home)


def test_week_describes_and_counts(cli, diary):
    cli("sleep edit 2026-02-20 --goodnight 20:00")
    cli("sleep edit 2026-02-27 --goodnight 23:50 --morning 7:00 --rested 2")
    cli("sleep edit 2026-03-01 --goodnight 00:10")
    week = cli("sleep week --json").json
    assert week["goodnight"] == {
        "count": 2,
        "typical": "00:00",
        "earliest": "23:50",
        "latest": "00:10",
        "spread_minutes": 20,
    }
    assert (week["nights_with_data"], week["window_minutes"], week["latency_minutes"]) == (
        2,
        {"count": 1, "average": 430},
        {"count": 0, "average": None},
    )
    assert "Goodnight: about 00:00, from 23:50 to 00:10 (2 nights)" in cli("sleep week").out


def test_a_shift_preview_changes_nothing(cli, home):
    plan = cli("sleep shift preview --from 01:30 --to 23:30 --json").json
    assert (len(plan["stages"]), plan["minimum_days"]) == (8, 16)
    assert (plan["stages"][0], plan["stages"][-1]["bedtime"]) == (
        {"bedtime": "01:15", "wind_down": "00:15"},
        "23:30",
    )
    assert cli("sleep shift start --from 01:30 --to 23:30").refused("--confirm")
    assert cli("sleep shift preview --from 1am --to 01:00").refused("the same")
    assert cli("sleep shift preview --from 1am --to 0:00 --step 5").refused("15 or 30")
    assert not home.exists()


def test_a_plan_from_start_to_finish(cli, at):
    def after(move):
        status = cli(f"sleep shift {move} --json").json
        return status["state"], status.get("bedtime"), status.get("review_on")

    assert after("start --from 0:00 --to 23:00 --step 30 --confirm") == (
        "active",
        "23:30",
        "2026-03-04",
    )
    assert cli("sleep shift back").refused("first stage")
    at("2026-03-20 12:00")
    assert after("status") == ("active", "23:30", "2026-03-04")
    assert after("hold") == ("active", "23:30", "2026-03-22")
    assert after("pause") == ("paused", "23:30", None)
    assert cli("sleep shift advance").refused("resume")
    assert after("resume") == ("active", "23:30", "2026-03-22")
    assert after("advance") == ("active", "23:00", "2026-03-22")
    assert cli("config get sleep.bedtime").out == "null\n"
    assert after("advance") == ("none", None, None)
    assert cli("config get sleep.bedtime").out == "23:00\n"


def test_cancel_spares_an_earlier_night_when_the_goodnight_was_not_written(cli, diary, at):
    cli("sleep edit 2026-03-01 --goodnight 23:00 --morning 7:00")
    cli("sleep diary off")
    at("2026-03-02 22:00")
    cli("sleep goodnight")
    assert cli("sleep cancel").code == 0
    assert cli("sleep cancel").refused("no goodnight")
    assert diary()["window_minutes"] == 480


def test_a_second_morning_says_which_time_stays(cli, diary):
    cli("sleep morning --at 7:00")
    assert "stays at 07:00" in cli("sleep morning").err


def test_a_skipped_night_is_named_and_can_be_taken_back(cli):
    cli("config set sleep.bedtime 23:00")
    cli("sleep skip")
    assert "No sleep reminders tonight" in cli("status").out
    cli("sleep keep")
    assert "22:00  Wind-down" in cli("preview").out


def test_every_sleep_reminder_is_private_named_listed_and_can_be_switched_off(cli, at, home):
    samples = {kinds.SWITCH: True, kinds.TIME: "22:00"}
    everything = {
        name: samples[hint.__metadata__[0].kind]
        for name, hint in get_type_hints(SleepSettings, include_extras=True).items()
        if hint.__metadata__[0].kind in samples
    }
    write_settings(home, {"sleep": everything | {"last_glass": "2h"}})
    cli("sleep shift start --from 0:00 --to 23:00 --confirm")
    coming = open_files().engine.reminders.keys() - {"water", "water_question", "missed:reminders"}
    assert coming == set(SLEEP_REMINDERS)
    assert all(names.title(each, open_files().settings).lower() != each for each in coming)
    listed = {each["name"] for each in cli("sleep status --json").json["reminders"]}
    assert coming - listed == {"back_off", "shift_review"}  # questions, which have no time
    cli("sleep off")
    assert {each["reminder"] for each in cli("preview --days 7 --json").json} == {"water"}


def test_a_morning_is_taken_back_once_and_a_slip_as_a_whole(cli, at):
    cli("sleep diary on")
    for time, line in (("22:00", "goodnight"), ("22:05", "morning"), ("22:06", "cancel")):
        at(f"2026-03-02 {time}")
        cli(f"sleep {line}")
    assert cli("export").json["nights"] == {}
    cli("sleep goodnight")
    at("2026-03-03 10:00")
    cli("sleep morning")
    assert cli("sleep cancel --morning").out == "Took back the Good morning of 10:00.\n"
    assert cli("sleep cancel --morning").refused("no Good morning")
    assert cli("sleep show --json").json["goodnight"] == "2026-03-02T22:06:00+01:00"
