"""The bedtime that insists, in the real app and on the real card."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.real_desktop.bench import Desktop
from tests.real_desktop.break_card import Seat
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop


def test_the_third_time_takes_the_pop_ups_place_and_escape_puts_it_off(home):
    bedtime = f"{datetime.now(UTC) - timedelta(minutes=5):%H:%M}"
    settings = {
        "zone": "UTC",
        "hold": {"delay": "1s", "typing": "0s"},
        "reminders": {"water": {"enabled": False}},
        "sleep": {"bedtime": bedtime, "insist": True},
    }
    with Desktop() as desktop:
        seat = Seat(desktop)
        desktop.launch(settings)

        def events():
            return [each["event"] for each in json.loads(desktop.command("why", "--json").stdout)]

        for time in (1, 2):
            until(lambda time=time: events().count("shown") == time, "bedtime")
            assert not seat.windows("traynotify-break")
            desktop.command("snooze", "bedtime", "1s")
        until(lambda: seat.windows("traynotify-break"), "the card")
        desktop.run("xdotool", "key", "Escape")
        until(lambda: events().count("snoozed") == 3, "ten more minutes")
        until(lambda: not seat.windows("traynotify-break"), "the card to go")
        seat.assert_typing_arrives("after")
