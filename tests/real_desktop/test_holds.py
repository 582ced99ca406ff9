"""Each sensor holds a reminder of the real app on a real desktop, as rules 4 and 10 to 12 say.

`status` makes the app read its sensors, so it is never asked while the app should notice by itself.

Debian packages, besides the desktop's: xterm wmctrl pulseaudio pulseaudio-utils python3-dbusmock,
and for a shared screen, PipeWire and GStreamer as in .ci/run.
"""

import functools
import time
from datetime import datetime

import pytest

from tests.real_desktop import situations
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from tests.running import QUICK

pytestmark = pytest.mark.desktop


@pytest.fixture
def desktop(start_desktop):
    return start_desktop(panel="none")


def do_not_disturb(desktop):
    return functools.partial(situations.xfce_dnd, desktop)


def fullscreen(desktop):
    return situations.Window(desktop, "Cinema").fullscreen


def call(desktop):
    sound, recordings = situations.PulseAudio(desktop), []
    return lambda on: recordings.append(sound.record("Firefox")) if on else recordings[0].kill()


def sharing(desktop):
    server, viewers = situations.PipeWire(desktop), []
    screen = server.offer_screen("screen")
    return lambda on: (
        viewers.append(server.watch_screen(screen, "Firefox")) if on else viewers[0].kill()
    )


def lock(desktop):
    return situations.Logind(desktop).lock


def sleep(desktop):
    return situations.Logind(desktop).sleep


def reminders(desktop):
    return [popup for popup in desktop.notifications.shown if "Snooze" in " ".join(popup.buttons)]


def launch_and_outwait(desktop, begin, every, away_after):
    """Start the app, then the situation, and see that nothing appears when water falls due."""
    situations.touch(desktop)
    desktop.launch(QUICK | {"away_after": away_after, "reminders": {"water": {"every": "1h"}}})
    overdue = time.monotonic() + every + 1.2
    begin()
    desktop.command("config", "set", "reminders.water.every", f"{every}s")
    assert stays(lambda: not reminders(desktop), max(overdue - time.monotonic(), 1.2))


@pytest.mark.parametrize(
    ("situation", "hold", "reason"),
    [
        (do_not_disturb, "dnd", "Do Not Disturb"),
        (fullscreen, "fullscreen", "Cinema"),
        (call, "call", "Firefox is using the microphone"),
        (sharing, "sharing", "Firefox is sharing your screen"),
        (lock, "away", "locked"),
        (sleep, "away", "away"),
    ],
)
def test_a_held_reminder_comes_once_afterwards(desktop, situation, hold, reason):
    turn = situation(desktop)
    launch_and_outwait(desktop, lambda: turn(True), every=5, away_after="1h")
    status = desktop.status()
    assert status["holds"] == [hold]
    assert reason in status["summary"]
    assert status["reminders"]["water"]["due"]

    turn(False)
    until(lambda: reminders(desktop), "the reminder")
    assert stays(lambda: len(reminders(desktop)) == 1, 1.2)

    files = [file for file in desktop.home.rglob("*") if file.is_file()]
    kept = desktop.log() + "".join(file.read_text(errors="replace") for file in files)
    assert not [name for name in ("Firefox", "Cinema", situations.Window.TITLE) if name in kept]


def test_a_time_without_input_starts_the_interval_afresh(desktop):
    # So soon after a launch, anything under three times `away_after` could be reading.
    launch_and_outwait(desktop, lambda: situations.touch(desktop), every=15, away_after="5s")
    assert desktop.status()["holds"] == ["away"]

    returned = time.time()
    assert stays(lambda: situations.touch(desktop) or not reminders(desktop), 1.5)
    status = desktop.status()
    assert status["holds"] == []
    assert datetime.fromisoformat(status["reminders"]["water"]["next"]).timestamp() > returned + 5


def test_each_interval_is_held_under_fullscreen_as_the_first_is(desktop):
    window, every = situations.Window(desktop), 8
    situations.touch(desktop)
    desktop.launch(QUICK | {"reminders": {"water": {"every": f"{every}s"}}})
    for count in (1, 2, 3):
        until(lambda count=count: len(reminders(desktop)) == count, "the reminder")
        window.fullscreen(True)
        assert stays(lambda count=count: len(reminders(desktop)) == count, every + 2)
        window.fullscreen(False)
    until(lambda: len(reminders(desktop)) == 4, "the last reminder")


def test_the_welcome_leaves_a_presentation_and_comes_back(desktop):
    def is_welcoming():
        return any("Welcome" in popup.title for popup in desktop.notifications.open)

    window = situations.Window(desktop)
    desktop.launch()
    for _time in range(2):
        until(is_welcoming, "the welcome")
        window.fullscreen(True)
        until(lambda: not is_welcoming(), "the welcome to leave")
        window.fullscreen(False)
    until(is_welcoming, "the welcome")
