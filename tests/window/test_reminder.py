"""The form that adds or edits a reminder."""

import pytest

from tests.window.visitor import choose, setting
from traynotify.app.client import call
from traynotify.app.commands.reminders import RemoveReminder

NEW = "/settings/reminder"
TEA = f"{NEW}?name=tea"


def chosen(name, *keys):
    return [setting("reminders")[name][key] for key in keys]


def test_all_options_are_saved_as_one_change(visitor, at):
    choose({"language": "de"})
    typed = {
        "name": "Dr. Li",
        "when": "at",
        "every": "left over",
        "at": ["20:00", "08:00"],
        "repeat": ["period", "2", "week"],
        "until": "2026-06-01",
        "important": "on",
        "again": "15",
        "sound": "off",
        "icon": "pill",
        "break": ["20", "second"],
    }
    visitor.submit(NEW, typed)
    assert chosen("Dr. Li", *[*typed][2:], "date") == [
        *(None, "08:00, 20:00", "2 weeks", "2026-06-01", True, "15m", False, "pill", "20s"),
        "2026-03-02",
    ]
    assert "Dr. Li" in visitor.post("/settings/undo").text
    assert [*setting("reminders")] == ["water"]


def test_a_preset_is_offered_filled_in_and_known_by_its_label(visitor):
    choose({"language": "de"})
    visitor.submit(f"{NEW}?preset=stretch", {})
    visitor.submit(NEW, {"name": "augen", "every": "25"})
    assert [*chosen("stretch", "every", "break"), *chosen("eyes", "every")] == ["1h", None, "25m"]


def test_one_save_renames_and_changes_when_it_comes(visitor):
    choose({"reminders.tea": {"at": "16:00", "repeat": "last fri", "message": "Green"}})
    page = visitor.submit(TEA, {"name": "Chai", "when": "every", "every": ["2", "hour"]})
    assert "Renamed tea to Chai." in page.text
    assert chosen("Chai", "every", "at", "repeat", "message") == ["2h", None, None, "Green"]


def test_days_changed_elsewhere_stay(visitor):
    choose({"reminders.tea.every": "1h"})
    stale = visitor.get(TEA).values
    choose({"reminders.tea.days": "sat,sun"})
    visitor.post(TEA, stale | {"every": ["2", "hour"]})
    assert chosen("tea", "every", "days") == ["2h", "sat,sun"]


def test_an_edit_to_a_reminder_that_went_meanwhile_is_not_lost(visitor):
    choose({"reminders.tea": {"at": "16:00", "important": True}})
    stale = visitor.get(TEA).values
    call(RemoveReminder(name="tea"))
    assert "no reminder named" in visitor.post(f"{NEW}/delete?name=tea").text
    page = visitor.post(TEA, stale | {"again": "5"})
    assert "deleted or renamed elsewhere" in page.errors[""]
    visitor.post(NEW, page.values)
    assert chosen("tea", "at", "important", "again") == ["16:00", True, "5m"]


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"name": "WATER"}, "name"),
        ({"name": "bedtime"}, "name"),
        ({"name": "x" * 99}, "name"),
        ({"name": " "}, "name"),
        ({"every": ""}, "every"),
        ({"every": ["1", "second"]}, "every"),
        ({"days": []}, "days"),
        ({"sound": ["file", "ding"]}, "sound"),
        ({"when": "at"}, "at"),
        ({"when": "at", "at": ["08:30", "08:30"]}, "at"),
        ({"when": "at", "at": "09:00", "repeat": ["period", "0", "day"]}, "repeat"),
        ({"when": "at", "at": "09:00", "date": "2020-01-01"}, "date"),
        ({"when": "at", "at": "09:00", "date": "2031-02-01", "until": "2031-01-01"}, "until"),
    ],
)
def test_what_cannot_be_is_refused_beside_its_field(visitor, home, typed, field):
    assert [*visitor.submit(NEW, {"name": "tea", "every": "5"} | typed).errors] == [field]
    assert not home.exists()


def test_the_preview_is_of_this_reminder_alone(visitor):
    form = visitor.get(NEW).values | {"name": "tea", "when": "at", "at": "16:05", "again": "5"}
    text = visitor.post(f"{NEW}/preview", form).text
    assert ("16:05 Tea" in text, "Water" in text, "16:10" in text) == (True, False, False)


def test_a_time_that_has_passed_today_is_refused(visitor, at):
    form = {"name": "call", "when": "at", "date": "2026-03-02"}
    assert [*visitor.submit("/settings/reminder", form | {"at": "09:00"}).errors] == ["at"]
    assert not visitor.submit("/settings/reminder", form | {"at": "15:00"}).errors


@pytest.mark.parametrize("interval", ["30", "soon"])
def test_what_is_hidden_is_neither_saved_nor_checked(visitor, interval):
    choose({"reminders.tea.at": "08:00, 20:00"})
    assert not visitor.submit(TEA, {"every": interval, "important": "on"}).errors
    assert chosen("tea", "at", "every", "important") == ["08:00, 20:00", None, True]


def test_a_refused_rename_saves_nothing_and_all_errors_come_at_once(visitor):
    choose({"reminders.tea": {"at": "16:00", "date": "2031-02-01", "repeat": "2 weeks"}})
    page = visitor.submit(TEA, {"name": "bedtime", "important": "on"})
    assert ([*page.errors], "Saved." in page.text) == (["name"], False)
    page = visitor.post(TEA, page.values | {"again": "x", "until": "2031-01-01", "at": ""})
    assert page.errors.keys() == {"name", "again", "until", "at"}
    assert (page.values["date"], page.values["repeat"][:3]) == (
        ["2031-02-01"],
        ["period", "2", "week"],
    )
    assert chosen("tea", "important") == [False]


def test_times_set_elsewhere_are_not_replaced_unasked(visitor):
    choose({"reminders.tea.every": "1h"})
    stale = visitor.get(TEA).values
    choose({"reminders.tea.at": "16:00"})
    page = visitor.post(TEA, stale | {"every": ["2", "hour"]})
    assert "At set times" in page.errors["when"]
    visitor.post(TEA, page.values)
    assert chosen("tea", "every", "at") == ["2h", None]


def test_every_other_tuesday_is_built_from_choices(visitor, at):
    form = {"name": "Waste", "when": "at", "at": "19:00", "repeat": ["period", "2", "week"]}
    assert 'class="banner warning"' not in visitor.submit(NEW, form | {"days": "tue"}).markup
    assert chosen("Waste", "repeat", "days", "date") == ["2 weeks", "tue", "2026-03-03"]


def test_a_warning_names_its_field_and_leads_to_a_form_that_can_end_it(visitor):
    choose({"reminders.tea": {"every": "1h", "date": "2031-01-01"}})
    page = visitor.get("/today")
    assert ("Tea · Date: This has no effect" in page.text, f'href="{TEA}"' in page.markup) == (
        True,
        True,
    )
    assert "no effect" not in visitor.submit(TEA, {"date": ""}).text


def test_a_wrong_name_does_not_hide_that_it_would_never_come(visitor):
    form = {"name": "bedtime", "when": "at", "at": "09:00", "date": "2020-01-01"}
    assert visitor.submit(NEW, form).errors.keys() == {"name", "date"}
