"""A pop-up's life: it counts as shown only once taken, replaces its last, and is withdrawn."""

from datetime import UTC, datetime, timedelta

import pytest

from traynotify.core import events
from traynotify.core.engine import Engine
from traynotify.core.events import Record, Show, Signals, Withdraw
from traynotify.core.outlook import outlook
from traynotify.core.settings.reading import read_settings
from traynotify.core.state import new_state

NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)
WATER = Show("water", ("water",), silent=False)


class Desk:
    def __init__(self, **settings):
        self.engine = Engine(read_settings(settings)[0], new_state(), UTC, NINE)
        self.send(0, events.Start())

    def send(self, minutes, event):
        effects = self.engine.handle(event, NINE + timedelta(minutes=minutes))
        return [each for each in effects if isinstance(each, Show | Withdraw | Record)]

    def popups(self, minutes, event=None):
        return [
            each
            for each in self.send(minutes, event or events.Tick())
            if not isinstance(each, Record)
        ]

    def show(self, minutes):
        (popup,) = self.popups(minutes)
        self.send(minutes, events.Delivered(popup.key))
        return popup

    def due(self):
        return [each.name for each in outlook(self.engine).due]


def test_one_that_no_backend_took_comes_when_one_does():
    desk = Desk()
    assert desk.popups(45) == [WATER]
    assert desk.popups(46) == []
    desk.send(46, events.Undelivered("water"))
    assert [each.reason for each in desk.send(46, events.Tick())] == ["no_notifications"]
    assert outlook(desk.engine).undeliverable
    desk.send(46, events.DesktopChanged())
    assert desk.show(46) == WATER
    assert outlook(desk.engine).next.next == NINE + timedelta(minutes=91)


def test_one_answered_on_its_way_is_withdrawn_on_arrival():
    desk = Desk()
    desk.popups(45)
    desk.send(45, events.Done())
    assert desk.send(45, events.Delivered("water")) == [Withdraw("water")]


@pytest.mark.parametrize(
    "event",
    [
        events.Done(),
        events.Snooze(),
        events.Reset(),
        events.Pause(),
        events.Quit(),
        events.Drink(250),
    ],
)
def test_an_answer_elsewhere_withdraws_it(event):
    desk = Desk()
    desk.show(45)
    assert desk.popups(46, event) == [Withdraw("water")]


def test_a_break_withdraws_it_and_a_brief_lock_does_not():
    desk = Desk()
    desk.show(45)
    assert desk.popups(46, events.Sense(Signals(locked=True))) == []
    assert desk.popups(51) == [Withdraw("water")]


def test_it_is_withdrawn_when_its_hours_or_its_time_are_over():
    desk = Desk(hours="09:00-10:00", reminders={"pills": {"at": "09:10", "late": "20m"}})
    desk.show(10)
    assert desk.popups(30) == [Withdraw("pills")]
    desk.show(45)
    assert desk.popups(60) == [Withdraw("water")]


def test_a_shared_popup_is_replaced_and_stays_until_all_in_it_are_answered():
    desk = Desk(reminders={"stretch": {"every": "48m"}})
    assert desk.show(45) == desk.show(90) == Show("stretch", ("stretch", "water"), False)
    assert desk.popups(91, events.Done(("water",))) == []
    assert desk.popups(91, events.Done(("stretch",))) == [Withdraw("stretch")]


def test_one_handed_over_under_do_not_disturb_is_silent_and_stays_due():
    desk = Desk(hold={"limit": "10m"})
    desk.send(1, events.Sense(Signals(dnd=True)))
    assert desk.show(55).silent
    desk.send(70, events.Sense(Signals()))
    assert desk.due() == ["water"]
    desk.send(71, events.Done())
    assert desk.due() == []


def test_an_ordinary_one_looks_due_for_a_few_minutes_only():
    desk = Desk()
    desk.show(45)
    assert desk.due() == ["water"]
    assert desk.engine.redraw_at() == NINE + timedelta(minutes=50)
    desk.send(50, events.Tick())
    assert desk.due() == []


def test_a_notice_waits_for_holds_and_is_dropped_if_it_clears():
    desk = Desk()
    desk.send(1, events.Sense(Signals(call=True)))
    desk.send(2, events.Post(events.Subject("check", "disk"), "disk", "91%"))
    desk.send(2, events.Post(events.Subject("check", "site"), "site", "down"))
    assert desk.popups(3) == []
    assert [
        each.event for each in desk.send(4, events.Retract(events.Subject("check", "site")))
    ] == ["dropped"]
    desk.send(5, events.Sense(Signals()))
    assert desk.show(6).names == ("check:disk",)
    assert desk.popups(7, events.Snooze(("disk",))) == [Withdraw("check:disk")]
    assert desk.show(17).names == ("check:disk",)


def test_an_answer_with_no_name_is_never_for_a_notice():
    desk = Desk()
    desk.send(1, events.Post(events.Subject("task", "rent"), "Pay the rent", ""))
    desk.show(1)
    assert desk.engine.latest_unlisted() == ("task:rent",)
    desk.send(2, events.Done())
    assert list(desk.engine.context.state.notices) == ["task:rent"]
    desk.show(47)
    assert desk.engine.latest_unlisted() == ()


def test_done_with_no_name_answers_what_looks_due_and_logs_no_forgotten_water():
    desk = Desk(reminders={"tea": {"at": "10:00"}})
    desk.show(45)
    desk.show(60)
    assert desk.popups(61, events.Done()) == [Withdraw("tea")]
    assert desk.engine.context.drunk == {}


def test_a_notice_never_delays_a_reminder():
    desk = Desk()
    desk.send(44.9, events.Post(events.Subject("check", "disk"), "disk", "91%"))
    desk.show(44.9)
    assert desk.show(45) == WATER
