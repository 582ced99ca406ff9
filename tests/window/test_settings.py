"""The Settings form, and the Welcome."""

import json
import sys

import pytest

from tests.window.visitor import choose, setting
from traynotify.core.settings.schema import dotted_keys
from traynotify.desktop import system_autostart
from traynotify.desktop.autostart import AutostartState
from traynotify.window.hours_grid import FIELDS
from traynotify.window.labels import LABELS


def test_every_setting_has_a_label_and_a_field(visitor):
    assert {key.replace(".water.", ".") for key in dotted_keys()} == LABELS.keys()
    names = {attributes.get("name") for _tag, attributes in visitor.get("/settings").tags}
    assert {*dotted_keys(), *FIELDS} - {"hours"} <= names


def test_unset_values_are_empty_fields(visitor):
    values = visitor.get("/settings").values
    for key in ("hold.ignore", "sleep.bedtime_message", "sleep.bedtime", "zone"):
        assert values[f"was:{key}"] == [""]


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
        }
        | {"reminders.a.b.days": "weekdays"}
    )
    before = (home / "settings.json").read_bytes()
    assert visitor.submit("/settings", {}).status == 200
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("snooze", "1,5 h", "1h30m"),
        ("hold.dnd", [], False),
        ("sleep.diary", "on", True),
        ("sleep.bedtime", "10:30pm", "22:30"),
        ("sleep.nights", ["sun", "mon"], "mon,sun"),
        ("sleep.bedtime_message", "[One]\r\nTwo", ["[One]", "Two"]),
        ("hold.ignore", "obs, mpv", ["obs", "mpv"]),
        ("water.goal", "8 glasses", "8 glasses"),
        ("water.unit", "oz", "oz"),
        ("zone", "europe/berlin", "Europe/Berlin"),
        ("sound", "on", True),
        ("reminders.water.at", "9", "09:00"),
    ],
)
def test_each_kind_of_field_saves(visitor, key, typed, stored):
    assert "Saved." in visitor.submit("/settings", {key: typed}).text
    assert setting(key) == stored


def test_an_emptied_field_goes_back_to_its_default(visitor):
    choose({"snooze": "3m", "sleep.bedtime": "23:00"})
    visitor.submit("/settings", {"snooze": "", "sleep.bedtime": " "})
    assert (setting("snooze"), setting("sleep.bedtime")) == ("10m", None)


def test_every_error_stands_by_its_field_and_nothing_is_saved_or_lost(visitor, home):
    typed = {"snooze": "soon", "hours.tue": "9 till", "water.glass": "2 ml", "away_after": "7m"}
    page = visitor.submit("/settings", typed | {"sleep.nights": []})
    assert page.errors.keys() == {"snooze", "hours.tue", "water.glass", "sleep.nights"}
    assert {key: page.values[key][0] for key in typed} == typed
    assert not home.exists()
    mended = {"snooze": "5m", "hours.tue": "9-17", "water.glass": "200", "sleep.nights": "mon"}
    visitor.post("/settings", page.values | mended)
    assert (setting("away_after"), setting("snooze")) == ("7m", "5m")


def test_a_change_made_elsewhere_meanwhile_is_kept(visitor):
    stale = visitor.get("/settings").values
    choose({"reminders.water.every": "20m", "reminders.eyes.every": "25m", "hours": "10:00-16:00"})
    visitor.post("/settings", stale | {"snooze": "5m"})
    assert setting("reminders.water.every") == "20m"
    assert setting("reminders.eyes.enabled")
    assert setting("hours") == "10:00-16:00"


def test_the_grid_is_saved_as_someone_would_write_it(visitor):
    week = dict.fromkeys(FIELDS[:5], "09:00-18:00") | {"hours.sat": "11:00-02:00", "hours.sun": ""}
    visitor.submit("/settings", week)
    assert setting("hours") == {"mon-fri": "09:00-18:00", "sat": "11:00-02:00"}
    assert json.loads(visitor.post("/settings/hours", week).markup)[4:] == [
        [[540, 1080]],
        [[660, 1560]],
        [],
    ]


def test_undo_takes_back_a_whole_save(visitor):
    visitor.submit("/settings", {"snooze": "5m", "hold.call": [], "preset": "eyes"})
    assert "eyes" in setting("reminders")
    visitor.post("/settings/undo")
    assert (setting("snooze"), setting("hold.call"), [*setting("reminders")]) == (
        "10m",
        True,
        ["water"],
    )
    assert "nothing to undo" in visitor.post("/settings/undo").text


def test_a_reminder_is_added_changed_and_removed(visitor):
    name = "Dr. Li's pills"
    visitor.submit("/settings", {"new:name": name, "new:at": "9:30"})
    visitor.submit("/settings", {f"reminders.{name}.every": "2h"})
    assert [setting("reminders")[name][key] for key in ("every", "at")] == ["2h", None]
    visitor.submit("/settings", {"remove": name, "snooze": "5m"})
    assert ([*setting("reminders")], setting("snooze")) == (["water"], "5m")


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"new:name": "water", "new:every": "5m"}, "new:name"),
        ({"new:name": "bedtime", "new:every": "5m"}, "new:name"),
        ({"new:name": "x" * 99, "new:every": "5m"}, "new:name"),
        ({"new:every": "5m"}, "new:name"),
        ({"new:name": "tea"}, "new:every"),
        ({"new:name": "tea", "new:at": "teatime"}, "new:at"),
        ({"reminders.water.every": "5m", "reminders.water.at": "9"}, "reminders.water.at"),
    ],
)
def test_a_reminder_that_cannot_be_is_refused(visitor, home, typed, field):
    assert [*visitor.submit("/settings", typed).errors] == [field]
    assert not home.exists()


def test_the_preview_follows_the_form_and_saves_nothing(visitor, home):
    typed = {"reminders.water.enabled": [], "new:name": "Tea", "new:at": "16:05"}
    text = visitor.post("/settings/preview", visitor.get("/settings").values | typed).text
    assert "16:05 Tea" in text
    assert "Water" not in text
    assert not home.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would be the user's own entry")
def test_start_at_login(visitor):
    visitor.submit("/settings", {"autostart": "on"})
    assert system_autostart().status().state is AutostartState.ON
    visitor.submit("/settings", {"autostart": []})
    assert system_autostart().status().state is AutostartState.OFF


def test_the_welcome_saves_a_bedtime_only_once_its_times_were_shown(visitor):
    page = visitor.submit("/welcome/bedtime", {"bedtime": "00:30"})
    assert "Wind-down at 23:30, every day" in page.text
    assert setting("sleep.bedtime") is None
    visitor.post("/welcome/bedtime", page.values)
    assert (setting("sleep.bedtime"), setting("sleep.diary")) == ("00:30", False)


def test_the_welcome_keeps_a_mistake_beside_its_field(visitor):
    page = visitor.submit("/welcome", {"hours.wed": "late"})
    assert ([*page.errors], page.values["hours.wed"]) == (["hours.wed"], ["late"])
    assert [*visitor.submit("/welcome/bedtime", {"bedtime": "late"}).errors] == ["bedtime"]
