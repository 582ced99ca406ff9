"""What the user hears of a sound that could not be played."""

import os

from tests.app.bench import Bench
from tests.running import write_settings


def test_it_is_told_once_and_stands_until_it_plays_or_is_replaced(monkeypatch, home):
    write_settings(home, {"sound": True, "reminders": {"water": {"sound": "~/bell.mp3"}}})
    bench, file = Bench(monkeypatch, "14:00"), os.path.expanduser("~/bell.mp3")
    bench.until("14:01")
    problems = bench.app.service.problems

    def play(sound, failure):
        bench.inbox.sound_played(sound, failure)
        bench.settle()

    for _ in range(2):
        play(file, "Bad header.")
        play(True, "")
    told = "The sound ~/bell.mp3 could not be played. Choose another in Settings. (Bad header.)"
    assert [popup.body for popup in bench.popups if popup.key == "problem"] == [told]
    assert [*map(str, problems())] == [told]
    assert bench.view.icon.attention
    play(file, "")
    assert problems() == []
    play(file, "Bad header.")
    write_settings(home, {"sound": True})
    bench.until("14:02")
    assert problems() == []
