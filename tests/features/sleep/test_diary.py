"""No nap, slip or change of mind loses a night."""

import pytest

from traynotify.app.client import call
from traynotify.features.sleep.commands.diary import CheckIn


@pytest.fixture
def live(cli, at):
    """Plays steps such as "02 23:00 goodnight" in March, and returns the diary."""
    cli("sleep diary on")

    def play(steps):
        for step in steps.split("; "):
            day, time, line = step.split(maxsplit=2)
            at(f"2026-03-{day} {time}")
            play.last = cli(f"sleep {line}")
        return {
            day[-2:]: "-".join((night[end] or "")[11:16] for end in ("goodnight", "morning"))
            for day, night in cli("export").json["nights"].items()
        }

    return play


NIGHT = "02 23:00 goodnight; 03 07:00 morning"


@pytest.mark.parametrize(
    "steps",
    [
        f"02 14:00 goodnight; 02 15:00 morning; {NIGHT}",
        f"02 13:00 goodnight; 02 17:30 morning; {NIGHT}",
        f"02 14:00 goodnight; {NIGHT}",
        f"02 22:00 goodnight; 02 22:20 morning; {NIGHT}",
        f"02 22:45 morning; {NIGHT}",
        "02 14:00 goodnight; 02 15:00 morning; 03 07:00 goodnight --at 23:00; 03 07:00 morning",
        "02 23:00 goodnight; 02 23:40 morning; 03 07:00 morning",
        "02 23:00 goodnight; 03 02:00 morning; 03 02:30 goodnight; 03 07:00 morning",
        "02 23:00 goodnight; 03 03:00 goodnight; 03 07:00 morning",
        f"{NIGHT}; 03 10:00 goodnight; 03 11:00 morning",
        f"{NIGHT}; 03 11:30 goodnight; 03 12:30 morning",
        f"{NIGHT}; 03 07:30 goodnight",
        f"{NIGHT}; 03 07:30 goodnight; 03 07:31 cancel; 03 07:32 cancel",
        f"{NIGHT}; 03 22:00 goodnight; 03 22:01 cancel; 03 22:02 cancel",
        f"{NIGHT}; 03 22:45 morning",
        f"{NIGHT}; 03 08:00 diary off; 03 09:00 morning; 03 09:01 cancel --morning",
        f"{NIGHT}; 04 07:00 morning; 04 07:01 cancel --morning; 04 07:02 cancel --morning",
    ],
)
def test_the_real_night_is_whole(live, steps):
    assert live(steps) == {"02": "23:00-07:00"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("03 00:30 morning; 03 01:00 goodnight; 03 08:00 morning", "01:00-08:00"),
        (
            "03 00:10 goodnight; 03 00:40 morning; 03 01:00 goodnight; 03 08:00 morning",
            "01:00-08:00",
        ),
        (
            "02 22:30 goodnight; 03 00:15 morning; 03 03:00 goodnight; 03 10:00 morning",
            "03:00-10:00",
        ),
        (
            "03 04:00 goodnight; 03 06:30 morning; 03 10:00 goodnight; 03 11:00 morning",
            "04:00-06:30",
        ),
        ("02 14:00 goodnight; 02 15:00 morning; 03 07:00 morning", "-07:00"),
        ("03 07:00 morning; 03 10:00 goodnight; 03 11:00 morning", "-07:00"),
        ("02 13:00 goodnight; 02 21:00 morning", "13:00-21:00"),
        ("03 11:00 goodnight; 03 19:00 morning", "11:00-19:00"),
        ("03 03:00 goodnight; 03 22:45 morning", "03:00-"),
    ],
)
def test_late_short_and_daytime_nights(live, steps, expected):
    assert live(steps) == {"02": expected}


@pytest.mark.parametrize("then", ["03 22:01 cancel", "03 22:01 diary on; 03 22:02 cancel"])
def test_a_goodnight_that_was_not_noted_takes_no_other_with_it(live, cli, then):
    steps = f"02 23:00 goodnight; 03 12:00 diary off; 03 22:00 goodnight; {then}"
    assert live(steps) == {"02": "23:00-"}
    assert (live.last.code, cli("status --json").json["holds"]) == (0, [])


def test_good_morning_in_the_evening_says_that_it_is_not_noted(live):
    assert live("02 22:45 morning") == {}
    assert "not noted" in live.last.err
    assert live("02 22:50 morning --at 22:45") == {}
    assert live.last.refused("in the evening", "sleep edit")


@pytest.mark.parametrize(
    ("steps", "main", "others"),
    [
        (f"02 14:00 goodnight; 02 15:00 morning; {NIGHT}", "23:00-07:00", "14:00–15:00"),
        (f"02 12:30 goodnight; 02 21:00 morning; {NIGHT}", "23:00-07:00", "12:30–21:00"),
        (f"02 14:00 goodnight; {NIGHT}", "23:00-07:00", "14:00–…"),
        (f"{NIGHT}; 03 10:00 goodnight; 03 19:00 morning", "23:00-07:00", "10:00–19:00"),
        (f"{NIGHT}; 03 12:00 goodnight --at 10am", "23:00-07:00", "10:00–…"),
        (
            f"{NIGHT}; 03 08:00 goodnight --at 14:00; 03 08:01 morning --at 15:00",
            "23:00-07:00",
            "14:00–15:00",
        ),
        (
            "02 13:00 goodnight; 02 20:00 morning; 03 09:00 goodnight; 03 16:00 morning",
            "09:00-16:00",
            "13:00–20:00",
        ),
        ("02 13:00 goodnight; 02 19:00 morning; 02 23:00 goodnight", "13:00-19:00", "23:00–…"),
        ("02 14:00 goodnight; 02 15:00 morning; 03 07:00 morning", "-07:00", "14:00–15:00"),
    ],
)
def test_a_second_sleep_is_kept_beside_the_first(live, cli, steps, main, others):
    assert live(steps) == {"02": main}
    shown = cli("sleep show 2026-03-02").out
    assert shown.endswith(f"  Other sleeps: {others}\n")
    assert len(cli("sleep show 2026-03-02 --json").json["other_sleeps"]) == 1
    assert cli("export --format csv").out.count("\nother_sleep,2026-03-02,") == 1
    cli("sleep delete 2026-03-02 --others")
    assert cli("sleep show 2026-03-02").out == shown.partition("  Other")[0]


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        ("02 14:00 goodnight; 02 15:00 morning; 02 23:00 goodnight", "14:00-15:00"),
        (f"{NIGHT}; 03 08:00 goodnight --at 14:00", "23:00-07:00"),
    ],
)
def test_taking_a_goodnight_back_leaves_the_other_sleep(live, cli, steps, left):
    assert live(f"{steps}; 03 08:05 cancel") == {"02": left}
    assert "other_sleeps" not in cli("sleep show 2026-03-02 --json").json


def test_a_deleted_nap_leaves_no_goodnight_to_take_back(live):
    nap = "03 09:00 goodnight --at 14:00; 03 09:01 delete 2026-03-02 --others"
    assert live(f"{NIGHT}; {nap}; 03 09:02 cancel") == {"02": "23:00-07:00"}
    assert live.last.refused("no goodnight")


def test_a_goodnight_that_was_corrected_can_be_taken_back(live):
    assert (
        live("02 23:00 goodnight; 02 23:05 edit tonight --goodnight 22:50; 02 23:06 cancel") == {}
    )


def test_a_lie_in_with_no_good_morning_does_not_take_the_next_days(live):
    steps = f"{NIGHT}; 03 11:30 goodnight; 04 07:00 morning"
    assert live(steps) == {"02": "23:00-07:00", "03": "-07:00"}


def test_filling_in_the_goodnight_after_getting_up_brings_no_quiet(live, cli):
    assert live("03 06:00 morning; 03 06:01 goodnight --at 23:00") == {"02": "23:00-06:00"}
    assert cli("status --json").json["holds"] == []


def test_the_check_in_is_about_the_night_and_not_the_nap_before_it(live, cli, at):
    live("02 14:00 goodnight; 02 15:00 morning")
    at("2026-03-03 08:00")
    call(CheckIn(4))
    assert live("03 08:01 morning") == {"02": "-08:01"}
    night = cli("sleep show --json").json
    assert [night["rested"], night["other_sleeps"][0]["rested"]] == [4, None]


def test_a_deleted_night_leaves_its_goodnight_in_no_file(live, home):
    live("02 22:47 goodnight; 03 07:00 morning; 03 08:00 delete 2026-03-02")
    assert [each for each in home.rglob("*.json*") if "T22:47" in each.read_text("utf-8")] == []


def test_a_backups_nap_joins_the_night_that_is_here(live, cli, tmp_path):
    live("02 14:00 goodnight; 02 15:00 morning")
    (backup := tmp_path / "backup.json").write_text(cli("export").out)
    live(f"02 16:00 delete 2026-03-02; {NIGHT}")
    assert "Nights added: 1" in cli(f"import {backup}").out
    assert "Nights added: 0" in cli(f"import {backup}").out
    assert live("03 08:00 show") == {"02": "23:00-07:00"}
    assert "Other sleeps: 14:00–15:00" in live.last.out


@pytest.mark.parametrize(("bed", "up"), [("23:00:55", "07:00:05"), ("23:00:05", "07:00:55")])
def test_a_nights_length_agrees_with_its_times(live, cli, bed, up):
    live(f"02 {bed} goodnight; 03 {up} morning")
    assert cli("sleep show --json").json["window_minutes"] == 480
