"""A calendar on a real server, in the whole app, on a real desktop."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.features.calendar.conftest import no_proxy, radicale  # noqa: F401
from tests.features.calendar.writing import TITLE, calendar, hour
from tests.real_desktop.bench import APP, stays
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop

LEAVE = "I'm not in this meeting"


def meeting(minutes_from_now):
    start = datetime.now(UTC) + timedelta(minutes=minutes_from_now)
    return calendar(hour(f":{start:%Y%m%dT%H%M%S}Z", uid="review"))


def test_a_meeting_that_is_moved_on_the_server_holds_a_reminder(desktop, radicale):  # noqa: F811
    desktop.env |= {"no_proxy": "*"}
    radicale.put("review", meeting(120))
    adding = [*APP, "calendar", "add", "work"]
    subprocess.run(adding, env=desktop.env, input=radicale.address, text=True, check=True)
    radicale.put("review", meeting(-10))

    desktop.launch({"hold": {"delay": "1s"}, "hours": "00:00-24:00"})  # and so it fetches
    until(lambda: desktop.menu().find(LEAVE), "the meeting in the menu")
    assert desktop.status()["summary"].startswith("In a meeting until")
    desktop.command("config", "set", "reminders.water.every", "5s")
    until(lambda: desktop.status()["reminders"]["water"]["due"], "the reminder to fall due")
    assert stays(
        lambda: not any("water" in each.title.lower() for each in desktop.notifications.shown)
    )

    desktop.click(LEAVE)
    desktop.notifications.wait("water")
    assert not desktop.menu().find(LEAVE)
    files = [path for path in desktop.home.rglob("*") if path.is_file()]
    written = [path.read_bytes() for path in files if path.name != "calendars.json"]
    assert not any(word in repr([written, desktop.log()]) for word in (TITLE, "s3cr3t"))
