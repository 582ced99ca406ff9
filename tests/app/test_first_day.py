"""After the welcome, one question about starting at login."""

import sys

import pytest

from tests.app.bench import Bench
from traynotify.app.commands.running import OpenWindow
from traynotify.desktop import system_autostart
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import Health

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it would change the real entry")


@pytest.fixture
def bench(monkeypatch, home):
    async def open_no_browser(*_):
        pass

    monkeypatch.setattr(OpenWindow, "_open", open_no_browser)
    started = Bench(monkeypatch, "14:00")
    started.until("14:01")
    return started


def questions(bench):
    return [each for each in bench.popups if each.key == "at login"]


def dismiss(bench, key):
    bench.inbox.clicked(bench.on_screen.pop(key).on_close)
    bench.settle()
    bench.until("14:02")


def log_in_again(bench, until):
    bench.app._end()
    bench.launch()
    bench.until(until)


@pytest.mark.parametrize("answer", ["Yes", "No wind-down", None])
def test_one_click_after_any_welcome_adds_both_entries(bench, tmp_path, answer):
    assert not questions(bench)
    if answer:
        bench.press(answer, bench.on_screen["welcome"])
        assert not questions(bench), "a double click would answer it"
        bench.until("14:02")
    else:
        dismiss(bench, "welcome")
    bench.press("Yes", bench.on_screen["at login"])
    assert system_autostart().status().state is AutostartState.ON
    assert (tmp_path / "xdg-data/applications/traynotify.desktop").exists()
    assert bench.entry("Start at login").checked


@pytest.mark.parametrize("ending", [lambda p: p.buttons[1].action, lambda p: p.on_close])
def test_without_a_yes_it_stays_off_and_is_not_asked_again(bench, ending):
    dismiss(bench, "welcome")
    bench.inbox.clicked(ending(bench.on_screen["at login"]))
    bench.settle()
    log_in_again(bench, "16:00")
    assert (len(questions(bench)), system_autostart().status().state) == (1, AutostartState.OFF)


def test_whoever_quits_at_the_welcome_is_asked_at_the_next_launch(bench):
    log_in_again(bench, "14:02")
    assert len(questions(bench)) == 1


def test_whoever_has_chosen_already_is_not_asked(bench):
    bench.click("Start at login")
    dismiss(bench, "welcome")
    bench.click("Start at login")
    assert not questions(bench)


def test_the_question_leaves_when_the_menu_answers_it(bench):
    dismiss(bench, "welcome")
    bench.click("Start at login")
    assert "at login" not in bench.on_screen


def test_a_set_up_that_is_abandoned_is_followed_by_the_question(bench):
    bench.press("Set up", bench.on_screen["welcome"])
    bench.until("14:10")
    assert not questions(bench)
    bench.until("14:12")
    assert len(questions(bench)) == 1


@pytest.mark.parametrize(
    ("tray", "way"),
    [
        (Health("panel"), "in the menu"),
        (Health("XEmbed", "This tray has no menus."), "in the window"),
        (Health("", "There is no tray.", works=False), "autostart on"),
    ],
)
def test_without_buttons_it_names_a_way_that_this_desktop_has(bench, tray, way):
    bench.desktop.notifier.has_buttons, bench.desktop.tray.health = lambda: False, lambda: tray
    dismiss(bench, "welcome")
    assert way in bench.on_screen["at login"].body
