"""The running app on the test's clock, which stays close to the real server's."""

import pytest

from tests.app.bench import Bench
from tests.features.phone.servers import dose_at, in_seconds, settings_with
from tests.running import write_settings


@pytest.fixture
def start(home, connect, monkeypatch):
    apps = []

    def started(settings):
        write_settings(home, settings)
        phone = connect()
        apps.append(app := Bench(monkeypatch, in_seconds(0)))
        app.serve_commands(monkeypatch)
        return app, phone

    yield started
    for app in apps:
        app.app.service.stop_work()


def asked(app):
    return [name for popup in app.reminders for name in popup.names]


def pass_seconds(app, count):
    for _step in range(count // 10):
        app.move(10)
        app.wait = 10
        app.settle()


def with_wind_down_at(due):
    """In a zone where that is in the evening."""
    sleep = {"bedtime": f"22:{due:%M}", "phone": True}
    return settings_with("10s") | {"zone": f"Etc/GMT{(due.hour - 9) % 24 - 12:+}", "sleep": sleep}


@pytest.mark.parametrize("is_pressed", [True, False])
def test_a_done_during_sleep_is_collected_before_the_popup(cli, start, is_pressed):
    due = in_seconds(120)
    app, phone = start(settings_with("10s", pills=dose_at(due)))
    if is_pressed:
        phone.press_done(phone.waiting()[0])
    app.suspend(180)
    pass_seconds(app, 90)
    assert asked(app) == ([] if is_pressed else ["pills"])
    (dose,) = cli(f"day {due:%Y-%m-%d} --json").json
    assert dose["state"] == ("done" if is_pressed else "open")


@pytest.mark.parametrize("is_pressed", [True, False])
def test_the_evenings_done_is_collected_before_the_popup(start, is_pressed):
    app, phone = start(with_wind_down_at(in_seconds(120)))
    if is_pressed:
        phone.press_done(phone.waiting()[0])
    app.suspend(180)
    pass_seconds(app, 90)
    assert asked(app) == ([] if is_pressed else ["wind_down"])


@pytest.mark.parametrize("sleeps", [0, 60])
def test_the_evenings_done_ends_its_snooze(cli, start, sleeps):
    app, phone = start(with_wind_down_at(in_seconds(120)))
    first = phone.waiting()[0]
    pass_seconds(app, 180)
    assert cli("snooze wind_down 3m").code == 0
    phone.press_done(first)
    app.suspend(sleeps)
    pass_seconds(app, 240)
    assert asked(app) == ["wind_down"]
    assert first["sequence_id"] not in [each["sequence_id"] for each in phone.waiting()]
