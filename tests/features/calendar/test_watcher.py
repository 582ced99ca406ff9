"""The real scheduler with a real server, on a clock that the test moves. It starts at 09:00 UTC."""

import pytest

from tests.app.bench import Bench
from tests.features.calendar.writing import TITLE, calendar, event, hour
from traynotify.features.calendar.reading import reader, stripping
from traynotify.features.calendar.summaries import findings

LEAVE = "I'm not in this meeting"
HOUR = 3600


@pytest.fixture
def app(monkeypatch, feed, piped):
    """Its calendar has a meeting from 10:00 to 11:00."""
    bench = Bench(monkeypatch, "09:00")
    bench.serve_commands(monkeypatch)
    assert piped(feed.address, "calendar add work").code == 0
    return bench


def sleep(app, seconds):
    app.move(seconds)
    app.settle()


def meetings(app):
    return [f"{each.start:%H:%M}" for each in app.app.service.state.meetings]


def test_a_meeting_holds_and_the_menu_lifts_it(app, cli):
    cli("reminder add pills --at 10:10")
    app.until("09:59")
    assert LEAVE not in app.lines
    shown = len(app.reminders)
    app.until("10:20")
    assert (app.lines[0], len(app.reminders)) == ("In a meeting until 11:00", shown)
    assert cli("status --json").json["holds"] == ["meeting"]
    app.click(LEAVE)
    app.until("10:32")  # past an update
    assert any("pills" in each.names for each in app.reminders)
    assert LEAVE not in app.lines
    app.click("I'm in this meeting after all")
    assert app.lines[0] == "In a meeting until 11:00"


def test_new_words_apply_at_once(app, cli):
    cli("config set calendar.ignore", TITLE)
    assert meetings(app) == []
    cli("config unset calendar.ignore")
    assert meetings(app) == ["10:00"]


def test_it_asks_every_15_minutes_with_the_etag_and_after_a_wake(app, feed):
    app.until("09:31")
    assert [bool(each.headers["If-None-Match"]) for each in feed.requests] == [False, True, True]
    feed.content = calendar(hour(":20260302T120000Z"))
    sleep(app, 120)
    assert (len(feed.requests), meetings(app)) == (4, ["12:00"])


def test_an_unchanged_calendar_is_parsed_once_a_day(app, feed, monkeypatch, piped):
    events = [hour(f":20260302T{at}0000Z", "DTSTAMP:20260101T000000Z") for at in (10, 12)]
    feed.content = calendar(*events)
    sleep(app, HOUR)
    calls = []
    for module, name in ((stripping, "only_times"), (reader, "read_calendar")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, n=name, f=real: calls.append(n) or f(*a))
    feed.content = calendar(*events[::-1]).replace(b"20260101", b"20260302")
    for _turn in range(5):
        sleep(app, 6 * HOUR)
    assert calls == ["read_calendar"]


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (503, b"", "503"),
        (200, b"<!doctype html><title>Sign in</title>", "web page"),
        (200, calendar(hour(":20260302T120000Z"))[:-20], "cut off"),
        (None, b"", "cannot be reached"),
    ],
    ids=["an error", "a sign-in page", "cut off", "no network"],
)
def test_the_last_good_times_stay_and_a_day_later_the_user_is_told_once(
    app, feed, cli, status, content, cause
):
    feed.status, feed.content = status, content
    if not status:
        feed.shutdown()
        feed.server_close()
    sleep(app, 20 * HOUR)
    assert (meetings(app), cli("status --json").json["problems"]) == (["10:00"], [])
    assert cause in cli("calendar list").err
    assert [(each.works, cause in each.advice) for each in findings(app.app.service)] == [
        (False, True)
    ]
    for seconds in (5 * HOUR, HOUR):
        sleep(app, seconds)
    assert sum("could not be updated for a day" in each.body for each in app.popups) == 1
    assert meetings(app) == ["10:00"]


def test_a_network_that_is_late_after_a_weekend_is_no_problem(app, feed, cli):
    feed.status = 503
    sleep(app, 72 * HOUR)
    assert cli("status --json").json["problems"] == []
    feed.status, feed.content = 200, calendar(hour(":20260305T120000Z"))
    app.until("09:02")
    assert meetings(app) == ["12:00"]


def test_an_edited_file_and_a_new_zone_are_followed(app, cli, tmp_path):
    cli("calendar remove work")
    (file := tmp_path / "own.ics").write_bytes(calendar())
    cli("calendar add own --days-off", file)
    file.write_bytes(calendar(hour(":20260303T120000"), event("DTSTART;VALUE=DATE:20260302")))
    sleep(app, 29)
    assert (meetings(app), app.lines[0]) == (["12:00"], "Day off until 08:00 tomorrow")
    cli("config set zone Europe/Berlin")
    assert meetings(app) == ["11:00"]


def test_lost_files_are_made_again_and_a_removed_list_ends_it_all(app, feed, home):
    for path in (home / "meetings.json", *home.glob("calendars/*")):
        path.unlink()
    sleep(app, 1)
    assert (meetings(app), len(list(home.glob("calendars/*")))) == (["10:00"], 1)
    (home / "calendars.json").unlink()
    asked = len(feed.requests)
    sleep(app, HOUR)
    assert (meetings(app), len(feed.requests)) == ([], asked)


def test_a_helper_that_fails_is_not_started_again_at_once(app, monkeypatch, cli):
    from traynotify.app.child import ChildError

    def fail(*_arguments):
        tries.append(app.now)
        raise ChildError("It failed.")

    tries = []
    monkeypatch.setattr("traynotify.app.child.in_child", fail)
    app.until("09:50")
    assert [at.minute for at in tries] == [15, 16, 17, 19, 23, 31, 46]
    assert "It failed." in cli("calendar list").err
