"""The card on Windows: `tests/wine/run.sh tests/features/breaks/check_windows.py`.

It moves the real mouse, so its name keeps pytest from collecting it unasked.
"""

import ctypes
import queue
import subprocess
import time

import pytest
from PIL import Image

from tests.features.breaks.scenes import COMMAND, scene
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from tests.wine import user
from traynotify.desktop.card.displays import Box
from traynotify.desktop.card.displays import windows as module
from traynotify.desktop.card.handle import Card
from traynotify.desktop.card.layout import Layout

user32 = ctypes.WinDLL("user32")
ESCAPE, OWNER = 0x1B, 4


@pytest.fixture(scope="module")
def editor():
    with subprocess.Popen(["notepad"]) as process:
        window = until(lambda: user32.FindWindowW("Notepad", None), "Notepad")
        until(lambda: user32.GetForegroundWindow() == window, "Notepad to get the keyboard")
        yield window
        process.kill()


@pytest.fixture
def show(editor):
    answers, cards = queue.SimpleQueue(), []

    def start(shown):
        cards.append(Card(COMMAND, shown, answers.put))
        answer = answers.get(timeout=30)
        assert answer.kind == "ready", answer
        return lambda: answers.get(timeout=30).kind

    yield start
    cards[0].close()
    until(lambda: not windows(), "the card to go")
    user32.SetForegroundWindow(editor)


def windows():
    return user.visible("traynotify-break")


def click(box):
    # Wine may list the veil first. It is the one that owns the other.
    shown = windows()
    (card,) = set(shown) - {user32.GetWindow(window, OWNER) for window in shown}
    user.click(card, box.left + box.width // 2, box.top + box.height // 2)


def test_the_card_never_takes_the_keyboard(editor, show):
    answer, layout = show(scene()), Layout(scene(), 1, large=False)
    click(layout.ring)
    assert stays(lambda: user32.GetForegroundWindow() == editor)
    click(layout.buttons["skip"])
    assert answer() == "skip"


def test_later_works_on_the_screen(show):
    answer = show(scene(style="screen"))
    click(Layout(scene(), 1, large=True).buttons["later"])
    assert answer() == "later"


def test_escape_skips_the_screen(show):
    answer = show(scene(style="screen"))
    user.press(ESCAPE)
    assert answer() == "skip"


def test_a_digit_presses_its_button(show):
    answer = show(scene(style="screen"))
    time.sleep(1.2)  # a key right after the dimming is taken for typing
    user.press(ord("1"))
    assert answer() == "later"


def test_the_screen_takes_the_keyboard_and_hands_it_back(editor, monkeypatch):
    """With a made-up foreground, since under Wine the window manager hands it back unasked."""
    holders = [editor]
    monkeypatch.setattr(module.win32, "GetForegroundWindow", lambda: holders[-1])
    monkeypatch.setattr(module, "SetForegroundWindow", holders.append)
    display = module.WindowsDisplay()
    display.dim(True)
    display.show(Image.new("RGBA", (10, 10)), Box(0, 0, 10, 10))
    assert holders[-1] in windows()
    display.close()
    assert holders[-1] == editor
