"""What is typed has its one plausible meaning, or is refused with a spelling for each."""

import shlex

import pytest

from tests.running import write_settings

# The line with {} for the value, the value, and the spellings that are offered. It is Monday, 14:00.
AMBIGUOUS = [
    ("reminder add pill --at {}", "8 and 8", "08:00,20:00", "08:00"),
    ("reminder add pill --at {}", "8:30 and 8:30", "08:30,20:30", "08:30"),
    ("reminder add pill --at {}", "9, 1, 7", "09:00,13:00,19:00", "09:00,01:00,07:00"),
    ("reminder add pill --at {}", "10:30, 10:30", "10:30am,22:30", "10:30am"),
    ("reminder add pill --at {}", "7 and 9pm", "19:00,21:00", "07:00,21:00"),
    ("reminder add pill --at {}", "3:30", "15:30", "03:30"),
    ("reminder add pill --every {}", "8:00", "8m", "8h"),
    ("reminder add pill --every {}", "1.30h", "1h30m", "1h18m"),
    ("reminder add pill --at 9am --repeat {}", "every second tue", '"2nd tue"', '"2 weeks"'),
    ("reminder add pill --at 9am --date {}", "next fri", "2026-03-06", "2026-03-13"),
    ("reminder add eyes --hours {}", "10-6", "10:00-18:00", "10:00am-06:00"),
    ("config set hours {}", "9-5", "09:00-17:00", "09:00-05:00"),
    ("config set hours {}", "mon-fri 8:30 to 4:30", "08:30-16:30", "08:30-04:30"),
    ("config set hours {}", '{"sat": "9am-5"}', "09:00-17:00", "09:00-05:00"),
    ("config set hours {}", "9-12, 1-5", "13:00-17:00", "01:00-05:00"),
    ("config set hours {}", "8-11", "08:00-23:00", "08:00-11:00"),
    ("config set hours {}", "6pm-11", "18:00-23:00", "18:00-11:00"),
    ("config set hours {}", "6pm-12", "18:00-00:00", "18:00-12:00"),
    ("config set hours {}", "10-6am", "22:00-06:00", "10:00am-06:00"),
    ("config set sleep.bedtime {}", "11", "23:00", "11:00am"),
    ("config set sleep.weekend_bedtime {}", "12:30", "00:30", "12:30pm"),
    ("config set screen.limit {}", "8", "8h", "8m"),
    ("sleep setup --yes --bedtime {}", "10:30", "22:30", "10:30am"),
    ("config set sleep.bedtime {}", "1030", "22:30", "10:30am"),
    ("sleep shift preview --from 1am --to {}", "11", "23:00", "11:00am"),
    ("sleep goodnight --at {}", "11:15", "23:15", "11:15am"),
    ("timer {} egg", "5:00", "5m, 5h", '"until 5:00"'),
    ("timer {} leave", "17:00", "17m, 17h", '"until 17:00"'),
    ("timer {} leave", "1730", "1730m", '"until 17:30"'),
    ("sleep morning --awake {}", "1:30", "1m30s", "1h30m"),
    ("sleep morning --latency {}", "0.5", "0.5m", "0.5h"),
    ("snooze {}", "1:30", "1m30s, 1h30m", '"until 1:30"'),
    ("snooze water {}", "1.5", "1.5m", "1.5h"),
    ("pause {}", "1:30", "1m30s, 1h30m", '"until 1:30"'),
    ("pause until {}", "5", "17:00", "05:00"),
    ("pause until {}", "next fri", "2026-03-06", "2026-03-13"),
    ("drink --at {}", "1:30", "13:30", "01:30"),
    ("tasks add Call --due {}", "fri 5", "17:00", "05:00"),
]


@pytest.fixture(autouse=True)
def monday(at, home, tmp_path):
    at("2026-03-02 14:00")
    write_settings(home, {"tasks": {"folder": str(tmp_path)}})


@pytest.mark.parametrize(("line", "value", "one", "other"), AMBIGUOUS)
def test_two_meanings_are_refused_and_each_spelling_is_taken(cli, home, line, value, one, other):
    before = (home / "settings.json").read_bytes()
    assert cli(line.format(shlex.quote(value))).refused(f"Write {one} or {other}.")
    assert (home / "settings.json").read_bytes() == before
    for spelling in (one.split(", ")[0], other.replace('"until 5', '"until 05')):
        if not spelling.startswith('"until 1:'):  # which half of the day is the next question
            assert "more than one way" not in cli(line.format(spelling)).err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("reminder add pill --at 8am,8pm", "at 08:00, 20:00"),
        ("reminder add pill --at '20:00, 8:00'", "at 08:00, 20:00"),
        ("reminder add pill --at '8, 12:30'", "at 08:00, 12:30"),
        ("reminder add pill --at 9:30 --repeat '2nd tue'", "second Tue"),
        ("config set hours 22:00-04:00", "22:00-04:00"),
        ("config set hours 22-6", "22-6"),
        ("config set hours 9-12, 13-18", "13-18"),
        ("config set hours 13:00-18:00, 10:00-11:30", "10:00-11:30"),
        ("config set sleep.bedtime 1:30", "01:30"),
        ("config set sleep.wake_time 6:30", "06:30"),
        ("timer until 17:00 leave", "runs out at 17:00"),
        ("timer 1h30 bread", "runs out at 15:30"),
        ("timer 1 hour 30 bread", "Bread runs out at 15:30"),
        ("snooze until 3pm", "Snoozed"),
        ("pause until 5pm", "until 17:00"),
        ("pause until 14:30", "until 14:30"),
        ("drink 330 --at 9:30", "330"),
    ],
)
def test_one_meaning_is_taken(cli, line, said):
    result = cli(line)
    assert (result.code, said in result.out, "Did you mean" in result.err) == (0, True, False)


@pytest.mark.parametrize("words", ["5 pm leave", "leave at 5", "1 30 egg", "2 and a half hours"])
def test_a_timer_takes_no_part_of_a_time_for_its_name(cli, words):
    assert cli(f"timer {words}").refused("Say how long")


@pytest.mark.parametrize("times", ["8am,8am", "08:00, 8:00", "20:00 and 8pm"])
def test_a_time_that_is_given_twice_is_no_single_dose(cli, times):
    assert cli("reminder add pill --at", times).refused("twice")


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [("glass", "32", "32 oz"), ("goal", "64", "64 oz"), ("glass", "330", "330")],
)
def test_a_bare_amount_is_in_ounces_for_someone_who_counts_in_them(cli, key, typed, stored):
    cli("config set water.unit oz")
    assert cli(f"config set water.{key} {typed}").out == f"water.{key} = {stored}\n"


def test_a_weekday_is_the_same_day_to_every_command(cli, tmp_path):
    assert "2026-03-09" in cli("reminder add bins --at 7pm --date mon").out
    assert cli("tasks add Bins --due mon").code == 0
    assert "2026-03-09" in (tmp_path / "todo.md").read_text()


def test_what_a_file_holds_keeps_its_meaning(cli, home):
    reminders = {"pill": {"at": "8 and 8"}, "tea": {"every": "1:30"}}
    write_settings(home, {"hours": "9-5", "reminders": reminders, "sleep": {"bedtime": "11"}})
    assert "to 05:00 the next day" in cli("config set snooze 5m").err
    listed = cli("reminder list").out
    assert ("at 08:00" in listed, "1 hour 30 minutes" in listed) == (True, True)
    assert "Bedtime at 11:00" in cli("sleep status").out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("snooze until 13:00", "Snoozed. Pills at 13:00 tomorrow."),
        ("snooze pills until 13:00", "Snoozed. Pills at 13:00 tomorrow."),
        ("snooze pills 12h", "Snoozed. Pills at 02:00 tomorrow."),
        ("snooze tea until 13:00", "Snoozed. Tea at 13:00 tomorrow."),
        ("pause until 13:00", "Paused until 13:00 tomorrow."),
        ("timer until 13:00 egg", "Egg runs out at 13:00 tomorrow."),
    ],
)
def test_what_lands_on_another_day_says_when(cli, home, line, said):
    write_settings(home, {"reminders": {"pills": {"at": "14:00"}}})
    assert cli("timer 2h tea").code == 0
    assert cli(line).out.strip() == said


@pytest.mark.parametrize("name", ["water", "pills", "tea"])
def test_a_snooze_until_a_time_is_not_added_to_an_earlier_one(cli, home, name):
    write_settings(home, {"hours": "00:00-24:00", "reminders": {"pills": {"at": "14:00"}}})
    assert cli("timer 2h tea").code == cli(f"snooze {name} 1h").code == 0
    assert "at 13:00 tomorrow." in cli(f"snooze {name} until 13:00").out


def test_a_snooze_past_the_end_of_the_hours_says_when_it_really_comes(cli, home):
    write_settings(home, {"hours": "09:00-18:00"})
    assert cli("snooze until 13:00").out == "Snoozed. Water at 09:45 tomorrow.\n"
