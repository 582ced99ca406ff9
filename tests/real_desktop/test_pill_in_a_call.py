"""With default settings, so it takes up to two minutes, and has a file to itself to run beside others."""

import time
from datetime import datetime, timedelta

import pytest

from tests.real_desktop import situations
from tests.real_desktop.bench import stays

pytestmark = pytest.mark.desktop


@pytest.mark.timeout(300)
def test_a_pill_is_never_sent_during_a_call_and_comes_after_it(start_desktop):
    def is_unsent():
        return not [each for each in desktop.notifications.shown if "Snooze" in each.buttons]

    desktop = start_desktop(panel="none")
    sound = situations.PulseAudio(desktop)
    situations.touch(desktop)
    due = (datetime.now() + timedelta(seconds=75)).replace(second=0, microsecond=0)
    desktop.launch({"reminders": {"pill": {"at": f"{due:%H:%M}", "message": "The blue one"}}})
    desktop.notifications.wait("Welcome")
    recording = sound.record("Firefox")  # after the app's last look, and nothing announces it
    assert stays(is_unsent, due.timestamp() + 5 - time.time())

    recording.kill()
    assert stays(is_unsent, 55)  # `hold.delay`
    desktop.notifications.wait("The blue one")
