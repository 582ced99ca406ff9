"""With the app stopped."""

import json
import sys
from datetime import datetime, timedelta

import pytest

from tests.features.phone.servers import dose_at, in_seconds, settings_with
from tests.running import write_settings
from traynotify.features.phone import courier

DAY, AFTER = timedelta(days=1), timedelta(minutes=5)


@pytest.fixture
def due(home):
    at = in_seconds(3600)
    write_settings(home, settings_with(insulin=dose_at(at, title="Blue pen", message="Ten units")))
    return at


def mark(answer, due, name="insulin"):
    return f"day {due:%Y-%m-%d} --{answer} {name} --at {due:%H:%M}"


def test_nothing_leaves_without_a_yes(cli, server, home, due):
    line = f"phone connect --server {server.url}"
    unasked = cli(line)
    assert unasked.refused("--yes")
    assert "will learn your network address" in unasked.out
    assert cli(line, typing="n\n").refused("Nothing was changed")
    assert cli("phone test").refused("No phone is connected")
    assert (server.requests, (home / "phone.json").exists()) == ([], False)


def test_connecting_shows_a_code_and_shows_it_again(cli, server):
    first = cli("phone connect --server", server.url, typing="y\n")
    address = cli("phone connect --json --server", server.url + "/").json["subscribe"]
    assert "█" in first.out
    assert address in first.out
    assert cli("phone connect --yes --server http://127.0.0.1:1").refused("Disconnect it first")


@pytest.mark.parametrize(
    "typed", ["ftp://127.0.0.1", "http://", "http://127.0.0.1:99999", "http://me:pw@127.0.0.1", " "]
)
def test_what_is_no_server_is_refused(cli, typed):
    assert cli("phone connect --yes --server", typed).refused("server")


def test_a_test_arrives(cli, connect):
    phone = connect()
    assert cli("phone test").code == 0
    assert [each["title"] for each in phone.arrived()] == ["A test from traynotify"]


def test_two_days_are_scheduled_and_follow_each_command(cli, connect, due):
    phone = connect()
    both = [due + AFTER, due + DAY + AFTER]
    assert phone.times() == both
    assert cli("phone status --json").json["scheduled"] == 2
    for line, expected in [
        (mark("done", due), both[1:]),
        (mark("undo", due), both),
        ("reminder rename insulin pen", both),
        ("config set phone.after 10m", [each + AFTER for each in both]),
        ("config undo", both),
        ("pause 8h", both[1:]),
        ("resume", both),
        ("quiet on", both),
        ("reminder edit pen --no-phone", []),
        ("reminder edit pen --phone", both),
        ("reminder remove pen", []),
    ]:
        assert (line, cli(line).code, phone.times()) == (line, 0, expected)


def test_a_snooze_moves_the_message(cli, connect, home):
    write_settings(home, settings_with(pills=dose_at(in_seconds(-60))))
    phone = connect()
    assert cli("snooze pills 1h").code == 0
    assert abs(phone.times()[0] - in_seconds(3600) - AFTER) < timedelta(seconds=20)


def test_a_command_fetches_the_answers_too(cli, connect, home, monkeypatch):
    due = in_seconds(-60)
    write_settings(home, settings_with("10s", pills=dose_at(due)))
    phone = connect()
    phone.press_done(phone.waiting()[0])
    monkeypatch.setattr("traynotify.app.clock.utc_now", lambda: in_seconds(600))
    (dose,) = cli(f"day {due:%Y-%m-%d} --json").json
    assert dose["state"] == "done"
    assert datetime.fromisoformat(dose["answered_at"]) < in_seconds(300)  # when it was pressed


def test_goodnight_leaves_the_mornings_dose_to_ring(cli, connect, due):
    phone = connect()
    assert cli("sleep goodnight").code == 0
    assert phone.times() == [due + AFTER, due + DAY + AFTER]


def test_it_is_told_that_no_phone_is_there_to_ring(cli, due):
    assert "none connected" in cli("status").out


@pytest.mark.parametrize("line", ["sleep skip", "sleep goodnight"])
def test_the_evening_rings_unless_it_is_over(cli, connect, home, line):
    bedtime = in_seconds(2 * 3600).replace(second=0)
    sleep = {"bedtime": f"22:{bedtime:%M}", "wind_down": "0m", "phone": True}
    zone = f"Etc/GMT{(bedtime.hour - 22 + 12) % 24 - 12:+}"  # where it is evening now
    write_settings(home, settings_with() | {"sleep": sleep, "zone": zone})
    phone = connect()
    assert phone.times() == [bedtime + AFTER, bedtime + DAY + AFTER]
    assert cli(line).code == 0
    assert phone.times() == [bedtime + DAY + AFTER]


def test_the_server_learns_no_words_until_that_is_allowed(cli, connect, server, due, home):
    phone = connect()
    key = json.loads((home / "phone.json").read_text())["key"]
    assert not [word for word in ("insulin", "pen", "Ten", key) if word in str(server.requests)]
    cli("config set phone.titles on")
    assert [(e["title"], e["message"][:9]) for e in phone.waiting()] == [
        ("Blue pen", "Ten units")
    ] * 2


def test_the_topics_are_kept_as_secrets(cli, connect, home, due, tmp_path):
    phone = connect()
    shown = [
        cli(line) for line in ("status --json", "phone status", "phone status --json", "export")
    ]
    assert phone.topic not in str(shown)
    assert "connect it again" in shown[-1].err
    holders = [
        e.name for e in home.rglob("*") if e.is_file() and phone.topic in e.read_text("utf-8")
    ]
    assert holders == ["phone.json"]
    if sys.platform != "win32":
        (home / "phone.json").chmod(0o644)
        assert cli("phone test").refused("chmod 600")


@pytest.mark.parametrize("line", ["phone disconnect", "erase --yes"])
def test_leaving_cancels_all_and_forgets(cli, connect, home, due, line):
    phone = connect()
    assert cli(line).code == 0
    assert (phone.waiting(), list(home.glob("phone*"))) == ([], [])


def test_an_import_connects_nothing_and_says_so(cli, connect, server, due, tmp_path):
    connect()
    (backup := tmp_path / "backup.json").write_text(cli("export").out, "utf-8")
    assert cli("erase --yes").code == 0
    server.requests.clear()
    assert "connect it again" in cli("import", backup).err
    assert (cli("phone status --json").json["connected"], server.requests) == (False, [])


def test_a_slip_in_the_settings_cancels_nothing(cli, connect, home, due):
    phone = connect()
    (home / "settings.json").write_text("{")
    cli("status")
    cli("drink")
    assert len(phone.waiting()) == 2


def test_a_damaged_connection_is_told_and_can_be_left(cli, connect, home, due):
    connect()
    (home / "phone.json").write_text("{")
    assert "damaged" in cli("phone status").out
    assert "unsubscribe" in cli("phone disconnect").err
    assert len(connect().waiting()) == 2


def test_a_day_of_six_doses_stays_under_fifty_messages(cli, connect, server, home):
    times = [in_seconds(3600 * hour) for hour in range(1, 7)]
    write_settings(home, settings_with(insulin=dose_at(*times)))
    phone = connect()
    for each in times:
        assert cli(mark("done", each)).code == cli("drink").code == 0
    assert (len(phone.waiting()), len(server.messages)) == (6, 2 + 12 + 6)


FAULTS = [
    ("hangs", "in time"),
    (403, "refuses access"),
    (429, "no more messages"),
    (302, "No ntfy server"),
    (b"<html>Sign in to this network</html>", "No ntfy server"),
    (b" " * 3_000_000, "too large"),
    ("cancels nothing", "cannot cancel"),
]


@pytest.mark.parametrize(
    ("fault", "words"), [*FAULTS, ("has no ids", "cannot cancel")], ids=lambda e: str(e)[:15]
)
def test_a_faulty_server_is_refused(cli, server, home, monkeypatch, fault, words):
    monkeypatch.setattr(courier, "TIMEOUT", 0.5 if fault == "hangs" else 12)
    server.fault = fault
    assert cli("phone connect --yes --server", server.url).refused(words)
    assert not (home / "phone.json").exists()


@pytest.mark.parametrize(("fault", "words"), FAULTS, ids=lambda e: str(e)[:15])
def test_a_later_fault_costs_no_answer_and_is_made_up_for(
    cli, connect, server, due, monkeypatch, fault, words
):
    phone = connect()
    with monkeypatch.context() as patch:
        patch.setattr(courier, "TIMEOUT", 0.5 if fault == "hangs" else 12)
        server.fault = fault
        done = cli(mark("done", due))
    assert (done.code, "out of date" in done.err) == (0, True)
    assert words in cli("phone status").out
    server.fault = None
    monkeypatch.setattr("traynotify.app.clock.utc_now", lambda: in_seconds(10))
    assert cli("drink").err == ""
    assert phone.times() == [due + DAY + AFTER]


def test_disconnecting_right_after_a_test_cancels_all(cli, connect, home):
    write_settings(home, settings_with(pills=dose_at(in_seconds(3600))))
    phone = connect()
    assert (cli("phone test").code, len(phone.waiting())) == (0, 2)
    assert (cli("phone disconnect").err, phone.waiting()) == ("", [])
