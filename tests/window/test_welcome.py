"""The set-up."""

from tests.window.visitor import choose, setting
from traynotify.app.client import open_files

INVITATION = "fit it to your day"


def test_the_invitation_can_be_dismissed_and_the_set_up_found_again(visitor):
    assert INVITATION in visitor.get("/today").text
    assert INVITATION not in visitor.post("/welcome/dismiss").text
    assert 'href="/welcome"' in visitor.get("/settings").markup


def test_a_second_set_up_keeps_what_is_there(visitor, home):
    choose({"reminders.Pills.at": "07:00", "reminders.eyes": {"every": "30m", "break": "1m"}})
    before = (home / "settings.json").read_bytes()
    visitor.submit("/welcome", {})
    visitor.submit("/welcome/hours", {})
    assert (home / "settings.json").read_bytes() == before
    visitor.submit("/welcome", {"pills": []})
    assert (setting("reminders.Pills.enabled"), setting("reminders.Pills.at")) == (False, "07:00")


def test_a_bedtime_is_saved_only_once_its_times_were_shown(visitor):
    page = visitor.submit("/welcome/bedtime", {"bedtime": "00:30"})
    assert "Wind-down at 23:30, every day" in page.text
    assert setting("sleep.bedtime") is None
    visitor.post("/welcome/bedtime", page.values)
    assert (setting("sleep.bedtime"), setting("sleep.diary")) == ("00:30", False)


def test_a_mistake_stays_beside_its_field(visitor):
    page = visitor.submit("/welcome/hours", {"hours.wed": ["09:00", ""]})
    assert ([*page.errors], page.values["hours.wed"]) == (["hours.wed"], ["09:00", ""])
    assert [*visitor.submit("/welcome/bedtime", {"bedtime": ""}).errors] == ["bedtime"]
    assert [*visitor.submit("/welcome", {"pills": "on"}).errors] == ["pills.at"]


def test_going_back_finds_bedtime_as_it_was_ticked(visitor):
    for tick in (["on"], []):
        assert 'href="/welcome"' in visitor.submit("/welcome", {"bedtime": tick}).markup
        assert visitor.get("/welcome").values.get("bedtime", []) == tick


def test_skipping_the_set_up_drops_a_bedtime_that_was_only_ticked(visitor):
    visitor.submit("/welcome", {"bedtime": "on"})
    visitor.post("/welcome/dismiss", {})
    assert visitor.get("/welcome").values.get("bedtime", []) == []


def test_the_last_step_counts_as_the_question_about_login(visitor):
    visitor.submit("/welcome", {})
    assert not open_files().state.asked_about_login
    visitor.submit("/welcome/start", {})
    assert open_files().state.asked_about_login


def test_the_pills_of_the_set_up_follow_the_language(visitor):
    choose({"language": "de"})
    visitor.submit("/welcome", {"pills": "on", "pills.at": "08:00"})
    assert "Tabletten" in visitor.get("/settings").text
    choose({"language": "en"})
    page = visitor.get("/settings").text
    assert ("Pills" in page, "Tabletten" in page) == (True, False)


def test_arabic_runs_from_right_to_left(visitor):
    assert '<html lang="en" dir="ltr">' in visitor.get("/welcome").markup
    choose({"language": "ar"})
    assert '<html lang="ar" dir="rtl">' in visitor.get("/welcome").markup
