"""The evening in the running app, with a card that only takes notes."""

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.desktop.card.messages import Answer
from traynotify.desktop.protocols import Sensor
from traynotify.features.sleep import dimming

POPUP = "reminder:bedtime"


@pytest.fixture
def cards(monkeypatch):
    shown = []

    class Card:
        def __init__(self, _command, scene, on_answer):
            self.scene, self.answer, self.is_open = scene, on_answer, True
            shown.append(self)
            on_answer(Answer("ready"))

        def close(self):
            self.is_open = False

    monkeypatch.setattr(dimming, "Card", Card)
    monkeypatch.setattr(dimming, "why_no_card", lambda: "")
    monkeypatch.setattr(dimming.screen_reader, "is_on", lambda: False)
    return shown


@pytest.fixture
def evening(monkeypatch, home, cards):
    def start(at="22:55", **sleep):
        water = {"water": {"enabled": False}}
        write_settings(home, {"reminders": water, "sleep": {"bedtime": "23:00", **sleep}})
        bench = Bench(monkeypatch, at, alarm=True)
        bench.serve_commands(monkeypatch)
        return bench

    return start


def labels(popup):
    return [each.label for each in popup.buttons]


def press_key(bench, card, key):
    card.answer(Answer(next(name for name, each in card.scene.keys().items() if each == key)))
    bench.settle()


def test_on_my_way_leaves_bedtime_in_place(evening):
    bench = evening("21:58")
    bench.until("22:01")
    assert labels(bench.reminders[-1]) == ["On my way", "Snooze", "Skip tonight"]
    bench.press("On my way")
    assert "reminder:wind_down" not in bench.on_screen
    bench.until("23:01")
    assert labels(bench.on_screen[POPUP]) == ["Snooze", "Skip tonight", "Goodnight"]


def test_the_third_time_dims_the_screen_and_each_key_answers(evening, cards, cli):
    bench = evening(insist=True, wind_down="0m", diary=True)
    bench.sense(Sensor.FULLSCREEN, True)
    bench.until("23:29")
    assert (len(bench.reminders), cards) == (2, [])
    bench.until("23:31")
    assert cards[0].scene.keys() == {
        "10 more minutes": "Esc",
        "Goodnight": "1",
        "Skip tonight": "2",
    }
    assert (cards[0].scene.style, POPUP in bench.on_screen) == ("screen", False)
    press_key(bench, cards[0], "Esc")
    bench.until("23:40")
    assert [each.is_open for each in cards] == [False]
    bench.until("23:42")
    press_key(bench, cards[1], "1")
    assert "bedtime comes at 23:57" in bench.on_screen["reply"].body
    bench.until("23:58")
    press_key(bench, cards[2], "1")
    assert "T23:58" in cli("sleep show tonight --json").json["goodnight"]
    bench.until("00:14")
    press_key(bench, cards[3], "2")
    bench.until("00:45")
    assert [each.is_open for each in cards] == [False] * 4
    assert "23:00  Bedtime" in cli("preview --days 2").out


def test_after_goodnight_the_menu_can_end_it_and_no_phone_would_ring(evening):
    bench = evening("22:30", insist=True, wind_down="0m")

    def asked_elsewhere():
        return [each.day.day for each in bench.app.service.engine.reminders["bedtime"].unanswered()]

    bench.until("23:16")
    assert asked_elsewhere()[:2] == [2, 3]
    bench.click("Goodnight")
    assert asked_elsewhere()[0] == 3
    bench.click("Skip tonight")
    bench.until("23:45")
    assert len(bench.reminders) == 2


@pytest.mark.parametrize("sensor", [Sensor.LOCK, Sensor.CALL, Sensor.SHARING])
def test_the_dimmed_screen_leaves_for_a_lock_and_for_onlookers(evening, cards, sensor):
    bench = evening(insist=True, wind_down="0m")
    bench.until("23:31")
    bench.sense(sensor, True)
    bench.until("01:00")
    assert [each.is_open for each in cards] == [False]


@pytest.mark.parametrize("lack", ["no card", "screen reader"])
def test_the_pop_up_stays_where_the_card_will_not_do(evening, monkeypatch, lack):
    monkeypatch.setattr(dimming, "why_no_card", lambda: "no display" * (lack == "no card"))
    monkeypatch.setattr(dimming.screen_reader, "is_on", lambda: True)
    bench = evening(insist=True, wind_down="0m")
    bench.until("23:31")
    assert labels(bench.on_screen[POPUP]) == ["10 more minutes", "Goodnight", "Skip tonight"]


def test_the_back_offs_question_offers_to_insist(evening, cli):
    bench = evening("21:00", bedtime_reminder=False)
    for time in ("23:45", "10:01") * 3:
        bench.until(time)
    assert labels(bench.reminders[-1]) == ["Move to 23:30", "Be firmer", "Stop", "Keep it"]
    bench.press("Be firmer")
    assert "every 15 minutes" in cli("sleep status").out
    assert cli("sleep status --json").json["rate"] == "full"
    cli("sleep fewer")
    assert "every 15 minutes" not in cli("sleep status").out
