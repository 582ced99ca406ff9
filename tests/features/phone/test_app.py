"""A real app, in real time."""

from datetime import timedelta

from tests.features.phone.servers import dose_at, in_seconds, settings_with
from tests.real_desktop.waiting import until
from tests.running import write_settings
from traynotify.features.phone import watcher


def states(cli, day):
    return {each["reminder"]: each["state"] for each in cli(f"day {day:%Y-%m-%d} --json").json}


def test_with_the_app_quit_an_open_dose_rings_and_its_done_comes_home(cli, connect, launch, home):
    write_settings(home, settings_with("10s") | {"phone": {"after": "10s", "titles": True}})
    phone, app = connect(), launch().ready()
    due = in_seconds(3)
    for name in ("pills", "drops", "vitamin"):
        assert cli(f"reminder add {name} --at {due:%H:%M:%S} --again 5s --phone").code == 0
    until(lambda: len(phone.waiting()) >= 6, "the schedule")
    app.line("Drops")
    assert cli("done drops").code == cli("quit").code == 0
    app.wait()
    assert cli("done vitamin").code == 0

    (message,) = until(phone.arrived, "the phone to ring")
    assert message["title"] == "Pills"
    assert [each for each in phone.times() if each < due + timedelta(hours=1)] == []
    assert cli("reminder rename pills tablets").code == cli("timer 1s marker").code == 0
    phone.press_done(message)
    app = launch().ready()
    until(lambda: states(cli, due)["tablets"] == "done", "the answer")
    app.line("Marker")
    assert app.count("Tablets") == 0
    assert [each["title"] for each in phone.waiting()].count("Tablets") == 2


def test_a_button_answers_only_its_dose_and_before_it_is_asked_again(cli, connect, launch, home):
    due = in_seconds(-60)
    write_settings(home, settings_with("10s", pills=dose_at(due, again="5s")))
    phone = connect()
    today, tomorrow = phone.waiting()[:2]
    phone.press_done(tomorrow, body="done")
    app = launch()
    app.line("Pills")
    phone.press_done(today)
    until(lambda: states(cli, due)["pills"] == "done", "the answer")
    assert app.count("Pills") == 1
    assert states(cli, due + timedelta(days=1))["pills"] == "coming"

    assert cli(f"day {due:%Y-%m-%d} --undo pills").code == 0
    app.line("Pills")
    assert states(cli, due)["pills"] == "open"


def test_a_server_that_hangs_keeps_no_reminder_from_coming(cli, connect, launch, home, server):
    write_settings(home, settings_with("10s", pills=dose_at(in_seconds(-60))))
    connect()
    server.fault, asked = "hangs", len(server.requests)
    app = launch()
    app.line("Pills")
    assert any("poll" in path for _method, path, _body in server.requests[asked:])
    assert cli("phone status --json").json["problem"] is None  # so it came before the timeout


def test_a_stale_schedule_is_told_once_and_mended(cli, connect, launch, home, server, monkeypatch):
    write_settings(home, settings_with())
    phone, server.fault = connect(), 429
    with monkeypatch.context() as patch:  # a moment's failure is not worth a word
        patch.setattr("traynotify.app.clock.utc_now", lambda: in_seconds(-20))
        cli(f"reminder add pills --phone --at {in_seconds(3600):%H:%M}")
    app = launch(PYTHONVERBOSE="1")
    app.line("schedule is out of date")
    server.fault = 503
    tries = len(server.requests)
    cli("config set phone.after 6m")
    until(lambda: "503" in cli("phone status").out and len(server.requests) > tries, "a new try")
    server.fault = None
    cli("config set phone.after 7m")
    until(lambda: cli("phone status --json").json["up_to_date"], "the schedule")
    assert (len(phone.waiting()), app.count("schedule is out of date")) == (2, 1)
    assert cli("status --json").json["problems"] == []
    loaded = [app.count(f"import '{name}'") for name in (watcher.__name__, "ssl", "hmac", "segno")]
    assert loaded == [1, 0, 0, 0]
