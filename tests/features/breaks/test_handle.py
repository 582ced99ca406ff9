"""The app's end of the card, with children that behave and children that do not."""

import queue
import subprocess
import sys
import threading

import pytest

from tests.features.breaks.scenes import COMMAND, scene
from tests.real_desktop.waiting import until
from traynotify.desktop.card import handle
from traynotify.desktop.card.messages import Answer
from traynotify.desktop.card.support import why_no_card

READY = """import json, sys, time; print('{"kind": "ready"}', flush=True)\n"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


@pytest.fixture
def answers():
    return queue.SimpleQueue()


@pytest.fixture
def start(answers, monkeypatch):
    """Starts a card from a command or a script. Each child must have ended by the test's end."""
    children, popen = [], subprocess.Popen

    def spy(*arguments, **options):
        children.append(popen(*arguments, **options))
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", spy)
    yield lambda what: handle.Card(
        (sys.executable, "-c", what) if isinstance(what, str) else what, scene(), answers.put
    )
    until(lambda: not any(each.name.startswith("card") for each in threading.enumerate()))
    assert all(child.returncode is not None for child in children)
    assert answers.empty()


def test_the_newest_scene_arrives_and_a_choice_is_the_last_answer(start, answers):
    card = start(
        READY
        + """
for line in sys.stdin.buffer:
    if json.loads(line)["title"] == "休憩":
        print('{"kind": "later"}\\n{"kind": "skip"}', flush=True)
"""
    )
    assert answers.get(timeout=30) == Answer("ready")
    card.update(scene(title="休憩"))
    assert answers.get(timeout=30) == Answer("later")


def test_a_child_that_hangs_blocks_nobody_and_is_killed(start, answers, monkeypatch, caplog):
    monkeypatch.setattr(handle, "SECONDS_TO_LEAVE", 0.1)
    card = start(READY + "time.sleep(600)")
    assert answers.get(timeout=30) == Answer("ready")
    for _update in range(100):
        card.update(scene(title="more than a pipe holds " * 10_000))
    card.close()
    until(lambda: "was killed" in caplog.text)


def test_a_card_that_never_appears_fails(start, answers, monkeypatch):
    monkeypatch.setattr(handle, "SECONDS_TO_APPEAR", 0.1)
    start("import sys; sys.stdin.read()")
    assert answers.get(timeout=30) == Answer("failed", "The break card took too long to appear.")


def test_a_crash_is_reported_and_logged(start, answers, caplog):
    start("1 / 0")
    assert "ended unexpectedly" in answers.get(timeout=30).reason
    assert "ZeroDivisionError" in caplog.text


def test_a_missing_program_is_reported(start, answers, tmp_path):
    start([str(tmp_path / "gone")])
    assert "could not start" in answers.get(timeout=30).reason


@on_linux
@pytest.mark.parametrize(
    ("wayland", "advice"), [("", "needs a display"), ("w", "package xwayland")]
)
def test_without_x11_it_says_what_is_missing(start, answers, monkeypatch, wayland, advice):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("WAYLAND_DISPLAY", wayland)
    assert advice in why_no_card()
    start(COMMAND)
    assert answers.get(timeout=30) == Answer("failed", why_no_card())


def test_a_line_that_is_no_scene_is_refused():
    result = subprocess.run(COMMAND, input=b'{"total": 1}\n', capture_output=True)
    assert result.returncode == 1
    assert b'"failed"' in result.stdout
    assert b"title" in result.stdout


def test_the_apps_side_loads_nothing_heavy():
    script = """
import sys
from traynotify.features.breaks import suggestions
from traynotify.desktop.card import handle, support
print(sorted({"PIL", "Xlib", "AppKit"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@on_linux
def test_without_fontconfig_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "never-opened")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "package fontconfig" in why_no_card()
