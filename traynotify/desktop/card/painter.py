"""Paints the card in the window's colours, and from frame to frame only what has changed."""

import math
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter

from traynotify.desktop.card import shapes
from traynotify.desktop.card.displays import Box
from traynotify.desktop.card.layout import Layout, Paragraph
from traynotify.desktop.card.messages import Scene
from traynotify.desktop.card.text import Type

_STEPS_PER_PIXEL = 3


class Palette(NamedTuple):
    """Named as in window.css, where `rest` is --break."""

    card: str
    well: str
    line: str
    edge: str
    text: str
    muted: str
    water: str
    hold: str
    rest: str


LIGHT = Palette(*"#fff #eef2f7 #e0e6ee #8290a3 #16212f #546276 #1a8ae8 #c97908 #1d9a78".split())  # noqa: SIM905
DARK = Palette(*"#171f2a #202a38 #293546 #66768c #e8eef6 #9daabc #45a3f5 #e8a840 #43c6a0".split())  # noqa: SIM905


class Painter:
    def __init__(self, scene: Scene, scale: float, *, large: bool, dark: bool) -> None:
        self._scene, self._scale, self._is_centred = scene, scale, large
        self._colours = DARK if dark else LIGHT
        self._layout = layout = Layout(scene, scale, large=large)
        self._clock = Type("en", layout.size.clock, strong=True)
        if (excess := self._clock.width(clock(scene.total)) / (0.68 * layout.size.ring)) > 1:
            self._clock = Type("en", layout.size.clock / excess, strong=True)
        self._steps = round(math.pi * layout.size.ring * _STEPS_PER_PIXEL)
        self._dial: tuple[int, str] | None = None
        self._rest: tuple[str, str | None] | None = None
        self._face = ("", Image.Image())
        is_still = scene.phase == "waiting" or not scene.total
        self.seconds_per_step = math.inf if is_still else scene.total / self._steps
        self.body = layout.body
        self.picture = self._shadow()
        self._plate(self.body, layout.size.radius, self._colours.card, self._colours.line)
        self._write(layout.title, layout.title_lines, self._colours.text)

    def paint(self, remaining: float, hovered: str | None) -> Box | None:
        """Bring `picture` up to date, and return the part of it that changed."""
        share = remaining / self._scene.total if self._scene.total > 0 else 1
        changed = None
        dial = math.ceil(share * self._steps), clock(remaining)
        if self._scene.total and dial != self._dial:
            self._dial, changed = dial, self._layout.ring
            self._paint_dial(*dial)
        if (rest := (_text_at(self._scene, share), hovered)) != self._rest:
            self._rest, changed = rest, self.body
            self._paint_text_and_buttons(*rest)
        return changed

    def button_at(self, x: float, y: float) -> str | None:
        return next((name for name, box in self._layout.buttons.items() if box.holds(x, y)), None)

    def _paint_dial(self, steps: int, time: str) -> None:
        colours, size, box = self._colours, self._layout.size, self._layout.ring
        if self._face[0] != time:
            self._face = time, self._clock_face(time)
        ink = {"warning": colours.water, "running": colours.rest, "waiting": colours.hold}
        self.picture.paste(self._face[1], box)
        arc = shapes.arc(size.ring, size.ring_thickness, steps / self._steps)
        self.picture.paste(ink[self._scene.phase], box, arc)

    def _clock_face(self, time: str) -> Image.Image:
        colours, size = self._colours, self._layout.size
        face = Image.new("RGBA", (size.ring, size.ring), colours.card)
        face.paste(colours.well, mask=shapes.arc(size.ring, size.ring_thickness, 1))
        ink = colours.muted if self._scene.phase == "waiting" else colours.text
        # Each digit gets the room of a 0, or the clock would jitter.
        cells = [self._clock.width("0" if each.isdigit() else each) for each in time]
        x = (size.ring - sum(cells)) / 2
        for each, cell in zip(time, cells, strict=True):
            left = x + (cell - self._clock.width(each)) / 2
            self._clock.draw(ImageDraw.Draw(face), left, size.ring / 2, each, ink)
            x += cell
        return face

    def _paint_text_and_buttons(self, text: str, hovered: str | None) -> None:
        colours, layout = self._colours, self._layout
        left, top, right, bottom = layout.text.box
        spill = round(2 * self._scale)  # of a glyph, past its advance
        self.picture.paste(colours.card, (left - spill, top, right + spill, bottom + spill))
        self._write(layout.text, layout.lines[text], colours.muted)
        for choice, box in layout.buttons.items():
            self.picture.paste(colours.card, box)
            border = colours.edge if choice == hovered else colours.line
            self._plate(box, 10 * self._scale, colours.well, border)
            label = layout.labels[choice]
            x, y = box.left + (box.width - layout.label.width(label)) / 2, box.top + box.height / 2
            layout.label.draw(ImageDraw.Draw(self.picture), x, y, label, colours.text)

    def _write(self, paragraph: Paragraph, lines: list[str], ink: str) -> None:
        box, font, line_height = paragraph
        spare = box.height - len(lines) * line_height if self._is_centred else 0
        share_before = 0.5 if self._is_centred else int(font.is_right_to_left)
        for number, line in enumerate(lines):
            x = box.left + (box.width - font.width(line)) * share_before
            y = box.top + spare / 3 + (number + 0.5) * line_height
            font.draw(ImageDraw.Draw(self.picture), x, y, line, ink)

    def _plate(self, box: Box, radius: float, fill: str, border: str) -> None:
        for inset, colour in ((0, border), (max(1, int(self._scale)), fill)):
            size = box.width - 2 * inset, box.height - 2 * inset
            layer = Image.new("RGBA", size, colour)
            layer.putalpha(shapes.rounded(*size, radius - inset))
            self.picture.alpha_composite(layer, (box.left + inset, box.top + inset))

    def _shadow(self) -> Image.Image:
        body, room = self.body, self.body.left
        shade = Image.new("L", (body.right + room, body.bottom + room))
        outline = shapes.rounded(body.width, body.height, self._layout.size.radius)
        shade.paste(64, (room, room + room // 5), outline)
        picture = Image.new("RGBA", shade.size)
        picture.putalpha(shade.filter(ImageFilter.GaussianBlur(room / 3)))
        return picture


def clock(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"


def _text_at(scene: Scene, share_left: float) -> str:
    if scene.note or not scene.suggestions:
        return scene.note
    count = len(scene.suggestions)
    return scene.suggestions[min(int((1 - share_left) * count), count - 1)]
