"""What the running app forwards, and when."""

import logging
import threading
from datetime import timedelta

import pytest

from tests.features.forwarding import SECRET
from tests.real_desktop.waiting import until
from traynotify.app.commands.answering import Done, Snooze
from traynotify.core import events
from traynotify.desktop.advice import in_full
from traynotify.features.checks.watcher import CheckWatcher
from traynotify.features.forwarding.commands import AddRoute, ListRoutes, RemoveRoute
from traynotify.features.forwarding.watcher import Forwarder
from traynotify.features.sleep.commands.diary import EditNight
from traynotify.features.tasks.commands import AddTask
from traynotify.features.tasks.folder import TaskFolder

ALERT = events.Post(events.Subject("check", "disk"), "disk", "91%")
LOCKED = events.Sense(events.Signals(locked=True))


def forwarder(rig):
    return next((each for each in rig.service.watchers if isinstance(each, Forwarder)), None)


@pytest.fixture
def route(rig, web, monkeypatch):
    """Adds a route to the real server. To be quick, Apprise runs on the sending thread."""
    rig.trust_checks("disk", "mail", "site")

    def add(name="phone", **options):
        rig.call(AddRoute(**{"name": name, "address": web.address, "where": "x"} | options))
        rig.start()

    return add


def texts(web):
    return [request["message"] for request in web.requests]


def titles(web):
    return [request["title"] for request in web.requests]


def test_it_is_off_until_there_is_a_route_and_after_the_last(rig, route, web):
    rig.start()
    assert forwarder(rig) is None
    route()
    rig.call(RemoveRoute(name="Phone"))
    rig.send(ALERT)
    assert (forwarder(rig), web.requests) == (None, [])


def test_an_alert_goes_once_and_again_only_if_it_is_news(rig, route, web):
    route()
    rig.send(ALERT)
    rig.start()
    rig.wait(minutes=30)
    rig.send(ALERT)
    rig.send(events.Post(events.Subject("check", "disk"), "disk", "92%", again=False))
    assert texts(web) == ["91%"]
    rig.send(events.Post(events.Subject("check", "disk"), "disk", "99%"))
    rig.send(events.Retract(events.Subject("check", "disk")))
    rig.send(ALERT)
    assert texts(web) == ["91%", "99%", "91%"]


def test_always_does_not_wait_for_a_hold(rig, route, web):
    route()
    rig.send(events.Sense(events.Signals(dnd=True)))
    rig.send(ALERT)
    assert (texts(web), rig.popups) == (["91%"], [])


def test_away_sends_what_is_unanswered_when_the_user_leaves(rig, route, web):
    route(when="away")
    rig.send(ALERT)
    rig.send(events.Post(events.Subject("check", "mail"), "mail", "answered"))
    rig.call(Done(words=["mail"]))
    assert texts(web) == []
    rig.send(LOCKED)
    rig.send(events.Post(events.Subject("check", "site"), "site", "down"))
    assert texts(web) == ["91%", "down"]


def test_an_unanswered_alert_escalates_and_a_snooze_is_an_answer(rig, route, web):
    route(escalate_after="15m")
    rig.send(ALERT)
    rig.send(events.Post(events.Subject("check", "mail"), "mail", "snoozed"))
    rig.send(events.Post(events.Subject("check", "site"), "site", "done"))
    rig.wait(minutes=14)
    rig.call(Snooze(words=["mail"]))
    rig.call(Done(words=["site"]))
    rig.start()
    assert texts(web) == []
    rig.now = forwarder(rig).wake_at()
    rig.turn()
    assert (f"{rig.now:%H:%M}", texts(web)) == ("10:15", ["91%"])
    rig.wait(minutes=23)
    assert texts(web) == ["91%"]
    rig.wait(minutes=2)
    assert texts(web) == ["91%", "snoozed"]


def test_a_check_can_name_its_own_route_and_delay(rig, route, web, monkeypatch):
    route(send=["routed"])
    own = {"check:disk": ("phone", timedelta(minutes=5)), "check:site": ("phone", None)}
    monkeypatch.setattr(CheckWatcher, "route_of", lambda _self, subject: own.get(subject.name))
    for name in ("disk", "site", "mail"):
        rig.send(events.Post(events.Subject("check", name), name, ""))
    assert titles(web) == ["site"]
    rig.wait(minutes=5)
    assert titles(web) == ["site", "disk"]


def test_only_what_was_chosen_goes(rig, route, web):
    rig.configure(reminders={"pills": {"at": "10:05"}, "plants": {"at": "10:05"}})
    route(send=["check:site,pills", "tasks"])
    rig.send(ALERT)
    rig.send(events.Post(events.Subject("check", "site"), "site", "down"))
    rig.call(AddTask(text="Call", due="9:00"))
    rig.wait(minutes=5)
    rig.wait(minutes=5)
    assert titles(web) == ["site", "Overdue: Call", "Pills"]


def test_a_reminder_goes_each_time_but_not_in_quiet_mode(rig, route, web):
    rig.configure(reminders={"water": {"every": "45m"}})
    route(send=["reminders"])
    for _ in range(6):
        rig.wait(minutes=15)
    assert titles(web) == ["Time for some water"] * 2
    rig.send(events.Quiet(on=True))
    rig.wait(hours=1)
    assert len(web.requests) == 2


def test_a_clock_reminder_reaches_someone_who_is_away(rig, route, web):
    rig.configure(reminders={"water": {"enabled": False}, "pills": {"at": "11:00"}})
    route(send=["pills"], when="away")
    rig.send(LOCKED)
    for _ in range(4):
        rig.wait(minutes=30)
    assert (titles(web), rig.popups) == (["Pills"], [])


@pytest.mark.parametrize("named", [False, True])
def test_sleep_goes_only_where_it_is_named(rig, route, web, named):
    rig.configure(sleep={"diary": True, "bedtime": "22:00", "wind_down": "0m"})
    rig.call(EditNight(night="2026-03-01", rested="4"))
    route(send=["alerts", "tasks", "reminders", "report", *["sleep"] * named])
    rig.wait(hours=12)
    assert (rig.popups, titles(web)) == (["bedtime"], ["It is bedtime"] * named)
    rig.wait(hours=12)
    assert "Tasks:" in texts(web)[-1]
    assert ("Nights" in texts(web)[-1], "Rested" in texts(web)[-1]) == (named, named)


def test_reports_go_once_in_the_morning(rig, route, web):
    route(send=["report", "weekly-report"])
    rig.wait(hours=21)
    assert texts(web) == []
    rig.wait(hours=1)
    rig.start()
    rig.wait(days=6)
    assert [text.splitlines()[0] for text in texts(web)] == [
        "Mon 2026-03-02",
        "Sun 2026-03-08",
        "Mon 2026-03-02 to Sun 2026-03-08",
    ]


def test_a_failed_send_is_retried_and_then_reported_without_the_address(rig, route, web, caplog):
    caplog.set_level(logging.DEBUG, "traynotify")
    web.status = 500
    route()
    rig.send(ALERT)
    for tries in (1, 2, 3):
        assert (len(web.requests), rig.service.problems()) == (tries, [])
        rig.now = forwarder(rig).wake_at()
        rig.start()
    rig.wait(hours=1)
    (problem,) = map(in_full, rig.service.problems())
    assert len(web.requests) == 4
    assert "phone was not sent. The server answered with the status 500." in problem
    assert [*map(in_full, rig.call(ListRoutes()).warnings)] == [problem]
    ours = [each.getMessage() for each in caplog.records if each.name.startswith("traynotify")]
    assert len(ours) == 3
    shown = [ours, problem, repr(rig.call(ListRoutes()))]
    files = [path.read_text() for path in rig.home.glob("*.*") if path.name != "routes.json"]
    assert SECRET not in repr([shown, files])
    web.status = 200
    rig.send(events.Post(events.Subject("check", "site"), "site", "down"))
    assert rig.service.problems() == []


def test_a_server_that_hangs_stalls_neither_popups_nor_other_routes(rig, route, web, inbox):
    route()
    route("mail", address=inbox.address)
    web.may_answer.clear()
    rig.service.send(ALERT)
    rig.wake()
    until(lambda: web.requests and inbox.mails)
    assert rig.popups == ["disk"]
    web.may_answer.set()
    rig.turn()


def test_a_waiting_message_never_goes_to_a_replaced_address(rig, route, web):
    web.status = 500
    route()
    rig.send(ALERT)
    route(address=f"json://{web.host}/other")
    rig.wait(minutes=10)
    assert web.paths == [f"/{SECRET}"]


def test_a_flood_is_capped_and_reported(rig, route, web, monkeypatch):
    monkeypatch.setattr("traynotify.features.forwarding.outbox.MAX_WAITING", 2)
    route()
    for n in range(4):
        rig.service.send(events.Post(events.Subject("check", str(n)), "x", str(n)))
    rig.wake()
    assert "Too many were waiting" in rig.service.problems()[0].cause
    rig.turn()
    assert texts(web) == ["0", "1"]


def test_a_variable_must_still_hold_what_was_agreed(rig, route, web, monkeypatch):
    monkeypatch.setenv("PHONE_URL", web.address)
    route(variable="PHONE_URL")
    rig.send(ALERT)
    assert SECRET not in (rig.home / "routes.json").read_text()
    for value, message in (("", "needs the variable"), (f"{web.address}2", "has changed")):
        monkeypatch.setenv("PHONE_URL", value)
        rig.start()
        rig.send(events.Post(events.Subject("check", "site"), "site", message))
        assert message in rig.service.problems()[0].cause
    assert texts(web) == ["91%"]


def test_a_webhook_that_takes_longer_than_apprise_waits_gets_one_message(rig, route, web):
    route()
    web.may_answer.clear()
    threading.Timer(4.5, web.may_answer.set).start()
    rig.send(ALERT)
    rig.wait(hours=1)
    assert (texts(web), rig.service.problems()) == (["91%"], [])


@pytest.mark.parametrize("status", [200, 504, None])
def test_what_was_sent_whole_and_not_confirmed_is_not_repeated(rig, route, web, status):
    route(address=f"{web.address}?rto=0.2")
    web.status = status
    if status == 200:
        web.may_answer.clear()
    rig.send(ALERT)
    rig.wait(hours=1)
    assert texts(web) == ["91%"]
    assert "may have arrived" in rig.service.problems()[0].cause


@pytest.mark.parametrize("days", [1, 400, -2200])
def test_reports_go_on_after_a_clock_that_was_wrong_for_a_minute(rig, route, web, days):
    route(send=["report"])
    rig.wait(days=1)
    rig.wait(days=days)
    web.requests.clear()
    rig.wait(days=-days, minutes=1)
    assert texts(web) == []
    rig.send(events.Drink(330))  # which a report that went early lacks
    rig.wait(days=1)
    assert [text.splitlines()[0] for text in texts(web)] == ["Tue 2026-03-03"]
    assert "330" in texts(web)[0]


@pytest.mark.parametrize("at_boot", [False, True])
def test_a_clock_that_is_a_day_behind_for_a_minute_repeats_no_report(rig, route, web, at_boot):
    route(send=["report"])
    rig.wait(days=1)
    rig.wait(days=1)
    web.requests.clear()
    for jump in (timedelta(days=-1), timedelta(days=1)):
        rig.now += jump
        if at_boot and jump.days < 0:
            rig.start()
        else:
            rig.service.now = rig.now
            rig.service.follow_clock(jump, rig.service.zone)
        rig.wait(minutes=1)
    assert texts(web) == []
    rig.wait(days=1)
    assert len(texts(web)) == 1


@pytest.mark.parametrize("days", [1, -2])  # further back, the rig's check would run and clear it
def test_a_wrong_clock_neither_hastens_nor_delays_an_escalation(rig, route, web, days):
    route(escalate_after="10m")
    rig.send(ALERT)
    for jump in (timedelta(days=days), timedelta(days=-days)):
        rig.now = rig.service.now = rig.now + jump
        rig.service.follow_clock(jump, rig.service.zone)
        rig.wait(minutes=1)
    assert texts(web) == []
    rig.wait(minutes=9)
    assert texts(web) == ["91%"]


def test_a_report_that_is_called_off_while_it_is_written_is_not_sent(rig, route, web, monkeypatch):
    route(send=["report"])
    read, file = TaskFolder.read, rig.home / "routes.json"

    def read_slowly(folder):
        file.write_text(file.read_text().replace('"report"', '"alerts"'))
        return read(folder)

    monkeypatch.setattr(TaskFolder, "read", read_slowly)
    rig.wait(days=1)
    assert texts(web) == []


def test_a_clock_that_is_a_day_behind_for_an_hour_repeats_no_report(rig, route, web):
    route(send=["report"])
    rig.wait(days=1)
    rig.wait(days=1)
    for jump in (timedelta(days=-1), timedelta(days=1)):
        rig.now += jump
        rig.start()
        rig.wait(hours=1)
    rig.wait(days=1)
    days = [text.splitlines()[0] for text in texts(web)]
    assert days == ["Mon 2026-03-02", "Tue 2026-03-03", "Wed 2026-03-04"]
