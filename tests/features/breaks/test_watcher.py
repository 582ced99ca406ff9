"""Breaks and time at the computer in the running app, with a card that only takes notes."""

import csv
import io
import json

import pytest

from tests.app.bench import Bench
from tests.running import own_month, write_settings
from traynotify.app.client import open_files
from traynotify.app.commands.report import sum_up
from traynotify.desktop.card.messages import Answer
from traynotify.desktop.protocols import Sensor
from traynotify.features.breaks import guide
from traynotify.features.forwarding.topics import SLEEP, report_sections

EYES = {"water": {"enabled": False}, "eyes": {"every": "20m", "break": "20s"}}


@pytest.fixture
def cards(monkeypatch):
    shown = []

    class Card:
        def __init__(self, _command, scene, on_answer):
            self.scene, self.answer, self.is_open = scene, on_answer, True
            shown.append(self)

        def update(self, scene):
            self.scene = scene

        def close(self):
            self.is_open = False

    monkeypatch.setattr(guide, "Card", Card)
    monkeypatch.setattr(guide, "why_no_card", lambda: "")
    monkeypatch.setattr(guide.screen_reader, "is_on", lambda: False)
    return shown


@pytest.fixture
def start(monkeypatch, home, cards):
    def bench(at="14:00", reminders=EYES, **settings):
        write_settings(home, {"reminders": reminders, **settings})
        bench = Bench(monkeypatch, at)
        bench.serve_commands(monkeypatch)
        wait(bench, 1, hands_off=True)
        bench.on_screen.pop("welcome", None)
        return bench

    return bench


def wait(bench, seconds, hands_off=False):
    while seconds > 0:
        seconds -= (step := min(bench.wait, seconds))
        bench.move(step)
        idle = bench.readings[Sensor.IDLE].value + step if hands_off else 0.0
        bench.sense(Sensor.IDLE, idle, signalled=False)
        bench.settle()


def test_from_the_pop_up_to_the_sound_at_the_end(start, cards, cli):
    bench = start(sound=True)
    bench.until("14:20")
    popup = bench.reminders[-1]
    assert [each.label for each in popup.buttons] == ["Start break", "Done", "Snooze"]
    bench.press("Start break", popup)
    bench.press("Start break", popup)
    (card,) = cards
    assert (card.scene.title, card.scene.total, bench.on_screen) == (popup.title, 20, {})
    wait(bench, 10)
    assert (card.scene.phase, card.scene.remaining) == ("waiting", 17)
    assert cli("status --json").json["break"] == {"reminder": "eyes", "phase": "waiting"}
    wait(bench, 20, hands_off=True)
    assert (card.is_open, bench.on_screen["break"].sound) == (False, True)
    assert [each["event"] for each in cli("why --json").json][-2:] == ["break_ended", "done"]
    wait(bench, 6)
    assert bench.on_screen == {}


def test_with_no_idle_sensor_the_countdown_just_runs(start, cards, cli):
    bench = start()
    bench.sense(Sensor.IDLE, None)
    cli("break")
    bench.until("14:01")
    assert (cli("why --json").json[1]["reason"], bench.on_screen) == ("finished", {})


def test_by_itself_it_warns_on_the_card_and_shows_no_pop_up(start, cards):
    bench = start(**{"break": {"start": "auto", "style": "screen"}})
    bench.until("14:20")
    (card,) = cards
    assert (card.scene.phase, card.scene.style, bench.reminders) == ("warning", "screen", [])
    card.answer(Answer("later"))
    bench.settle()
    assert (card.is_open, bench.lines[0]) == (False, "Eyes at 14:30")


def test_a_pop_up_with_water_and_a_break_can_be_answered_without_a_glass(start, cli):
    bench = start(reminders={"water": {"every": "20m"}, "eyes": {"every": "20m", "break": "20s"}})
    bench.until("14:20")
    popup = bench.reminders[-1]
    assert [each.label for each in popup.buttons][::2] == ["Start break", "Snooze"]
    bench.press("Done (no glass)", popup)
    assert (bench.on_screen, bench.app.service.drunk_today()) == ({}, 0)


def test_the_card_has_the_message_that_the_pop_up_had(start, cards, cli):
    own = {"every": "20m", "break": "1m", "message": ["Ten chin tucks.", "Ten wall angels."]}
    bench = start(reminders={"water": {"enabled": False}, "neck": own})
    for time, message in zip(("14:21", "14:42"), own["message"], strict=True):
        bench.until(time)
        bench.press("Start break", popup := bench.reminders[-1])
        assert cards[-1].scene.suggestions == (popup.body,) == (message,)
        cli("break skip")


def test_after_an_early_unlock_the_card_is_back_with_what_remains(start, cards, cli):
    bench = start()
    cli("break 5m")
    bench.sense(Sensor.LOCK, True)
    wait(bench, 120, hands_off=True)
    assert not cards[0].is_open
    bench.sense(Sensor.LOCK, False)
    assert (cards[1].is_open, cards[1].scene.remaining) == (True, 180)
    assert cards[1].scene.suggestions == cards[0].scene.suggestions


def test_the_notification_style_opens_no_card(start, cards, cli):
    bench = start(**{"break": {"style": "notification"}})
    cli("break 1m")
    assert (cards, bench.on_screen["break"].title) == ([], "Break: 1 minute left")


def test_a_new_style_applies_to_the_break_that_is_under_way(start, cards, cli):
    bench = start()
    cli("break 1m")
    cli("config set break.style notification")
    assert (cards[0].is_open, "break" in bench.on_screen) == (False, True)
    cli("config set break.style card")
    assert (cards[1].is_open, "break" in bench.on_screen) == (True, False)


def test_a_notification_counts_down_with_no_idle_sensor(start, cli):
    bench = start(**{"break": {"style": "notification"}})
    bench.sense(Sensor.IDLE, None)
    cli("break 20s")
    bench.until("14:01")
    assert [each.title for each in bench.popups if each.key == "break"] == [
        f"Break: {left} seconds left" for left in (20, 15, 10, 5)
    ]


def test_the_suggestion_fits_the_title(start, cards, cli):
    start(reminders={"out": {"every": "1h", "break": "1m", "title": "Walk the dog"}})
    cli("break out")
    assert cards[0].scene.suggestions == ("Take a short walk. The screen can wait.",)


@pytest.mark.parametrize("reader", [False, True])
def test_a_screen_reader_hears_of_a_break_that_starts_by_itself(start, cards, monkeypatch, reader):
    monkeypatch.setattr(guide.screen_reader, "is_on", lambda: reader)
    bench = start(**{"break": {"start": "auto"}})
    bench.until("14:20")
    wait(bench, 40, hands_off=True)
    said = [each.body for each in bench.popups if each.key == "break"]
    assert ["20 seconds is about to start" in each for each in said] == [True] * reader
    assert (len(cards), bench.on_screen) == (1, {})


def test_a_firm_card_shows_skip_late_and_later_once(start, cards, cli):
    def offered():
        return [each.name for each in cards[-1].scene.choices if not each.hidden]

    bench = start(**{"break": {"firm": True}})
    bench.until("14:20")
    cli("break")
    assert offered() == ["later"]
    cli("break later")
    bench.until("14:30")
    cli("break")
    wait(bench, 9, hands_off=True)
    assert offered() == []
    assert cli("break later").refused("put off once")
    wait(bench, 1, hands_off=True)
    assert offered() == ["skip"]


def test_a_call_that_gives_no_signal_ends_it_too(start, cards, cli):
    bench = start()
    bench.click("Take a break", "5 minutes")
    bench.sense(Sensor.CALL, True, signalled=False)
    wait(bench, 2.5)
    assert not cards[0].is_open


def test_the_command_says_what_it_did(start, cli):
    start()
    assert [cli(f"break {words}").out for words in ("skip", "1 m", "eyes", "LATER")] == [
        "No break is under way.\n",
        "On a break of 1 minute.\n",
        "A break is under way already. You can end it. Use `traynotify break skip`.\n",
        "The break has ended.\n",
    ]
    assert cli("break eyez").refused("Did you mean eyes")
    assert cli("break 3h").refused("5s to 1h")


def test_a_break_follows_its_reminder_to_a_new_name(start, cli):
    bench = start()
    bench.until("14:20")
    cli("break")
    cli("reminder rename eyes sight")
    assert cli("status --json").json["break"]["reminder"] == "sight"
    cli("break later")
    assert bench.lines[0] == "Sight at 14:30"


def test_without_the_app_there_is_no_break(cli):
    assert cli("break").code == 3


def test_a_card_that_fails_is_told_of_and_a_notification_counts_down(start, cards, cli):
    bench = start()
    cli("break 1m")
    cards[0].answer(Answer("failed", "No fonts."))
    wait(bench, 41, hands_off=True)
    assert cli("status --json").json["problems"] == ["No fonts."]
    assert [each.title for each in bench.popups if each.key == "break"] == [
        f"Break: {left} left" for left in ("1 minute", "30 seconds", "25 seconds", "20 seconds")
    ]
    bench.press("Skip", bench.on_screen["break"])
    assert "break" not in bench.on_screen


def test_the_presets_offer_a_break(start, cli):
    bench = start(reminders={})
    assert "reminder edit eyes --break 20s" in cli("reminder add eyes").out
    assert "a break of 5 minutes" in cli("reminder add stretch --break 5m").out
    bench.click("Take a break", "Eyes: a guided break")
    assert bench.entry("Take a break", "Eyes (20 seconds)")


def a_morning(bench):
    """40 minutes, a break of 10, and 20 more."""
    wait(bench, 40 * 60)
    wait(bench, 600, hands_off=True)
    wait(bench, 20 * 60 + 45)


def test_time_at_the_computer_is_in_the_menu_the_report_and_the_export(start, cli, home, tmp_path):
    bench = start()
    a_morning(bench)
    totals = {"minutes": 60, "longest_minutes": 40, "breaks": 1}
    assert "Take a break (20 minutes since the last)" in bench.lines
    assert cli("report --json").json["screen"] == totals
    assert "At the computer: 1 hour." in cli("report").out
    bench.finish = lambda timeout: None
    bench.app._end()
    exported = cli("export").out
    rows = csv.DictReader(io.StringIO(cli("export --format csv").out))
    assert ("screen", "breaks", "1") in [(row["type"], row["name"], row["value"]) for row in rows]
    assert json.loads(exported)["screen"]["2026-03-02"]["seconds"] // 60 == 60
    (tmp_path / "export.json").write_text(exported, encoding="utf-8")
    assert cli("erase --yes").code == 0
    assert cli("report --json").json["screen"]["minutes"] == 0
    for _twice in range(2):
        cli("import", tmp_path / "export.json")
    assert cli("report --json").json["screen"] == totals


def test_a_forwarded_report_leaves_it_out(start):
    start().until("14:20")
    files = open_files()

    def text(**options):
        return files.jobs.finish(sum_up(files, files.today, files.today, **options)).text

    assert "At the computer" in text()
    assert "computer" not in text(only=report_sections([SLEEP]))


def test_it_is_written_four_times_an_hour_and_the_night_is_no_break(start, cli, home):
    bench, stamps = start(reminders={"water": {"enabled": False}}), set()
    for _minute in range(61):
        wait(bench, 60)
        month = own_month(home)
        stamps |= {month.read_text()} if month.exists() else set()
    assert len(stamps) == 4
    bench.sense(Sensor.LOCK, True)
    bench.wait = 18 * 3600
    bench.move(bench.wait)
    bench.sense(Sensor.LOCK, False)
    wait(bench, 150)
    assert cli("report --json").json["screen"] == {"minutes": 2, "longest_minutes": 2, "breaks": 0}


def test_time_before_the_day_turns_over_stays_with_that_day(start, cli):
    bench = start("03:45", reminders={"water": {"enabled": False}})
    bench.wait = 15 * 60 - 1  # as on Linux, where nothing wakes it meanwhile
    bench.move(bench.wait)
    bench.sense(Sensor.IDLE, 0.0)
    assert cli("report --json").json["screen"]["minutes"] == 0
    assert cli("report --week --json").json["screen"]["minutes"] == 15


@pytest.mark.parametrize("log", [True, False])
def test_the_limit_comes_once_a_day(start, cli, log):
    def told(bench):
        return [each.title for each in bench.reminders]

    settings = {"reminders": {"water": {"enabled": False}}, "screen": {"limit": "20m", "log": log}}
    bench = start(**settings)
    bench.until("14:19")
    assert told(bench) == []
    bench.until("14:21")
    bench.press("Done")
    bench.until("14:50")
    assert told(bench) == ["20 minutes at the computer today"]
    assert bool(cli("export").json["screen"]) == bool(cli("report --json").json["screen"]) == log
    relaunched = start("14:51", **settings)
    relaunched.until("15:15")
    assert told(relaunched) == []


def test_a_limit_that_is_raised_before_it_was_told_still_comes(start, cli):
    bench = start(reminders={"water": {"enabled": False}}, screen={"limit": "10m"})
    cli("pause 15m")
    bench.until("14:12")
    cli("config set screen.limit 20m")
    bench.until("14:22")
    assert [each.title for each in bench.reminders] == ["20 minutes at the computer today"]
