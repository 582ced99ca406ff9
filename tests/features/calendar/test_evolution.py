"""`--system`, against the real Evolution Data Server."""

from urllib.parse import urlsplit

import pytest

from tests.app.bench import Bench
from tests.features.calendar.evolution_server import evolution  # noqa: F401
from tests.features.calendar.test_commands import starts
from tests.features.calendar.writing import CUSTOM_ZONE, TITLE, calendar, hour
from tests.real_desktop.waiting import until

LOCAL = "[Calendar]", "BackendName=local"


@pytest.fixture
def server(evolution):  # noqa: F811
    return evolution


def test_the_shown_calendars_are_followed_and_only_their_times_kept(server, cli, at, home):
    server.define("work", *LOCAL, "Selected=true")
    server.define("colleague", *LOCAL, "Selected=false")
    server.define("gone", "[Calendar]", "BackendName=none", "Selected=true", enabled="false")
    server.start()
    daily = hour(";TZID=Zürich Büro:20260302T090000", "RRULE:FREQ=DAILY;COUNT=2")
    server.put("work", daily, zone=CUSTOM_ZONE.replace("+0100", "+0000"))
    server.put("system-calendar", hour(":20260304T120000Z"))
    server.put("colleague", hour(":20260305T120000Z"))
    added = cli("calendar add gnome --system")
    assert (added.code, added.err) == (0, "")
    expected = ["2026-03-02T10:00", "2026-03-03T10:00", "2026-03-04T13:00"]
    assert starts(cli) == expected
    assert not any(TITLE in path.read_text() for path in home.rglob("*.json"))

    server.stop()
    assert cli("calendar refresh").refused("last times stay in use", "cannot be reached")
    assert starts(cli) == expected


def test_the_app_sees_a_new_event_within_a_quarter_of_an_hour(server, cli, monkeypatch):
    server.start()
    app = Bench(monkeypatch, "09:00")
    app.serve_commands(monkeypatch)
    assert cli("calendar add gnome --system").code == 0
    server.put("system-calendar", hour(":20260302T091000Z"))
    app.until("09:16")
    assert app.lines[0] == "In a meeting until 10:10"


def test_an_account_that_the_server_synchronises(server, cli, at, serve):
    declined = hour(":20260304T100000Z", "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org")
    content = calendar(hour(":20260303T100000Z"), declined)
    remote = urlsplit(serve(lambda request: request.reply(200, content), "http").address)
    server.define(
        "remote",
        *("[Calendar]", "BackendName=webcal", "Selected=true", "[Security]", "Method=none"),
        *("[Authentication]", f"Host={remote.hostname}", f"Port={remote.port}"),
        *("[WebDAV Backend]", f"ResourcePath={remote.path}"),
        parent="webcal-stub",
    )
    server.start()
    cli("config set calendar.owner me@example.org")
    assert cli("calendar add gnome --system").code == 0
    until(lambda: cli("calendar refresh") and starts(cli), "the server to synchronise")
    assert starts(cli) == ["2026-03-03T11:00"]


def test_a_calendar_that_does_not_open_is_named(server, cli, at):
    server.define("Broken", "[Calendar]", "BackendName=none", "Selected=true")
    server.start()
    assert cli("calendar add gnome --system").refused("Broken does not open")


def test_without_the_server(cli, at, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    assert cli("calendar add gnome --system").refused("Evolution Data Server")
    assert cli("calendar add gnome a.ics --system").refused("either")
