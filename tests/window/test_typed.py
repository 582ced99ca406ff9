"""What a field means, and that all which a page prints is accepted back."""

from datetime import time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from traynotify.core import wording
from traynotify.core.amounts import DRINK_LIMITS, parse_amount, show_amount
from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.parsing import parse_duration, parse_time
from traynotify.core.schedule import LAST, Period, WeekdayOfMonth, parse_repeat
from traynotify.core.settings.reading import read_value
from traynotify.i18n import LANGUAGES, _, use_language
from traynotify.window import dates, hours_grid, typed
from traynotify.window.fields import fields_of

times = st.builds(time, st.integers(0, 23), st.sampled_from([0, 5, 30, 59]))


@pytest.mark.parametrize("clock", ["12", "24"])
@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=40)
@given(times, times, st.integers(0, 10 * 86400), st.integers(10, 20_000), st.integers(1, 40))
def test_what_is_printed_is_accepted_back(language, clock, at, until, seconds, ml, halves):
    use_language(language, clock)
    for show in (wording.clock, dates.typed_time):
        assert parse_time(typed.clock(show(at))) == at
        assert typed.clocks(f"{show(at)}, {show(until)}") == f"{at:%H:%M}, {until:%H:%M}"
    assert parse_time(typed.bedtime(typed.shown_bedtime(at))) == at
    length = timedelta(seconds=seconds)
    for show in (wording.duration, typed.shown_duration):
        assert parse_duration(typed.duration(show(length))) == length
    every = _("every {duration}").format(duration=wording.duration(length))
    assert parse_duration(typed.duration(every)) == length
    for shown_in in ("ml", "oz"):
        for chosen in ("ml", "oz"):
            read = parse_amount(typed.amount(show_amount(ml, shown_in), chosen))
            assert read.ml == pytest.approx(ml, abs=1.5)
    assert parse_amount(typed.amount(typed.shown_glasses(halves / 2), "ml")).glasses == halves / 2
    for rule in (
        Period(halves % 10 + 1, ("day", "week", "month", "year")[ml % 4]),
        WeekdayOfMonth(halves % 6 or LAST, ml % 7),
    ):
        assert parse_repeat(typed.repeat(wording.repeat(rule))) == rule
    if at != until:
        hours = parse_hours({"tue-thu,sun": f"{at:%H:%M}-{until:%H:%M}"})
        grid = hours_grid.as_typed(hours)
        assert parse_hours(hours_grid.as_setting(grid)).ranges == hours.ranges
        assert parse_hours(typed.hours(hours_grid.in_one_line(hours))).ranges == hours.ranges


@pytest.mark.parametrize("unit", ["ml", "oz"])
@pytest.mark.parametrize("clock", ["12", "24"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_setting_accepts_its_own_text_and_its_placeholder(language, clock, unit):
    use_language(language, clock)
    document = {
        "water": {"unit": unit, "goal": "7.5 glasses"},
        "sleep": {"bedtime": "11:00", "weekend_bedtime": "00:30", "wake_time": "12:00"},
        "reminders": {
            "a": {"at": "00:00, 12:05", "repeat": "last fri", "again": "90s"},
            "b": {"every": "49h", "hours": "mon-fri 22:00-06:00; sun 09:00-12:00, 13:00-14:00"},
        },
    }
    for field in fields_of(document):
        if field.kind in ("duration", "time", "times", "amount", "hours", "repeat"):
            for text in (field.placeholder, field.text):
                value = read_value(field.setting, field.meant(text, unit), field.path)
            assert replace(field, value=value).text == field.text, field.name


@pytest.mark.parametrize(
    ("read", "text", "meant"),
    [
        (typed.hours, "9-5", "09:00-17:00"),
        (typed.hours, "8:30 to 4.45", "08:30-16:45"),
        (typed.hours, "9-12, 1-5", "09:00-12:00, 13:00-17:00"),
        (typed.hours, "9-9", "09:00-21:00"),
        (typed.hours, "6-8, 9-11", "06:00-08:00, 09:00-11:00"),
        (typed.hours, "22-6", "22:00-06:00"),
        (typed.hours, "11:00-02:00", "11:00-02:00"),
        (typed.hours, "mon-fri 9-5; sat 10-2", "mon-fri 09:00-17:00; sat 10:00-14:00"),
        (typed.bedtime, "11", "23:00"),
        (typed.bedtime, "12:30", "00:30"),
        (typed.bedtime, "1", "01:00"),
        (typed.bedtime, "09:30", "09:30"),
        (typed.bedtime, "11am", "11:00"),
        (typed.clock, "8時半", "08:30"),
        (typed.clocks, "8 and 8", "08:00, 20:00"),
        (typed.clocks, "8, 1, 6", "08:00, 13:00, 18:00"),
        (typed.clocks, "23, 1, 5", "23:00, 01:00, 05:00"),
        (typed.duration, "every hour", "1h"),
    ],
)
def test_the_plain_meaning_is_taken(read, text, meant):
    assert read(text) == meant


def test_a_bare_number_is_in_the_chosen_unit():
    assert [typed.amount(text, "oz") for text in ("8", "250 ml")] == ["8 oz", "250 ml"]


@pytest.mark.parametrize("read", [typed.clock, typed.duration, typed.hours, typed.bedtime])
def test_an_errors_example_is_in_the_users_language_and_is_accepted(read):
    use_language("ja", "12")
    with pytest.raises(UserError) as refusal:
        read("?")
    assert not any(letter.isascii() and letter.isalpha() for letter in str(refusal.value))
    assert read(str(refusal.value).split("「")[1].split("」")[0])


@pytest.mark.parametrize(
    ("key", "text", "shown"),
    [
        ("screen.limit", "8", "8 hours"),
        ("sleep.wind_down", "1.5", "1 hour 30 minutes"),
        ("sleep.wind_down", "30", "30 minutes"),
        ("tasks.stale_after", "5", "5 days"),
        ("snooze", "2", "2 minutes"),
        ("water.goal", "1,5", "1500 ml"),
    ],
)
def test_a_bare_number_takes_its_fields_unit(visitor, key, text, shown):
    assert visitor.submit("/settings", {key: text}).values[key] == [shown]


@pytest.mark.parametrize(
    ("text", "unit", "error"),
    [
        ("2", "ml", "Do you mean 2 l or 2 glasses?"),
        ("99999", "ml", '"99999" is out of range. Choose from 10 ml to 5000 ml.'),
        ("500", "oz", '"500" is out of range. Choose from 0.4 oz to 169 oz.'),
    ],
)
def test_an_amount_is_refused_in_the_users_terms(text, unit, error):
    with pytest.raises(UserError) as refusal:
        typed.amount_within(text, unit, DRINK_LIMITS, 250)
    assert str(refusal.value).startswith(error)
