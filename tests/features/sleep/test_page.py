"""The diary's forms, and the bedtime plan."""

from datetime import UTC, datetime

import pytest

from tests.window.visitor import choose, setting
from traynotify.app.client import call
from traynotify.app.commands.status import Status
from traynotify.core.clock.localtime import DAY
from traynotify.features.sleep.commands.diary import EditNight, Goodnight, Morning, ShowNight
from traynotify.features.sleep.commands.plan import PlanStatus
from traynotify.i18n import LANGUAGES

NIGHT = datetime.now(UTC).date() - 3 * DAY


@pytest.fixture(autouse=True)
def diary(home):
    choose({"sleep.diary": True, "zone": "UTC"})


def stored():
    return call(ShowNight(night=str(NIGHT))).data


def test_a_night_is_added_corrected_and_deleted(visitor):
    visitor.submit("/sleep/night", {"night": NIGHT, "goodnight": "00:30", "morning": "07:00"})
    assert (stored()["window_minutes"], stored()["latency_minutes"]) == (390, None)
    visitor.submit(f"/sleep/night/{NIGHT}", {"latency": "20", "awake": "0", "rested": "4"})
    assert (stored()["estimated_sleep_minutes"], stored()["rested"]) == (370, 4)
    visitor.submit(f"/sleep/night/{NIGHT}", {"morning": "", "rested": ""})
    assert (stored()["morning"], stored()["rested"], stored()["awake_minutes"]) == (None, None, 0)
    visitor.post(f"/sleep/night/{NIGHT}/delete")
    assert visitor.get(f"/sleep/night/{NIGHT}").status == 404


def test_a_nap_is_drawn_beside_its_night_and_deleted_alone(visitor):
    for bed, up in (
        (f"{NIGHT} 14:00", f"{NIGHT} 15:00"),
        (f"{NIGHT} 23:00", f"{NIGHT + DAY} 07:00"),
    ):
        call(Goodnight(bed))
        call(Morning(up))
    assert len(visitor.get("/sleep").marks("rect", "night")) == 2
    assert "Other sleeps: 14:00–15:00" in visitor.get(f"/sleep/night/{NIGHT}").text
    visitor.submit(f"/sleep/night/{NIGHT}", {"rested": "4"})
    assert len(stored()["other_sleeps"]) == 1
    visitor.post(f"/sleep/night/{NIGHT}/delete", others="yes")
    assert (stored()["window_minutes"], "other_sleeps" in stored()) == (480, False)


def test_a_time_recorded_abroad_keeps_its_offset(visitor):
    call(EditNight(night=str(NIGHT), goodnight=f"{NIGHT} 23:00+09:00"))
    visitor.submit(f"/sleep/night/{NIGHT}", {"rested": "3"})
    assert stored()["goodnight"] == f"{NIGHT}T23:00:00+09:00"


def test_adding_never_overwrites_a_night(visitor):
    call(EditNight(night=str(NIGHT), goodnight="23:00"))
    assert [*visitor.submit("/sleep/night", {"night": NIGHT, "goodnight": "22"}).errors] == [
        "night"
    ]
    assert "T23:00" in stored()["goodnight"]


def test_mistakes_in_a_night_stand_by_their_fields(visitor):
    page = visitor.submit("/sleep/night", {"night": NIGHT, "goodnight": "late", "awake": "ages"})
    assert (page.errors.keys(), page.values["goodnight"]) == ({"goodnight", "awake"}, ["late"])
    call(EditNight(night=str(NIGHT), goodnight="02:00"))
    page = visitor.submit(f"/sleep/night/{NIGHT}", {"morning": "01:00"})
    assert "before its goodnight" in page.errors["morning"]


def test_gaps_stay_gaps_and_a_lone_time_is_a_dot(visitor):
    call(EditNight(night=str(NIGHT), goodnight="23:50", morning="07:00"))
    call(EditNight(night=str(NIGHT - 2 * DAY), goodnight="00:10"))
    page = visitor.get("/sleep")
    (bar,), (dot,) = page.marks("rect", "night"), page.marks("circle", "night")
    assert float(dot["cy"]) - float(bar["y"]) > 2 * float(bar["height"])
    assert "Goodnight 00:00 23:50–00:10 2 nights" in page.text


def test_goodnight_morning_and_skip(visitor):
    assert "Goodnight." in visitor.post("/sleep/answer", do="goodnight").text
    assert call(Status()).data["holds"] == ["quiet"]
    visitor.post("/sleep/answer", do="morning")
    assert call(Status()).data["holds"] == []
    assert "No sleep reminders on" in visitor.post("/sleep/answer", do="skip").text


def test_the_diary_is_a_yes_of_its_own(visitor):
    choose({"sleep.diary": False})
    assert "The diary is off." in visitor.get("/sleep").text
    visitor.post("/sleep/diary")
    assert setting("sleep.diary")


def test_a_plan_is_previewed_as_stairs_that_keep_falling_across_midnight(visitor):
    page = visitor.post("/sleep/shift/preview", origin="01:30", target="23:30")
    heights = [float(step["height"]) for step in page.marks("rect", "ahead")]
    assert heights == sorted(set(heights), reverse=True)
    assert len(heights) == 8
    assert "at least 16 days" in page.text
    assert call(PlanStatus()).data["state"] == "none"


def test_a_plans_buttons(visitor):
    visitor.post("/sleep/shift/start", origin="01:30", target="23:30", step="30")
    for move, stage in (("advance", 2), ("hold", 2), ("pause", 2), ("resume", 2), ("back", 1)):
        assert f"stage {stage} of 4" in visitor.post("/sleep/shift/move", do=move).text
        assert call(PlanStatus()).data["state"] == ("paused" if move == "pause" else "active")
    assert "cancelled" in visitor.post("/sleep/shift/move", do="cancel").text


def test_a_plan_that_cannot_be_says_why(visitor):
    assert [*visitor.post("/sleep/shift/preview", origin="x", target="23").errors] == ["origin"]
    assert (
        "the same"
        in visitor.post("/sleep/shift/preview", origin="23", target="23").errors["target"]
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_second_good_morning_advises_no_flag(visitor, at, language):
    choose({"sleep.diary": True, "language": language})
    for reading, word in (
        ("01 23:00", "goodnight"),
        ("02 07:00", "morning"),
        ("02 08:00", "morning"),
    ):
        at(f"2026-03-{reading}")
        page = visitor.post("/sleep/answer", do=word)
    notices = page.markup.partition('id="notices"')[2]
    assert "6:00" in notices  # the diary is in UTC
    assert "--at" not in notices
