"""The Settings form."""

import html
import re
import sys

import pytest

from tests.window.visitor import choose, setting
from traynotify.core.settings.schema import dotted_keys
from traynotify.desktop import system_autostart
from traynotify.desktop.autostart import AutostartState
from traynotify.i18n import LANGUAGES
from traynotify.window.forms.controls import WEEKDAYS
from traynotify.window.labels import LABELS

FIELDS = [f"hours.{day}" for day in WEEKDAYS]


def test_every_setting_has_a_label_and_a_field(visitor):
    assert {key.replace(".water.", ".") for key in dotted_keys()} == LABELS.keys()
    pages = map(visitor.get, ("/settings", "/settings/reminder?name=water"))
    names = {attributes.get("name") for page in pages for _tag, attributes in page.tags}
    keys = {key.removeprefix("reminders.water.") for key in dotted_keys()}
    assert {*keys, *FIELDS} - {"hours"} <= names


def test_unset_values_are_empty_fields(visitor):
    values = visitor.get("/settings").values
    for key in ("hold.ignore", "sleep.bedtime_message", "sleep.bedtime", "zone"):
        assert values[key] == [""]


@pytest.mark.parametrize("clock", ["12", "24"])
def test_saving_an_untouched_form_changes_nothing(visitor, home, clock):
    choose(
        {
            "clock": clock,
            "hours": {"mon-fri": ["9-12", "13-24"], "sat": "11:00-02:00"},
            "reminders.a.b.hours": {"mon": "9-12"},
            "reminders.a.b.every": 20,
            "reminders.water.message": ["One", "Two"],
            "sleep.nights": "sun-thu",
            "sound": "/tmp/ding.wav",
            "hold.ignore": ["a, b", "c"],
            "water": {
                "unit": "oz",
                "glass": 333,
                "goal": "7 1/3 glasses",
                "day_starts": "04:00:30",
            },
            "snooze": "3661s",
            "days_off": ["2001-01-01..2001-01-03", "2001-01-02"],
            "reminders.c": {"at": "24:00, 7:00:05", "repeat": "5th sun", "hours": {}, "title": " "},
        }
        | {"reminders.a.b.days": "weekdays"}
    )
    before = (home / "settings.json").read_bytes()
    for path in ("/settings", *(f"/settings/reminder?name={n}" for n in ("a.b", "c", "water"))):
        assert "Nothing was changed." in visitor.submit(path, {}).text
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("snooze", ["1,5", "hour"], "1h30m"),
        ("hold.dnd", [], False),
        ("sleep.diary", "on", True),
        ("sleep.bedtime", "22:30", "22:30"),
        ("sleep.nights", ["sun", "mon"], "mon,sun"),
        ("sleep.bedtime_message", "[One]\r\nTwo", ["[One]", "Two"]),
        ("hold.ignore", "obs\r\nmpv", ["obs", "mpv"]),
        ("water.goal", ["8", "glasses"], "8 glasses"),
        ("water.unit", "oz", "oz"),
        ("zone", "Europe/Berlin", "Europe/Berlin"),
        ("sound", "on", True),
        ("water.glass", ["１２", "oz"], "12 oz"),
        ("days_off", ["2031-12-27", "2032-01-03"], ["2031-12-27..2032-01-03"]),
        ("reminders.water.enabled", [], False),
    ],
)
def test_each_kind_of_field_saves(visitor, key, typed, stored):
    assert "Saved." in visitor.submit("/settings", {key: typed}).text
    assert setting(key) == stored


def test_an_emptied_field_is_off_or_names_its_default(visitor):
    choose({"snooze": "3m", "sleep.bedtime": "23:00"})
    assert "default is 10 minutes" in visitor.submit("/settings", {"snooze": ""}).errors["snooze"]
    visitor.submit("/settings", {"sleep.bedtime": ""})
    assert (setting("snooze"), setting("sleep.bedtime")) == ("3m", None)


def test_every_error_stands_by_its_field_and_nothing_is_saved_or_lost(visitor, home):
    wrong = {
        "snooze": ["1h30", "minute"],
        "hours.tue": ["09:00", "09:00"],
        "water.glass": ["2", "ml"],
        "days_off": ["2031-12-27", "2031-01-03"],
        "tasks.folder": ["here"],
    }
    stored = visitor.get("/settings").values
    page = visitor.submit("/settings", wrong | {"away_after": "7", "sleep.nights": []})
    assert page.errors.keys() == {*wrong, "sleep.nights"}
    assert {key: page.values[key] for key in wrong} == wrong
    assert not home.exists()
    visitor.post("/settings", page.values | {key: stored[key] for key in page.errors})
    assert (setting("away_after"), setting("snooze")) == ("7m", "10m")


def test_a_change_made_elsewhere_meanwhile_is_kept(visitor):
    stale = visitor.get("/settings").values
    choose({"reminders.water.every": "20m", "reminders.eyes.every": "25m", "hours": "10:00-16:00"})
    visitor.post("/settings", stale | {"snooze": "5"})
    assert setting("reminders.water.every") == "20m"
    assert setting("reminders.eyes.enabled")
    assert setting("hours") == "10:00-16:00"


def test_the_grid_is_saved_as_someone_would_write_it(visitor):
    week = dict.fromkeys(FIELDS[:5], ("13:00", "18:00", "10:00", "11:30"))
    visitor.submit(
        "/settings",
        {key: [*ends] for key, ends in week.items()}
        | {"hours.sat": ["11:00", "02:00"], "hours.sun": []},
    )
    assert setting("hours") == {"mon-fri": "10:00-11:30, 13:00-18:00", "sat": "11:00-02:00"}


def test_undo_takes_back_a_whole_save(visitor):
    visitor.submit("/settings", {"snooze": "5", "hold.call": []})
    said = visitor.post("/settings/undo").text
    assert "are back. Snooze for: 10 minutes Wait during calls: On" in said
    assert (setting("snooze"), setting("hold.call")) == ("10m", True)
    assert "nothing to undo" in visitor.post("/settings/undo").text


def test_a_change_in_both_places_is_shown_and_a_second_save_decides(visitor):
    stale = visitor.get("/settings").values
    choose({"snooze": "20m", "hours": "10:00-16:00"})
    page = visitor.post("/settings", stale | {"snooze": "5", "hours.sat": ["09:00", "17:00"]})
    assert "changed to 20 minutes elsewhere" in page.errors["snooze"]
    assert (page.errors.keys(), setting("snooze")) == ({"snooze", "hours.sat"}, "20m")
    assert "Sat 09:00–17:00" in visitor.post("/settings", page.values).text
    assert setting("hours") == {
        "mon-fri": "10:00-16:00",
        "sat": "09:00-17:00",
        "sun": "10:00-16:00",
    }
    assert setting("snooze") == "5m"


@pytest.mark.parametrize("language", LANGUAGES)
def test_errors_and_warnings_have_no_keys_and_no_commands(visitor, language):
    tea = {"every": "20h", "again": "21h", "date": "2031-01-01"}
    choose({"language": language, "sleep.last_glass": "1h", "reminders.tea": tea})
    page = visitor.submit(
        "/settings", {"snooze": ["3", "day"], "sleep.wake_time": "?", "hours.mon": "?"}
    )
    warnings = re.findall('class="banner warning">.*?<span>(.*?)</span>', page.markup)
    assert (len(warnings), len(page.errors)) == (3, 3)
    raw = r"(sleep|reminders)\.[a-z]|`|\W(every|at)\W ?[.。]|24h|[0-9][ap]m"
    assert not re.search(raw, html.unescape(" ".join([*warnings, *page.errors.values()])))


def test_the_preview_follows_the_form_and_saves_nothing(visitor, home):
    typed = {"reminders.water.enabled": [], "sleep.bedtime": "23:05"}
    text = visitor.post("/settings/preview", visitor.get("/settings").values | typed).text
    assert "23:05 Bedtime" in text
    assert "Water" not in text
    assert not home.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would be the user's own entry")
def test_start_at_login(visitor):
    visitor.submit("/settings", {"autostart": "on"})
    assert system_autostart().status().state is AutostartState.ON
    visitor.submit("/settings", {"autostart": []})
    assert system_autostart().status().state is AutostartState.OFF


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would be the user's own entry")
def test_a_switch_that_the_system_refuses_stops_the_whole_save(visitor, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "autostart").write_text("in the way")
    page = visitor.submit("/settings", {"autostart": "on", "launcher": "on", "snooze": "5"})
    assert ([*page.errors], setting("snooze")) == (["autostart"], "10m")
    assert "launcher" not in visitor.get("/settings").values
