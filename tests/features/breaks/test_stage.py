"""What the card shows and where, on a display that only remembers."""

import re
import sys
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests import needs
from tests.features.breaks.scenes import scene
from traynotify import window
from traynotify.desktop.card import painter, text
from traynotify.desktop.card.displays import Box, CannotDrawError, Event, Monitor
from traynotify.desktop.card.layout import Layout
from traynotify.desktop.card.messages import ESCAPE, Choice
from traynotify.desktop.card.stage import Stage

LONG = "Lass die Handgelenke kreisen, erst in die eine und dann in die andere Richtung. " * 2


@pytest.fixture(autouse=True)
def _fonts():
    if sys.platform == "linux":
        needs.programs("fc-match")


class Paper:
    def __init__(self, scale=1):
        self.area = Box(100, 0, 1124, 640)
        self.scale, self.pending, self.repaints = scale, [], 0

    def monitor(self):
        return Monitor(self.area, self.area, self.scale)

    def monitors(self):
        return [self.monitor()]

    def is_dark(self):
        return False

    def show(self, picture, box):
        self.picture, self.box = picture, box

    def repaint(self, picture, changed):
        self.picture = picture
        self.repaints += 1

    def dim(self, on):
        self.veiled = self.area if on else None

    def events(self, timeout):
        events, self.pending = self.pending, []
        return events


def staged(shown, scale=1):
    return (paper := Paper(scale)), Stage(paper, shown, time.monotonic())


def test_the_colours_are_the_windows():
    css = Path(window.__file__).with_name("static").joinpath("window.css").read_text("utf-8")
    for name, light, dark in zip(painter.Palette._fields, painter.LIGHT, painter.DARK, strict=True):
        variable = "break" if name == "rest" else name
        assert re.findall(f"--{variable}: (#\\w+)", css)[:2] == [light, dark]


@pytest.mark.parametrize("style", ["card", "screen"])
@pytest.mark.parametrize("scale", [1, 1.25, 2, 4])
def test_the_card_fits_the_monitor_whatever_its_text(style, scale):
    paper, _ = staged(scene("de", style=style, title="W" * 5000, suggestions=(LONG * 50,)), scale)
    assert paper.area.holds(paper.box.left + 10, paper.box.top + 10)
    assert paper.area.holds(paper.box.right - 10, paper.box.bottom - 10)


@pytest.mark.parametrize("style", ["card", "screen"])
def test_a_long_note_leaves_the_buttons_in_place(style):
    paper, stage = staged(scene(style=style))
    before = paper.box
    stage.change(scene(style=style, phase="waiting", note=LONG), time.monotonic())
    assert paper.box.top < before.top
    assert paper.box._replace(top=0) == before._replace(top=0)


def test_suggestions_take_turns():
    def words(remaining, *suggestions):
        shown = scene(phase="waiting", total=90, remaining=remaining, suggestions=suggestions)
        return staged(shown)[0].picture.tobytes()

    for remaining, expected in [(90, "One"), (61, "One"), (59, "Two"), (29, "Three"), (0, "Three")]:
        assert words(remaining, "One", "Two", "Three") == words(remaining, expected)
    assert words(90, "One") != words(90, "Two")


def test_a_card_that_waits_paints_nothing():
    paper, stage = staged(scene(phase="waiting"))
    stage.change(scene(phase="waiting"), time.monotonic() - 5)
    stage.play()
    assert paper.repaints == 0


@pytest.mark.parametrize(
    ("pressed", "released", "choice"),
    [
        ("skip", "skip", "skip"),
        ("later", "later", "later"),
        ("skip", "later", None),
        (None, "skip", None),
    ],
)
def test_a_click_must_begin_and_end_on_one_button(pressed, released, choice):
    paper, stage = staged(scene())
    places = {name: box[:2] for name, box in Layout(scene(), 1, large=False).buttons.items()}
    paper.pending = [
        Event("press", *places.get(pressed, (0, 0))),
        Event("release", *places[released]),
    ]
    assert stage.play() == choice


def test_a_language_without_a_font_is_refused_but_an_odd_title_is_not():
    unassigned = "\U0010fffd"
    plain, odd = (scene(phase="waiting", title=f"{mark} Rest") for mark in ("", unassigned))
    assert staged(odd)[0].picture == staged(plain)[0].picture
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "faces", lambda language, strong: [])
        with pytest.raises(CannotDrawError, match="no font"):
            staged(scene("ja"))


@pytest.mark.parametrize("words", ["اشرب الماء", "पानी पीजिए", "שתה מים"])
@pytest.mark.parametrize("part", ["title", "note"])
def test_text_that_cannot_be_shaped_is_left_to_the_notification(monkeypatch, words, part):
    monkeypatch.setattr(text.features, "check_feature", lambda name: False)
    with pytest.raises(CannotDrawError, match=r"^$"):  # and is no problem to report
        staged(scene(**{part: words}))


def test_a_card_in_arabic_is_mirrored():
    card = Layout(replace(scene(), language="ar"), 1, large=False)
    later, skip = card.buttons["later"], card.buttons["skip"]
    assert card.body.left < skip.left < later.left < card.ring.left < card.body.right
    assert card.text.box.right == later.right


@pytest.mark.parametrize(
    ("words", "width", "lines"),
    [
        ("one two three four five", 19, ["one two three", "four five"]),
        ("Respirez bien !", 13, ["Respirez", "bien !"]),
        ("Donaudampfschiff", 10, ["Donaudam", "pfschiff"]),
        ("aaaa bbbb cccc dddd eeee", 9, ["aaaa bbbb", "cccc ddd…"]),
        ("看看远处，眨眼。", 4, ["看看远", "处，眨…"]),
        ("窓の外をゆっくり眺めましょう。", 9, ["窓の外をゆっくり", "眺めましょう。"]),
        ("", 9, []),
    ],
)
def test_wrapping(monkeypatch, words, width, lines):
    monkeypatch.setattr(text, "_face_for", lambda character, among: "a font with everything")
    monkeypatch.setattr(text.Type, "width", lambda self, words: len(words))
    assert text.Type("en", 1).wrap(words, width, 2) == lines


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


@pytest.mark.parametrize("style", ["card", "screen"])
def test_it_follows_a_change_of_screens(style, clock):
    paper, stage = staged(scene(style=style))
    paper.area, clock[0] = Box(-800, 0, 0, 600), 2
    stage.play()
    assert paper.area.holds(*paper.box[:2])
    assert paper.area.holds(paper.box.right - 1, paper.box.bottom - 1)
    assert style == "card" or paper.veiled == paper.area


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ({0: ESCAPE}, "a"),
        ({2: "1"}, "b"),
        ({2: "2"}, "c"),
        ({2: "3"}, None),
        ({0.5: "1"}, None),
        ({2: "", 2.2: "1"}, None),
    ],
)
def test_each_button_has_a_key_but_typing_on_answers_nothing(clock, keys, answer):
    choices = *(Choice(name, name.upper()) for name in "abc"), Choice("d", "D", hidden=True)
    shown = scene(style="screen", total=0, choices=choices, escape="a")
    assert [*Layout(shown, 1, large=True).labels.values()][:3] == ["A (Esc)", "B (1)", "C (2)"]
    (paper, stage), given = staged(shown), None
    for clock[0], key in keys.items():
        paper.pending = [Event("key", key=key)]
        given = stage.play()
    assert given == answer
