"""A whole break in the real app: from its pop-up, under a hand that types."""

import json
import queue

import psutil
import pytest

from tests.features.breaks.scenes import COMMAND, scene
from tests.real_desktop.bench import stays
from tests.real_desktop.break_card import Seat, ShownCard
from tests.real_desktop.waiting import until
from traynotify.desktop.card.handle import Card

pytestmark = pytest.mark.desktop

SETTINGS = {
    "hours": "00:00-24:00",
    "reminders": {"water": {"enabled": False}, "eyes": {"every": "20m", "break": "5s"}},
}


def test_a_break_from_start_to_end(desktop):
    seat, app = Seat(desktop), psutil.Process(desktop.launch(SETTINGS).pid)
    desktop.notifications.wait("Welcome")

    def cards():
        return [each for each in app.children() if "--card" in each.cmdline()]

    def ends():
        records = json.loads(desktop.command("why", "--json").stdout)
        return [each["reason"] for each in records if each["event"] == "break_ended"]

    def phase():
        return (desktop.status()["break"] or {}).get("phase")

    desktop.command("remind", "eyes")
    until(lambda: len(desktop.popups_on_screen()) == 2)
    hand = desktop.spawn("xdotool", "key", "--repeat", "1000", "--delay", "100", "period")
    desktop.press("Start break")
    until(lambda: seat.windows("traynotify-break"), "the card")
    (card,) = cards()
    # In processor time, which a busy machine does not stretch. The benchmark has the clock's.
    assert sum(card.cpu_times()[:2]) < 1

    until(lambda: phase() == "waiting", "the countdown to wait")
    typed = seat.typed()
    assert stays(lambda: phase() == "waiting", 2.2)  # longer than what is left
    assert seat.typed() != typed
    hand.kill()
    desktop.run("xdotool", "keyup", "period")
    until(lambda: ends() == ["finished"], "the break to run out")
    until(lambda: not app.children(), "the card's process to end")
    assert not [each for each in app.memory_maps() if "/PIL/_imagingft" in each.path]

    desktop.command("break", "eyes", "5m")
    until(lambda: seat.windows("traynotify-break"), "the card")
    shown = ShownCard(seat, None)
    shown.scene = scene(total=300)
    shown.click("skip")
    until(lambda: ends() == ["finished", "skipped"], "Skip")
    until(lambda: not app.children() and not seat.windows("traynotify-break"), "the card to go")
    seat.assert_typing_arrives("after")


def test_escape_works_with_no_window_manager(desktop, monkeypatch):
    options = ("-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24")
    desktop.spawn("Xvfb", *options, name="bare")
    (number,) = until(lambda: [n for n in desktop.log("bare").split("\n") if n.isdigit()])
    monkeypatch.setenv("DISPLAY", f":{number}")
    answers = queue.SimpleQueue()
    Card(COMMAND, scene(style="screen"), answers.put)
    assert answers.get(timeout=30).kind == "ready"
    desktop.run("env", f"DISPLAY=:{number}", "xdotool", "key", "Escape")
    assert answers.get(timeout=30).kind == "skip"
