"""Adding, editing and renaming reminders, with the app stopped."""

import pytest


@pytest.fixture(autouse=True)
def monday(at):
    at("2026-03-02 07:00")


def listed(cli, name):
    return next(each for each in cli("reminder list --json").json if each["name"] == name)


def test_every_option_is_kept_and_at_stays_a_string(cli):
    options = "--at 8am --at 8pm --repeat '2 weeks' --until 2026-06-01 --important --again 15m"
    assert cli(f"reminder add pills {options}").code == 0
    pills = listed(cli, "pills")
    assert [pills[key] for key in ("at", "date", "repeat", "until", "important", "again")] == [
        *("08:00, 20:00", "2026-03-02", "2 weeks", "2026-06-01", True, "15m")
    ]


def test_a_list_of_times_in_the_file_is_a_string_too(cli):
    cli("""config set reminders '{"pills": {"at": ["08:00", "20:00"]}}'""")
    assert listed(cli, "pills")["at"] == "08:00, 20:00"


@pytest.mark.parametrize(
    ("now", "word", "day"),
    [
        ("02 07:00", "today", "02"),
        ("02 07:00", "Tomorrow", "03"),
        ("02 07:00", "monday", "09"),
        ("03 00:30", "tomorrow", "03"),
        ("03 00:30", "today", "03"),
    ],
)
def test_a_day_can_be_named(cli, at, now, word, day):
    at(f"2026-03-{now}")
    assert cli(f"reminder add x --at 9:00 --date {word} --until {word}").code == 0
    assert [listed(cli, "x")[key] for key in ("date", "until")] == [f"2026-03-{day}"] * 2


@pytest.mark.parametrize(
    "command", ["reminder edit water --sound", "config set reminders.water.sound"]
)
def test_a_sound_is_found_from_where_it_was_named(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "no file" in cli(f"{command} bell.wav").err
    (tmp_path / "bell.wav").touch()
    assert cli(f"{command} bell.wav").err == ""
    assert listed(cli, "water")["sound"] == str(tmp_path / "bell.wav")
    cli(f"{command} off")
    assert listed(cli, "water")["sound"] is False


def test_edit_changes_only_what_is_named(cli):
    cli("reminder add pills --at 8am --important --again 15m --title Mine")
    assert cli("reminder edit Pills --no-important --again none").code == 0
    pills = listed(cli, "pills")
    assert [pills[key] for key in ("at", "title", "important", "again")] == [
        *("08:00", "Mine", False, None)
    ]


def test_a_renamed_preset_keeps_its_interval(cli):
    cli("config set reminders.eyes {}")
    assert cli("reminder rename eyes blink").code == 0
    assert listed(cli, "blink")["every"] == "20m"


@pytest.mark.parametrize(
    ("command", "fix"),
    [
        ("add x --at 25:00", "Write it like"),
        ("add x --at 9:00 --date 2026-02-30", "Write it like"),
        ("add x --at 9:00 --date 2026-03-01", "today or a later day"),
        ("add x --at 6:00 --date today", "later time or day"),
        ("add x --at 9:00 --until 2025-03-09", "today or a later day"),
        ("add x --at 9:00 --date 2026-03-09 --until 2026-03-04", "later day"),
        ("add x --at 9:00 --repeat sometimes", "last fri"),
        ("add x --every 1h --date 2026-03-09", "--at"),
        ("add x --every 1h --at 9:00", "not both"),
        ("add PILLS --at 9:00", "reminder edit"),
        ("edit nothing --at 9:00", "reminder list"),
        ("rename pills Water", "another name"),
        ("rename pills bedtime", "Choose another"),
        ("rename water tea", "title"),
    ],
)
def test_a_slip_names_its_fix_and_changes_nothing(cli, command, fix):
    cli("reminder add pills --at 8am")
    before = cli("reminder list --json").json
    result = cli(f"reminder {command}")
    assert (result.code, fix in result.err) == (1, True), result.err
    assert cli("reminder list --json").json == before


@pytest.mark.parametrize(("now", "first"), [("07:00", "2026-03-02"), ("09:00", "2026-03-05")])
def test_weeks_with_days_start_on_the_next_of_them(cli, at, now, first):
    at(f"2026-03-02 {now}")
    cli("reminder add pills --at 08:00 --repeat 2w --days mon,thu")
    assert cli("config get reminders.pills.date").out.strip() == first


@pytest.mark.parametrize(
    "command",
    [
        "reminder add a --at 08:00 --date 2026-03-03 --days mon",
        "reminder add a --at 08:00 --repeat 14d --days tue",
        "reminder add a --at 08:00 --days fri --until 2026-03-04",
        "reminder add a --at 08:00 --until today",
        "reminder add a --every 3d --days sat --hours 'mon 9-17'",
        "reminder add a --every 90m --hours 09:00-10:00",
        "reminder edit pills --days tue",
        "config set reminders.pills.date 2026-03-01",
    ],
)
def test_a_reminder_that_could_never_come_is_refused(cli, at, home, command):
    at("2026-03-02 09:00")
    cli("reminder add pills --at 08:00 --date 2026-03-09")
    before = (home / "settings.json").read_bytes()
    refused = cli(command)
    assert (refused.code, "never come" in refused.err) == (1, True)
    assert (home / "settings.json").read_bytes() == before
