"""The commands without the app, at noon on Monday 2 March 2026 in Berlin."""

import json
import sys
from datetime import date, timedelta

import pytest

from tests.features.calendar.writing import TITLE, calendar, event, hour
from traynotify.features.calendar import updating
from traynotify.features.calendar.reading import reader

pytestmark = pytest.mark.usefixtures("at")

MORNING = {"start": "2026-03-02T11:00:00+01:00", "end": "2026-03-02T12:00:00+01:00"}
HOLIDAY = event("DTSTART;VALUE=DATE:20260303")
OUT_OF_OFFICE = "X-MICROSOFT-CDO-BUSYSTATUS:OOF"


@pytest.fixture
def add(cli, tmp_path):
    def add_file(*parts, name="work", options=""):
        (tmp_path / f"{name}.ics").write_bytes(calendar(*parts))
        return cli(f"calendar add {name} {options}", tmp_path / f"{name}.ics")

    return add_file


def starts(cli, options=""):
    return [each["start"][:16] for each in cli(f"calendar show --json {options}").json["meetings"]]


def test_with_no_calendar(cli, home):
    assert cli("calendar show --json").json == {"meetings": [], "days_off": []}
    assert cli("calendar list --json").json == {"calendars": []}
    assert cli("status --json").json["calendars"] is None
    assert cli("calendar refresh").refused("calendar add")
    assert cli("calendar remove work").refused("no calendar work")
    assert cli("calendar leave").refused("No meeting")


def test_calendars_are_joined_and_shown_for_any_dates_in_the_rules_zone(cli, add):
    add(hour(":20260302T100000Z", "RRULE:FREQ=YEARLY"), HOLIDAY)
    add(hour(":20260302T110000Z"), HOLIDAY, name="home", options="--days-off")
    assert cli("calendar show").out == "Mon 2026-03-02\n  11:00–13:00\nTue 2026-03-03\n  Day off\n"
    cli("config set zone Asia/Tokyo")
    assert starts(cli, "--from 2040-03-01 --days 2") == ["2040-03-02T19:00"]
    cli("calendar remove HOME")
    assert cli("calendar show --json").json["days_off"] == []


def test_a_file_is_followed_and_its_last_times_outlast_it(cli, add, tmp_path):
    add(hour(":20260302T100000Z"))
    (tmp_path / "work.ics").write_bytes(calendar(hour(":20260303T100000Z")))
    assert starts(cli) == ["2026-03-03T11:00"]
    assert cli("calendar refresh").out == "The calendar work is up to date.\n"
    (tmp_path / "work.ics").unlink()
    assert starts(cli) == ["2026-03-03T11:00"]
    assert "There is no file" in cli("calendar show").err
    assert cli("calendar refresh work").refused("last times stay in use", "no file")


def test_the_owners_refusal_counts_once_the_owner_is_set(cli, add):
    add(hour(":20260302T100000Z", "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org"))
    assert len(starts(cli)) == 1
    assert cli("config set calendar.owner me").refused("not a mail address")
    cli("config set calendar.owner Me@Example.org")
    assert starts(cli) == []


def test_a_broken_event_is_named_when_adding_and_later(cli, add):
    added = add(hour(":soon"), hour(":20260302T100000Z"))
    for result in (added, cli("calendar list"), cli("calendar show")):
        assert (result.code, "work: An event (line 3)" in result.err) == (0, True)
    assert len(starts(cli)) == 1


def test_the_address_and_the_titles_reach_no_output_and_no_other_file(cli, piped, feed, home):
    results = [piped(f"\ufeff{feed.address}\r\n", "calendar add work")]
    assert cli("calendar show --json").json["meetings"] == [MORNING]
    feed.status = 500
    lines = ("calendar refresh", "calendar list", "status --json", "export", "export --format csv")
    results += [*map(cli, lines), cli("calendar add other", feed.address)]
    assert results[-1].refused("leave the address out")
    assert "calendar,,,work.source,127.0.0.1" in results[-2].out
    assert "s3cr3t" not in repr(results)
    stored = {path.name: path.read_text() for path in home.rglob("*.json")}
    assert [name for name, text in stored.items() if "s3cr3t" in text] == ["calendars.json"]
    assert TITLE not in repr(stored)
    if sys.platform != "win32":
        assert (home / "calendars.json").stat().st_mode & 0o777 == 0o600
        (home / "calendars.json").chmod(0o644)
        assert "chmod 600" in cli("status").out


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [(404, b"", "404"), (200, b"<html>", "web page"), (200, b"BEGIN:VCALENDAR\n", "cut off")],
)
def test_what_cannot_be_read_is_not_added(piped, feed, home, status, content, cause):
    feed.status, feed.content = status, content
    assert piped(feed.address, "calendar add work").refused(cause)
    assert list(home.rglob("*.json")) == []


def test_an_address_is_not_replaced_by_a_slip(piped, feed, add):
    piped(feed.address, "calendar add work")
    assert add().refused("already")
    assert piped(feed.address, "calendar add Work").out.startswith("Replaced")


def test_http_comes_with_a_warning_and_at_a_terminal_with_a_question(
    cli, piped, serve, monkeypatch
):
    server = serve(lambda request: request.reply(200, calendar()), "http")
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _prompt: server.address)
    assert "not encrypted" in cli("calendar add work", typing="\n").err
    assert server.requests == []
    added = piped(server.address, "calendar add work")
    assert (added.code, "not encrypted" in added.err) == (0, True)


def test_preview_and_status_know_meetings_and_days_off_without_the_app(cli, add, at):
    add(hour(":20260302T113000Z", "RRULE:FREQ=WEEKLY"), HOLIDAY, options="--days-off")
    monday, tuesday = cli("preview").out.split("Tue 2026-03-03\n")
    assert "12:30  In a meeting until 13:30\n  13:31  Water" in monday
    assert tuesday == "  Day off\n"
    at("2026-03-03 10:00")
    assert cli("status --json").json["day_off"] is True
    assert "Day off until 08:00 tomorrow" in cli("status").out
    at("2027-03-01 12:00")  # long after the times that were worked out
    assert "12:30  In a meeting until 13:30\n  13:31  Water" in cli("preview").out


def test_removing_and_erasing_leave_only_the_users_file(cli, add, home, tmp_path, at):
    for line in ("calendar remove work", "erase --yes"):
        add(hour(":20260302T103000Z"))
        assert cli("status --json").json["meeting_ends"] == "2026-03-02T12:30:00+01:00"
        assert cli(line).code == 0
        assert cli("status --json").json["meeting_ends"] is None
        assert {path.name for path in home.rglob("*.json")} <= {"state.json", "journal.json"}
        assert (tmp_path / "work.ics").exists()


def test_a_calendar_without_its_times_is_named_and_not_imported(cli, add, tmp_path):
    add()
    document = cli("export").json
    del document["calendars"][0]["stored"]  # as for an address, and in a release's export
    (file := tmp_path / "export.json").write_text(json.dumps(document))
    cli("erase --yes")
    assert "add it again" in cli("import", file).err
    assert cli("calendar list --json").json == {"calendars": []}


def test_a_damaged_list_of_calendars_is_named_and_not_overwritten(cli, add, home):
    add()
    (home / "calendars.json").write_text("{")
    assert add(name="other").refused("calendars.json is damaged")
    assert "calendars.json is damaged" in cli("status").out
    assert (cli("export").code, (home / "calendars.json").read_text()) == (1, "{")


def test_words_and_tentative_events_are_left_out_by_the_settings(cli, add, piped, feed):
    add(
        hour(":20260303T100000Z"), hour(":20260304T100000Z", "STATUS:TENTATIVE").replace(TITLE, "A")
    )
    piped(feed.address, "calendar add team")
    cli("config set calendar.ignore", f"lunch, {TITLE}")
    assert starts(cli) == ["2026-03-02T11:00", "2026-03-04T11:00"]
    assert "team: Your new words" in cli("calendar show").err
    cli("calendar refresh")
    cli("config set calendar.tentative off")
    assert (starts(cli), cli("calendar show").err) == ([], "")


def test_the_days_off_of_a_year_are_shown_and_can_be_unticked(cli, add):
    days = HOLIDAY, event("DTSTART;VALUE=DATE:20270214")
    assert "[x] Tue 2026-03-03\n[x] Sun 2027-02-14" in add(*days, options="--days-off").out
    assert cli("calendar untick work 2026-03-04").refused("not among", "calendar days work")
    assert cli("calendar untick work 2026-03-03").out == "No day off: Tue 2026-03-03.\n"
    assert "[ ] Tue 2026-03-03" in add(*days, options="--days-off").out
    assert cli("calendar show --json").json["days_off"] == []
    assert "Day off" not in cli("preview").out
    assert cli("export").json["calendars"][0]["unticked_days"] == ["2026-03-03"]
    cli("calendar tick work 2026-03-03")
    assert cli("calendar show --json").json["days_off"] == ["2026-03-03"]


def test_leaving_is_for_one_meeting_and_can_be_taken_back(cli, add, at):
    def ends():
        return (cli("status --json").json["meeting_ends"] or "")[11:16]

    add(hour(":20260302T113000"), hour(":20260302T123000"))
    assert cli("calendar rejoin").refused("No meeting that you left")
    cli("calendar leave")
    assert ends() == ""
    cli("calendar rejoin")
    assert ends() == "13:30"
    cli("calendar leave")
    at("2026-03-02 12:30")
    assert (ends(), cli("calendar rejoin").code) == ("13:30", 1)


def test_a_long_event_is_explained(cli, add):
    add(event("DTSTART:20260302T090000", "DTEND:20260302T170000"))
    assert "at 09:00 does not count: at over 4 hours" in cli("calendar show").out


def test_a_terminal_asks_before_another_calendar_takes_the_name(cli, add, tmp_path):
    add(hour(":20260302T100000Z"))
    assert "Replaced" in cli("calendar add work", tmp_path / "work.ics", typing="").out
    (other := tmp_path / "other.ics").write_bytes(calendar())
    assert "already" in cli("calendar add Work", other, typing="\n").err
    assert len(starts(cli)) == 1
    cli("calendar add Work", other, typing="y\n")
    assert starts(cli) == []


def test_what_an_older_version_worked_out_is_read_anew(cli, piped, feed, home):
    piped(feed.address, "calendar add work")
    known = home / "meetings.json"
    known.write_text(known.read_text().replace('"version": 2', '"version": 1'))
    cli("calendar refresh")
    cli("calendar refresh")
    assert [bool(each.headers["If-None-Match"]) for each in feed.requests] == [False, False, True]


@pytest.mark.parametrize("now", ["2026-03-02 12:00", "2026-03-03 11:00", "2026-03-09 12:00"])
def test_the_last_update_answers_for_the_days_that_it_knows_as_a_reading_would(cli, add, at, now):
    nightly = hour(";TZID=Europe/Berlin:20260220T233000", "RRULE:FREQ=DAILY")
    long = event("DTSTART:20260301T050000Z", "DURATION:PT30H", "RRULE:FREQ=WEEKLY")
    away = event("DTSTART;VALUE=DATE:20260301", "RRULE:FREQ=DAILY;INTERVAL=3", OUT_OF_OFFICE)
    add(nightly, long, away)
    at(now)
    lines = [
        f"calendar show --from {date(2026, 2, 28) + timedelta(first)} --days {days}"
        for first, days in ((0, 3), (1, 1), (1, 11), (1, 12), (4, 3), (11, 1), (12, 1))
    ]
    quick = [*map(cli, lines)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(updating, "_part_of", lambda *_args: None)
        assert [*map(cli, lines)] == quick


@pytest.mark.parametrize("line", ["calendar show", "preview --days 7"])
def test_this_week_is_not_read_anew(cli, add, at, monkeypatch, line):
    add(hour(":20260309T100000Z"))
    at("2026-03-03 11:59")
    monkeypatch.delattr(reader, "read_calendar")
    assert "12:00" in cli(line).out.partition("2026-03-09")[2]
