"""On a real desktop, a user's own reminder is not lost to fullscreen, quiet mode or a crash."""

import json
import os
import signal
from datetime import UTC, datetime

import pytest

from tests.real_desktop import situations
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop

CALM = {"timezone": "UTC", "hold": {"delay": "1s", "typing": "0"}}
NO_WATER = {"water": {"enabled": False}}


@pytest.fixture
def desktop(start_desktop):
    return start_desktop(panel="none")


def pills_due_now():
    return CALM | {"reminders": NO_WATER | {"pills": {"at": f"{datetime.now(UTC):%H:%M}"}}}


def appearance(desktop, title, number):
    def found():
        return [each for each in desktop.notifications.shown if each.title == title][number - 1 :]

    return until(found, f"{title} to appear")[0]


def states(desktop):
    return [each["state"] for each in json.loads(desktop.command("day", "--json").stdout)]


def test_a_pop_up_leaves_for_fullscreen_and_returns(desktop):
    window = situations.Window(desktop)
    desktop.launch(pills_due_now())
    first = appearance(desktop, "Pills", 1)
    window.fullscreen(True)
    until(lambda: first.closed, "the pop-up to leave")
    window.fullscreen(False)
    assert not appearance(desktop, "Pills", 2).closed
    assert states(desktop) == ["open"]


def test_a_timer_comes_through_quiet_mode(desktop):
    desktop.launch(CALM | {"reminders": NO_WATER})
    desktop.command("quiet", "on")
    desktop.command("timer", "2s", "tea")
    assert appearance(desktop, "Tea", 1).buttons == ["Done", "Snooze"]


def test_an_unanswered_pill_returns_after_a_kill(desktop):
    app = desktop.launch(pills_due_now())
    appearance(desktop, "Pills", 1)
    assert states(desktop) == ["open"]
    os.killpg(app.pid, signal.SIGKILL)
    app.wait()
    desktop.launch()
    appearance(desktop, "Pills", 2)


def test_a_pill_returns_when_the_notification_service_restarts(desktop):
    desktop.launch(pills_due_now())
    appearance(desktop, "Pills", 1)
    until(desktop.popups_on_screen)
    desktop.restart("notifier")
    appearance(desktop, "Pills", 2)


def test_a_timer_is_on_the_screen_under_do_not_disturb_and_comes_again_after_it(desktop):
    situations.xfce_dnd(desktop, True)
    desktop.launch(CALM | {"reminders": NO_WATER})
    desktop.command("timer", "2s", "tea")
    appearance(desktop, "Tea", 1)
    until(desktop.popups_on_screen)
    situations.xfce_dnd(desktop, False)
    appearance(desktop, "Tea", 2)


def test_a_pill_stays_up_without_its_words_while_the_screen_is_locked(desktop):
    logind = situations.Logind(desktop)
    desktop.launch(pills_due_now())
    first = appearance(desktop, "Pills", 1)
    until(desktop.popups_on_screen)
    logind.lock(True)
    assert appearance(desktop, "A reminder is due", 1).replaces == first.id
    logind.lock(False)
    assert appearance(desktop, "Pills", 2).replaces == first.id
