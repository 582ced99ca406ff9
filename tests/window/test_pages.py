"""Today, History and Checks, and what holds for every page."""

import json
from datetime import UTC, date, datetime
from urllib.parse import quote

import pytest

from tests.window.visitor import ACCESS, choose
from traynotify.app.client import call, open_files
from traynotify.app.commands.status import Status
from traynotify.app.commands.timeline import stretches
from traynotify.core.clock.localtime import HOUR, LONG_AGO
from traynotify.core.events import Hold, HoldChanged, Outcome
from traynotify.features.forwarding.commands import ListRoutes
from traynotify.features.water.commands import Drink
from traynotify.window import PAGES

EVERY_PAGE = [f"/{page}" for page in PAGES] + [
    *("/history?by=month", "/history?by=year", "/history?by=year&back=99999", "/history/erase"),
    *("/history/day/1970-01-01", "/history/day/2999-12-31"),
    *("/sleep?back=3", "/sleep/night", "/welcome/bedtime", "/welcome/diary"),
    *("/welcome/hours", "/welcome/start", "/history/import", "/settings/reminder"),
    *("/settings/reminder?name=water", "/settings/reminder?preset=eyes"),
]
HOSTILE = '"><script>alert(1)</script>'


@pytest.mark.parametrize("filled", [False, True])
def test_every_page_opens_and_says_that_the_app_is_not_running(visitor, request, filled):
    if filled:
        request.getfixturevalue("year")
    for path in EVERY_PAGE:
        page = visitor.get(path)
        assert page.status == 200, path
        assert "traynotify is not running" in page.text, path
        assert "None" not in page.text, path
        addresses = [each.get("href") or each.get("src") or "/" for _tag, each in page.tags]
        assert all(each[0] in "/#?" and each[:2] != "//" for each in addresses), path


def test_looking_writes_nothing(visitor, home):
    for path in EVERY_PAGE:
        visitor.get(path)
    assert not home.exists()


def test_users_text_stays_text(visitor, home):
    (tasks := home / "tasks").mkdir(parents=True)
    (tasks / "todo.md").write_text(f"- [ ] {HOSTILE} @due:2020-01-01\n")
    choose(
        {
            f"reminders.{HOSTILE}": {"every": "5m", "title": HOSTILE, "message": HOSTILE},
            "sleep.bedtime_message": f"</textarea>{HOSTILE}",
            "tasks.folder": str(tasks),
            "hours": "00:00-24:00",
        }
    )
    files = open_files(may_write=True)
    files.history.count(files.today, HOSTILE, Outcome.SHOWN)
    files.save()
    pages = [
        *map(visitor.get, ("/settings", "/checks", "/history")),
        visitor.post("/today/drink", amount=HOSTILE),
        visitor.post("/today/timer", length="5", name=HOSTILE),
        visitor.post("/history/day/2026-01-01/drinks", at=HOSTILE, amount=HOSTILE),
        visitor.post("/today/answer", do=f"done {HOSTILE}"),
        visitor.submit("/settings", {"hours.mon": HOSTILE, "snooze": HOSTILE}),
        visitor.post("/settings/preview"),
        visitor.get(f"/settings/reminder?name={quote(HOSTILE)}"),
        visitor.post("/sleep/night", night=HOSTILE, latency=HOSTILE),
    ]
    for number, page in enumerate(pages):
        assert "<script>alert" in page.text, number
        assert "<script>" not in page.markup, number


def test_no_page_or_export_shows_a_forwarding_address(visitor, home):
    home.mkdir()
    route = {"where": "JSON", "send": [], "when": "always", "added": "2026-01-01"}
    route["address"] = "json://localhost/very-secret"
    (home / "routes.json").write_text(json.dumps({"version": 1, "routes": {"phone": route}}))
    assert [each["name"] for each in call(ListRoutes()).data["routes"]] == ["phone"]
    for path in [*EVERY_PAGE, "/history/export.json", "/history/export.csv"]:
        page = visitor.get(path)
        assert (page.status, "very-secret" in page.markup) == (200, False), path


def test_broken_settings_are_named_on_the_page(visitor, home):
    home.mkdir()
    (home / "settings.json").write_text('{"snooze": "soon"}')
    for path in ("/today", "/settings", "/sleep"):
        assert '"soon" is not a duration' in visitor.get(path).text


def test_a_drink_is_logged_and_taken_back(visitor):
    assert "Logged 250 ml" in visitor.post("/today/drink", amount="").text
    assert "Today: 750 ml" in visitor.post("/today/drink", amount=["0,5", "l"]).text
    visitor.post("/today/drink/undo")
    assert call(Status()).data["water"]["today_ml"] == 250


def test_a_bad_amount_keeps_what_was_typed(visitor):
    page = visitor.post("/today/drink", amount="a bucket")
    assert "is not a number" in page.errors["amount"]
    assert page.values["amount"] == ["a bucket", "ml"]


def test_pause_and_quiet_show_as_reasons_and_on_the_timeline(visitor):
    visitor.post("/today/answer", do="pause resumed")
    page = visitor.post("/today/answer", do="quiet on")
    assert "Paused until you resume" in page.text
    assert call(Status()).data["holds"] == ["paused", "quiet"]
    assert len(page.marks("rect", "hold")) == 2
    visitor.post("/today/answer", do="resume")
    visitor.post("/today/answer", do="quiet off")
    assert call(Status()).data["holds"] == []


def test_done_logs_a_glass_and_snooze_answers(visitor):
    assert "Logged 250 ml" in visitor.post("/today/answer", do="done").text
    choose({"hours": "00:00-24:00"})
    assert "Snoozed." in visitor.post("/today/answer", do="snooze").text


def test_a_hold_with_no_known_end_is_drawn_only_while_it_lasts():
    now = datetime(2026, 3, 2, 12, tzinfo=UTC)
    changes = [
        HoldChanged(now - 5 * HOUR, Hold.QUIET, True),
        HoldChanged(now - 3 * HOUR, Hold.CALL, True),
        HoldChanged(now - 2 * HOUR, Hold.CALL, False),
        HoldChanged(now - HOUR, Hold.DND, True),
    ]
    assert set(stretches(changes, ["dnd", "paused"], now)) == {
        (Hold.CALL, now - 3 * HOUR, now - 2 * HOUR),
        (Hold.DND, now - HOUR, now),
        (Hold.PAUSED, LONG_AGO, now),
    }


@pytest.mark.usefixtures("year")
def test_history_has_a_bar_and_a_table_row_for_each_day(visitor):
    today = open_files().today
    lengths = {
        "week": today.weekday() + 1,
        "week&back=1": 7,
        "month": today.day,
        "year": (today - date(today.year, 1, 1)).days + 1,
    }
    for period, days in lengths.items():
        page = visitor.get(f"/history?by={period}")
        table = page.markup.split('id="water-table"')[1].split("</table>")[0]
        # Before 04:00 the sample is a day ahead of the day that the user is living.
        assert len(page.marks("rect", "water")) == table.count('scope="row"') in (days, days + 1)


def test_history_follows_the_locale_and_the_unit(visitor):
    choose({"language": "ja", "water.unit": "oz"})
    call(Drink(words=["12"]))
    page = visitor.get("/history")
    sunday_first = (open_files().today.weekday() + 1) % 7
    assert page.marks("rect", "water")[0]["x"] == f"{round(100 * (sunday_first + 0.25) / 7, 3)}%"
    assert "<strong>12" in page.markup
    assert '<html lang="ja" dir="ltr">' in page.markup


def test_export_downloads_what_the_command_line_would_write(visitor):
    call(Drink(words=["330"]))
    as_json, as_csv = (
        visitor.client.get(f"{ACCESS.root}/history/export.{form}") for form in ("json", "csv")
    )
    assert [drink["ml"] for drink in as_json.json["drinks"]] == [330]
    assert as_csv.data.startswith(b"\xef\xbb\xbftype,day")
    assert as_csv.headers["Content-Disposition"].startswith("attachment")


def test_erase_lists_the_files_first(visitor, home):
    call(Drink())
    (month,) = (home / "history").iterdir()
    assert str(month) in visitor.get("/history/erase").text
    assert month.exists()
    assert "Removed" in visitor.post("/history/erase").text
    assert not month.exists()


@pytest.mark.usefixtures("year")
def test_checks_shows_due_tasks_and_offers_no_way_to_trust(visitor, home):
    page = visitor.get("/checks")
    assert "Overdue Renew the passport" in page.text
    assert "traynotify check trust" in page.text
    assert "echo" not in page.text
    actions = {each["action"] for tag, each in page.tags if tag == "form"}
    assert actions == {"/mend/start", "/checks/tasks", "/checks/tasks/done"}
    visitor.post("/checks/run")
    assert not (home / "trust.json").exists()
