"""The break card on a desktop, and what it must do on every one of them."""

import contextlib
import json
import subprocess

import msgspec
import pytest
from PIL import ImageStat

from tests import needs
from tests.features.breaks.scenes import COMMAND, scene
from tests.real_desktop import situations
from tests.real_desktop.bench import stays
from tests.real_desktop.waiting import until
from traynotify.desktop.card.layout import Layout


class Seat:
    """A terminal that has the keyboard, and cards over it.

    `env` is for a card on another X server than the mouse, such as Xwayland within the desktop.
    """

    def __init__(self, desktop, terminal=("xterm", "-geometry", "60x20+40+60", "-e"), env=None):
        needs.programs(terminal[0], "fc-match")
        self.desktop, self.env = desktop, desktop.env | (env or {})
        self._typed = desktop.folder / "typed"
        self._typed.unlink(missing_ok=True)
        self._terminal = desktop.spawn(*terminal, "sh", "-c", f"stty -icanon; cat >{self._typed}")
        until(self._typed.exists, "the terminal")
        self.await_keyboard()

    def close(self):
        situations.end(self._terminal)

    def type(self, text):
        self.desktop.run("xdotool", "type", text)

    def typed(self):
        return self._typed.read_text()

    def await_keyboard(self):
        before = self.typed()
        until(lambda: self.type(".") or self.typed() != before, "the terminal to get the keyboard")

    def assert_typing_arrives(self, text):
        self.type(text)
        until(lambda: self.typed().endswith(text), f"{text} in the terminal", timeout=10)

    def windows(self, name):
        found = self._xdotool(
            "search", "--onlyvisible", "--classname", name, "getwindowgeometry", "--shell", "%@"
        )
        numbers = [int(line[line.index("=") + 1 :]) for line in found.split()]
        return [tuple(numbers[at + 1 : at + 5]) for at in range(0, len(numbers), 6)]

    def await_listener(self):
        def is_focused():
            listener = self._xdotool("search", "--classname", "traynotify-keys")
            return listener and listener == self._xdotool("getwindowfocus")

        until(is_focused, "the veil to get the keyboard", timeout=10)

    def brightness(self, box):
        return ImageStat.Stat(self.desktop.screenshot().crop(box).convert("L")).mean[0]

    @contextlib.contextmanager
    def card(self, first):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(COMMAND, env=self.env, **pipes) as process:
            try:
                card = ShownCard(self, process)
                card.send(first)
                assert card.answer() == {"kind": "ready"}
                until(lambda: self.windows("traynotify-break"), "the card")
                yield card
            finally:
                process.kill()
        until(lambda: not self.windows("traynotify"), "the card to go")

    def _xdotool(self, *arguments):
        command = ("xdotool", *arguments)
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=20)
        return done.stdout


class ShownCard:
    def __init__(self, seat, process):
        self.seat, self.process = seat, process

    def send(self, shown):
        self.scene = shown
        self.process.stdin.write(msgspec.json.encode(shown) + b"\n")
        self.process.stdin.flush()

    def answer(self):
        return json.loads(self.process.stdout.readline())

    @property
    def box(self):
        ((left, top, width, height),) = self.seat.windows("traynotify-break")
        return left, top, left + width, top + height

    def click(self, part):
        layout = Layout(self.scene, 1, large=self.scene.style == "screen")
        target = layout.ring if part == "ring" else layout.buttons[part]
        left, top, _, _ = self.box
        x, y = left + target.left + target.width // 2, top + target.top + target.height // 2
        # In two steps, since a compositor finds the window under the pointer only as that moves.
        self.seat.desktop.run("xdotool", "mousemove", str(x - 3), str(y), "sleep", "0.1")
        self.seat.desktop.mouse(x, y)


class CardContract:
    """Needs the fixture `seat`."""

    def test_the_card_never_takes_the_keyboard(self, seat):
        with seat.card(scene()) as card:
            seat.assert_typing_arrives("shown")
            card.click("ring")
            seat.assert_typing_arrives("clicked")
            card.click("skip")
            assert card.answer() == {"kind": "skip"}
            seat.assert_typing_arrives("skipped")

    @pytest.mark.parametrize(
        ("style", "button"), [("card", "later"), ("screen", "later"), ("screen", "skip")]
    )
    def test_a_button_answers_and_ends_the_card(self, seat, style, button):
        with seat.card(scene(style=style)) as card:
            card.click(button)
            assert card.answer() == {"kind": button}
            assert card.process.wait(30) == 0
        seat.await_keyboard()

    def test_escape_skips_the_screen_and_the_keyboard_returns(self, seat):
        with seat.card(scene(style="screen")) as card:
            seat.await_listener()
            seat.type("unseen ")
            seat.desktop.run("xdotool", "key", "Escape")
            assert card.answer() == {"kind": "skip"}
            assert card.process.wait(30) == 0
        seat.await_keyboard()
        assert "unseen" not in seat.typed()

    def test_a_digit_presses_its_button(self, seat):
        with seat.card(scene(style="screen")) as card:
            seat.await_listener()
            seat.desktop.run("xdotool", "sleep", "1.2", "key", "1")
            assert card.answer() == {"kind": "later"}
        seat.await_keyboard()

    def test_the_keyboard_returns_even_if_the_screen_is_killed(self, seat):
        with seat.card(scene(style="screen")) as card:
            seat.await_listener()
            card.process.kill()
        seat.await_keyboard()

    def test_the_card_stays_above_a_new_window(self, seat):
        with seat.card(scene()) as card:
            cover = seat.desktop.spawn(
                "xterm", "-bg", "black", "-fullscreen", "-name", "cover", env=seat.env
            )
            until(lambda: seat.windows("cover"), "the new window")
            assert stays(lambda: seat.brightness(card.box) > 130, 0.5)
            cover.kill()
        seat.await_keyboard()

    def test_a_warning_dims_nothing_until_the_break_runs(self, seat):
        with seat.card(scene(style="screen", phase="warning", note="Soon")) as card:
            seat.assert_typing_arrives("warned")
            assert seat.windows("traynotify-veil") == []
            card.send(scene(style="screen"))
            seat.await_listener()
            assert seat.windows("traynotify-veil")
        seat.await_keyboard()
