"""The water pop-up and the question about it, in the running app."""

import pytest

from tests.app.bench import Bench
from tests.running import write_settings

QUESTION = "reminder:water_question"


@pytest.fixture
def app(monkeypatch, home):
    write_settings(home, {"hours": "09:00-18:00", "reminders": {"water": {"every": "30m"}}})
    bench = Bench(monkeypatch, "09:00")
    bench.serve_commands(monkeypatch)
    return bench


def ignore_for_three_days(app):
    for _day in range(3):
        app.until("11:50")
        app.suspend(21 * 3600)


@pytest.mark.parametrize(
    ("button", "enabled", "next_at"),
    [("Keep them", True, "09:30"), ("Every 1 h", True, "10:00"), ("Switch off", False, "")],
)
def test_each_answer_to_the_question_acts_once(cli, app, button, enabled, next_at):
    ignore_for_three_days(app)
    app.until("09:16")
    question = app.on_screen[QUESTION]
    app.press(button, question)
    app.press("Every 1 h", question)
    water = cli("status --json").json["reminders"]["water"]
    assert (water["enabled"], (water["next"] or "")[11:16]) == (enabled, next_at)
    assert QUESTION not in app.on_screen


def test_a_drink_that_was_filled_in_later_spares_the_question(cli, app):
    ignore_for_three_days(app)
    assert cli("drink --at '2026-03-03 15:00'").code == 0
    app.until("09:16")
    assert QUESTION not in app.on_screen


def test_the_pop_up_can_be_answered_without_a_glass(cli, app):
    cli("remind water")
    app.press("Done (no glass)")
    assert "reminder:water" not in app.on_screen
    cli("remind water")
    assert cli("done --no-glass").out.startswith("Done: Water.")
    assert "reminder:water" not in app.on_screen
    assert cli("drinks --json").json == []
