"""Taking a break from Today, and time at the computer there and in History."""

from tests.app.bench import Bench
from tests.running import write_settings
from tests.window.visitor import choose
from traynotify.features.breaks import guide


def test_a_break_is_taken_and_left_from_today(visitor, monkeypatch, home):
    monkeypatch.setattr(guide, "why_no_card", lambda: "There is no display.")
    write_settings(home, {"reminders": {"neck rolls": {"every": "2h", "break": "90s"}}})
    bench = Bench(monkeypatch, "14:00")
    bench.serve_commands(monkeypatch)
    bench.until("14:11")
    page = visitor.get("/today")
    assert "Since your last break 10 minutes Total 10 minutes" in page.text
    (own,) = [
        each["value"] for _, each in page.tags if each.get("value", "").startswith("neck rolls 1m")
    ]
    assert "On a break of 1 minute 30 seconds" in visitor.post("/break", do=own).text
    assert "The break has ended" in visitor.post("/break", do="skip").text
    assert "Total 10 minutes · Longest stretch 10 minutes" in visitor.get("/history").text


def test_without_the_app_today_offers_no_break(visitor):
    assert "Take a break" not in visitor.get("/today").text
    assert "not running" in visitor.post("/break", do="5m").text


def test_history_has_no_empty_chart_for_a_log_that_is_off(visitor):
    assert "No time at the computer" in visitor.get("/history").text
    choose({"screen.log": False})
    assert "at the computer" not in visitor.get("/history").text
