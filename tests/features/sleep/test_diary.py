"""No nap, slip or change of mind loses a night."""

import pytest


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


def test_what_is_left_out_is_named(live):
    assert live("02 22:45 morning") == {}
    assert "not noted" in live.last.err
    assert live("02 22:50 morning --at 22:45") == {}
    assert live.last.refused("in the evening", "sleep edit")
    live("03 14:00 goodnight; 03 15:00 morning; 03 23:00 goodnight")
    assert "14:00–15:00" in live.last.out
    live("04 07:00 morning; 04 10:00 goodnight; 04 11:00 morning")
    assert "10:00–11:00 is left out" in live.last.err


@pytest.mark.parametrize(("bed", "up"), [("23:00:55", "07:00:05"), ("23:00:05", "07:00:55")])
def test_a_nights_length_agrees_with_its_times(live, cli, bed, up):
    live(f"02 {bed} goodnight; 03 {up} morning")
    assert cli("sleep show --json").json["window_minutes"] == 480
